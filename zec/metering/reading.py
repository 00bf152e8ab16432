"""Read bills or meter readings from a file or a DataFrame."""

import re
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from zec.errors import InputError
from zec.inputs.sheets import read_sheets
from zec.inputs.table import Table, read_table
from zec.metering.billing import place_in_time
from zec.metering.dates import Dates, find_dates, find_day_count
from zec.metering.rows import Rows

type Meter = str | Path | pd.DataFrame
MOST_ROWS = 5000
_NUMBERS = (-1e30, 1e30)
_TEMPERATURES = (-90, 340)  # in °C, °F or K; beyond them lie marks for "missing", such as -999


@dataclass(frozen=True)
class Columns:
    """The user's names for the columns to read."""

    energy: str
    x: tuple[str, ...] = ()
    temperature: str | None = None
    date: str | None = None
    days: str | None = None


class _FrameTable(Table):
    """A DataFrame that went through a CSV file, so that it is read by the same rules as one."""

    def line(self, row: int | np.integer) -> int:
        return super().line(row) - 2

    def place(self, row: int | np.integer | None = None, column: str | None = None) -> str:
        return super().place(row, column).replace(", line ", ", row ", 1)


class MeterReader:
    """Reads the baseline and then the reporting rows, and gathers warnings about what it leaves out."""

    def __init__(self, columns: Columns, dayfirst: bool | None = None) -> None:
        self.columns, self.dayfirst = columns, dayfirst
        self.notes: list[str] = []
        self._units: dict[str, str] = {}
        self._earlier: Rows | None = None
        self._earlier_order: bool | None = None

    def read(self, meter: Meter, role: str) -> Rows:
        """The usable rows in time order. `role` names a DataFrame in messages."""
        table = _from_frame(meter, role) if isinstance(meter, pd.DataFrame) else read_table(Path(meter))
        rows = self._numbers(table)
        if dates := find_dates(table, self.columns.date, self.dayfirst, self._earlier_order):
            rows = self._dated(table, rows, dates)
            self._earlier_order = dates.dayfirst
        if len(rows) > MOST_ROWS:
            raise InputError(
                f"{rows.source}: there are {len(rows):,} rows, and {MOST_ROWS:,} is the limit. Give fewer."
            )
        gaps = ~_complete(rows)
        if gaps.all():
            raise InputError(
                f"{rows.source}: no row has a value in every column that is needed. Fill them in."
            )
        if gaps.any():
            self.notes.append(f"{rows.source}: left out for a missing value: {rows.take(gaps).listed()}.")
        self._earlier = rows.take(~gaps)
        return self._earlier

    def _numbers(self, table: Table) -> Rows:
        columns, taken = self.columns, set[str]()

        def numbers(name: str, limits: tuple[float, float] = _NUMBERS) -> np.ndarray:
            if not table.find(name):
                _refuse_twins(table, name)
            column = table.column(name)
            if column in taken:
                raise InputError(
                    f"{table.place()}: column '{column}' is duplicated in the options. Name it once."
                )
            taken.add(column)
            unit = table.about[column].unit
            if unit and (before := self._units.setdefault(name, unit)).casefold() != unit.casefold():
                raise InputError(
                    f"{table.place(column=column)}: this is in {unit}, and the baseline in {before}. "
                    "Give both in one unit."
                )
            values = table.numbers(column).to_numpy()
            if (huge := np.flatnonzero((values < limits[0]) | (values > limits[1]))).size:
                raise InputError(
                    f"{table.place(huge[0], column)}: {values[huge[0]]:g} is no reading. Empty the cell."
                )
            return values

        word = "row" if table.sheet or isinstance(table, _FrameTable) else "line"
        rows = Rows(
            source=str(table.path),
            places=np.array([f"{word} {table.line(row)}" for row in range(len(table))]),
            energy=numbers(columns.energy),
            x={name: numbers(name) for name in columns.x},
            temperature=numbers(columns.temperature, _TEMPERATURES) if columns.temperature else None,
        )
        if not (count := columns.days or find_day_count(table)):
            return rows
        days = table.numbers(count).to_numpy()
        if (bad := np.flatnonzero(~((days > 0) & (days < 1000)) & _complete(rows))).size:
            raise InputError(
                f"{table.place(bad[0], table.column(count))}: '{table.texts(count)[bad[0]]}' is not a bill's "
                "number of days. Correct the cell."
            )
        return replace(rows, days=np.where((days > 0) & (days < 1000), days, 1))

    def _dated(self, table: Table, rows: Rows, dates: Dates) -> Rows:
        false = np.flatnonzero(np.isnat(dates.stamps))
        causes = [
            f"{table.place(row)}: "
            + (f"'{text}' is no real date" if (text := dates.written[row]) else "no date")
            for row in false[:5]
        ]
        if len(false) > max(1, len(rows) // 10) or len(false) == len(rows):
            raise InputError(
                f"{causes[0]}, as in {len(false)} of {len(rows)} rows. Write dates as 2024-01-31."
            )
        self.notes += [f"{cause}, so the row is left out." for cause in causes]
        if len(false) > len(causes):
            self.notes.append(
                f"{rows.source}: {len(false) - len(causes)} more rows are left out for their dates."
            )
        order = np.argsort(dates.stamps, kind="stable")[: len(rows) - len(false)]
        rows = replace(rows, dates=dates.stamps.astype("datetime64[D]")).take(order)
        if len(np.unique(dates.stamps[order])) > 1.9 * len(
            np.unique(dates.stamps[order].astype("datetime64[D]"))
        ):
            return self._whole_days(table, rows)
        starts = None if dates.starts is None else dates.starts[order]
        return place_in_time(rows, starts, dates.marks, self._earlier, self.notes)

    def _whole_days(self, table: Table, rows: Rows) -> Rows:
        """Sum readings taken several times a day. A day that lacks over an hour of them gets no energy."""
        assert rows.dates is not None
        if re.search(r"(?i)(?<![a-z])[km]?w(?![a-z])", table.column(self.columns.energy)):
            raise InputError(
                f"{table.place(column=table.column(self.columns.energy))}: this is power, which cannot be "
                "summed to days. Give each interval's energy."
            )
        dates, first, day, counts = np.unique(rows.dates, True, True, True)
        usual, whole = np.median(counts), _complete(rows)
        if (doubled := np.flatnonzero(counts > usual * 25 / 24)).size:
            raise InputError(
                f"{rows.source}, {rows.name(first[doubled[0]])}: this day has {counts[doubled[0]]} readings "
                f"and most have {usual:.0f}, so some overlap. Delete the repeated rows."
            )
        held = np.bincount(day, whole)

        def mean(values: np.ndarray) -> np.ndarray:
            sums = np.bincount(day, np.where(whole, values, 0))
            return np.where(held >= usual * 23 / 24, sums / held.clip(1), np.nan)

        self.notes.append(f"{rows.source}: readings are summed to days, and the other columns averaged.")
        return Rows(
            source=rows.source,
            places=rows.places[first],
            energy=mean(rows.energy) * counts,
            x={name: mean(column) for name, column in rows.x.items()},
            temperature=None if rows.temperature is None else mean(rows.temperature),
            days=np.ones(len(dates)),
            first=dates,
            dates=dates,
        )


def _refuse_twins(table: Table, name: str) -> None:
    twin = re.compile(rf"{re.escape(name)} \(column \d+\)", re.I)
    if len(twins := list(filter(twin.fullmatch, table.columns))) > 1:
        raise InputError(
            f"{table.place()}: the header row has '{name}' duplicated, as {' and '.join(twins)}. Rename one."
        )


def _complete(rows: Rows) -> np.ndarray:
    columns = [rows.energy, *rows.x.values(), *([] if rows.temperature is None else [rows.temperature])]
    return ~np.isnan(np.sum(columns, axis=0))


def _from_frame(frame: pd.DataFrame, role: str) -> Table:
    name = Path(f"the {role} DataFrame")
    if frame.index.inferred_type in ("datetime64", "date", "period") and frame.index.name is None:
        frame = frame.rename_axis("date")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "frame.csv")
        frame.to_csv(path, index=any(label and label not in frame for label in frame.index.names))
        sheets = read_sheets(path)
    if not sheets:
        raise InputError(f"{name}: it holds no rows of numbers. Give it at least one.")
    return _FrameTable(name, sheets[0])
