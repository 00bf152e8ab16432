"""Which columns of a table give the time."""

import re

import numpy as np

from zec.errors import InputError
from zec.inputs.clocks import named_clock
from zec.inputs.names import TIME_WORD, words
from zec.inputs.stamps import parse_stamps
from zec.inputs.table import Table

Source = dict[str, str]
"""The columns that give each row a time, by role: date, serial, time, year, month, hour, zone…"""

_PARTS = {
    "year": "year|yr|yyyy|jahr|annee|ano|anno",
    "month": "month|mo|mon|monat|mois|mes|mese",
    "day": "day|dy|dd|day of month|tag|jour|dia|giorno",
    "day of year": "doy|day of year|dayofyear|julian day|jday",
    "hour": r"(hour|hr|hh|stunde|heure|hora|ora|time|hhmm|hr mn)( \w{3,4}| ending)?|utc|gmt|[a-z]{1,2}[sd]t",
    "minute": "minute|minutes|minuto|min|mi|mn",
    "second": "second|seconds|sec|ss",
    "zone": "tz|time ?zone|utc offset",
}
UNIX_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


def serial_unit(table: Table, column: str) -> str | None:
    """How a column of numbers counts time, told by their size: digits, excel, or a unit of Unix time."""
    if table.about[column].kind != "number":
        return None
    values = table.parsed(column).values[:300]
    size = np.median(values[~np.isnan(values)]) if not np.isnan(values).all() else 0
    if any(1990 <= size / 10**digits < 2100 for digits in (4, 6, 8, 10)):
        return "digits"
    if 20_000 < size < 80_000:
        return "excel"
    return next((unit for unit, per in UNIX_PER_SECOND.items() if 3e8 < size / per < 4e9), None)


def time_sources(table: Table) -> list[Source]:
    """Every way in which the table gives a time, the best first."""
    kinds = {name: table.about[name].kind for name in table.columns}
    parts = {
        role: name
        for role, pattern in _PARTS.items()
        for name in reversed(table.columns)
        if re.fullmatch(pattern, words(name))
        and (kinds[name] == "number" or (role in ("month", "zone") and kinds[name] != "blank"))
        and not serial_unit(table, name)
    }

    texts = [name for name, kind in kinds.items() if kind == "text"]
    halves = [name for name in texts if words(str(table.cells(name)[0])) in ("am", "pm", "a m", "p m")]
    half = {"half": halves[0]} if halves else {}

    def time_of_day(beside: str) -> Source:
        at = table.columns.index(beside)
        if times := [name for name in table.columns if kinds[name] == "time"]:
            return {"time": min(times, key=lambda name: abs(table.columns.index(name) - at - 0.5))} | half
        return half | {
            role: parts[role] for role in ("hour", "minute", "second") if {role, "hour"} <= parts.keys()
        }

    sources = []
    for name, kind in kinds.items():
        if kind in ("date", "stamp"):
            first = [str(cell) for cell in table.cells(name).head(300)]
            has_time = np.nansum(parse_stamps(first).seconds) > 0
            sources.append({"date": name} | ({} if has_time else time_of_day(name)))
        elif TIME_WORD.search(words(name)) and (unit := serial_unit(table, name)):
            values = table.parsed(name).values[:300]
            has_time = unit in UNIX_PER_SECOND or np.nansum(values % 1) > 0 or np.nanmax(values) > 1e8
            sources.append({"serial": name} | ({} if has_time else time_of_day(name)))
    for roles in (("year", "month", "day"), ("year", "day of year"), ("year", "month")):
        if parts.keys() >= set(roles):
            sources.append({role: parts[role] for role in roles} | time_of_day(parts["year"]))
            break
    zone = {"zone": parts["zone"]} if "zone" in parts else {}
    return [source | zone for source in sorted(sources, key=lambda own: _merit(table, own), reverse=True)]


def _merit(table: Table, source: Source) -> tuple[bool, ...]:
    name = next(iter(source.values()))
    cells = table.cells(name)
    varies = len(source) > 1 or cells.iloc[[0, len(table) // 2, -1]].nunique() > 1
    timed = table.about[name].kind == "stamp" or bool(source.keys() & {"time", "hour", "serial"})
    filled = cells.head(300).notna().mean() > 0.5
    names_clock = named_clock(name, None) is not None
    return varies, timed, filled, names_clock, "serial" not in source, is_start(name)


def is_start(name: str) -> bool:
    """Whether a column of stamps opens each row's interval."""
    return bool(re.search(r"\b(start|from|begin)", words(name)))


def source_of(table: Table, column: str | None = None) -> Source:
    """The best source of times, or the one that `column` belongs to."""
    sources = time_sources(table)
    if column is not None:
        name = table.column(column)
        alone = {"serial" if serial_unit(table, name) else "date": name}
        return next((source for source in sources if name in source.values()), alone)
    if not sources:
        example = table.texts(table.columns[0])[0]
        raise InputError(
            f"{table.place()}: no column holds dates with a year (the data starts with '{example[:40]}'). "
            "Add a column of stamps such as 2024-01-31 13:00."
        )
    return sources[0]
