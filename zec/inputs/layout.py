"""Where the table lies among the first rows of a file: its title, header, units and first row of data."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from zec.inputs.cells import FLAGS, MISSING, match_number
from zec.inputs.names import TIME_WORD, plain, words
from zec.inputs.stamps import stamp_kind
from zec.inputs.units import is_unit, unit_in

Rows = list[list[str]]
_VALUES = ("number", "date", "time", "stamp")
_DATES = ("date", "stamp")
_BODY_ROWS = 40


@dataclass(frozen=True)
class Column:
    """What the rows above the data say of one column."""

    name: str
    """Unique in its table."""
    kind: str
    """What most of its first cells are: number, date, time, stamp, text or blank."""
    unit: str = ""
    labels: tuple[str, ...] = ()
    """Its cells in the other rows of the header."""


@dataclass(frozen=True)
class Layout:
    """The shape of a table."""

    first: int
    """The first row of data, from 0."""
    columns: list[Column]
    header: Rows
    preamble: Rows
    """The rows above the header that are not empty."""


def cell_kind(cell: str) -> str:
    """blank, number, date, time, stamp or text."""
    if not cell:
        return "blank"
    if re.fullmatch(r"-?\d+[.,]?\d*", cell):
        return "number"
    if kind := stamp_kind(cell):
        return kind
    word = plain(cell)
    return "number" if word in FLAGS or match_number(cell) else "blank" if MISSING.fullmatch(word) else "text"


def find_layout(rows: Rows) -> Layout | None:
    """The layout of the first rows of a file, or None if they hold no data."""
    width = max(map(len, rows), default=0)
    rows = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in rows]
    known = {cell: cell_kind(cell) for cell in {cell for row in rows for cell in row}}
    kinds = [[known[cell] for cell in row] for row in rows]
    with_values = [row for row in kinds if any(kind in _VALUES for kind in row)]
    if not with_values:
        return None
    body = with_values[-min(_BODY_ROWS, len(with_values) // 2 + 1) :]
    first = _Start(rows, kinds, body).first_row()
    usual = [_usual(column) for column in zip(*kinds[first:], strict=True)]
    block = _header_block(rows, first, usual)
    header = [rows[row] for row in block]
    preamble = [row for row in rows[: min(block, default=first)] if any(row)]
    return Layout(first, _columns(header, usual, preamble), header, preamble)


def _usual(kinds: tuple[str, ...]) -> str:
    counts = Counter(kind for kind in kinds if kind != "blank")
    # Midnight is often written as a bare date.
    if counts["stamp"]:
        counts["stamp"] += counts.pop("date", 0)
    return max(counts, key=lambda kind: (counts[kind], kind != "text"), default="blank")


class _Start:
    """Finds the first row of data. A faulty row at the top must count as data, so that it is reported."""

    def __init__(self, rows: Rows, kinds: Rows, body: Rows) -> None:
        self.filled = [row for row, own in enumerate(kinds) if set(own) != {"blank"}]
        self.rows, self.kinds = [rows[row] for row in self.filled], [kinds[row] for row in self.filled]
        self.values = [n for n, column in enumerate(zip(*body, strict=True)) if _usual(column) in _VALUES]
        self.dated = [n for n in self.values if sum(row[n] in _DATES for row in body) * 2 >= len(body)]

    def first_row(self) -> int:
        count = len(self.filled)
        solid = [self._is_solid(at) for at in range(count)]
        run = 1 if self.dated else 3
        at = next((at for at in range(count) if all(solid[at : at + run])), None)
        if at is None:
            at = next(at for at, own in enumerate(self.kinds) if set(own) & set(_VALUES))
        if not self.dated and (headers := [above for above in range(at) if self._names_all(above)]):
            at = headers[-1] + 1
            while at < count - 1 and self._holds_units(at):
                at += 1
        while at and self._is_faulty_data(at - 1):
            at -= 1
        return self.filled[at]

    def _own(self, at: int) -> list[str]:
        return [self.kinds[at][column] for column in self.values]

    def _is_solid(self, at: int) -> bool:
        own = self._own(at)
        count = sum(kind in _VALUES for kind in own)
        if not self.dated:
            return "text" not in own and count * 2 >= len(own)
        alone = sum(map(bool, self.rows[at])) < min(2, len(own))
        return self.kinds[at][self.dated[0]] in _DATES and count > own.count("text") and not alone

    def _names_all(self, at: int) -> bool:
        return set(self._own(at)) == {"text"} and not self._is_faulty_data(at)

    def _holds_units(self, at: int) -> bool:
        return any(is_unit(self.rows[at][n]) and self.kinds[at][n] == "text" for n in self.values)

    def _is_faulty_data(self, at: int) -> bool:
        cells = [self.rows[at][column] for column in self.values]
        if self.dated and self.kinds[at][self.dated[0]] in _DATES:
            return any(self.rows[at][1:]) or bool(at and any(self.rows[at - 1][1:]))
        if not at or self._holds_units(at) or any(TIME_WORD.search(words(cell)) for cell in cells):
            return False
        headed = "blank" not in self._own(at - 1)[bool(self.dated) :]
        if self.dated:
            return headed and "number" in self._own(at) and any(re.search(r"\d[-/.,]\d", c) for c in cells)
        headed = headed and self.filled[at - 1] == self.filled[at] - 1
        has_values = "number" in self._own(at) or any(re.search(r"\s\d+[.,]?\d+$", cell) for cell in cells)
        return headed and has_values


def _header_block(rows: Rows, first: int, usual: list[str]) -> list[int]:
    used = [column for column, kind in enumerate(usual) if kind != "blank"]
    values = [column for column in used if usual[column] in _VALUES]
    block: list[int] = []
    for row in range(first - 1, -1, -1):
        # A title or a marker stands alone in the first column.
        if any(rows[row][1:]) or (used == [0] and rows[row][0] and not block):
            block.insert(0, row)
        elif any(not _is_units(rows[above], values) for above in block):
            break
    return block


def _is_units(row: list[str], columns: list[int]) -> bool:
    cells = [row[column] for column in columns if row[column]]
    return sum(map(is_unit, cells)) * 2 >= max(len(cells), 1)


def _names_and_units(header: Rows, usual: list[str]) -> tuple[list[str], Rows]:
    """The header's row that best tells the columns apart, and its rows of units."""
    used = [column for column, kind in enumerate(usual) if kind != "blank"]
    numbers = [column for column in used if usual[column] == "number"]
    dates = [column for column in used if usual[column] in _DATES]

    def merit(row: list[str]) -> float:
        distinct = {row[column] for column in used if column not in dates} - {""}
        full = all(row[column] for column in numbers)
        timed = any(TIME_WORD.search(words(row[column])) for column in dates or used)
        return (
            sum(1 if cell_kind(cell) == "text" else 0.5 for cell in distinct) + 1.5 * timed + len(used) * full
        )

    def is_units(above: list[str], row: list[str]) -> bool:
        # 'month, kWh' below a title is the row of names.
        names_the_rest = any(row[c] and not is_unit(row[c]) for c in used if c not in numbers)
        return _is_units(row, numbers) and (not names_the_rest or merit(above) >= merit(row))

    units = [row for above, row in pairwise(header) if is_units(above, row)]
    return max(
        reversed([row for row in header if row not in units]), key=merit, default=[""] * len(usual)
    ), units


