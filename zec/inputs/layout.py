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
    first = _first_row(rows, kinds, [_usual(column) for column in zip(*body, strict=True)], body)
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


def _first_row(rows: Rows, kinds: Rows, usual: list[str], body: Rows) -> int:
    values = [column for column, kind in enumerate(usual) if kind in _VALUES]
    dated = [
        column for column in values if sum(row[column] in ("date", "stamp") for row in body) * 2 >= len(body)
    ]
    filled = [row for row in range(len(rows)) if any(rows[row])]

    def has_date(row: int) -> bool:
        return kinds[row][dated[0]] in ("date", "stamp")

    def is_solid(row: int) -> bool:
        own = [kinds[row][column] for column in values]
        count = sum(kind in _VALUES for kind in own)
        if dated:
            return (
                has_date(row)
                and sum(map(bool, rows[row])) >= min(2, len(values))
                and count > own.count("text")
            )
        return "text" not in own and count * 2 >= len(values)

    def is_data(place: int) -> bool:
        """Whether a row above the first solid one is data with a fault, and no header."""
        row = filled[place]
        own = [(rows[row][column], kinds[row][column]) for column in values]
        if dated:
            mistyped = re.match(r"\d+[-/.]\d", rows[row][dated[0]]) and any(
                kind == "number" for _, kind in own
            )
            return has_date(row) or bool(mistyped)
        if not place or any(TIME_WORD.search(words(cell)) or is_unit(cell) for cell, _ in own if cell):
            return False
        above = kinds[filled[place - 1]]
        headed = all(above[column] != "blank" for column in values) and filled[place - 1] == row - 1
        return headed and any(kind in _VALUES or re.search(r"\s\d+[.,]?\d+$", cell) for cell, kind in own)

    solid = [is_solid(row) for row in filled]
    run = 1 if dated else 3
    starts = [place for place in range(len(filled)) if all(solid[place : place + run])]
    place = starts[0] if starts else next((p for p, row in enumerate(filled) if kinds[row] in body), 0)
    if not dated:
        # Faulty cells must not push the start down: go back to the last row that names every column.
        named = [p for p in range(place) if all(kinds[filled[p]][column] == "text" for column in values)]
        named = [p for p in named if not is_data(p)]
        if named:
            place = named[-1] + 1
            return filled[
                place
                + any(is_unit(rows[filled[place]][c]) and kinds[filled[place]][c] == "text" for c in values)
            ]
    while place and is_data(place - 1):
        place -= 1
    return filled[place]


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


def _columns(header: Rows, usual: list[str], preamble: Rows) -> list[Column]:
    numbers = [column for column, kind in enumerate(usual) if kind == "number"]
    used = [column for column, kind in enumerate(usual) if kind != "blank"]
    dates = [column for column in used if usual[column] in ("date", "stamp")]

    def naming(row: list[str]) -> float:
        cells = {row[column] for column in used if column not in dates} - {""}
        full = all(row[column] for column in numbers)
        timed = any(TIME_WORD.search(words(row[column])) for column in dates or used)
        return sum(0.5 if cell_kind(cell) != "text" else 1 for cell in cells) + 1.5 * timed + len(used) * full

    # A row of units follows a row that names every column; 'time, kWh' below a title is the names.
    unit_rows = [
        row
        for above, row in pairwise(header)
        if _is_units(row, numbers) and (naming(above) >= naming(row) or not any(row[c] for c in dates))
    ]
    names = max(
        reversed([row for row in header if row not in unit_rows]), key=naming, default=[""] * len(usual)
    )
    others = [_spread(row) for row in header if row is not names and row not in unit_rows]
    width = max((column + 1 for row in header for column, cell in enumerate(row) if cell), default=len(usual))
    if any(names):
        width = max(
            column + 1 for row in header[header.index(names) :] for column, cell in enumerate(row) if cell
        )
    while width < len(usual) and usual[width] in ("date", "stamp", "time"):
        width += 1
    stated = dict(
        re.findall(r"^(.+?) *[=:] *(.+)$", "\n".join(" ".join(row).strip() for row in preamble), re.M)
    )
    for_all = next(
        (unit for key, unit in stated.items() if re.fullmatch(r"(temp\w* )?units?", words(key))), ""
    )
    columns = []
    for column, name in enumerate(_unique(names[:width], others)):
        said = [row[column].strip("()[] ") for row in unit_rows] + [
            unit_in(name),
            stated.get(name, ""),
            for_all,
        ]
        unit = next((u for place, u in enumerate(said) if u and (place <= len(unit_rows) or is_unit(u))), "")
        labels = tuple(row[column] for row in others if row[column])
        columns.append(
            Column(name, usual[column], unit or next(filter(None, map(unit_in, labels)), ""), labels)
        )
    return columns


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
