"""The weather of a campaign: EPW files on their true dates, cut to the days that a run needs."""

import calendar
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from zec.config.campaign import WeatherFiles
from zec.errors import InputError
from zec.inputs.epw import HOUR, MISSING, Site, format_epw, read_epw
from zec.inputs.mending import Mends, doubts, fill_gaps, lacking, mend_units, standard_pressure
from zec.inputs.series import expand
from zec.inputs.spans import days_between, describe_days

STEFAN_BOLTZMANN = 5.6697e-8
"""The engine's own value, so that the sky of `steady` is exactly as warm as the air."""
MEANS = ["ghi", "dni", "dhi", "infrared"]
"""What an EPW gives as the hour's mean. The rest is the state at the hour's end."""


@dataclass(frozen=True, eq=False)
class Weather:
    """Hourly weather in the file's standard time."""

    paths: tuple[Path, ...]
    site: Site
    hours: pd.DataFrame
    """Indexed by the end of each hour, for every day that has a row."""
    mends: Mends
    doubts: list[str]

    @property
    def name(self) -> str:
        return ", ".join(map(str, self.paths))

    @property
    def utc_offset(self) -> timedelta:
        return timedelta(hours=self.site.utc_offset)

    @property
    def dry_bulb(self) -> pd.Series:
        return self.hours["dry_bulb"]

    @cached_property
    def days(self) -> frozenset[date]:
        """The dates that are held whole."""
        whole = ~lacking(self.hours).to_numpy().reshape(len(self.hours) // 24, -1).any(axis=1)
        return frozenset(self._dated[whole])

    @cached_property
    def _dated(self) -> np.ndarray:
        return pd.DatetimeIndex(self.hours.index[::24]).date

    @property
    def notes(self) -> list[str]:
        """What was mended, and what looks doubtful."""
        return self.notes_for(self.days)

    def notes_for(self, days: Iterable[date]) -> list[str]:
        """The notes that concern these days."""
        wanted = pd.DatetimeIndex(sorted(days))
        counts = {what: (ends - HOUR).normalize().isin(wanted).sum() for what, ends in self.mends.items()}
        mended = [f"{what} ({count} of {24 * len(wanted)} hours)." for what, count in counts.items() if count]
        return [f"Weather: {note}" for note in mended + self.doubts]

    def require(self, first: date, last: date, purpose: str) -> None:
        """Refuse unless every day is held whole. `purpose` is a noun, such as 'the checking period'."""
        absent = [day for day in days_between(first, last) if day not in self.days]
        if not absent:
            return
        if absent[0] in self._dated:
            lacks = lacking(self.hours.loc[hour_ends(absent[:1])]).sum()
            raise InputError(
                f"{self.name}: on {absent[0]}, which {purpose} needs, {lacks.max()} hours have no usable "
                f"{lacks.idxmax()}. Fill them in, or choose other days."
            )
        # A typical year takes each month from another year.
        if len({day.year for day in self._dated}) > len(self._dated) / 365 + 2:
            held, remedy = "Its months come from different years, so it is a typical year", ""
        else:
            held = f"Its rows hold {describe_days(self._dated)}"
            remedy = ", or choose other days"
            if not any(abs((day - first).days) < 60 for day in self._dated):
                remedy = f". If this is it, wrongly dated, write weather: {{file: …, year: {first.year}}}"
        raise InputError(
            f"{self.name}: no weather for {describe_days(absent)}, which {purpose} needs. {held}. "
            f"Get the actual weather of these dates (zec weather converts a station's table){remedy}."
        )

    def epw(self, first: date, last: date) -> str:
        """An EPW of just these days, on their true dates."""
        self.require(first, last, "the simulation")
        return format_epw(self.site, self.hours.loc[hour_ends(days_between(first, last))])

    def whole_year(self, first: date, last: date) -> str:
        """Like `epw`, but from 1 January to 31 December, for ground models that read a year's climate.

        Outside first to last, a day that is not held comes from another year, or else from the day before.
        """
        self.require(first, last, "the simulation")
        by_calendar = {(day.month, day.day): day for day in sorted(self.days)}
        if len(by_calendar) < 350:
            raise InputError(
                f"{self.name}: the model's ground needs a whole year of weather, and only "
                f"{describe_days(self.days)} is held. Add the rest of the year."
            )
        days = days_between(date(first.year, 1, 1), date(last.year, 12, 31))
        sources = [day if day in self.days else by_calendar.get((day.month, day.day)) for day in days]
        hours = self.hours.loc[hour_ends(pd.Series(sources, dtype=object).ffill().bfill().tolist())]
        return format_epw(self.site, hours.set_axis(hour_ends(days)))

    def steady(self, first: date, last: date, dry_bulb: float) -> str:
        """An EPW of the same site with constant air and sky temperature, no sun and 3 m/s of wind."""
        still = {
            "dry_bulb": dry_bulb,
            "dew_point": dry_bulb - 10,
            "humidity": 50,
            "pressure": standard_pressure(self.site.altitude),
            "infrared": STEFAN_BOLTZMANN * (dry_bulb + 273.15) ** 4,
            "wind_speed": 3,
            **dict.fromkeys(["ghi", "dni", "dhi", "wind_direction", "rain", "snow_depth"], 0),
            **dict.fromkeys(["total_cover", "opaque_cover"], 10),
        }
        return format_epw(self.site, pd.DataFrame(still, hour_ends(days_between(first, last)), dtype=float))


def hour_ends(days: Sequence[date] | pd.DatetimeIndex) -> pd.DatetimeIndex:
    """The 24 hour ends of each day."""
    midnights = np.array(days, "datetime64[s]")
    return pd.DatetimeIndex((midnights[:, None] + np.arange(1, 25).astype("timedelta64[h]")).ravel())


def load_weather(settings: WeatherFiles) -> Weather:
    """Read and mend one EPW or several. Their rows' dates decide, unless the settings vouch for a year."""
    paths = expand(settings.file)
    sites, tables = zip(*map(read_epw, paths), strict=True)
    for path, site in zip(paths, sites, strict=True):
        apart = max(abs(site.latitude - sites[0].latitude), abs(site.longitude - sites[0].longitude))
        if apart > 1 or site.utc_offset != sites[0].utc_offset:
            raise InputError(
                f"{path}, LOCATION line: the place or time zone is not that of {paths[0]}. "
                "List files of one site."
            )
    year = settings.year
    for rows in tables if year else ():
        rows["year"] = year + np.cumsum(rows["month"].diff() < -6)
        year = rows["year"].iloc[-1] + (rows["month"].iloc[-1] == 12)
    mends: Mends = {}
    hourly = [_hourly(path, rows, mends) for path, rows in zip(paths, tables, strict=True)]
    return assemble(paths, sites[0], hourly, mends)


def assemble(paths: Sequence[Path], site: Site, tables: Sequence[pd.DataFrame], mends: Mends) -> Weather:
    """Mend and join each file's hours."""
    doubted = []
    for path, table in zip(paths, tables, strict=True):
        for what, ends in mend_units(path, site, table).items():
            mends[what] = ends.union(mends.get(what, ends))
        doubted += doubts(path, site, table)
    hours = pd.concat(tables)
    if (again := hours.index.duplicated()).any():
        mends["where files overlap, the first one listed is used"] = pd.DatetimeIndex(hours.index[again])
    hours = hours[~again].reindex(hour_ends((hours.index - HOUR).normalize().unique().sort_values()))
    mends |= fill_gaps(site, hours)
    return Weather(tuple(paths), site, hours, mends, list(dict.fromkeys(doubted)))


def _hourly(path: Path, rows: pd.DataFrame, mends: Mends) -> pd.DataFrame:
    """One row for each hour, indexed by its end."""
    if (odd := ~rows["year"].between(1900, 2200)).any():
        raise InputError(
            f"{path}, line {odd.idxmax()}: the row is dated in the year {rows['year'][odd.idxmax()]}. "
            "If the file holds actual weather, name its year: weather: {file: …, year: …}."
        )
    days = pd.to_datetime(rows[["year", "month", "day"]], errors="coerce")
    if (odd := days.isna() & ((rows["month"] != 2) | (rows["day"] != 29))).any() or days.isna().all():
        raise InputError(f"{path}, line {odd.idxmax()}: there is no such date. Correct the row.")
    rows = rows.assign(end=days + pd.to_timedelta(rows["hour"], unit="h"))[days.notna()]
    if not rows["end"].duplicated().any():
        return rows.set_index("end")[list(MISSING)].sort_index()

    by_hour = rows.sort_values("minute", kind="stable").groupby("end")[list(MISSING)]
    hours = by_hour.last()
    if (per_hour := int(by_hour.size().median())) > 1 and rows["end"].diff().eq(pd.Timedelta(0)).mean() > 0.3:
        hours[MEANS] = by_hour.mean()[MEANS].round(2)
        hours["rain"] = by_hour.sum(min_count=1)["rain"]
        mends[f"{per_hour} rows an hour were reduced to one"] = pd.DatetimeIndex(hours.index)
    elif (again := rows.drop_duplicates()["end"].duplicated()).any():
        raise InputError(
            f"{path}, line {again.idxmax()}: this hour came before with other values. An EPW holds each hour "
            "once, in standard time with no daylight saving. Correct the dates."
        )
    return hours


def redated(path: Path, year: int) -> str:
    """A whole-year EPW with its rows dated in `year`, as the weather of a synthetic campaign."""
    weather = load_weather(WeatherFiles(file=(path,), year=year))
    credit, _ = weather.site.comments
    leap = " 29 February repeats the day before, if the source has none." if calendar.isleap(year) else ""
    comments = credit, f"Re-dated from {path.name}: this is not the actual weather of {year}.{leap}"
    new_year = date(year, 1, 1)
    return replace(weather, site=replace(weather.site, comments=comments)).whole_year(new_year, new_year)
