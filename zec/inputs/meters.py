"""The heat that each zone's meters counted over a period."""

import re
from collections.abc import Sequence
from datetime import timedelta

import numpy as np
import pandas as pd

from zec.config.measurements import Meters
from zec.errors import InputError
from zec.inputs.averaging import usual_steps
from zec.inputs.channels import Channel
from zec.inputs.clocks import user_clock
from zec.inputs.matching import Catalogue, zone_named
from zec.inputs.names import plain, words
from zec.inputs.series import read_all
from zec.inputs.stamps import seconds

_KWH = {"wh": 1e-3, "kwh": 1.0, "mwh": 1e3, "j": 1 / 3.6e6, "kj": 1 / 3600, "mj": 1 / 3.6, "gj": 1 / 3.6e-3}
_KWH |= {"btu": 2.930711e-4, "kbtu": 0.2930711}
_KW = {"w": 1e-3, "kw": 1.0}
_MOST_MISSING = 0.02
"""The share of the period that gaps may take. They count at the rate of the row beside them."""


def read_meters(settings: Meters, timezone: str, zones: Sequence[str]) -> pd.Series:
    """kWh for each metered zone, from the start of the period's first day to the end of its last."""
    catalogue = Catalogue(read_all(settings.files, settings.timezone or timezone, settings.dayfirst))
    days = pd.DatetimeIndex([settings.period[0], settings.period[1] + timedelta(days=1)])
    ends = seconds(days.tz_localize(user_clock(timezone), ambiguous=[True] * 2, nonexistent="shift_forward"))
    heat: dict[str, float] = {}
    for given, names in settings.zones.items():
        zone, key = zone_named(given, zones, "meters.zones"), f"meters.zones.{given}"
        for name in names:
            found = catalogue.require(name, key)
            place = f"{found[0].path}, column '{found[0].name}'"
            readings = catalogue.sensor(name, found, key).dropna()
            heat[zone] = heat.get(zone, 0.0) + _heat(readings, _unit(found, settings), ends, settings, place)
    return pd.Series(heat, name="metered_kwh", dtype=float).rename_axis("zone")


def _unit(parts: Sequence[Channel], settings: Meters) -> str:
    units = set()
    for part in parts:
        in_name = re.search(r"\b([km]?wh|[kmg]j|k?btu|kw)$", words(part.name))
        units.add(plain(part.unit or (in_name[0] if in_name else settings.unit)))
    if len(units) > 1 or not units <= {*_KWH, *_KW}:
        raise InputError(
            f"{parts[0].path}, column '{parts[0].name}': the values are in {' and '.join(sorted(units))}. "
            "Name a column of heat in one unit, such as kWh."
        )
    return units.pop()


def _is_running_total(values: np.ndarray, settings: Meters, place: str) -> bool:
    if settings.cumulative is not None:
        return settings.cumulative
    rises, falls = int(np.sum(np.diff(values) > 0)), int(np.sum(np.diff(values) < 0))
    if rises >= 20 * max(falls, 1):
        return True
    if falls or not rises:
        return False
    raise InputError(
        f"{place}: the values never fall, so they may be a meter's running total or each row's own heat. "
        "Set `meters.cumulative` to true or false."
    )


def _heat(readings: pd.Series, unit: str, ends: np.ndarray, settings: Meters, place: str) -> float:
    if len(readings) < 2:
        raise InputError(f"{place}: there are fewer than two readings. Export the meter's data again.")
    edges, values = seconds(readings.index), readings.to_numpy()
    if unit in _KWH and _is_running_total(values, settings, place):
        amounts, lengths = np.diff(values), np.diff(edges)
    else:
        steps, usual = np.diff(edges), usual_steps(edges)
        lengths = np.where(steps < 1.75 * usual, steps, usual)  # the time that each row accounts for
        if settings.stamp == "end":
            edges, lengths = np.insert(edges, 0, edges[0] - usual[0]), np.insert(lengths, 0, usual[0])
        else:
            edges, lengths = np.append(edges, edges[-1] + usual[-1]), np.append(lengths, usual[-1])
        amounts = values
    inside = np.diff(np.clip(edges, *ends))
    covered = np.sum(inside * lengths / np.diff(edges)) / (ends[1] - ends[0])
    if covered < 1 - _MOST_MISSING:
        first, last = readings.index[[0, -1]].strftime("%Y-%m-%d %H:%M UTC")
        raise InputError(
            f"{place}: the readings, from {first} to {last}, cover {covered:.0%} of {settings.period[0]} to "
            f"{settings.period[1]}. Choose a `meters.period` without gaps."
        )
    if (negative := np.flatnonzero((amounts < 0) & (inside > 0))).size:
        raise InputError(
            f"{place}: the heat is negative around {pd.Timestamp(edges[negative[0] + 1], unit='s')} UTC, as "
            "after a reset or a fault. Correct the row, or choose a `meters.period` without it."
        )
    kilowatts = amounts * _KW[unit] if unit in _KW else amounts * _KWH[unit] * 3600 / lengths
    return float(np.sum(kilowatts * inside) / inside.sum() * (ends[1] - ends[0]) / 3600)
