"""Several sensors as one series, and interval means at their own moments."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from zec.inputs.stamps import seconds

_FORGETTING_S = 6 * 3600
"""How long the last known difference between two sensors is trusted before their usual one takes over."""


def usual_steps(times: np.ndarray) -> np.ndarray:
    """The logger's interval around each step between readings. It may change along a series."""
    steps = np.diff(times)
    if not steps.size or steps.min() == steps.max():
        return steps
    return pd.Series(steps).rolling(9, center=True, min_periods=1).median().to_numpy()


def centred(readings: pd.Series, stamp: str) -> pd.Series:
    """Means over intervals, moved from the interval's start or end to its middle."""
    if stamp == "instant" or len(readings) < 2:
        return readings
    times = seconds(readings.index)
    steps, usual = np.diff(times), usual_steps(times)
    lengths = np.where(steps < 1.75 * usual, steps, usual)  # a gap is no interval
    shift = np.append(lengths, lengths[-1]) if stamp == "start" else -np.insert(lengths, 0, lengths[0])
    return readings.set_axis(readings.index + np.rint(shift * 5e5).astype("timedelta64[us]"))


def average(sensors: Sequence[pd.Series]) -> pd.Series:
    """The mean at every stamp. A missing sensor is stood in for by its difference from the rest."""
    if len(sensors) == 1:
        return sensors[0]
    present = sorted((own for sensor in sensors if len(own := sensor.dropna())), key=len, reverse=True)
    if len(present) < 2:
        return present[0] if present else sensors[0]
    index = present[0].index.append([own.index for own in present[1:]]).unique().sort_values()
    times = seconds(index)
    mean = _on(times, present[0])
    for count, sensor in enumerate(present[1:], 1):
        own = _on(times, sensor)
        difference = _carried_on(times, own - mean)
        mean = np.where(np.isnan(mean), own - difference, mean) + difference / (count + 1)
    return pd.Series(mean, index)


def _on(times: np.ndarray, sensor: pd.Series) -> np.ndarray:
    """A sensor at these times: interpolated between its readings, NaN in its gaps."""
    own = seconds(sensor.index)
    values = np.interp(times, own, sensor.to_numpy(), left=np.nan, right=np.nan)
    if len(own) > 1:
        is_gap = np.diff(own) > 2.5 * usual_steps(own)
        before = np.clip(np.searchsorted(own, times, side="right") - 1, 0, len(own) - 2)
        values[is_gap[before] & (times != own[before]) & (times != own[before + 1])] = np.nan
    return values


def _carried_on(times: np.ndarray, difference: np.ndarray) -> np.ndarray:
    known = ~np.isnan(difference)
    if not known.any():
        return np.zeros(len(times))
    at, usual = times[known], np.median(difference[known])
    after = np.minimum(np.searchsorted(at, times), len(at) - 1)
    distance = np.minimum(np.abs(at[after] - times), np.abs(times - at[np.maximum(after - 1, 0)]))
    return usual + (np.interp(times, at, difference[known]) - usual) * np.exp(-distance / _FORGETTING_S)
