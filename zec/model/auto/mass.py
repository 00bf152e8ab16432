"""Genes for what stores heat inside a zone: furniture, partitions and the air."""

from zec.model.amounts import amount
from zec.model.auto.parts import layers_of
from zec.model.auto.zoning import amount_cells, are_free, objects_by_zone
from zec.model.building import Zone
from zec.model.draft import Draft, number_text, rounded
from zec.model.layout import Layout
from zec.model.text import Record, new_record

_CONTENTS = "Furniture and partitions"
_PARTITION = ("MediumSmooth", "0.1", "0.45", "1200", "1000")  # light blocks: 60 kg behind each m² of face
_FURNITURE = 20.0
_HEAVIEST = 150.0
"""kg per m² of floor. In these blocks it has less surface than the room, which the engine needs to share out
radiation smoothly."""
_CAPACITANCE = "ZoneCapacitanceMultiplier:ResearchSpecial"
_TEMPERATURE = "Temperature Capacity Multiplier"
_FURNISHED_ROOM, _CROWDED_ROOM = 3.0, 20.0


def add_internal_mass(draft: Draft) -> None:
    """The area of each measured zone's internal mass. A zone with none gets the weight of its furniture."""
    masses = objects_by_zone(draft, ["InternalMass"])
    construction = _add_contents(draft) if not all(masses[zone.name] for zone in draft.zones) else ""
    layout = draft.layout()
    for zone in draft.zones:
        floor, own = _floor_area(zone), masses[zone.name]
        if not own:
            name = draft.new_name("Internal mass", zone.name)
            area = number_text(rounded(floor * _FURNITURE / _weight(construction, layout)))
            own = [draft.add(new_record("InternalMass", name, construction, zone.name, "", area))]
        if are_free(draft, own):
            area_ratio = sum(map(amount, own)) / floor
            weight = sum(amount(mass) * _weight(mass["Construction Name"], layout) for mass in own) / floor
            high = max(1.5, min(_HEAVIEST / (weight or 1.0), 6 / area_ratio))
            low = min(0.2, 0.05 / area_ratio, 1 / (weight or 1.0))
            draft.vary(amount_cells(own), low, high, f"Internal mass of {zone.name}", [zone.name])


def _floor_area(zone: Zone) -> float:
    return zone.floor_area or zone.volume / 3


def _add_contents(draft: Draft) -> str:
    material = draft.add(new_record("Material", draft.new_name(_CONTENTS, "material"), *_PARTITION))
    return draft.add(
        new_record("Construction", draft.new_name(_CONTENTS, "construction"), material.name)
    ).name


def _weight(construction: str, layout: Layout) -> float:
    """kg per m² of surface. The engine takes the area to hold both faces, so each has half the layers."""
    layers = layers_of(layout.find(construction, "Construction"), layout)
    solid = (layer for layer in layers if layer.kind == "Material")
    return sum((layer.number("Thickness") or 0.0) * (layer.number("Density") or 0.0) for layer in solid) / 2


def add_air_capacitance(draft: Draft) -> None:
    """Each measured zone's multiplier. Before version 8.7 there is one for the whole building."""
    layout = draft.layout()
    everywhere = None
    ruling: dict[str, Record] = {}
    for record in layout.all(_CAPACITANCE):  # of two objects for a zone, the later one holds
        if record[1]:
            ruling |= dict.fromkeys(layout.zones_of(record[1]), record)
        else:
            everywhere = record
    if draft.older_than(8, 7):
        _vary_capacitance(draft, everywhere or _own_capacitance(draft, None, ""), "all zones", None)
        return
    for zone in (zone.name for zone in draft.zones):
        own = ruling.get(zone, everywhere)
        if own and draft.slot((own, own.position(_TEMPERATURE))):
            continue
        if own is None or layout.zones_of(own[1]) != [zone]:
            own = _own_capacitance(draft, own, zone)
        _vary_capacitance(draft, own, zone, [zone])


def _own_capacitance(draft: Draft, shared: Record | None, zone: str) -> Record:
    name = draft.new_name("Air capacitance", zone or "all zones")
    own = (
        draft.copy(shared, name)
        if shared
        else draft.add(new_record(_CAPACITANCE, name, "", "1", "1", "1", "1"))
    )
    draft.write(own, 1, zone)
    if own.number(_TEMPERATURE) == 1:  # the engine's default is an empty room
        draft.write(own, _TEMPERATURE, number_text(_FURNISHED_ROOM))
    return own


def _vary_capacitance(draft: Draft, record: Record, place: str, zones: list[str] | None) -> None:
    cell, start = (record, record.position(_TEMPERATURE)), record.number(_TEMPERATURE) or 1.0
    if draft.is_free(cell):
        # A value above the usual range is the user's own judgement; a calibrated one must not push the bound.
        high = _CROWDED_ROOM if start <= _CROWDED_ROOM else rounded(1.5 * start)
        draft.set_range([cell], start, min(1.0, start), high, f"Air capacitance of {place}", zones)
