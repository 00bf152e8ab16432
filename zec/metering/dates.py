"""Find a meter file's dates and day counts. Dates stay on the file's own clock, and a false one is NaT."""

import re
from dataclasses import dataclass

import numpy as np

from zec.errors import InputError
from zec.inputs.names import words
from zec.inputs.stamps import calendar_dates, month_number, parse_stamps
from zec.inputs.table import Table
from zec.inputs.time_columns import Source, serial_unit, source_of, time_sources
from zec.inputs.timeline import read_times

_START = re.compile(r"start|begin|debut|inicio|\b(from|von|desde|du)\b|^from")
_END = re.compile(r"end(e|ing|date)?\b|\b(to|until|through|thru|bis|fin|hasta|au)\b|^todate|read")
_PAYMENT = re.compile(r"due|paid|payment")
_DAY_COUNT = re.compile(
    r"(n|no|nr|num|number|anzahl|of|total|bill|billing|billed|service|period|cycle|read)*"
    r"(days|daycount|tage|jours|dias|giorni|duration|length)"
    r"(in|of|the|bill|billing|billed|service|period|month|days)*"
)


@dataclass(frozen=True)
class Dates:
    """A table's dates, row by row."""

    stamps: np.ndarray
    """The date, or the last one of a bill that has two, with any time of day."""
    written: list[str]
    marks: str
    """Which end of a bill the header says that the date is: "start", "end" or nothing."""
    starts: np.ndarray | None
    dayfirst: bool | None


def find_day_count(table: Table) -> str | None:
    """The column that holds each bill's number of days."""
    return next((name for name in table.columns if _DAY_COUNT.fullmatch(words(name).replace(" ", ""))), None)


def find_dates(table: Table, column: str | None, dayfirst: bool | None, usual: bool | None) -> Dates | None:
    """The dates of `column` or of the columns found. `usual` is the baseline's `dayfirst`."""
    sources = [source_of(table, column)] if column else time_sources(table)
    # A spreadsheet's day numbers, under a header that says no more than Start or End.
    ends_of_bills = [name for name in table.columns if words(name) in ("start", "end", "from", "to")]
    sources = sources or [{"serial": name} for name in ends_of_bills if serial_unit(table, name)]
    if not sources:
        return None
    header = [words(next(iter(source.values()))) for source in sources]
    starts = [n for n, name in enumerate(header) if _START.search(name) or "prev" in name]
    ends = [n for n, name in enumerate(header) if _END.search(name) and n not in starts]
    others = [n for n, name in enumerate(header) if n not in starts and not _PAYMENT.search(name)]
    main = (ends or starts or others or [0])[0]
    used = [sources[main], sources[starts[0]]] if starts and ends else [sources[main]]
    readings = {order: [_read(table, source, order) for source in used] for order in (True, False)}
    written = [_written(table, source) for source in used]
    dayfirst = _choose_order(table, readings, written[0], dayfirst, usual)
    stamps, *start = readings[bool(dayfirst)]
    return Dates(
        stamps=np.where(np.isnat(start[0]), start[0], stamps) if start else stamps,
        written=[" to ".join(reversed(cells)) for cells in zip(*written, strict=True)],
        marks="end" if ends else "start" if starts else "",
        starts=start[0].astype("datetime64[D]") if start else None,
        dayfirst=dayfirst,
    )


def _read(table: Table, source: Source, dayfirst: bool) -> np.ndarray:
    def whole(role: str, default: int) -> np.ndarray:
        if role not in source:
            return np.full(len(table), default)
        numbers = table.parsed(source[role]).values
        if role == "month" and np.isnan(numbers).any():
            names = np.array([month_number(text) or np.nan for text in table.texts(source[role])])
            numbers = np.where(np.isnan(numbers), names, numbers)
        return np.nan_to_num(numbers, nan=-1).clip(-1, 9999).astype(int)

    seconds = np.zeros(len(table))
    if "date" in source:
        stamps = parse_stamps(list(table.texts(source["date"])))
        dates, seconds = stamps.dates("dmy" if dayfirst else "mdy"), np.nan_to_num(stamps.seconds)
    elif "month" in source:
        dates = calendar_dates(whole("year", -1), whole("month", -1), whole("day", 1))
    else:
        times = read_times(table, source, None, None)[0]
        return times.tz_localize(None).to_numpy().astype("datetime64[s]")
    if "time" in source:
        seconds = np.nan_to_num(parse_stamps(list(table.texts(source["time"]))).seconds)
    seconds = seconds + 3600 * whole("hour", 0) + 60 * whole("minute", 0)
    # 24:00 closes the day that it is written with.
    return dates + seconds.clip(0, 86399).astype("timedelta64[s]")


def _written(table: Table, source: Source) -> list[str]:
    if "year" not in source:
        return list(table.texts(next(iter(source.values()))))
    parts = [[f"{role} {cell}" for cell in table.texts(name)] for role, name in source.items()]
    return [", ".join(row) for row in zip(*parts, strict=True)]


def _choose_order(
    table: Table,
    readings: dict[bool, list[np.ndarray]],
    written: list[str],
    told: bool | None,
    usual: bool | None,
) -> bool | None:
    """Whether the day comes first: by the option, the impossible dates, or the even spacing of the rows."""
    one, other = (np.concatenate(readings[order]) for order in (True, False))
    if told is not None or np.array_equal(one, other, equal_nan=True):
        return told
    if np.isnat(one).sum() != np.isnat(other).sum():
        return bool(np.isnat(one).sum() < np.isnat(other).sum())
    if usual is not None:
        return usual
    monthly = [order for order, (stamps, *_) in readings.items() if _a_month_apart(stamps)]
    if len(monthly) == 1:
        return monthly[0]
    row = int(np.flatnonzero((one != other) & ~np.isnat(one))[0]) % len(table)
    raise InputError(
        f"{table.place(row)}: '{written[row]}' may have the day or the month first, and no other row "
        "settles it. Add --dayfirst or --monthfirst, or write dates as 2024-01-31."
    )


def _a_month_apart(stamps: np.ndarray) -> bool:
    steps = np.diff(np.unique(stamps[~np.isnat(stamps)].astype("datetime64[D]"))).astype(int)
    return len(steps) > 1 and bool(np.mean((steps >= 20) & (steps <= 100)) >= 0.75)
