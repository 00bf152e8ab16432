"""The model while genes are laid on it: which gene writes which field, and what zec added."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from zec.files import decode
from zec.model import schema
from zec.model.building import Building
from zec.model.genes import FACTOR, Gene
from zec.model.layout import Layout
from zec.model.text import Field, Origin, Record, parse, to_number
from zec.model.twins import Twins

Cell = tuple[Record, int]
"""A record and the position of one of its fields."""

_NAME_LENGTH = 100  # older engines cut names here
_COPY_MARK = re.compile(r"( \[zec .*\])+$")


def original_name(record: Record) -> str:
    """The object's name or, for a zone's own copy, that of the object from which zec copied it."""
    return _COPY_MARK.sub("", record.name)


def number_text(value: float) -> str:
    return f"{value:.6g}"


def rounded(value: float) -> float:
    """A bound that zec worked out, as a modeller would write it."""
    return float(f"{value:.3g}")


@dataclass(frozen=True)
class Slot:
    """A field that genes write: the value of `setter`, or else its own, times each factor to its power."""

    own: str
    base: float | None
    integer: bool
    setter: Gene | None = None
    factors: tuple[tuple[Gene, int], ...] = ()
    ceiling: float = math.inf

    def text(self, values: Mapping[str, float]) -> str:
        """The field for these values, by gene key. An unchanged number keeps the user's spelling."""
        value = values[self.setter.key] if self.setter else self.base or 0.0
        for gene, power in self.factors:
            value *= values[gene.key] ** power
        written = str(round(value)) if self.integer else number_text(min(value, self.ceiling))
        return self.own if self.base is not None and written == number_text(self.base) else written


