"""Each row's time, with the order of day and month and the clock settled."""

import re
from datetime import UTC, tzinfo

import numpy as np
import pandas as pd

from zec.errors import InputError
from zec.inputs.clocks import ClockError, follows, named_clock, to_utc, user_clock
from zec.inputs.stamps import Stamps, calendar_dates, month_number, parse_stamps
from zec.inputs.table import Table
from zec.inputs.time_columns import UNIX_PER_SECOND, Source, serial_unit

_DAY = np.timedelta64(1, "D")
_EXCEL_1970 = 25569


def read_times(
    table: Table,
    source: Source,
    timezone: str | None,
    dayfirst: bool | None,
    rows: np.ndarray | None = None,
    series: np.ndarray | None = None,
) -> tuple[pd.DatetimeIndex, list[str]]:
    """The times of `rows` (default: all), and notes. `series` tells the sensors of a long table apart."""
    reader = _Reader(table, source, np.arange(len(table)) if rows is None else rows)
    naive = reader.naive(dayfirst)
    local = user_clock(timezone) if timezone else None
    stated = reader.stated_clock(local)
    if stated and local and follows(stated, local, naive):
        stated = local
    default = stated or local
    codes, names = reader.zones
    if default is None and not any(names):
        return naive, []
    utc, notes = np.empty(len(naive), "datetime64[us]"), []
    for code, name in enumerate(names):
        own = np.flatnonzero(codes == code)
        if not own.size:
            continue
        if (zone := named_clock(name, local) if name else default) is None:
            cause = (
                f"'{name}' does not settle the clock"
                if name
                else "this stamp names no clock, though others do"
            )
            raise reader.error(own[0], f"{cause}. Name it with `timezone`, or write offsets such as +01:00.")
        try:
            times, said = to_utc(
                naive[own] if len(names) > 1 else naive, zone, None if series is None else series[own]
            )
        except ClockError as error:
            raise reader.error(own[error.position], str(error)) from None
        utc[own] = times.tz_convert(None)
        notes += [f"{table.place()}: {note}" for note in said]
    return pd.DatetimeIndex(utc, tz="UTC"), notes


