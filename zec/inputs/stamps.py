"""Dates and times of day from text.

Cells that differ in their digits alone have one shape. A pattern is matched once for each shape and the
digits are cut out of all its cells at once, so a column may mix spellings and still be read quickly.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from zec.inputs.names import plain

_MONTHS = (
    "january janvier januar janner enero gennaio janeiro januari",
    "february fevrier februar febrero febbraio fevereiro februari",
    "march mars marz mrz marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei maj",
    "june juin juni junio giugno junho",
    "july juillet juli julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october octobre oktober octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december decembre dezember diciembre dicembre dezembro",
)
_NAME = r"(?P<name>[^\W\d_]{3,10})\.?"
_DATES = (
    r"(?P<year>0000)[-/.年] ?(?P<month>00?)[-/.月] ?(?P<day>00?)[.日]?",
    r"(?P<one>00?)[-/.] ?(?P<two>00?)[-/.] ?(?P<year>0000|00)",
    rf"(?P<day>00?)(?:st|nd|rd|th|\.)?[-/ ]?(?:de )?{_NAME}[-/, ]*(?:de )?(?P<year>0000|00)",
    rf"{_NAME}[-/ ](?P<day>00?)(?:st|nd|rd|th)?[-/, ]+(?P<year>0000|00)",
    rf"(?P<year>0000)[-/ ]{_NAME}[-/ ](?P<day>00?)",
)
_MONTH_ONLY = (
    r"(?P<year>0000)[-/](?P<month>00)",
    r"(?P<month>00?)/(?P<year>0000)",
    rf"{_NAME}[-/ ](?P<year>0000)",
)
_ZONE = r" ?(?P<zone>(?:(?:UTC|GMT) ?)?[+-]00?(?::?00)?|[a-z]{1,5})?(?: (?:UTC|\(.*\))|\[.*\])?"
_HALF = r" ?(?:(?P<half>[ap])\.? ?m\.?)?"
_TIME = (
    r"(?P<hour>00?)(?:[:h.](?P<minute>00)(?:[:.](?P<second>00)(?:[.,](?P<fraction>0{1,6})0*)?)?"
    r"|(?= ?[ap]\.?m))"
    rf"{_HALF}(?: uhr)?{_ZONE}"
)
_WEEKDAY = (
    r"(?:(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|mo|di|mi|do|fr|sa|so"
    r"|(?:lun|mar|mer|jeu|ven|sam|dim|mi[eé]|jue|vie|s[aá]b|dom)[^\W\d]*|[a-z]+tag|mittwoch)\.?,? )??"
)
_PATTERNS = (
    *(rf"{_WEEKDAY}{date}(?:(?:[T_]|,? +(?:at |- )?|[,:-]){_TIME})?" for date in _DATES),
    *_MONTH_ONLY,
    rf"(?:[a-z]{{3}} )?{_NAME} +(?P<day>00?) {_TIME} (?P<year>0000)",
    rf"(?P<year>0000)(?P<month>00)(?P<day>00)[T _]{_TIME}",
    rf"(?P<year>0000)(?P<month>00)(?P<day>00)[T _](?P<hour>00)(?P<minute>00)(?P<second>00)?{_ZONE}",
    rf"(?=00?(?::00| ?[ap]\.?m|h00)){_TIME}",
)
_TO_SHAPE = str.maketrans("123456789\u00a0\u202f−", "000000000  -")
_FIELDS = ("year", "month", "day", "one", "two", "hour", "minute", "second", "fraction")
_LONGEST = 80
_BATCH = 50_000
_YEARS = (1800, 2200)
_MONTH_STARTS = np.arange(f"{_YEARS[0]}-01", f"{_YEARS[1]}-02", dtype="datetime64[M]").astype("datetime64[D]")


@dataclass
class Stamps:
    """The parts of each cell. `one` and `two` are a day and a month in an order not yet known."""

    year: np.ndarray
    month: np.ndarray
    day: np.ndarray
    one: np.ndarray
    two: np.ndarray
    seconds: np.ndarray
    """Since midnight; NaN in a cell that cannot be read."""
    zone: np.ndarray
    """Each cell's place in `zones`."""
    zones: list[str]
    """The clocks that cells name. The first is the empty name."""

    def dates(self, order: str) -> np.ndarray:
        """The dates if the open cells are in the order dmy, mdy or ymd."""
        is_open = self.one >= 0
        if not is_open.any():
            return calendar_dates(self.year, self.month, self.day)
        year, month, day = {
            "dmy": (self.year, self.two, self.one),
            "mdy": (self.year, self.one, self.two),
            "ymd": (self.one, self.two, self.year),
        }[order]
        return calendar_dates(
            np.where(is_open, year, self.year),
            np.where(is_open, month, self.month),
            np.where(is_open, day, self.day),
        )


