"""The cells of a text file or of each sheet of a workbook."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from zec.errors import InputError
from zec.files import decode, read_bytes
from zec.inputs.cells import decimal_marks, match_number
from zec.inputs.layout import Layout, Rows, find_layout

TEXT_LIMIT_MB = 5000
WORKBOOK_LIMIT_MB = 200
COLUMN_LIMIT = 5000
_HEAD_ROWS = 300
_HEAD_BYTES = 4_000_000
_SPARE_COLUMNS = 1
_DTYPES = {"text": "category", "date": object, "time": object, "stamp": object}


@dataclass(frozen=True)
class Sheet:
    """The cells from the first row of data on. Columns are numbered from 0; the index is the file's line."""

    name: str
    layout: Layout
    cells: pd.DataFrame
    decimal: str | None = None


def read_sheets(path: Path) -> list[Sheet]:
    """Every sheet that holds data. The content tells a workbook from text, since loggers misname both."""
    content = read_bytes(path, TEXT_LIMIT_MB)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return list(_workbook(content, path))
    return list(_text(_as_utf8(content, path), path))


def _as_utf8(content: bytes, path: Path) -> _Chain:
    """A text file's bytes in UTF-8. The long tail of a large file is mostly ASCII and needs no decoding."""
    cut = content.find(b"\n", _HEAD_BYTES) + 1
    if not cut or b"\0" in content[:cut] or np.frombuffer(content, np.uint8)[cut:].max(initial=0) > 127:
        cut = len(content)
    return _Chain(decode(content[:cut], path).encode(), memoryview(content)[cut:])


class _Chain(io.RawIOBase):
    """Two runs of bytes that read as one file, without a copy of either."""

    def __init__(self, head: bytes, tail: memoryview) -> None:
        self.parts = [memoryview(head), tail]

    def readable(self) -> bool:
        return True

    def readinto(self, target: Any) -> int:
        part = 0 if self.parts[0] else 1
        piece, self.parts[part] = self.parts[part][: len(target)], self.parts[part][len(target) :]
        target[: len(piece)] = piece
        return len(piece)


def _layout(rows: Rows, path: Path) -> Layout | None:
    if max(map(len, rows), default=0) > COLUMN_LIMIT:
        raise InputError(
            f"{path}: the table has more than {COLUMN_LIMIT} columns. Put each reading in a row."
        )
    return find_layout(rows)


def _separator(lines: list[str]) -> str:
    if told := re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.I):
        return told[1]
    last = [re.sub(r'"[^"]*"', "x", line).strip(" \r\n") for line in lines if re.search(r"\d", line)][-40:]
    counts = {mark: sum(mark in line for line in last) for mark in "\t;|,"}
    most = max(counts.values())
    if most * 2 < len(last) or not most:
        return " " if sum(" " in line for line in last) * 2 > len(last) else ","
    # The comma comes last: it may be a decimal mark.
    return next(mark for mark, count in counts.items() if count >= 0.8 * most)


