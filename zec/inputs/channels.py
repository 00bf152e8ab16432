"""The series that a file holds, whether its table is wide or long."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from zec.errors import InputError
from zec.inputs.cells import match_number
from zec.inputs.names import plain, words
from zec.inputs.roles import (
    COUNTER_NAME,
    VALUE_NAME,
    counts_rows,
    holds_numbers,
    interleaved,
    is_named_key,
    is_unit_column,
    sensors_of,
    unnamed_keys,
)
from zec.inputs.stamps import rows_by_code, seconds, stamp_kind
from zec.inputs.table import Table, read_tables
from zec.inputs.time_columns import Source, source_of, time_sources
from zec.inputs.timeline import read_times
from zec.inputs.units import scale, to_celsius, unit_in

SAME_WITHIN = 0.051
"""One reading exported twice may differ by its rounding."""


@dataclass(frozen=True, eq=False)
class Channel:
    """One sensor's readings in one file, sorted, each stamp once."""

    name: str
    path: Path
    values: pd.Series
    unit: str = ""
    labels: tuple[str, ...] = ()
    """Other names of the column: further header rows, or the keys of a long table."""
    titles: tuple[str, ...] = ()
    """The names of the whole table: its sheet, and what stands above it."""
    problem: str | None = None
    """Why it cannot be used. It stops only those who need this channel."""
    notes: tuple[str, ...] = ()

    def checked(self) -> pd.Series:
        """The readings, unless they have a fault that the user must mend."""
        if self.problem:
            raise InputError(self.problem)
        return self.values


def read_channels(path: Path, timezone: str | None, dayfirst: bool | None) -> list[Channel]:
    """Every column of numbers in a file, and every sensor of a long table."""
    tables = read_tables(path)
    timed = [(table, sources) for table in tables if (sources := time_sources(table))]
    if len(tables) > 1:  # a sheet of details may mention a date or two
        timed = [(table, own) for table, own in timed if _is_timed(table, own[0])] or timed
    channels = [
        channel
        for table, sources in timed or [(tables[0], [source_of(tables[0])])]
        for source, columns in _blocks(table, sources)
        for channel in _block_channels(table, source, columns, timezone, dayfirst)
    ]
    if not any(channel.values.notna().any() or channel.problem for channel in channels):
        raise InputError(f"{path}: no column holds numbers beside the time. Export the readings again.")
    return channels


def _is_timed(table: Table, source: Source) -> bool:
    if "date" not in source:
        return True
    cells = table.cells(source["date"]).head(300).dropna()
    return sum(bool(stamp_kind(str(cell))) for cell in cells) > 0.8 * len(cells)


def _blocks(table: Table, sources: list[Source]) -> list[tuple[Source, list[str]]]:
    """The columns that each source of times serves. Loggers pasted side by side keep their own stamps."""
    kinds = {name: table.about[name].kind for name in table.columns}
    of_time = {name for source in sources for name in source.values()}
    rest = [name for name in kinds if name not in of_time and kinds[name] not in ("time", "date", "stamp")]
    starts = {source.get("date") or source.get("serial"): source for source in sources}
    blocks: list[tuple[Source, list[str]]] = []
    for name in table.columns:
        if name in starts and (kinds[name] != "date" or len(starts[name]) > 1):
            blocks.append((starts[name], []))
        elif name in rest and blocks:
            blocks[-1][1].append(name)
    if len(blocks) > 1 and all(any(kinds[name] == "number" for name in own) for _, own in blocks):
        return blocks
    return [(sources[0], rest)]


def _block_channels(
    table: Table, source: Source, columns: list[str], timezone: str | None, dayfirst: bool | None
) -> Iterator[Channel]:
    named_keys = [name for name in columns if is_named_key(table, name)]
    unit_columns = [name for name in columns if is_unit_column(table, name)]
    counters = [name for name in columns if counts_rows(table, name, source)]
    candidates = [name for name in columns if name not in named_keys + unit_columns + counters]
    values = [name for name in candidates if holds_numbers(table, name)]
    if not values:
        return
    rows = _timed_rows(table, source, values)
    if not rows.size:
        return
    texts = [name for name in candidates if name not in values and table.about[name].kind == "text"]
    keys = named_keys or unnamed_keys(table, source, texts) or interleaved(table, source, texts, rows)
    series, labels = sensors_of(table, keys, rows)
    times, notes = read_times(table, source, timezone, dayfirst, rows, series if keys else None)
    titles = (*_titles(table), *(name for name in counters if not COUNTER_NAME.fullmatch(words(name))))
    for label, own in zip(labels, rows_by_code(series) if keys else [rows], strict=True):
        index = times[own] if keys else times
        for name in values:
            after = [
                unit for unit in unit_columns if table.columns.index(unit) == table.columns.index(name) + 1
            ]
            unit_column = after or (
                unit_columns if len(values) == 1 or VALUE_NAME.fullmatch(words(name)) else []
            )
            channel = _channel(table, name, rows[own] if keys else rows, index, next(iter(unit_column), None))
            generic = bool(VALUE_NAME.fullmatch(words(name)))
            if any(label) and (len(labels) > 1 or generic):
                key = " ".join(filter(None, label))
                whole = key if len(values) == 1 or generic else f"{key} {name}"
                channel = replace(channel, name=whole, unit=channel.unit or unit_in(key), labels=(name,))
            yield replace(
                channel, labels=(*channel.labels, *label), titles=titles, notes=(*channel.notes, *notes)
            )


