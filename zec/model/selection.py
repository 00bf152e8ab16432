"""Find the objects and the field that a user names, or say why there are none."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from zec.config.parameters import Selector
from zec.errors import InputError, suggestion
from zec.model import schema
from zec.model.amounts import why_ignored
from zec.model.draft import Cell, holds_number, object_name, original_name
from zec.model.text import Record

Spellings = Callable[[Record], dict[str, int]]
"""For a record, further names of its fields and their positions."""


def _without_unit(field_name: str) -> str:
    return re.sub(r"\{.*?\}", "", field_name).strip()


def _gist(field_name: str) -> str:
    """Most fields that a version renamed only gained or lost these words."""
    words = re.split(r"[\W_]+", field_name.lower().replace("power", "watts"))
    return "".join(word for word in words if word not in ("zone", "rate"))


@dataclass(frozen=True)
class Selection:
    """One entry of a user's list. `where` names it in messages, such as parameters[2]."""

    selector: Selector
    where: str

    def error(self, message: str) -> InputError:
        return InputError(f"{self.where}: {message}")

    def kind(self, records: Sequence[Record]) -> schema.Kind:
        wanted = schema.plain(self.selector.object)
        found = schema.find_kind(self.selector.object.strip())
        found = found or next(
            (kind for kind in schema.kinds().values() if schema.plain(kind.name) == wanted), None
        )
        if found is None:
            hint = suggestion(self.selector.object, sorted({record.kind for record in records}))
            raise self.error(f"EnergyPlus has no object '{self.selector.object}'. {hint}")
        return found

    def matches(self, record: Record) -> bool:
        """Only * is special, since brackets and question marks occur in real names."""
        pattern = ".*".join(map(re.escape, re.split(r"\*+", self.selector.name.strip())))
        if not object_name(record):
            return True
        return any(re.fullmatch(pattern, name, re.I | re.S) for name in (record.name, original_name(record)))

    def objects(self, records: Sequence[Record]) -> list[Record]:
        """The records that the entry names, and any zone's own copy of them."""
        kind = self.kind(records)
        candidates = [record for record in records if record.kind == kind.name]
        if not candidates:
            hint = suggestion(kind.name, sorted({record.kind for record in records}))
            raise self.error(f"the model has no {kind.name} that acts while the HVAC is off. {hint}")
        if found := [record for record in candidates if self.matches(record)]:
            return found
        name = self.selector.name
        elsewhere = [record for record in records if record.name.lower() == name.lower()]
        hint = suggestion(name, [record.name for record in candidates])
        if elsewhere:
            hint = f"'{elsewhere[0].name}' is a {elsewhere[0].kind}: give that as `object`."
        raise self.error(f"no {kind.name} is named '{name}'. {hint}")

    def cells(self, records: Sequence[Record], field: str, spellings: Spellings | None = None) -> list[Cell]:
        """The named field of each record. It must hold a number."""
        kind = schema.kind(records[0].kind)
        at = _position(kind, _without_unit(field), records, spellings)
        numeric = [spec.name for spec in kind.fields if spec.numeric and spec.name]
        if at is None:
            raise self.error(
                f"{kind.name} has no field '{field}'. {suggestion(_without_unit(field), numeric)}"
            )
        if found := [(record, at) for record in records if holds_number((record, at))]:
            return found
        choice = f"Its numbers are: {', '.join(numeric[:12])}." if numeric else "Name an object that it uses."
        raise self.error(f"'{field}' of {kind.name} holds text, and only numbers can be varied. {choice}")

    def usable(
        self, cells: Sequence[Cell], *checks: Callable[[Cell], str | None]
    ) -> tuple[list[Cell], list[str]]:
        """The cells with no fault, and a note on each fault. It is an error if none is left."""
        good, faults = [], []
        for cell in cells:
            if fault := next(filter(None, (check(cell) for check in checks)), None):
                faults.append(f"'{field_name(cell)}' of {cell[0].label} {fault}.")
            else:
                good.append(cell)
        if not good:
            raise self.error(faults[0])
        if not faults:
            return good, []
        return good, [
            f"{self.where}: {len(faults)} of {len(cells)} matches are left as they are. {faults[0]}"
        ]

    def check_limits(self, cell: Cell, value: float, remedy: str) -> None:
        """Refuse a value that EnergyPlus would refuse."""
        spec = schema.kind(cell[0].kind).spec(cell[1])
        if spec.allows(value):
            return
        if value <= spec.minimum:
            limit = f"{'above' if 'minimum>' in spec.tags else 'at least'} {spec.minimum:g}"
        else:
            limit = f"{'below' if 'maximum<' in spec.tags else 'at most'} {spec.maximum:g}"
        raise self.error(
            f"'{spec.name}' of {cell[0].label} would be {value:g}, and EnergyPlus needs it {limit}. {remedy}"
        )


def _position(
    kind: schema.Kind, field: str, records: Sequence[Record], spellings: Spellings | None
) -> int | None:
    if (at := kind.find(field)) is not None:
        return at
    alike = [at for at, spec in enumerate(kind.fields) if spec.name and _gist(spec.name) == _gist(field)]
    if len(alike) == 1:
        return alike[0]
    for record in records if spellings else ():
        for name, at in spellings(record).items() if spellings else ():
            if schema.plain(_without_unit(name)) == schema.plain(field):
                return at
    return None


def field_name(cell: Cell) -> str:
    return schema.kind(cell[0].kind).spec(cell[1]).name


def ignored(cell: Cell) -> str | None:
    reason = why_ignored(*cell)
    return reason and f"has no effect, because {reason}"


def nothing_to_scale(cell: Cell) -> str | None:
    record, at = cell
    if record.number(at):
        return None
    return f"is {record[at] or 'blank'}, so a factor cannot change it. Give values for it, not a factor"
