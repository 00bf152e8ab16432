"""When heating or cooling may run, from a weekly plan, a log or both."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta, tzinfo
from typing import Literal

import numpy as np
import pandas as pd

from zec.config.base import clock
from zec.config.campaign import Hvac
from zec.config.weekly import ranges, weekdays
from zec.inputs.spans import overlaps, seconds


@dataclass(frozen=True, eq=False)
class Plant:
    """The times at which each zone's heating or cooling may run."""

    hvac: Literal["never"] | Hvac
    timezone: str
    zones: tuple[str, ...]

    def running(self, utc_offset: timedelta, times: pd.DatetimeIndex) -> np.ndarray:
        """(steps, zones): true where the plant may run in any part of the step that ends at each time."""
        running = np.zeros((len(times), len(self.zones)), bool)
        if self.hvac == "never" or times.empty:
            return running
        ends = seconds(times - utc_offset)
        starts = ends - (ends[1] - ends[0] if len(ends) > 1 else 3600)
        days = pd.date_range(times[0].date() - timedelta(days=3), times[-1].date() + timedelta(days=2)).date
        running[:] = overlaps(_planned(self.hvac, clock(self.timezone), list(days)), starts, ends)[:, None]
        return running


def load_plant(hvac: Literal["never"] | Hvac, timezone: str, zones: Sequence[str]) -> Plant:
    return Plant(hvac, timezone, tuple(zones))


def running(
    hvac: Literal["never"] | Hvac,
    timezone: str,
    utc_offset: timedelta,
    times: pd.DatetimeIndex,
    zones: Sequence[str],
) -> np.ndarray:
    """(steps, zones): true where the plant may run. `times` are evenly spaced step ends in standard time."""
    return load_plant(hvac, timezone, zones).running(utc_offset, times)


def _planned(hvac: Hvac, zone: tzinfo, days: Sequence[date]) -> np.ndarray:
    """The spans of the weekly plan. A range belongs to the day on which it starts."""
    week: list[list[tuple[int, int]]] = [[] for _ in range(7)]
    # A line for fewer days replaces a wider one, as in {daily: 7-18, Sun: off}.
    lines = sorted(
        ((set(weekdays(key)), hours) for key, hours in hvac.weekly.items()), key=lambda x: -len(x[0])
    )
    for named, hours in lines:
        for weekday in named:
            week[weekday] = week[weekday] + ranges(hours) if ranges(hours) else []

    def instants(day: date, minutes: int) -> list[float]:
        # A time that daylight saving repeats or skips has two readings: the plant gets the wider span.
        local = datetime(day.year, day.month, day.day, tzinfo=zone) + timedelta(minutes=minutes)
        return [local.replace(fold=fold).timestamp() for fold in (0, 1)]

    spans = [
        (min(instants(day, start)), max(instants(day, stop)))
        for day in days
        if not any(first <= day <= last for first, last in hvac.holidays)
        for start, stop in week[day.weekday()]
    ]
    return np.array(spans, float).reshape(-1, 2)