def _timed_rows(table: Table, source: Source, values: list[str]) -> np.ndarray:
    """The rows that need a time: all but remarks and the empty rows below a shorter logger."""
    empty = np.arange(len(table))
    for name in values:
        empty = empty[np.isnan(table.parsed(name).values[empty])]
    stamps = table.cells(source.get("time") or next(iter(source.values()))).iloc[empty]
    is_timed = np.ones(len(table), bool)
    is_timed[empty] = [
        stamp_kind(cell) is not None if isinstance(cell, str) else pd.notna(cell) for cell in stamps
    ]
    return np.flatnonzero(is_timed)


def _titles(table: Table) -> tuple[str, ...]:
    cells = [cell for row in table.layout.preamble for cell in row if cell]
    named = [re.split(r"[:=]", cell, maxsplit=1)[-1].strip() for cell in cells]
    # A bare number above a table is a setting of the logger more often than the name of a room.
    return tuple(
        dict.fromkeys(
            text
            for text in (table.sheet, *cells, *named)
            if re.search(r"[^\W\d]", text) or text == table.sheet != ""
        )
    )


def _channel(
    table: Table, name: str, rows: np.ndarray, index: pd.DatetimeIndex, unit_column: str | None
) -> Channel:
    parsed, about, place = table.parsed(name), table.about[name], table.place(column=name)
    values = parsed.values if len(rows) == len(table) else parsed.values[rows]
    unit, problems, notes = about.unit, [], []
    if unit_column or parsed.units is not None:
        units = pd.Categorical(table.cells(unit_column).iloc[rows] if unit_column else parsed.units[rows])  # type: ignore[index]
        try:
            values, unit = _in_one_unit(values, units, unit)
        except ValueError as error:
            problems.append(f"{place}: {error}")
    if parsed.unreadable.size and (unreadable := np.intersect1d(parsed.unreadable, rows)).size:
        # A word such as OFFLINE stands for no reading. Text with digits may be one, so it is never skipped.
        cells = table.cells(name).iloc[unreadable].astype(str)
        known = values[~np.isnan(values)]
        is_status = parsed.has_flags and known.size and np.isin(known, (0, 1)).all()
        doubtful = unreadable if is_status else unreadable[cells.str.contains(r"\d").to_numpy()]
        if not known.size and not match_number(cells.iloc[0]):
            doubtful = doubtful[:0]  # a long table's series of texts
        problems += [table.not_a_number(row, name) for row in doubtful[:1]]
        notes.append(f"{place}: {len(cells)} cell(s) with words such as '{cells.iloc[0]}' count as gaps.")
    readings = pd.Series(values, index, name=name, copy=False)
    if not (index.is_monotonic_increasing and index.is_unique):
        readings, clashes = once_per_stamp(readings)
        # Readings taken within one minute clash where a spreadsheet has cut off the seconds.
        by_minute = len(readings) > 1 and np.median(np.diff(seconds(readings.index))) == 60
        for first in clashes[:1]:
            cause = f"{place}: {len(clashes)} stamp(s) hold several different values, the first at {first}"
            notes.append(f"{cause}. They are averaged.")
            if len(clashes) > max(2, 0.3 * len(readings)) and not by_minute:
                problems.append(
                    f"{cause}. Give each sensor its own column or its name in a column 'sensor', "
                    "and write each stamp with its hour from 0 to 23."
                )
    problem = next(iter(problems), None)
    return Channel(name, table.path, readings, unit, about.labels, problem=problem, notes=tuple(notes))


def _in_one_unit(values: np.ndarray, units: pd.Categorical, default: str) -> tuple[np.ndarray, str]:
    """Values whose cells each name a unit, and the one unit that they then have."""
    used = [str(unit) for unit in units[~np.isnan(values)].remove_unused_categories().categories]
    if len({scale(unit) or plain(unit) for unit in used}) <= 1:
        return values, next(iter(used), default)
    if not all(map(scale, used)):
        raise ValueError(f"the cells are in different units ({', '.join(used)}). Convert them to one.")
    values = values.copy()
    for unit in used:
        values[units == unit] = to_celsius(values[units == unit], scale(unit))
    return values, "°C"


def once_per_stamp(readings: pd.Series) -> tuple[pd.Series, pd.Index]:
    """Sorted readings with one value for each stamp, and the stamps whose differing values were averaged."""
    readings = readings.dropna().sort_index(kind="stable")
    times, values = readings.index.asi8, readings.to_numpy()
    starts = np.flatnonzero(np.concatenate([[True], times[1:] != times[:-1]]))
    if len(starts) >= len(values):
        return readings, readings.index[:0]
    low, high = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
    mean = np.add.reduceat(values, starts) / np.diff(starts, append=len(values))
    index = readings.index[starts]
    return pd.Series(np.where(low == high, low, mean), index, name=readings.name), index[
        ~np.isclose(low, high, rtol=0, atol=SAME_WITHIN)
    ]
