"""Every index for any two time series."""

import math
from pathlib import Path

import numpy as np
import pandas as pd

from zec.errors import InputError, suggestion
from zec.inputs.clocks import ClockError, to_utc, user_clock
from zec.inputs.faults import POSSIBLE
from zec.inputs.names import plain
from zec.inputs.series import read_series
from zec.validation.indices import INDICES, NEAR_ZERO, compute, explain

type Source = str | Path | pd.Series
# What loggers write, with either sign, in place of a reading.
_FAULT_CODES = (85, 99, 99.9, 99.99, 127, 888, 999, 999.9, 999.99, 9999, 99999, 32767, 32768)


def score(
    measured: Source,
    simulated: Source,
    *,
    tolerance: float = 0.5,
    parameters: int = 3,
    measured_column: str | None = None,
    simulated_column: str | None = None,
    timezone: str | None = None,
    simulated_timezone: str | None = None,
    dayfirst: bool | None = None,
) -> pd.Series:
    """The 34 indices, by name, over the time stamps at which both series have a value.

    Each series is a CSV or Excel file, or a pandas Series indexed by time, in °C. `tolerance` is the
    p-factor's band in K and `parameters` the count that AIC and BIC charge for. `timezone` is the clock of
    stamps that name none; `simulated_timezone` sets another for the simulated ones.

    An undefined index is NaN. The result's `attrs` hold `undefined` (the reasons, by index), `steps` (how
    many stamps were compared) and `notes` (sentences for the user).
    """
    if not (math.isfinite(tolerance) and tolerance >= 0):
        raise InputError(f"The tolerance is {tolerance}. Give a band in K that is not negative, such as 0.5.")
    if parameters < 0:
        raise InputError(f"The number of parameters is {parameters}. Give 0 or more.")
    y = _load(measured, "measured", measured_column, timezone, dayfirst)
    s = _load(simulated, "simulated", simulated_column, simulated_timezone or timezone, dayfirst)
    y, notes = _without_fault_codes(y)
    common = _common_stamps(y, s)
    readings = y[common].to_numpy()
    scores = compute(
        readings, s[common].to_numpy(), follows=_follows(common), tolerance=tolerance, parameters=parameters
    )
    notes += explain(scores.undefined)
    if len(common) < min(len(y), len(s)):
        notes.append(f"Of {len(y)} measured and {len(s)} simulated values, {len(common)} share a time stamp.")
    misleading = [name for name, index in INDICES.items() if index.celsius and name not in scores.undefined]
    if readings.min() < NEAR_ZERO and misleading:
        notes.append(
            f"{', '.join(misleading)}: misleading, because they are relative to 0 °C and readings fall to "
            f"{readings.min():g} °C. Judge by RMSE, MAE or the p-factor."
        )
    result = pd.Series({name: values[0] for name, values in scores.values.items()}, name="score")
    result.attrs = {"undefined": scores.undefined, "steps": len(common), "notes": notes}
    return result


def _load(
    source: Source, role: str, column: str | None, timezone: str | None, dayfirst: bool | None
) -> pd.Series:
    """The values in order of time with none missing, named for messages."""
    if isinstance(source, pd.Series):
        label = f"the {role} series"
        series = _given_series(source, label, timezone)
    else:
        label = str(source)
        table = read_series(Path(source), timezone=timezone, dayfirst=dayfirst, celsius=True)
        series = _pick(table, column, label, role)
    series = series[np.isfinite(series)]
    if series.empty:
        raise InputError(f"{label}: there are no values. Check the file and the column.")
    return series.rename(label)


def _pick(table: pd.DataFrame, column: str | None, label: str, role: str) -> pd.Series:
    if column is None:
        if len(table.columns) == 1:
            return table.iloc[:, 0]
        raise InputError(
            f"{label}: there are {len(table.columns)} columns of values. "
            f"Name one with --{role}-column. {suggestion('', table.columns)}"
        )
    for name in sorted(table.columns, key=lambda name: name != column):
        if plain(name) == plain(column):
            return table[name]
    raise InputError(f"{label}: there is no column '{column}'. {suggestion(column, table.columns)}")


def _given_series(series: pd.Series, label: str, timezone: str | None) -> pd.Series:
    if not isinstance(series.index, pd.DatetimeIndex):
        raise InputError(f"{label}: its index holds no time stamps. Convert it with pandas.to_datetime.")
    try:
        series = series[series.index.notna()].astype(float).dropna()
    except (TypeError, ValueError) as error:
        raise InputError(f"{label}: its values are not all numbers ({error}). Mend or drop them.") from error
    if timezone and series.index.tz is None:
        try:
            series = series.set_axis(to_utc(series.index, user_clock(timezone))[0])
        except ClockError as error:
            raise InputError(f"{label}: {error}") from error
    by_stamp = series.groupby(level=0)
    if len(clashes := by_stamp.first().index[by_stamp.nunique() > 1]):
        raise InputError(f"{label}: {clashes[0]} has several different values. Keep one of them.")
    series = by_stamp.first()
    return series if series.index.tz is None else series.tz_convert("UTC")


def _without_fault_codes(y: pd.Series) -> tuple[pd.Series, list[str]]:
    """Drop codes such as -999, if all else is a room's temperature. Other quantities stay whole."""
    odd = y[~y.between(*POSSIBLE)]
    if len(odd) in (0, len(y)) or not odd.abs().isin(_FAULT_CODES).all():
        return y, []
    codes = ", ".join(f"{code:g}" for code in odd.unique())
    return y.drop(odd.index), [
        f"{y.name}: {len(odd)} of the values are fault codes ({codes}) and are left out."
    ]


def _common_stamps(y: pd.Series, s: pd.Series) -> pd.DatetimeIndex:
    if (y.index.tz is None) != (s.index.tz is None):
        naive, zoned = (y, s) if y.index.tz is None else (s, y)
        raise InputError(
            f"{naive.name}: its time stamps name no time zone, but those of {zoned.name} do. "
            "Give its clock with --timezone, such as Europe/Madrid or UTC+1."
        )
    common = y.index.intersection(s.index).sort_values()
    if common.empty:
        spans = [f"{series.name} runs from {series.index[0]} to {series.index[-1]}" for series in (y, s)]
        overlap = y.index[0] <= s.index[-1] and s.index[0] <= y.index[-1]
        remedy = (
            "Resample them to the same stamps."
            if overlap
            else "Check the files, the year and the date order."
        )
        raise InputError(f"The series have no common time stamps: {spans[0]}, and {spans[1]}. {remedy}")
    return common


def _follows(stamps: pd.DatetimeIndex) -> np.ndarray:
    """Which stamps come at the usual interval after the one before, rather than after a gap."""
    intervals = np.diff(stamps.asi8)
    usual = np.quantile(intervals, 0.5, method="lower") if len(intervals) else 0
    return np.append(False, intervals < 1.5 * usual)
