"""A CSV file or a workbook as people save it: the header found, and every cell traceable to its line."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from zec.errors import InputError, suggestion
from zec.inputs.cells import Parsed, match_number, parse_numbers, why_unreadable
from zec.inputs.layout import cell_kind
from zec.inputs.names import plain, words
from zec.inputs.sheets import Sheet, as_text, read_sheets
from zec.inputs.stamps import stamp_kind
from zec.inputs.units import is_temperature, without_unit

_SUMMARY = re.compile(
    r"(grand |sub ?)?(totals?|totale|sum|summe|suma|somme|gesamt|average|avg|mean|mittelwert|moyenne|min|max"
    r"|minimum|maximum|count)\b"
)
_SPACES = {space * count for space in " \t\xa0" for count in range(1, 81)}


class Table:
    """The rows of data from 0, without empty rows, repeated headers and the totals or notes below."""

    def __init__(self, path: Path, sheet: Sheet) -> None:
        self.path = path
        self.sheet = sheet.name
        self.layout = sheet.layout
        self.about = {column.name: column for column in sheet.layout.columns}
        self._decimal = sheet.decimal
        self._parsed: dict[str, Parsed] = {}
        cells = _data_rows(sheet)
        self._lines = cells.index
        self._cells = {name: cells[n].reset_index(drop=True) for n, name in enumerate(self.about)}
        self.columns: list[str] = [
            name
            for name, own in self._cells.items()
            if not re.fullmatch(r"column \d+", name) or own.notna().any()
        ]
        if len(self.about) in cells:
            self._refuse_surplus(cells[len(self.about)])

    def __len__(self) -> int:
        return len(self._lines)

    def line(self, row: int | np.integer) -> int:
        """The line of the file, or the row of the sheet, that holds a row."""
        return int(self._lines[row])

    def place(self, row: int | np.integer | None = None, column: str | None = None) -> str:
        """The start of a message: file, sheet, line and column."""
        parts = [
            str(self.path),
            self.sheet and f"sheet '{self.sheet}'",
            row is not None and f"{'row' if self.sheet else 'line'} {self.line(row)}",
            column and f"column '{column}'",
        ]
        return ", ".join(part for part in parts if part)

    def find(self, name: str) -> str | None:
        """The one column of this name, in any letter case, with or without accents and unit."""
        for same in (str, plain, words, lambda text: words(without_unit(text))):
            wanted = same(name)
            if wanted and len(found := [column for column in self.columns if same(column) == wanted]) == 1:
                return found[0]
        return None

    def column(self, name: str) -> str:
        """As `find`, but a column that is not there is the user's error."""
        if (found := self.find(name)) is None:
            raise InputError(f"{self.place()}: there is no column '{name}'. {suggestion(name, self.columns)}")
        return found

    def cells(self, column: str) -> pd.Series:
        """A column as it was read: numbers, text or both."""
        return self._cells[self.column(column)]

    def texts(self, column: str) -> pd.Series:
        """A column as text; an empty cell is an empty text."""
        codes, distinct = self.distinct(column)
        return pd.Series(np.array(distinct, dtype=object)[codes], name=self.column(column), dtype=object)

    def distinct(self, column: str) -> tuple[np.ndarray, list[str]]:
        """Each row's place in the list of a column's distinct texts, of which the last is the empty one."""
        cells = self.cells(column)
        is_stamp = self.about[self.column(column)].kind == "stamp" and cells.dtype.kind == "O"
        if (
            is_stamp
            and not self.sheet
            and np.count_nonzero(cells.to_numpy() == cells.iloc[len(cells) // 2]) == 1
        ):
            # Stamps that all differ gain nothing from being compared.
            missing = cells.isna().to_numpy()
            return np.where(missing, -1, np.arange(len(cells))), [*np.where(missing, "", cells).tolist(), ""]
        codes, distinct = pd.factorize(cells)
        return codes, [*map(as_text, distinct.tolist()), ""]

    def parsed(self, column: str) -> Parsed:
        """A column as numbers, with the rows that hold none."""
        column = self.column(column)
        if column not in self._parsed:
            small = bool(is_temperature(column, self.about[column].unit))
            self._parsed[column] = parse_numbers(self._cells[column], self._decimal, small)
        return self._parsed[column]

    def numbers(self, column: str) -> pd.Series:
        """A column as floats. Empty cells and marks such as n/a are NaN; other text is the user's error."""
        parsed = self.parsed(column)
        if parsed.unreadable.size:
            raise InputError(self.not_a_number(parsed.unreadable[0], self.column(column)))
        return pd.Series(parsed.values, name=self.column(column))

    def not_a_number(self, row: int, column: str) -> str:
        """The message for a cell that should hold a number."""
        return f"{self.place(row, column)}: {why_unreadable(as_text(self._cells[column][row]))}"

    def time_columns(self) -> list[str]:
        """The columns that together give each row's time; none if the table has no time."""
        from zec.inputs.time_columns import time_sources

        return next((list(source.values()) for source in time_sources(self)), [])

    def times(
        self, column: str | None = None, *, timezone: str | None = None, dayfirst: bool | None = None
    ) -> pd.Series:
        """Each row's time, from `column` or those found: UTC if the file or `timezone` gives the clock."""
        from zec.inputs.time_columns import source_of
        from zec.inputs.timeline import read_times

        return pd.Series(read_times(self, source_of(self, column), timezone, dayfirst)[0], name="time")

    def _refuse_surplus(self, surplus: pd.Series) -> None:
        """Some loggers put remarks beyond the last column. A number there shows shifted cells."""
        for line, cell in surplus.dropna().items():
            if match_number(as_text(cell)):
                raise InputError(
                    f"{self.place(self._lines.get_loc(line))}: the row has more numbers than the header has "
                    "names. Name every column; if commas mark decimals, separate cells with semicolons."
                )


def _data_rows(sheet: Sheet) -> pd.DataFrame:
    cells, columns = sheet.cells, sheet.layout.columns
    dated = [n for n, column in enumerate(columns) if column.kind in ("date", "stamp")]
    key = dated[0] if dated else next((n for n, column in enumerate(columns) if column.kind != "blank"), 0)
    above = [
        [as_text(cell) for cell in row if cell] for row in (*sheet.layout.header, *sheet.layout.preamble)
    ]
    marks = {row[key] for row in (*sheet.layout.header, *sheet.layout.preamble)} | _SPACES
    # Looking at one column first keeps this quick.
    suspects = cells[cells[key].isna() | (cells[key].isin(marks) if cells[key].dtype.kind == "O" else False)]
    empty = suspects.isna().all(axis=1)
    unwanted = list(suspects.index[empty])
    for line, *row in suspects[~empty].head(10_000).itertuples():
        if (texts := list(filter(None, map(as_text, row)))) in above or not texts:
            unwanted.append(line)
    if unwanted:
        cells = cells.drop(unwanted)
    end = len(cells)
    while end and _is_footer([as_text(cell) for cell in cells.iloc[end - 1]], dated, sheet):
        end -= 1
    return cells.iloc[:end]


def _is_footer(row: list[str], dated: list[int], sheet: Sheet) -> bool:
    """Whether a last row is a total or a remark. One with a mistyped date is not: it must be reported."""
    columns = sheet.layout.columns
    label = next((cell for cell in row if cell), "")
    is_summary = any(_SUMMARY.match(plain(cell)) for cell in (row if dated else [label]))
    if dated:
        times = [n for n, column in enumerate(columns) if column.kind == "time"]
        if any(stamp_kind(row[n]) or re.match(r"\d+[-/.]\d+[-/.]", row[n]) for n in dated + times):
            return False
        return is_summary or not row[dated[0]][:1].isdigit()
    is_remark = row[0] == label and not any(row[1:]) and cell_kind(label) == "text"
    return is_summary or label == "```" or (is_remark and len(columns) > 1 and len(label.split()) > 2)


def read_tables(path: Path) -> list[Table]:
    """The table of a text file, or of each sheet of a workbook that has one."""
    sheets = read_sheets(Path(path))
    if not (tables := [table for sheet in sheets if len(table := Table(Path(path), sheet))]):
        raise InputError(
            f"{path}: the file holds no rows of data. Export it again, with a header and readings."
        )
    return tables


def read_table(path: Path) -> Table:
    """The table of a text file, or that of a workbook with the most numbers."""
    return max(
        read_tables(path),
        key=lambda table: len(table) * sum(column.kind == "number" for column in table.about.values()),
    )