class Draft:
    """A working copy of a building's records. Zone names are spelled as the building spells them."""

    def __init__(self, building: Building, measured: Iterable[str]) -> None:
        wanted = {name.lower() for name in measured}
        self.building = building
        self.zones = [zone for zone in building.zones if zone.name.lower() in wanted]
        self.measured = {zone.name for zone in self.zones}
        self.records = [replace(record) for record in building.records]
        self.source = dict(zip(self.records, building.records, strict=True))
        self.added: dict[Record, Record | None] = {}  # each with the building's record that it copies
        self.added_verbatim: list[Record] = []  # in the user's version, for a class that 25.2 no longer has
        self.renamed: dict[Origin, str] = {}
        self.slots: dict[Origin | Cell, Slot] = {}
        self.genes: dict[str, Gene] = {}
        self.notes: list[str] = []
        self._names = {record.name.lower() for record in (*building.records, *building.unused)}

    @cached_property
    def own_text(self) -> str:
        return decode(self.building.content, self.building.path)

    @cached_property
    def own_records(self) -> list[Record]:
        """Every object of the user's file, in its own version."""
        return parse(self.own_text)

    @cached_property
    def mentioned(self) -> set[str]:
        """Every value in the user's file, in lower case."""
        return {field.value.lower() for record in self.own_records for field in record.fields}

    @cached_property
    def twins(self) -> Twins:
        return Twins(self.layout())

    def zones_touched(self, records: Iterable[Record]) -> frozenset[str] | None:
        """The zones whose heat balance the user's objects enter directly. An unused object enters none."""
        zones: frozenset[str] = frozenset()
        for source in filter(None, map(self.source.get, records)):
            if (touched := self.building.zones_touched(source)) is None:
                return None
            zones |= touched
        return zones

    def layout(self) -> Layout:
        """An index of the records as they are now."""
        return Layout(self.records)

    def older_than(self, major: int, minor: int) -> bool:
        return tuple(map(int, self.building.version.split(".")[:2])) < (major, minor)

    @staticmethod
    def place(cell: Cell) -> Origin | Cell:
        """One field of the user's may stand behind several records, so it is known by its origin."""
        return cell[0].field(cell[1]).origin or cell

    def slot(self, cell: Cell) -> Slot | None:
        return self.slots.get(self.place(cell))

    def is_writable(self, cell: Cell) -> bool:
        """Whether a value here can go back into the user's file."""
        return cell[0] in self.added or cell[0].field(cell[1]).origin is not None

    def is_free(self, cell: Cell) -> bool:
        return self.is_writable(cell) and self.slot(cell) is None

    def note_skipped(self, what: str, zones: Sequence[str], reason: str) -> None:
        if zones:
            named = ", ".join(zones[:5]) + (f" and {len(zones) - 5} more" if len(zones) > 5 else "")
            self.notes.append(f"No gene for {what} in {named}: {reason}.")

    def new_name(self, stem: str, place: str) -> str:
        """A name that no object has, for something of one zone's own."""
        name, count = f"{stem} [zec {place}]", len(self._names)
        while len(name) > _NAME_LENGTH or not self.take_name(name):
            count += 1
            name = f"{stem[: _NAME_LENGTH - 13]} [zec {count}]"
        return name

    def take_name(self, name: str) -> bool:
        """Reserve a name. False if an object has it already."""
        is_new = name.lower() not in self._names
        self._names.add(name.lower())
        return is_new

    def add(self, record: Record) -> Record:
        self.records.append(record)
        self.added[record] = None
        return record

    def copy(self, record: Record, name: str) -> Record:
        """Add a twin under another name. The genes that write the original write the twin too."""
        twin = self.add(Record(record.kind, [Field(name), *map(Field, record.values[1:])]))
        self.added[twin] = self.source.get(record) or self.added[record]
        for at in range(len(record.fields)):
            if slot := self.slot((record, at)):
                self.slots[twin, at] = slot
        return twin

    def write(self, record: Record, key: int | str, value: str) -> None:
        """Set a field for good, such as the name of the object that it points to."""
        at = record.position(key)
        record.fields = record.with_fields({at: value}).fields
        if origin := record.field(at).origin:
            self.renamed[origin] = value

    def bind(
        self, gene: Gene, cells: Iterable[Cell], powers: Sequence[int] = (), top: float = math.inf
    ) -> None:
        """Let a gene set these fields or, if it is a factor, multiply them. No value will pass `top`."""
        key, count = gene.name, 1
        while gene.key in self.genes:
            count += 1
            gene = replace(gene, name=f"{key} #{count}")
        self.genes[gene.key] = gene
        before: dict[Origin | Cell, Slot] = {}
        for order, cell in enumerate(cells):
            record, at = cell
            record.fields = record.with_fields({at: record[at]}).fields  # reach beyond the object's end
            blank = Slot(record[at], record.number(at), schema.kind(record.kind).spec(at).integer)
            slot = before.setdefault(self.place(cell), self.slot(cell) or blank)
            if gene.unit == FACTOR:
                slot = replace(slot, factors=(*slot.factors, (gene, powers[order] if powers else 1)))
            else:
                slot = replace(slot, setter=gene)
            self.slots[self.place(cell)] = replace(
                slot, ceiling=min(slot.ceiling, max(top, slot.base or 0.0))
            )

    def vary(
        self, cells: Sequence[Cell], low: float, high: float, label: str, zones: Iterable[str] | None
    ) -> None:
        """One gene for these fields, from `low` to `high` times their values.

        If they all hold the same number, the gene is that number, in its own unit; otherwise it is a factor.
        """
        record, at = cells[0]
        alike = len({(r.kind, position, r.number(position)) for r, position in cells}) == 1
        start = (record.number(at) or 0.0) if alike else 1.0
        low, high = min(rounded(low * start), start), max(rounded(high * start), start)
        self.set_range(cells, start, low, high, label, zones, None if alike else FACTOR)

    def set_range(
        self,
        cells: Sequence[Cell],
        start: float,
        low: float,
        high: float,
        label: str,
        zones: Iterable[str] | None,
        unit: str | None = None,
    ) -> None:
        """One gene for these fields, named after the first of them."""
        record, at = cells[0]
        spec = schema.kind(record.kind).spec(at)
        others = len({original_name(r).lower() for r, _ in cells}) - 1
        name = object_name(record) if len(cells) == 1 else original_name(record)
        name += f" and {others} more" if others else ""
        unit, touched = unit or spec.unit, None if zones is None else frozenset(zones)
        self.bind(Gene(record.kind, name, spec.name, low, high, start, None, unit, label, touched), cells)


def object_name(record: Record) -> str:
    """The first field if it tells one object from another; nothing for, say, ground temperatures."""
    first = schema.kind(record.kind).fields[0]
    return record.name if "name" in first.name.lower() or first.listed_in else ""


def holds_number(cell: Cell) -> bool:
    record, at = cell
    if record.kind == "Schedule:Compact":  # its values are declared as text
        return at > 1 and to_number(record[at]) is not None
    return schema.kind(record.kind).spec(at).numeric
