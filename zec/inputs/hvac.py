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
from zec.errors import InputError
from zec.inputs.plant_log import read_log
from zec.inputs.spans import HOUR_S, days_between, overlaps
from zec.inputs.stamps import seconds


@dataclass(frozen=True, eq=False)
class Plant:
    """The times at which each zone's heating or cooling may run."""

    hvac: Literal["never"] | Hvac
    timezone: str
    zones: tuple[str, ...]
    logged: dict[str | None, np.ndarray]
    """The spans in which the log is on or unknown: for each zone that has columns, and None for the rest."""
    notes: list[str]

    def running(self, utc_offset: timedelta, times: pd.DatetimeIndex) -> np.ndarray:
        """(steps, zones): true where the plant may run in any part of the step that ends at each time."""
        step_s = (times[1] - times[0]).total_seconds() if len(times) > 1 else HOUR_S
        return self.running_before(times - utc_offset, step_s)

    def running_before(self, utc: pd.DatetimeIndex, step_s: float = 1) -> np.ndarray:
        """(times, zones): whether the plant may run in the `step_s` seconds before each sorted UTC time."""
        running = np.zeros((len(utc), len(self.zones)), bool)
        if self.hvac == "never" or utc.empty:
            return running
        ends = seconds(utc)
        starts = ends - step_s
        days = days_between(utc[0].date() - timedelta(days=3), utc[-1].date() + timedelta(days=2))
        planned = overlaps(_planned(self.hvac, clock(self.timezone), days), starts, ends)
        logged = {owner: overlaps(spans, starts, ends) for owner, spans in self.logged.items()}
        rest = logged.get(None, not self.hvac.weekly and np.any(list(logged.values()), axis=0))
        for number, zone in enumerate(self.zones):
            if zone not in logged or len(self.logged[zone]):
                running[:, number] = planned | logged.get(zone, rest)
        return running

    def require(self, zones: Sequence[str]) -> None:
        """Refuse a measured zone of which nothing says when it is heated."""
        if self.hvac == "never" or self.hvac.weekly or None in self.logged:
            return
        if unknown := [zone for zone in zones if zone not in self.logged]:
            raise InputError(
                f"{self.hvac.file[0]}: no column gives the HVAC status of {', '.join(unknown)}. Name one "
                "under hvac.zones, or write [] there for a zone with no plant."
            )


def load_plant(hvac: Literal["never"] | Hvac, timezone: str, zones: Sequence[str]) -> Plant:
    """Read the log, if there is one."""
    logged, notes = read_log(hvac, timezone, zones) if hvac != "never" and hvac.file else ({}, [])
    return Plant(hvac, timezone, tuple(zones), logged, notes)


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
    # Lines add up, and `off` clears what a line for more days gave, as in {daily: 7-18, Sun: off}.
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
