"""IDF text as records whose fields remember where they stand in the user's file."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from zec.model import schema

Origin = tuple[int, int]
"""Object and field in the user's own text, both from 0. Field 0 follows the class name."""

_COMMENT = re.compile(r"![^\r\n]*")
_LINE_END = re.compile(r"\r\n|\n|\r")
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eEdD][+-]?\d+)?")
_SYNTAX = re.compile(r"[,;!\r\n]")


class Field(NamedTuple):
    value: str
    origin: Origin | None = None


@dataclass(eq=False)
class Record:
    """One IDF object. A field is addressed by its position or by its name in version 25.2.

    `index` is the object's place in the user's text, None if zec made it. If the user's version orders the
    fields otherwise, `places` gives for each position the user's own, or None for a field that it lacks.
    """

    kind: str
    fields: list[Field]
    line: int = 0
    index: int | None = None
    places: tuple[int | None, ...] | None = None

    @property
    def name(self) -> str:
        return self.fields[0].value if self.fields else ""

    @property
    def values(self) -> list[str]:
        return [field.value for field in self.fields]

    @property
    def label(self) -> str:
        """The object as a message names it."""
        known = schema.find_kind(self.kind)
        named = self.name and not (known and known.fields[0].name != "Name")
        return (
            self.kind + (f" '{self.name}'" if named else "") + (f" (line {self.line})" if self.line else "")
        )

    def position(self, key: int | str) -> int:
        return key if isinstance(key, int) else schema.kind(self.kind).position(key)

    def field(self, key: int | str) -> Field:
        """A field. One beyond the object's end is blank, but has an origin if the user's version has it."""
        at = self.position(key)
        if at < len(self.fields):
            return self.fields[at]
        place = at if self.places is None else self.places[at] if at < len(self.places) else None
        return Field("", None if self.index is None or place is None else (self.index, place))

    def __getitem__(self, key: int | str) -> str:
        return self.field(key).value

    def setting(self, key: int | str) -> str:
        """A field's value or else its default, in lower case, for comparing choices and names."""
        at = self.position(key)
        return (self[at] or schema.kind(self.kind).spec(at).default).lower()

    def number(self, key: int | str) -> float | None:
        """A field's number or else its default. None for a blank with no default, or `autocalculate`."""
        return to_number(self.setting(key))

    def with_fields(self, changes: Mapping[int, str | Field] | Mapping[str, str | Field]) -> Record:
        """A copy with some fields set. A plain string keeps the field's origin."""
        placed = {self.position(key): value for key, value in changes.items()}
        size = max([len(self.fields), *(at + 1 for at in placed)])
        fields = [self.field(at) for at in range(size)]
        for at, value in placed.items():
            fields[at] = value if isinstance(value, Field) else Field(value, fields[at].origin)
        return dataclasses.replace(self, fields=fields)


def to_number(value: str) -> float | None:
    if not _NUMBER.fullmatch(value):
        return None
    return float(value.lower().replace("d", "e"))  # Fortran's 1.5d-3 is valid in an IDF


def new_record(kind: str, *values: str | Field, named: Mapping[str, str | Field] | None = None) -> Record:
    """An object of zec's own making, from its first values and then from others by field name."""
    fields = [value if isinstance(value, Field) else Field(value) for value in values]
    return Record(schema.kind(kind).name, fields).with_fields(named or {})


class CutOff(ValueError):
    """The text ends inside an object, which starts on `line`."""

    def __init__(self, line: int) -> None:
        super().__init__(f"the object on line {line} has no closing semicolon")
        self.line = line


def parse(text: str) -> list[Record]:
    """The objects of an IDF of any version. Classes that 25.2 knows get the dictionary's spelling."""
    bare = _COMMENT.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    known = schema.kinds()
    records: list[Record] = []
    chunks = bare.split(";")
    line = 1
    for at, chunk in enumerate(chunks, start=1):
        # \x1a is the end-of-file mark of old Windows editors.
        if body := chunk.lstrip().lstrip("\x1a\ufeff").lstrip():
            first_line = line + chunk.count("\n", 0, len(chunk) - len(body))
            if at == len(chunks):
                raise CutOff(first_line)
            kind, *values = map(str.strip, body.split(","))
            index = len(records)
            fields = [Field(value, (index, position)) for position, value in enumerate(values)]
            spelling = known[kind.lower()].name if kind.lower() in known else kind
            records.append(Record(spelling, fields, first_line, index))
        line += chunk.count("\n")
    return records


def _as_text(value: str) -> str:
    if _SYNTAX.search(value):
        raise ValueError(f"An IDF field cannot hold {value!r}")
    return value


def dump(records: Iterable[Record]) -> str:
    """Compact IDF text, an object to a line."""
    return "".join(f"{','.join([r.kind, *map(_as_text, r.values)])};\n" for r in records)


def patch(text: str, changes: Mapping[Origin, str], added: Iterable[Record] = ()) -> str:
    """The text with some fields set and objects appended. Comments, spacing and line ends stay.

    A field may be blank or lie beyond its object's end. `added` objects are written as they are, so they
    must be in the text's version.
    """
    by_object: dict[int, dict[int, str]] = defaultdict(dict)
    for (index, position), value in changes.items():
        by_object[index][position] = _as_text(value)
    masked = _COMMENT.sub(lambda comment: " " * len(comment[0]), text)
    pieces, start, index = [], 0, 0
    for chunk in masked.split(";"):
        piece = text[start : start + len(chunk)]
        start += len(chunk) + 1
        if chunk.strip():
            if index in by_object:
                piece = _patch_object(piece, chunk, by_object.pop(index))
            index += 1
        pieces.append(piece)
    if by_object:
        raise ValueError(f"The text has no object {min(by_object)}")
    line_end = found[0] if (found := _LINE_END.search(text)) else "\n"
    appended = "".join(f"\n{_spread(record)};\n" for record in added)
    return ";".join(pieces) + (f"\n{appended}" if appended else "").replace("\n", line_end)


def _spread(record: Record) -> str:
    return ",\n    ".join([record.kind, *map(_as_text, record.values)])


def _patch_object(piece: str, masked: str, changes: Mapping[int, str]) -> str:
    cells, start = [], 0
    for position, bare in enumerate(masked.split(","), start=-1):
        cell = piece[start : start + len(bare)]
        start += len(bare) + 1
        if position in changes:
            # In a blank field, this is just before the comma: after any comment on the line above.
            left = len(bare) - len(bare.lstrip())
            cell = cell[:left] + changes[position] + cell[left + len(bare.strip()) :]
        cells.append(cell)
    cells += [changes.get(position, "") for position in range(len(cells) - 1, max(changes) + 1)]
    return ",".join(cells)
