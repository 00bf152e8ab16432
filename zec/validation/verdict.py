"""The result in plain words: whether to trust it, the likely causes if not, and what to do next."""

from collections.abc import Mapping
from typing import Any

import numpy as np

GOOD_KELVIN, POOR_KELVIN = 0.5, 1.0
"""Limits on the root mean square of all zones' errors, on data that did not choose the model."""
CLOSE_KELVIN = 0.1
"""A fit this close leaves no room for a wrong clock."""
_BETTER = 0.9
_LARGEST_SHIFT = 12


def clock_shift(measured: np.ndarray, simulated: np.ndarray, steps_per_hour: int) -> int:
    """By how many whole hours the readings are clearly later than an ordinary run of the model; 0 if not.

    Hourly changes are compared, as they follow the sun and the plant at once, whatever the building's mass.
    """
    changes = [
        np.diff(series[steps_per_hour - 1 :: steps_per_hour], axis=0) for series in (measured, simulated)
    ]
    hours = len(changes[0])

    def misfit(shift: int) -> float:
        read = changes[0][max(shift, 0) : hours + min(shift, 0)]
        run = changes[1][max(-shift, 0) : hours - max(shift, 0)]
        both = ~np.isnan(read)
        if both.sum() < 24 or not read[both].std() * run[both].std() > 0:
            return 1.0
        return 1 - float(np.corrcoef(read[both], run[both])[0, 1])

    if hours < 3 * _LARGEST_SHIFT:
        return 0
    best = min(range(-_LARGEST_SHIFT + 1, _LARGEST_SHIFT + 1), key=misfit)
    return best if misfit(best) < min(0.6 * misfit(0), misfit(0) - 0.1, 0.5) else 0


def clock_advice(shift: int) -> str:
    return (
        f"Clock: the readings fit the model clearly better if moved {abs(shift)} h "
        f"{'earlier' if shift > 0 else 'later'}. Check `timezone`, `measurements.timezone`, the hours in "
        "`hvac` and the weather file's time zone."
    )


_WORDING = {
    "good": ("The fit is good", "Use best.idf. Quote only those of its values that the data identified."),
    "fair": ("The fit is fair", "best.idf is better than your own model. The likely causes may improve it."),
    "poor": ("The fit is poor", "Do not rely on best.idf yet. Look into the likely causes, and run again."),
    "no better": ("The calibrated model is no better than your own", "Keep your own model for now."),
}


def judge(
    summary: Mapping[str, Any], calibration: Mapping[str, Any], on_bound: list[str], shift: int, bias: float
) -> dict[str, Any]:
    """`bias` is measured less simulated over the checking period, K. `on_bound` names genes."""
    error, before = summary["fair"]["zone_rmse"], summary["uncalibrated"]["zone_rmse"]
    error = summary["best"]["zone_rmse"] if error is None else error
    if before is not None and error > _BETTER * before:
        level = "no better"
    elif error > POOR_KELVIN:
        level = "poor"
    else:
        level = "fair" if error > GOOD_KELVIN or shift else "good"
    doubtful = level != "good" and (error > GOOD_KELVIN / 2 or bool(shift))

    causes = [clock_advice(shift)] if shift else []
    if factor := calibration["gains_factor"]:
        causes.append(
            f"Internal gains: about {factor:.2g} times the model's would fit better, so the intervals were "
            "widened. Check people, lights and equipment, or add `internal_gains` to `parameters`."
        )
    if on_bound and (doubtful or len(on_bound) > len(calibration["genes"]) / 5):
        causes.append(
            f"Ranges: {len(on_bound)} of the parameters reached a bound ({'; '.join(on_bound[:4])}"
            f"{'; …' * (len(on_bound) > 4)}). Widen the ranges, or look for what these make up for."
        )
    if doubtful:
        causes += _usual_suspects(bias if abs(bias) > error / 2 else 0, bool(shift), bool(on_bound))
    opening, advice = _WORDING[level]
    headline = f"{opening}: on days kept apart for checking, the rooms are {error:.2f} K off"
    headline += "." if before is None else f", against {before:.2f} K before calibration."
    return {"level": level, "headline": headline, "causes": causes, "advice": advice}


def _usual_suspects(bias: float, clock_named: bool, ranges_named: bool) -> list[str]:
    side = f" The rooms are {abs(bias):.1f} K {'warmer' if bias > 0 else 'colder'} than the model."
    causes = [
        "HVAC: heating or cooling may have run in hours that `hvac` declares free." + side * bool(bias),
        "Weather: the file may not be that of the site and of these dates.",
    ]
    if not clock_named:
        causes.append("Clock: no shift by whole hours stands out, but check the time zones all the same.")
    if not ranges_named:
        causes.append(
            "Ranges: `parameters` may lack what differs, such as `window_opening`, `solar_gain` or "
            "`internal_gains`."
        )
    return causes
