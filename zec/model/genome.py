"""From the `parameters` section to genes, and from the genes' values back to IDF text."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from zec.config.parameters import Family, Parameter, Parameters
from zec.errors import InputError
from zec.files import decode
from zec.model import text
from zec.model.auto.air import add_infiltration, add_window_opening
from zec.model.auto.gains import add_gains_factor, add_internal_gains
from zec.model.auto.glazing import add_glazing, add_solar_gain
from zec.model.auto.mass import add_air_capacitance, add_internal_mass
from zec.model.auto.opaque import add_opaque_layers
from zec.model.building import Building, encode_like
from zec.model.draft import Draft, Slot
from zec.model.explicit import ExplicitGenes
from zec.model.genes import Gene
from zec.model.text import Origin, Record
from zec.model.upgrade import in_version

_MARK = "@zec@"
_HEADING = "\n\n!-   ===========  ADDED BY THE ZEC CALIBRATION  ==========="
# In the order in which they claim fields, which is after the explicit entries.
_FAMILIES: dict[Family, tuple[Callable[[Draft], None], ...]] = {
    "window_opening": (add_window_opening,),
    "solar_gain": (add_solar_gain,),
    "internal_gains": (add_internal_gains,),
    "auto": (add_opaque_layers, add_glazing, add_infiltration, add_internal_mass, add_air_capacitance),
}


@dataclass(frozen=True, eq=False)
class Genome:
    """A building's genes. Values are given in the order of `genes`."""

    building: Building
    genes: tuple[Gene, ...]
    envelope: str
    """The building's records and what zec added, in version 25.2, with placeholders in the genes' fields."""
    notes: list[str]
    """What was asked for and could not be done, such as a solar gene for a zone with no window."""
    _slots: tuple[Slot, ...]
    _changes: dict[Origin, str]
    _added: tuple[Record, ...]

    @cached_property
    def uncalibrated(self) -> str:
        """The envelope as the user made it: no gene applied and nothing added."""
        return text.dump(self.building.records)

    def fill(self, text: str, values: Iterable[float]) -> str:
        """Text made from `envelope`, with numbers for its placeholders."""
        return _filled(text, self._numbers(values))

    def patch(self, values: Sequence[float]) -> bytes:
        """The user's own file with these values, and with the objects that zec added at its end."""
        numbers = self._numbers(values)
        changes = {origin: _filled(value, numbers) for origin, value in self._changes.items()}
        added = [
            record.with_fields({at: _filled(value, numbers) for at, value in enumerate(record.values)})
            for record in self._added
        ]
        # A blank that stays blank must not lengthen its object.
        wanted = {origin: value for origin, value in changes.items() if value or not self._changes[origin]}
        own = self._own_text
        heading = _HEADING.replace("\n", "\r\n" if "\r\n" in own else "\n") if added else ""
        return encode_like(self.building.content, own, text.patch(own + heading, wanted, added))

    @cached_property
    def _own_text(self) -> str:
        return decode(self.building.content, self.building.path)

    def _numbers(self, values: Iterable[float]) -> list[str]:
        by_key = {gene.key: float(value) for gene, value in zip(self.genes, values, strict=True)}
        return [slot.text(by_key) for slot in self._slots]


def _filled(template: str, numbers: Sequence[str]) -> str:
    parts = template.split(_MARK)
    parts[1::2] = [numbers[int(index)] for index in parts[1::2]]
    return "".join(parts)


def resolve_genes(
    building: Building, parameters: Parameters, measured: Collection[str], *, gains_factor: bool = False
) -> Genome:
    """The genes that `parameters` asks for, in its order. Genes of single zones go to the `measured` ones.

    `gains_factor` appends a hidden gene: one factor on the internal gains that no other gene claims.
    """
    draft = Draft(building, measured)
    explicit = ExplicitGenes(draft)
    entries: dict[str, int] = {}

    def rank(order: int) -> int:
        entry = parameters[order]
        return -1 if isinstance(entry, Parameter) else list(_FAMILIES).index(entry)

    for order in sorted(range(len(parameters)), key=rank):
        entry = parameters[order]
        if isinstance(entry, Parameter):
            explicit.add(entry, f"parameters[{order}]")
        elif entry not in parameters[:order]:
            for step in _FAMILIES[entry]:
                step(draft)
        entries |= {key: order for key in draft.genes if key not in entries}
    if not draft.genes:
        raise InputError(f"parameters: these give no gene in this model. {' '.join(draft.notes)} Add `auto`.")
    if gains_factor:
        add_gains_factor(draft)
    return _genome(
        draft, sorted(draft.genes.values(), key=lambda gene: entries.get(gene.key, len(parameters)))
    )


def _genome(draft: Draft, genes: Sequence[Gene]) -> Genome:
    slots = {slot: f"{_MARK}{index}{_MARK}" for index, slot in enumerate(dict.fromkeys(draft.slots.values()))}
    marks = {place: slots[slot] for place, slot in draft.slots.items()}

    def marked(record: Record) -> Record:
        places = (field.origin or (record, at) for at, field in enumerate(record.fields))
        found = {at: marks[place] for at, place in enumerate(places) if place in marks}
        return record.with_fields(found) if found else record

    records = {record: marked(record) for record in draft.records}
    changes = {(a, b): mark for (a, b), mark in marks.items() if isinstance(a, int)}
    added = (_as_written(draft, records[record], copied) for record, copied in draft.added.items())
    return Genome(
        draft.building,
        tuple(genes),
        text.dump(records.values()),
        draft.notes,
        tuple(slots),
        draft.renamed | changes,
        (*added, *map(marked, draft.added_verbatim)),
    )


def _as_written(draft: Draft, record: Record, copied: Record | None) -> Record:
    """An added object in the user's version. A copy starts from their text, with what zec had stripped."""
    if copied is None or copied.index is None:
        return in_version(record, draft.building.version)
    changed = (
        (copied.field(at).origin, value) for at, value in enumerate(record.values) if value != copied[at]
    )
    return draft.own_records[copied.index].with_fields(
        {origin[1]: value for origin, value in changed if origin}
    )