def _text(content: _Chain, path: Path) -> Iterator[Sheet]:
    head = io.StringIO(bytes(content.parts[0][:_HEAD_BYTES]).decode(errors="ignore"), newline="")
    lines = list(islice(head, _HEAD_ROWS))
    if not lines:
        return
    separator = _separator(lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, ends = [], [0]
    try:
        for row in reader:
            rows.append([] if re.match("(?i)sep=|```", "".join(row[:1])) else row)
            ends.append(reader.line_num)
    except csv.Error as error:
        raise InputError(
            f"{path}, line {reader.line_num}: this is no table ({error}). Save it as CSV."
        ) from error
    if not (layout := _layout(rows, path)):
        return
    if separator == " " and sum(map(bool, rows[layout.first])) != len(layout.columns):
        raise InputError(
            f"{path}: spaces do not show which name belongs to which column. Save the table as CSV."
        )
    decimal = _decimal(rows[layout.first :], separator)
    kinds, iso = [column.kind for column in layout.columns], _iso_columns(rows[layout.first])
    body = io.BufferedReader(content)
    body.read(len("".join(lines[: ends[layout.first]]).encode()))
    first_line = ends[layout.first] + 1
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about mixed cells, which are read one by one later
            cells = pd.read_csv(
                body,
                sep=separator,
                names=range(max(map(len, rows)) + _SPARE_COLUMNS),
                dtype={n: _DTYPES[kind] for n, kind in enumerate(kinds) if kind in _DTYPES and n not in iso},
                parse_dates=iso,
                decimal="," if decimal == "," and separator != "," else ".",
                # Skipping spaces costs a third more time.
                skipinitialspace=separator == " "
                or any(f"{separator} " in line for line in lines[ends[layout.first] :]),
                skip_blank_lines=False,
                keep_default_na=False,
                na_values=["", "NaN", "nan", "NAN", "NA", "N/A", "n/a", "#N/A", "null", "NULL"],
            )
    except pd.errors.ParserError as error:
        line = re.search(r"(line|row) (\d+)", str(error))
        place = f", line {first_line + int(line[2]) - (line[1] == 'line')}" if line else ""
        cause = "a quotation mark is never closed" if "EOF" in str(error) else "the row has too many cells"
        raise InputError(f"{path}{place}: {cause}. Correct or delete the row.") from error
    cells.index = pd.RangeIndex(first_line, first_line + len(cells))
    yield Sheet("", layout, cells, decimal)


def _iso_columns(row: list[str]) -> list[int]:
    """The first column of plain ISO stamps. pandas parses it far faster, or leaves text if any differs."""
    iso = r"20\d\d-(0\d|1[012])-[0-3]\d[ T]([01]\d|2[0-3]):[0-5]\d(:[0-5]\d)?"
    return [column for column, cell in enumerate(row) if re.fullmatch(iso, cell)][:1]


def _decimal(rows: Rows, separator: str) -> str | None:
    marked = {cell for row in rows for cell in row if "," in cell or "." in cell}
    numbers = [match_number(cell) for cell in marked]
    if shown := decimal_marks(numbers):
        return shown.pop() if len(shown) == 1 else None
    return "," if separator == ";" and any("," in number["digits"] for number in numbers if number) else None


def _workbook(content: bytes, path: Path) -> Iterator[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    if len(content) > WORKBOOK_LIMIT_MB * 1e6:
        raise InputError(f"{path}: the workbook is larger than {WORKBOOK_LIMIT_MB} MB. Save it as CSV.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            book = CalamineWorkbook.from_filelike(io.BytesIO(content))
            grids = {
                name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
                for name in book.sheet_names
            }
    except CalamineError as error:
        raise InputError(
            f"{path}: the workbook cannot be opened ({error}). Save it again as .xlsx or CSV."
        ) from error
    for name, grid in grids.items():
        rows = [[_simple(cell) for cell in row] for row in grid]
        head = [[as_text(cell) for cell in row] for row in rows[:_HEAD_ROWS]]
        if layout := _layout(head, path):
            cells = pd.DataFrame(
                rows[layout.first :], index=range(layout.first + 1, len(rows) + 1), dtype=object
            )
            texts = [
                [cell for cell in row if isinstance(cell, str)] for row in rows[layout.first : _HEAD_ROWS]
            ]
            yield Sheet(name, layout, cells.infer_objects(), _decimal(texts, ""))


def _simple(cell: object) -> object:
    """A workbook's cell as a number, text or None."""
    if isinstance(cell, datetime):
        # A stamp is stored as a fraction of days, which can fall just short of its second.
        return (cell + timedelta(milliseconds=500)).isoformat(" ", "seconds")
    if isinstance(cell, time):
        cell = datetime.combine(date.min, cell) - datetime.min
    if isinstance(cell, timedelta):
        seconds = round(cell.total_seconds())
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return cell.isoformat() if isinstance(cell, date) else None if cell == "" else cell


def as_text(cell: object) -> str:
    """A cell as the user would type it."""
    if isinstance(cell, str):
        return cell.strip()
    if cell is None or cell != cell:
        return ""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
