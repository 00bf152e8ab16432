"""The weather of a campaign: EPW files on their true dates, cut to the days that a run needs."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from zec.config.campaign import WeatherFiles
from zec.errors import InputError
from zec.inputs.epw import HOUR, Site, format_epw, read_epw

STEFAN_BOLTZMANN = 5.6697e-8


@dataclass(frozen=True, eq=False)
class Weather:
    """Hourly weather, indexed by the end of each hour in the file's standard time."""

    paths: tuple[Path, ...]
    site: Site
    hours: pd.DataFrame
    notes: list[str]

    @property
    def utc_offset(self) -> timedelta:
        return timedelta(hours=self.site.utc_offset)

    @property
    def dry_bulb(self) -> pd.Series:
        return self.hours["dry_bulb"]

    @cached_property
    def days(self) -> frozenset[date]:
        counts = (self.hours.index - HOUR).normalize().value_counts()
        return frozenset(counts.index[counts == 24].date)

    def require(self, first: date, last: date, purpose: str) -> None:
        for day in pd.date_range(first, last).date:
            if day not in self.days:
                raise InputError(f"{self.paths[0]}: no weather for {day}, which {purpose} needs.")

    def epw(self, first: date, last: date) -> str:
        self.require(first, last, "the run")
        return format_epw(self.site, self.hours.loc[hour_ends(first, last)])

    def steady(self, first: date, last: date, dry_bulb: float) -> str:
        still = {
            "dry_bulb": dry_bulb,
            "dew_point": dry_bulb - 10,
            "humidity": 50,
            "pressure": 101325 * (1 - 2.25577e-5 * self.site.altitude) ** 5.2559,
            "infrared": STEFAN_BOLTZMANN * (dry_bulb + 273.15) ** 4,
            "wind_speed": 3,
            **dict.fromkeys(["ghi", "dni", "dhi", "wind_direction", "rain", "snow_depth"], 0),
            **dict.fromkeys(["total_cover", "opaque_cover"], 10),
        }
        return format_epw(self.site, pd.DataFrame(still, hour_ends(first, last), dtype=float))


def hour_ends(first: date, last: date) -> pd.DatetimeIndex:
    return pd.date_range(pd.Timestamp(first) + HOUR, last + timedelta(days=1), freq="h")


def load_weather(settings: WeatherFiles) -> Weather:
    files = [read_epw(path) for path in settings.file]
    rows = pd.concat([rows for _, rows in files])
    if settings.year:
        rows["year"] = settings.year + np.cumsum(rows["month"].diff() < 0)
    days = pd.to_datetime(rows[["year", "month", "day"]], errors="coerce")
    rows.index = pd.DatetimeIndex(days + pd.to_timedelta(rows["hour"], unit="h"))
    return Weather(settings.file, files[0][0], rows[rows.index.notna()].sort_index(), [])


def redated(path: Path, year: int) -> str:
    """The text of a whole-year EPW with every row dated in `year`."""
    return load_weather(WeatherFiles(file=(path,), year=year)).epw(date(year, 1, 1), date(year, 12, 31))