def _columns(header: Rows, usual: list[str], preamble: Rows) -> list[Column]:
    names, unit_rows = _names_and_units(header, usual)
    others = [_spread(row) for row in header if row is not names and row not in unit_rows]
    below = header[header.index(names) :] if header else []
    width = max((n + 1 for row in below for n, cell in enumerate(row) if cell), default=len(usual))
    while width < len(usual) and usual[width] in (*_DATES, "time"):
        width += 1
    # Lines above the table such as 'Temperature = °C' or 'Unit: °F'.
    lines = "\n".join(" ".join(row).strip() for row in preamble)
    stated = {key: unit for key, unit in re.findall(r"^(.+?) *[=: ] *(\S+)$", lines, re.M) if is_unit(unit)}
    for_all = [unit for key, unit in stated.items() if re.fullmatch(r"(temp\w* )?units?", words(key))]
    columns = []
    for n, name in enumerate(_unique(names[:width], others)):
        labels = tuple(row[n] for row in others if row[n])
        said = [row[n].strip("()[]- ") for row in unit_rows]
        said += [
            "" if _is_lettered(name, names) else unit_in(name),
            stated.get(name, ""),
            *for_all,
            *map(unit_in, labels),
        ]
        columns.append(Column(name, usual[n], next(filter(None, said), ""), labels))
    return columns


def _is_lettered(name: str, names: list[str]) -> bool:
    """Whether the F of 'Temp F' is a room's letter, as a column 'Temp A' shows."""
    found = re.fullmatch(r"(?i)(.*[ _(])[cfk](\)?)", name)
    return bool(found) and any(
        re.fullmatch(rf"(?i){re.escape(name[: found.end(1)])}[abdeg-j]\)?", other) for other in names if found
    )


def _spread(row: list[str]) -> list[str]:
    """A row of group names, each carried on over the empty cells that a merged cell leaves."""
    spread = row[:1]
    for column, cell in enumerate(row[1:], 1):
        spread.append(cell or (spread[-1] if column > 1 else ""))
    return spread


def _unique(given: list[str], others: Rows) -> list[str]:
    names = [" ".join(name.split()) for name in given]
    for row in [*reversed(others), None]:
        counts = Counter(map(plain, names))
        for name in (name for name, count in counts.items() if count > 1 and name):
            same = [column for column in range(len(names)) if plain(names[column]) == name]
            if row is None or len({row[column] for column in same}) > 1:
                for column in same:
                    own = names[column]
                    names[column] = f"{row[column]} {own}".strip() if row else f"{own} (column {column + 1})"
    return [name or f"column {column + 1}" for column, name in enumerate(names)]
