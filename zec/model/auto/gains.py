"""Factors on the heat that people, lights and equipment give off."""

from collections.abc import Sequence

from zec.model.amounts import amount, method
from zec.model.auto.parts import place_position
from zec.model.auto.zoning import amount_cells, are_free, objects_by_zone
from zec.model.draft import Draft
from zec.model.genes import FACTOR, Gene
from zec.model.layout import Layout
from zec.model.text import Record

_GAINS = (
    "People",
    "Lights",
    *(f"{fuel}Equipment" for fuel in ("Electric", "Gas", "HotWater", "Steam", "Other")),
)
_LOW, _HIGH = 0.3, 3.0


def add_internal_gains(draft: Draft) -> None:
    """One factor for each measured zone."""
    gains, layout, bare = objects_by_zone(draft, _GAINS), draft.layout(), []
    counted = _zones_aired_by_head_count(layout)
    for zone in (zone.name for zone in draft.zones):
        label = f"Internal gains of {zone}"
        gene = Gene("Zone", zone, "Internal gains", _LOW, _HIGH, 1.0, None, FACTOR, label, frozenset([zone]))
        if not _scale(draft, layout, gene, gains[zone], counted):
            bare.append(zone)
    draft.note_skipped(
        "internal_gains", bare, "no people, lights or equipment that another entry leaves free"
    )


def add_gains_factor(draft: Draft) -> None:
    """One hidden factor on all the gains that no gene claims."""
    layout = draft.layout()
    gains = [record for record in layout.all(*_GAINS) if amount(record) and are_free(draft, [record])]
    zones = frozenset(zone for record in gains for zone in _zones(layout, record))
    gene = Gene(
        "Zone", "*", "Internal gains", _LOW, _HIGH, 1.0, None, FACTOR, "All internal gains", zones, True
    )
    _scale(draft, layout, gene, gains, _zones_aired_by_head_count(layout))


def _zones_aired_by_head_count(layout: Layout) -> set[str]:
    """Where the stand-in for the HVAC's outdoor air may hold a fixed number of people.

    More people would bring more air in the user's model but not in the calibration, so their number stays.
    """

    def is_worked_out(record: Record) -> bool:
        ((_, at),) = amount_cells([record])
        scaled = record.kind != "OtherEquipment" and record.number("Constant Term Coefficient") != 1
        return record.field(at).origin is None or (scaled and method(record) == "flow/zone")

    records = layout.all("ZoneVentilation:DesignFlowRate", "OtherEquipment")
    stand_ins = (record for record in records if record.index is None and " outdoor air " in record.name)
    return {zone for record in stand_ins if is_worked_out(record) for zone in _zones(layout, record)}


def _zones(layout: Layout, record: Record) -> list[str]:
    return layout.zones_of(record[place_position(record)])


def _scale(draft: Draft, layout: Layout, gene: Gene, gains: Sequence[Record], counted: set[str]) -> bool:
    """Claim the free gains, with the power 0 for those that must keep their value. False if none changes."""
    free = [record for record in gains if are_free(draft, [record])]
    people = {r for r in free if r.kind == "People" and counted.isdisjoint(_zones(layout, r))}
    peopled = {zone for record in people for zone in _zones(layout, record)}

    def power(record: Record) -> int:
        if record.kind == "People":
            return 0 if record not in people else -1 if method(record) == "area/person" else 1
        follows_people = "/person" in method(record) and not peopled.isdisjoint(_zones(layout, record))
        return 0 if follows_people else 1

    powers = [power(record) for record in free]
    if any(powers):
        draft.bind(gene, amount_cells(free), powers)
    return any(powers)
