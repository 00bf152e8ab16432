"""What is refused before a fit, and what is pointed out after it."""

import numpy as np

from zec.errors import InputError
from zec.metering.baseline import Baseline, Settings
from zec.metering.design import SPARE_ROWS, independent
from zec.metering.rows import Rows

_LEAST_TEMPERATURES = 4
_A_YEAR_OF_BILLS = 12
_NEARLY_A_YEAR = 330


def require_fit_for_baseline(rows: Rows, energy: str, temperature: str | None, settings: Settings) -> None:
    """Refuse rows that are too few, or whose columns cannot be told apart."""
    sloped = 0 if temperature is None else {"both": 4, "gp": 4}.get(settings.form, 2)
    parameters = 1 + len(rows.x) + sloped
    if len(rows) < parameters + SPARE_ROWS:
        raise InputError(
            f"{rows.source}: too few rows. The baseline has {len(rows)} ({rows.listed()}), and a model with "
            f"{parameters} parameters needs at least {parameters + SPARE_ROWS}. "
            "Give more rows or fewer columns."
        )
    drivers = _drivers(rows, temperature)
    extent = f"{rows.name(0)} to {rows.name(-1)}"
    for name, column in {energy: rows.energy, **drivers}.items():
        if not np.ptp(column):
            remedy = "Check --energy." if name == energy else "Leave it out, or give rows in which it varies."
            raise InputError(
                f"{rows.source}: column '{name}' is constant: it is {column[0]:g} in every baseline row, "
                f"{extent}, so nothing can be learnt from it. {remedy}"
            )
    known = {"the number of days": rows.lengths} if np.ptp(rows.lengths) else {}
    for name, column in drivers.items():
        if not independent(np.array([np.ones(len(rows)), *known.values(), column])):
            twins = [
                k for k, v in known.items() if not independent(np.array([np.ones(len(rows)), v, column]))
            ]
            raise InputError(
                f"{rows.source}: column '{name}' duplicates {twins[0] if twins else ' and '.join(known)}: it "
                f"follows from {'it' if twins else 'them'} exactly in every baseline row, {extent}, so their "
                f"effects cannot be told apart. Leave out '{name}'."
            )
        known[f"'{name}'"] = column
    for name, column in drivers.items():
        if np.array_equal(column, rows.energy):
            raise InputError(f"{rows.source}: column '{name}' duplicates '{energy}', {extent}. Leave it out.")
    rising = [(np.diff(column) >= 0).all() for column in (rows.energy, *drivers.values())]
    if rows.dates is not None and len(rows) >= _A_YEAR_OF_BILLS and rising[0] and not any(rising[1:]):
        raise InputError(
            f"{rows.source}: column '{energy}' never falls, {extent}, so it holds the meter's running total. "
            "Give each row's own use, the difference between two readings."
        )
    if rows.temperature is not None and len(np.unique(rows.temperature)) < _LEAST_TEMPERATURES:
        raise InputError(
            f"{rows.source}: column '{temperature}' has fewer than {_LEAST_TEMPERATURES} different values, "
            f"{extent}, too few to place a balance point. Give it as --x instead."
        )


def outlier_warnings(model: Baseline) -> list[str]:
    rows = model.rows
    if not model.outlying.any():
        return []
    found = np.flatnonzero(model.outlying)
    worst = found[np.argsort(-np.abs(rows.energy - model.fitted)[found])]
    details = [f" with {_short(rows.energy[row])} for a fitted {_short(model.fitted[row])}" for row in worst]
    effect = "They have little weight" if model.settings.likelihood == "student" else "They pull the fit"
    return [
        f"{rows.source}: outliers in the baseline: {rows.take(worst).listed(details)}. "
        f"{effect}; look for their cause."
    ]


def _short(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def outside_baseline(
    model: Baseline, reporting: Rows, temperature: str | None
) -> tuple[np.ndarray, list[str]]:
    """Which reporting rows have conditions that the baseline never saw, and warnings that name them."""
    baseline, found = model.rows, {}
    before = _drivers(baseline, temperature)
    for name, column in _drivers(reporting, temperature).items():
        low, high = before[name].min(), before[name].max()
        found[f"'{name}' is outside the baseline's range, {low:g} to {high:g},"] = (column < low) | (
            column > high
        )
    if baseline.dates is not None and reporting.dates is not None and baseline.days is not None:
        short = np.ptp(baseline.dates).astype(int) + baseline.days[0] < _NEARLY_A_YEAR
        seen, months = (
            dates.astype("datetime64[M]").astype(int) % 12 for dates in (baseline.dates, reporting.dates)
        )
        found["the baseline is short of a year and lacks the season"] = short & ~np.isin(months, seen)
    if baseline.daily:
        found["the day of the week is not in the baseline"] = ~np.isin(reporting.weekdays, baseline.weekdays)
    warnings = [
        f"{reporting.source}: {cause} in {reporting.take(which).listed()}. "
        "The model extrapolates there, so the interval may be too narrow."
        for cause, which in found.items()
        if which.any()
    ]
    return np.any([np.zeros(len(reporting), bool), *found.values()], axis=0), warnings


def _drivers(rows: Rows, temperature: str | None) -> dict[str, np.ndarray]:
    return (
        rows.x
        if temperature is None or rows.temperature is None
        else rows.x | {temperature: rows.temperature}
    )
