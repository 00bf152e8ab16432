"""Arithmetic on stretches of time. A span is a (start, end) row, in seconds since 1970."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta
from itertools import groupby

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from zec.config.base import clock

HOUR_S = 3600.0
DAY_S = 24 * HOUR_S


def standard_offset(timezone: str, year: int) -> float:
    """Hours that a clock is ahead of UTC in winter, in either hemisphere."""
    offsets = [clock(timezone).utcoffset(datetime(year, month, 15)) or timedelta() for month in (1, 7)]
    return min(offsets).total_seconds() / HOUR_S


def overlaps(spans: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Whether each step from `starts` to `ends` shares some time with any span."""
    begun = np.searchsorted(np.sort(spans[:, 0]), ends, side="left")
    over = np.searchsorted(np.sort(spans[:, 1]), starts, side="right")
    return begun > over


def stretches(flags: np.ndarray) -> list[tuple[int, int]]:
    """Each run of true values, as its first position and the position after its last."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


def gaps(stamps: np.ndarray, paces: float, shortest_s: float) -> np.ndarray:
    """Which intervals between stamps exceed both `shortest_s` and `paces` times the logger's own pace.

    The pace is that just before or just after the interval, whichever is slower, since loggers get reset.
    """
    intervals = np.diff(stamps)
    long = intervals > shortest_s
    if long.any():
        around = sliding_window_view(np.pad(intervals, 7, constant_values=np.median(intervals)), 15)[long]
        pace = np.maximum(np.median(around[:, :7], axis=1), np.median(around[:, 8:], axis=1))
        long[long] = intervals[long] > paces * pace
    return long


def days_between(first: date, last: date) -> list[date]:
    """Both ends included."""
    return [first + timedelta(days=number) for number in range((last - first).days + 1)]


def describe_days(days: Iterable[date]) -> str:
    """Days as a few ranges, for a message."""
    ordered = sorted(days)
    runs = [list(run) for _, run in groupby(enumerate(ordered), lambda item: item[1].toordinal() - item[0])]
    texts = [f"{run[0][1]} to {run[-1][1]}" if len(run) > 1 else str(run[0][1]) for run in runs]
    return ", ".join(texts if len(texts) < 5 else [*texts[:2], "…", texts[-1]]) or "no whole day"