class _Reader:
    """Reads one source of one table."""

    def __init__(self, table: Table, source: Source, rows: np.ndarray) -> None:
        self.table, self.source, self.rows = table, source, rows
        self.zones: tuple[np.ndarray, list[str]] = (np.zeros(len(rows), int), [""])
        """Each row's place in a list of the clocks that cells name."""
        self.is_unix = False

    def error(self, position: int | np.integer, message: str) -> InputError:
        return InputError(f"{self.table.place(self.rows[position])}: {message}")

    def naive(self, dayfirst: bool | None) -> pd.DatetimeIndex:
        cells = self.table.cells(next(iter(self.source.values())))
        if len(self.source) == 1 and cells.dtype.kind == "M" and not cells.hasnans:
            whole = cells.to_numpy().astype("datetime64[us]", copy=False)
            return pd.DatetimeIndex(whole if len(self.rows) == len(whole) else whole[self.rows], copy=False)
        seconds = self._time_of_day()
        if "half" in self.source:  # AM or PM in a column of its own
            afternoon = self.table.texts(self.source["half"]).str.lower().str.startswith("p").to_numpy(bool)
            seconds = seconds % 43200 + 43200 * afternoon[self.rows]
        if "date" in self.source:
            codes, stamps = self._stamps("date")
            seconds = seconds + stamps.seconds[codes]
            dates = stamps.dates(self._order(stamps, codes, seconds, dayfirst))[codes]
        elif "serial" in self.source:
            dates, seconds = self._serial(seconds)
        else:
            dates = self._from_parts()
        if (bad := np.flatnonzero(np.isnat(dates) | np.isnan(seconds))).size:
            if not (written := self._written(bad[0])):
                raise self.error(bad[0], "the row has no date. Add it, or delete the row.")
            raise self.error(
                bad[0], f"'{written}' is no real date or time. Correct it; a safe form is 2024-01-31 13:00."
            )
        if "zone" in self.source and not any(self.zones[1]):
            codes, names = self.table.distinct(self.source["zone"])
            hours = [f"+{name}" if name[:1].isdigit() else name for name in names]
            self.zones = (codes[self.rows] % len(names), hours)
        return pd.DatetimeIndex(
            dates.astype("datetime64[us]") + np.rint(seconds * 1e6).astype("timedelta64[us]")
        )

    def stated_clock(self, local: tzinfo | None) -> tzinfo | None:
        """The clock named by the header, or by a line above it such as 'Time zone: UTC+1'."""
        if self.is_unix:
            return UTC
        about = [self.table.about[name] for role, name in self.source.items() if role != "zone"]
        texts = [text for column in about for text in (column.name, column.unit)]
        for row in (*self.table.layout.preamble, *self.table.layout.header):
            texts += re.findall(
                r"(?i)(?:time ?zone|zeitzone|fuseau horaire|zona horaria)[\s:=]+(.+)", " ".join(row)
            )
        texts += [label for column in about for label in column.labels if len(label.split()) == 1]
        return next(filter(None, (named_clock(text, local) for text in texts)), None)

    def _written(self, position: int | np.integer) -> str:
        cells = {role: self.table.texts(name)[self.rows[position]] for role, name in self.source.items()}
        named = "year" in cells
        return (
            (", " if named else " ")
            .join(f"{role} {cell}" if named else cell for role, cell in cells.items())
            .strip()
        )

    def _stamps(self, role: str) -> tuple[np.ndarray, Stamps]:
        codes, texts = self.table.distinct(self.source[role])
        if role == "date" and "time" in self.source:  # the date may stand on the day's first row only
            codes = codes[np.maximum.accumulate(np.where(codes >= 0, np.arange(len(codes)), 0))]
        codes, stamps = codes[self.rows], parse_stamps(texts)
        if any(stamps.zones):
            self.zones = (stamps.zone[codes], stamps.zones)
        return codes, stamps

    def _whole(self, role: str) -> np.ndarray:
        values = self.table.parsed(self.source[role]).values[self.rows]
        if role == "month" and np.isnan(values).any():
            codes, texts = self.table.distinct(self.source[role])
            named = np.array([month_number(text) or np.nan for text in texts])[codes[self.rows]]
            values = np.where(np.isnan(values), named, values)
        return np.where((values == np.round(values)) & (np.abs(values) < 1e4), values, -1).astype(int)

    def _time_of_day(self) -> np.ndarray:
        if "time" in self.source:
            codes, stamps = self._stamps("time")
            return stamps.seconds[codes]
        if "hour" not in self.source:
            return np.zeros(len(self.rows))
        hour, minute, second = (
            self.table.parsed(self.source[role]).values[self.rows]
            if role in self.source
            else np.zeros(len(self.rows))
            for role in ("hour", "minute", "second")
        )
        most = np.nanmax(hour, initial=0)
        if "minute" not in self.source and (most >= 100 or (most > 24 and np.mean(hour > 24) > 0.2)):
            hour, minute = np.divmod(hour, 100)
            if most > 2400:
                (hour, minute), second = np.divmod(hour, 100), minute
        elif 0 < most < 1:  # a spreadsheet's fraction of a day
            hour = hour * 24
        seconds = np.rint(hour * 3600 + minute * 60 + second)
        return np.where(
            (seconds >= 0) & (seconds <= 86400) & (minute <= 60) & (second <= 60), seconds, np.nan
        )

    def _from_parts(self) -> np.ndarray:
        year, ones = self._whole("year"), np.ones(len(self.rows), int)
        if "day of year" not in self.source:
            return calendar_dates(
                year, self._whole("month"), self._whole("day") if "day" in self.source else ones
            )
        new_year = calendar_dates(year, ones, ones)
        dates = new_year + (self._whole("day of year") - 1) * _DAY
        return np.where(dates.astype("datetime64[Y]") == new_year, dates, np.datetime64("NaT", "D"))

    def _serial(self, seconds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values = self.table.parsed(self.source["serial"]).values[self.rows]
        unit = serial_unit(self.table, self.source["serial"])
        if unit == "digits":  # 20240131, with or without hours, minutes and seconds
            padded = np.nan_to_num(
                values * 10.0 ** (13 - np.floor(np.log10(np.clip(values, 1, None))))
            ).astype(np.int64)
            year, month, day, hour, minute, second = (
                padded // 10**n % (100 if n < 10 else 10**4) for n in range(10, -1, -2)
            )
            own = np.where((hour <= 24) & (minute < 60), hour * 3600 + minute * 60 + second, np.nan)
            return calendar_dates(year, month, day), seconds + own
        self.is_unix = unit != "excel"
        if unit in UNIX_PER_SECOND:
            since = values / UNIX_PER_SECOND[unit]
        else:
            since = np.rint((values - _EXCEL_1970) * 86400)
        return np.full(len(values), np.datetime64("1970-01-01")), seconds + np.where(
            (since > -5e8) & (since < 5e9), since, np.nan
        )

    def _order(self, stamps: Stamps, codes: np.ndarray, seconds: np.ndarray, dayfirst: bool | None) -> str:
        """The order of day and month. Only what the file proves counts, never what is usual."""
        is_open = stamps.one[codes] >= 0
        if not is_open.any():
            return "dmy"
        dates = {order: stamps.dates(order)[codes] for order in ("dmy", "mdy", "ymd")}
        faults = {order: int(np.isnat(own[is_open]).sum()) for order, own in dates.items()}
        daily = [order for order, own in dates.items() if not faults[order] and _day_by_day(own)]
        if daily == ["ymd"] and stamps.year[codes][is_open].max() < 100:
            return "ymd"
        if faults["dmy"] != faults["mdy"]:
            return "dmy" if faults["dmy"] < faults["mdy"] else "mdy"
        if dayfirst is not None:
            return "dmy" if dayfirst else "mdy"
        differ = np.flatnonzero(is_open & (dates["dmy"] != dates["mdy"]))
        if faults["dmy"] or not differ.size:
            return "dmy"
        unbroken = [order for order in ("dmy", "mdy") if _runs_through_midnight(dates[order], seconds)]
        if len(unbroken) == 1:
            return unbroken[0]
        one, other = (
            f"{(day := pd.Timestamp(dates[order][differ[0]])).day} {day:%B}" for order in ("dmy", "mdy")
        )
        raise self.error(
            differ[0],
            f"'{self._written(differ[0])}' may be {one} or {other}, and no other row settles it. "
            f"Set `dayfirst: true` for {one} or `dayfirst: false` for {other}, or write dates as 2024-01-31.",
        )


def _day_by_day(dates: np.ndarray) -> bool:
    steps = np.diff(np.unique(dates[~np.isnat(dates)]))
    return bool(steps.size and np.mean(steps == _DAY) > 0.5)


def _runs_through_midnight(dates: np.ndarray, seconds: np.ndarray) -> bool:
    """Whether readings taken several times a day keep their step over most changes of date."""
    known = ~np.isnat(dates) & ~np.isnan(seconds)
    times = np.unique(dates[known].astype(np.int64) * 86400 + seconds[known])
    steps, new_day = np.diff(times), np.diff(times // 86400) > 0
    if not new_day.any() or new_day.all():
        return False
    return bool(np.mean(steps[new_day] <= 1.5 * steps[~new_day].max()) > 0.5)
