"""The result tables, in the shape that the run folder keeps."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from zec.inputs.campaign import Campaign
from zec.inputs.measurements import Readings
from zec.model.building import Building
from zec.search.course import Course
from zec.validation.ranking import Ranking

UNEXPLAINED = "no model explains it"


def models(calibration: Mapping[str, Any]) -> pd.DataFrame:
    rows = pd.DataFrame(calibration["models"])
    values = pd.DataFrame(list(rows.pop("values")), columns=[gene["key"] for gene in calibration["genes"]])
    return rows.join(values)


def parameters(calibration: Mapping[str, Any], chosen: str) -> pd.DataFrame:
    """The chosen model's genes. A model that the user put into the folder has no values here."""
    genes = pd.DataFrame(calibration["genes"])
    value = next((model["values"] for model in calibration["models"] if model["model"] == chosen), np.nan)
    genes["value"] = value
    # Another model than the joint fit's may be chosen, and the interval must not disown it.
    genes["low"], genes["high"] = np.fmin(genes["low"], value), np.fmax(genes["high"], value)
    span = genes["range_high"] - genes["range_low"]
    ends = (
        np.minimum(genes["value"] - genes["range_low"], genes["range_high"] - genes["value"]) <= 1e-4 * span
    )
    genes["on_bound"] = ends & genes["continuous"] & ((genes["value"] - genes["start"]).abs() > 1e-4 * span)
    partners: list[list[str]] = [[] for _ in genes.index]
    for a, b, _ in calibration["trade_offs"]:
        partners[a].append(genes["label"][b])
        partners[b].append(genes["label"][a])
    genes["trades_off_with"] = ["; ".join(labels[:3]) for labels in partners]
    fixed = ["object", "name", "field", "start", "value", "low", "high", "identified"]
    return genes[[*fixed, "on_bound", "trades_off_with", "range_low", "range_high", "unit", "label"]]


def uncalibrated(ranked: Ranking) -> pd.DataFrame:
    """The weighted mean's row, whose zone is empty, and then each zone's."""
    mean = ranked.uncalibrated.to_frame().T.infer_objects().drop(columns="energy_rank")
    mean.insert(1, "zone", "")
    return pd.concat([mean, ranked.uncalibrated_zones], ignore_index=True)


def _stamps(campaign: Campaign, times: pd.DatetimeIndex) -> np.ndarray:
    return np.asarray((times - campaign.weather.utc_offset).strftime("%Y-%m-%dT%H:%M:%SZ"))


def temperatures(
    campaign: Campaign, course: Course, before: np.ndarray | None, after: np.ndarray
) -> pd.DataFrame:
    """A row for each step and measured zone. `measured` is the reading less its sensor's offset."""
    times, zones = course.window.times[course.lead :], len(campaign.measured)
    hourly = campaign.weather.dry_bulb[times[0].floor("h") : times[-1]]
    outdoor = hourly.reindex(hourly.index.union(times)).interpolate("time").bfill()[times]
    series = {"measured": course.measured, "uncalibrated": before, "calibrated": after}
    return pd.DataFrame(
        {
            "time": _stamps(campaign, times).repeat(zones),
            "zone": np.tile(campaign.measured, len(times)),
            **{
                name: np.nan if values is None else values.ravel().round(3) for name, values in series.items()
            },
            "outdoor": outdoor.to_numpy().round(2).repeat(zones),
            "hvac": course.held[course.lead :].ravel().astype(int),
            "scored": course.scored.ravel().astype(int),
        }
    )


def accumulated_demand(
    campaign: Campaign, course: Course, loads: Mapping[str, np.ndarray | None]
) -> pd.DataFrame:
    """What each model needs to follow the measured temperatures at all hours, the plant's included."""
    steps, parts = course.steps_per_hour, []
    times = _stamps(campaign, course.window.times[course.lead :][steps - 1 :: steps])
    for name, load in loads.items():
        if load is not None:
            hourly = (load * course.followed[course.lead :]).reshape(len(times), steps, -1).mean(
                axis=1
            ) / 1000
            heating, cooling = (
                np.maximum(sign * hourly, 0).sum(axis=1).cumsum().round(3) for sign in (1, -1)
            )
            parts.append(
                pd.DataFrame({"time": times, "model": name, "heating_kwh": heating, "cooling_kwh": cooling})
            )
    return pd.concat(parts, ignore_index=True)


def left_out(readings: Readings, unexplained: Sequence[Mapping[str, str]]) -> pd.DataFrame:
    rows = [(s.zone, s.first.isoformat(), s.last.isoformat(), s.reason) for s in readings.left_out]
    rows += [(s["zone"], s["first"], s["last"], UNEXPLAINED) for s in unexplained]
    return pd.DataFrame(rows, columns=["zone", "first", "last", "reason"])


def period(course: Course) -> dict[str, Any]:
    days = course.window.period
    hours = float(course.scored.any(axis=1).sum() / course.steps_per_hour)
    return {
        "first": str(days.first),
        "last": str(days.last),
        "lead_in": days.lead_in,
        "scored_hours": round(hours, 1),
    }


def zones(building: Building, measured: Sequence[str]) -> list[dict[str, Any]]:
    """Each zone's size and the corners of its floors, for the plan."""
    return [
        {
            "name": zone.name,
            "measured": zone.name in measured,
            "volume": round(zone.volume * zone.multiplier, 2),
            "floors": [np.round(floor, 2).tolist() for floor in zone.floors],
        }
        for zone in building.zones
    ]
