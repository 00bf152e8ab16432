"""A weather station's table, as hourly weather."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from zec.errors import InputError, suggestion
from zec.inputs.epw import HOUR, MISSING, Site
from zec.inputs.mending import POSSIBLE, lacking, standard_pressure
from zec.inputs.spans import HOUR_S
from zec.inputs.stamps import seconds
from zec.inputs.station_columns import PER_ROW, QUANTITIES, candidates, unit_of
from zec.inputs.weather import MEANS, Weather, assemble
from zec.inputs.window import on_steps

LONGEST_YEARS = 50
_NEEDS = [["temperature"], ["humidity", "dew_point"], ["ghi", "dni"], ["ghi", "dhi"], ["wind_speed"]]
"""One of each must be there."""
_PASCALS = {"Pa": 1, "hPa": 100, "kPa": 1000, "inHg": 3386.39, "mmHg": 133.322}
_CODES = [
    -99,
    -99.9,
    -999,
    -999.9,
    -6999,
    -7999,
    -9999,
    -9999.9,
    -99999,
    999.9,
    6999,
    7999,
    9999,
    9999.9,
    99999,
]


def station_weather(
    path: Path,
    table: pd.DataFrame,
    site: Site,
    columns: Mapping[str, str | float],
    units: Mapping[str, str],
    stamp: str,
) -> Weather:
    """Hourly weather from a table with a UTC index. `columns` names a quantity's column, or a constant."""
    for quantity in (*columns, *units):
        if quantity not in QUANTITIES:
            raise InputError(f"'{quantity}' is no weather quantity. {suggestion(quantity, QUANTITIES)}")
    times = pd.DatetimeIndex(table.index).tz_localize(None) + site.utc_offset * HOUR
    if len(times) < 4 or times[-1].year - times[0].year > LONGEST_YEARS:
        raise InputError(
            f"{path}: {len(times)} rows run from {times.min()} to {times.max()}. "
            f"Give from one day to {LONGEST_YEARS} years of readings."
        )
    origin = times[0].floor("D") - pd.Timedelta(days=1)
    ends = pd.date_range(origin + HOUR, times[-1].ceil("D") + pd.Timedelta(days=1), freq="h")
    stamps = seconds(times) - seconds(pd.DatetimeIndex([origin]))[0]
    hours = pd.DataFrame(np.nan, ends, list(MISSING))
    notes = []
    for quantity, source in _choose(path, table, columns).items():
        name = QUANTITIES[quantity].epw_name
        if not isinstance(source, str):
            hours[name] = source
            notes.append(f"{quantity} is set to {source:g} throughout.")
            continue
        values = table[source].mask(table[source].isin(_CODES)).to_numpy(float)
        pace = float(np.median(np.diff(stamps[table[source].notna()])))
        if pace > 3 * HOUR_S:
            raise InputError(
                f"{path}: '{source}' has a value only every {pace / HOUR_S:g} hours. Get hourly ones."
            )
        label = f"{source} {table.attrs.get('units', {}).get(source, '')}"
        values, unit = _converted(path, quantity, label, values, units, pace, site)
        notes.append(f"{quantity} is '{source}'{unit}.")
        middles = stamps + pace / 2 * {"instant": 0, "start": 1, "end": -1}[stamp]
        hours[name] = _hourly(name, middles, values, pace, len(ends))

    hours = hours[hours["dry_bulb"].notna()].copy()
    weather = assemble([path], site, [hours], {})
    if not weather.days:
        lacks = lacking(weather.hours).sum()
        raise InputError(
            f"{path}: no day is whole from midnight to midnight in UTC{site.utc_offset:+g}; most often the "
            f"{lacks.idxmax()} is missing. Give more readings, or check --timezone."
        )
    return replace(weather, doubts=notes + weather.doubts)


def _choose(path: Path, table: pd.DataFrame, given: Mapping[str, str | float]) -> dict[str, str | float]:
    known = [str(column) for column in table.columns[table.count() > 1]]
    by_folded = {column.casefold(): column for column in known}
    chosen: dict[str, str | float] = {}
    for quantity, source in given.items():
        try:
            chosen[quantity] = by_folded.get(str(source).strip().casefold()) or float(source)
        except ValueError:
            raise InputError(
                f"{path}: there is no column of numbers '{source}'. {suggestion(str(source), known)}"
            ) from None
    free = [column for column in known if column not in chosen.values()]
    found = {quantity: candidates(quantity, free) for quantity in QUANTITIES if quantity not in given}
    chosen |= {quantity: names[0] for quantity, names in found.items() if len(names) == 1}
    for either in _NEEDS:
        if not set(either) & set(chosen):
            options = [name for quantity in either for name in found[quantity]]
            raise InputError(
                f"{path}: {'several columns seem' if options else 'no column seems'} to hold "
                f'{" or ".join(either)}. Name one with --column "{either[0]}=NAME". '
                + suggestion("", options or known)
            )
    return chosen


def _converted(
    path: Path,
    quantity: str,
    column: str,
    values: np.ndarray,
    units: Mapping[str, str],
    pace: float,
    site: Site,
) -> tuple[np.ndarray, str]:
    """The possible values in the EPW's unit, and words for the unit that they had."""
    if quantity == "pressure":
        ratio = np.nanmedian(values) / standard_pressure(site.altitude) if np.isfinite(values).any() else 0
        for unit, factor in _PASCALS.items():
            if abs(ratio * factor - 1) < 0.035:
                pascals = values * factor
                return np.where(
                    abs(pascals / np.nanmedian(pascals) - 1) < 0.15, pascals, np.nan
                ), f", in {unit}"
        return values * np.nan, ", but is left out: it does not fit the altitude, and may be for sea level"

    words = ""
    if known := QUANTITIES[quantity].units:
        named = unit_of(path, quantity, column, units)
        unit = named or next(iter(known))
        factor, offset = known[unit]
        values = values * factor * (HOUR_S / pace if unit in PER_ROW else 1) + offset
        words = f", in {unit}" if named else f", taken to be in {unit}"
    low, high = POSSIBLE[QUANTITIES[quantity].epw_name]
    impossible = (values < low) | (values > high)
    # One repeated value is a missing-value code; many are a wrong unit.
    if impossible.mean() > 0.02 and len(np.unique(values[impossible])) > 3:
        raise InputError(
            f"{path}: the column {column.strip()}{words} holds impossible values for {quantity}. "
            f"Give its unit with --unit {quantity}=UNIT, or name another with --column."
        )
    return np.where(impossible, np.nan, values), words


def _hourly(name: str, stamps: np.ndarray, values: np.ndarray, pace: float, count: int) -> np.ndarray:
    """Each hour's mean, or for a state the mean around the hour's end."""
    known = ~np.isnan(values)
    if not known.any():
        return np.full(count, np.nan)
    if name == "wind_direction":
        east, north = (
            _hourly("", stamps, part(np.radians(values)), pace, count) for part in (np.sin, np.cos)
        )
        return np.degrees(np.arctan2(east, north)).round() % 360
    stamps, values = stamps[known], values[known]
    if name in (*MEANS, "rain"):
        stamps, values = stamps + HOUR_S / 2, values.clip(0)
    # A table that stops one row short of midnight still ends its day.
    stamps = np.concatenate([[stamps[0] - pace], stamps, [stamps[-1] + pace]])
    return on_steps(stamps, np.pad(values, 1, "edge"), HOUR_S, count)[0].round(2)