def calendar_dates(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    """Dates from whole numbers; NaT where the calendar has no such day."""
    year = np.where((year >= 0) & (year < 100), year + np.where(year < 70, 2000, 1900), year)
    months = np.clip((year - _YEARS[0]) * 12 + month - 1, 0, len(_MONTH_STARTS) - 2)
    dates = _MONTH_STARTS[months] + (day - 1).astype("timedelta64[D]")
    real = (year >= _YEARS[0]) & (year < _YEARS[1]) & (month >= 1) & (month <= 12) & (day >= 1)
    return np.where(real & (dates < _MONTH_STARTS[months + 1]), dates, np.datetime64("NaT", "D"))


def seconds(index: pd.DatetimeIndex) -> np.ndarray:
    """Seconds since 1970 on the index's own clock, or in UTC if it has a time zone."""
    return (index if index.unit == "us" else index.as_unit("us")).asi8 / 1e6


def month_number(name: str) -> int | None:
    """The month that a name or its first letters stand for."""
    start = plain(name).rstrip(".")
    fits = [n for n, names in enumerate(_MONTHS, 1) if any(full.startswith(start) for full in names.split())]
    return fits[0] if len(fits) == 1 and len(start) >= 3 else None


@lru_cache(maxsize=4096)
def _match(shape: str) -> re.Match[str] | None:
    if len(shape) > _LONGEST or "0" not in shape or re.fullmatch(r"[-+]?0*[.,]?0*", shape):
        return None
    for pattern in _PATTERNS:
        found = re.fullmatch(rf"\s*(?:{pattern})\s*", shape, re.I)
        if found and (not found.groupdict().get("name") or month_number(found["name"])):
            return found
    return None


def stamp_kind(cell: str) -> str | None:
    """Whether a cell looks like a 'date', a 'time' of day, or a whole 'stamp'."""
    found = _match(cell.translate(_TO_SHAPE))
    if not found:
        return None
    parts = found.groupdict()
    return "time" if "year" not in parts else "stamp" if parts.get("hour") else "date"


def parse_stamps(cells: list[str]) -> Stamps:
    """Split each cell into its parts."""
    year, month, day, one, two = np.full((5, len(cells)), -1, np.int32)
    stamps = Stamps(year, month, day, one, two, np.full(len(cells), np.nan), np.zeros(len(cells), int), [""])
    for first in range(0, len(cells), _BATCH):
        batch = cells[first : first + _BATCH]
        joined = "\0".join(batch) + "\0"
        if joined.count("\0") > len(batch):
            joined = "\0".join(cell.replace("\0", "?") for cell in batch) + "\0"
        letters = np.frombuffer(joined.encode("utf-32-le"), "<u4")
        starts = np.append(0, np.flatnonzero(letters == 0) + 1)
        for shape, rows in _by_shape(joined.translate(_TO_SHAPE), len(batch)):
            if found := _match(shape):
                _fill(stamps, first + rows, sliding_window_view(letters, len(shape))[starts[rows]], found)
    return stamps


def _by_shape(joined: str, count: int) -> list[tuple[str, np.ndarray]]:
    first = joined[: joined.index("\0") + 1]
    if len(first) * count == len(joined) and first * count == joined:
        return [(first[:-1], np.arange(count))]
    codes, distinct = pd.factorize(np.array(joined.split("\0")[:-1], dtype=object))
    return list(zip(distinct, rows_by_code(codes), strict=True))


def rows_by_code(codes: np.ndarray) -> list[np.ndarray]:
    """For each code from 0, the rows that have it."""
    return np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])


def _fill(stamps: Stamps, rows: np.ndarray, letters: np.ndarray, found: re.Match[str]) -> None:
    parts = found.groupdict()
    number = {
        field: (letters[:, slice(*found.span(field))] - ord("0")) @ 10 ** np.arange(len(parts[field]))[::-1]
        for field in _FIELDS
        if parts.get(field)
    }
    stamps.day[rows] = 1
    for field in number.keys() & _FIELDS[:5]:
        getattr(stamps, field)[rows] = number[field]
    if parts.get("name"):
        stamps.month[rows] = month_number(parts["name"])
    hour, minute, second, fraction = (number.get(field, np.zeros(len(rows), int)) for field in _FIELDS[5:])
    if half := parts.get("half"):
        afternoon = half.lower() == "p"
        hour = np.where(hour <= 12, hour % 12 + 12 * afternoon, hour if afternoon else 99)
    seconds = hour * 3600 + minute * 60 + second + fraction / 10 ** len(parts.get("fraction") or "")
    stamps.seconds[rows] = np.where((minute < 60) & (second <= 60) & (seconds <= 86400), seconds, np.nan)
    if parts.get("zone"):
        cut = np.ascontiguousarray(letters[:, slice(*found.span("zone"))])
        names, places = np.unique(cut.view(f"<U{cut.shape[1]}").ravel(), return_inverse=True)
        stamps.zones += [name for name in names.tolist() if name not in stamps.zones]
        stamps.zone[rows] = np.array([stamps.zones.index(name) for name in names])[places]
