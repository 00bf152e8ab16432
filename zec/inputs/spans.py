"""Arithmetic on stretches of time. A span is a (start, end) row, in seconds since 1970."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

HOUR_S = 3600.0
DAY_S = 24 * HOUR_S


def seconds(times: pd.Index) -> np.ndarray:
    """Seconds since 1970 on the index's own clock, or in UTC if it has a time zone."""
    return pd.DatetimeIndex(times).values.astype("datetime64[ms]").astype(np.int64) / 1000


def overlaps(spans: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Whether each step from `starts` to `ends` shares some time with any span."""
    begun = np.searchsorted(np.sort(spans[:, 0]), ends, side="left")
    over = np.searchsorted(np.sort(spans[:, 1]), starts, side="right")
    return begun > over


def stretches(flags: np.ndarray) -> list[tuple[int, int]]:
    """Each run of true values, as its first position and the position after its last."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


def usual_interval(stamps: np.ndarray) -> np.ndarray:
    """For each interval between stamps, the logger's pace just before or just after it, whichever is slower."""
    intervals = np.diff(stamps)
    if not len(intervals):
        return intervals
    padded = np.pad(intervals, 7, constant_values=np.median(intervals))
    medians = np.median(sliding_window_view(padded, 7), axis=1)
    return np.maximum(medians[: len(intervals)], medians[8:])
