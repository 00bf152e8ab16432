"""Give each measured zone objects of its own, where the model shares one through a list."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from zec.model.amounts import amount, amount_position
from zec.model.auto.parts import place_position
from zec.model.draft import Cell, Draft
from zec.model.layout import Layout
from zec.model.text import Record


def amount_cells(records: Iterable[Record]) -> list[Cell]:
    return [(record, at) for record in records if (at := amount_position(record)) is not None]


def are_free(draft: Draft, records: Iterable[Record]) -> bool:
    return all(map(draft.is_free, amount_cells(records)))


def objects_by_zone(
    draft: Draft, kinds: Iterable[str], wanted: Callable[[Record], bool] = lambda record: True
) -> dict[str, list[Record]]:
    """The objects of these classes that bring something, by zone. One that a gene claims is never split."""
    layout = draft.layout()
    found = defaultdict(list)
    for record in layout.all(*kinds):
        if not amount(record) or not wanted(record):
            continue
        at = place_position(record)
        zones = layout.zones_of(record[at])
        shared = len(zones) > 1 and not draft.measured.isdisjoint(zones)
        splits = shared and are_free(draft, [record]) and draft.is_writable((record, at))
        for piece in _split(draft, layout, record, at) if splits else [record]:
            for zone in layout.zones_of(piece[at]):
                found[zone].append(piece)
    return found


def _split(draft: Draft, layout: Layout, record: Record, at: int) -> list[Record]:
    """One object for each member of the list, as EnergyPlus makes them. The user's own serves the first."""
    listed = layout.find(record[at], "ZoneList", "SpaceList")
    first, *others = filter(None, listed.values[1:] if listed else ())
    pieces = {first: record}
    pieces |= {member: draft.copy(record, draft.new_name(record.name, member)) for member in others}
    stem = record.name
    for member, piece in pieces.items():
        draft.write(piece, at, member)
        # Controls and outputs know a member's share by the name that the engine gives it.
        if f"{member} {stem}".lower() in draft.mentioned:
            draft.write(piece, 0, f"{member} {stem}")
    return list(pieces.values())
