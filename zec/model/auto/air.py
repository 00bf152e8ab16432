"""Genes for outdoor air: what leaks in, and what occupants let in when they are warm."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from zec.model.amounts import amount, method
from zec.model.auto import network
from zec.model.auto.airing import note_fixed_thresholds, scheduled_thresholds, vary_threshold
from zec.model.auto.parts import OUTDOORS, list_parts
from zec.model.auto.zoning import amount_cells, are_free, objects_by_zone
from zec.model.building import Zone
from zec.model.draft import Cell, Draft, number_text, original_name
from zec.model.layout import Layout
from zec.model.text import Record, new_record

_LEAKS = tuple(
    f"ZoneInfiltration:{kind}" for kind in ("DesignFlowRate", "EffectiveLeakageArea", "FlowCoefficient")
)
_OPENINGS = ("ZoneVentilation:DesignFlowRate", "ZoneVentilation:WindandStackOpenArea")
_THRESHOLD = "Minimum Indoor Temperature"
_THRESHOLD_SCHEDULE = f"{_THRESHOLD} Schedule Name"
_ALWAYS_ON = "Always on [zec schedule]"
# Air changes per hour: the lowest, the start and the highest, for an object that zec adds.
_LEAKY_ROOM, _INNER_ROOM = (0.02, 0.3, 2.0), (0.005, 0.05, 1.0)


class _Stage(NamedTuple):
    """How zec opens the windows where the model does not. Temperatures in °C."""

    name: str
    how: str
    air_changes: tuple[float, float, float]
    threshold: float
    coldest_outdoors: float


_FIRST = _Stage("Window opening", "", (0.05, 1.0, 12.0), 23.0, -100.0)
_WIDE = _Stage("Wide window opening", " wide", (0.05, 2.0, 12.0), 25.0, 10.0)
_STEADY, _WIND = "Constant Term Coefficient", "Velocity Term Coefficient"
_WIND_DRIVEN = {_STEADY: "0.3", _WIND: "0.2"}  # the stated flow at 3.5 m/s


def add_infiltration(draft: Draft) -> None:
    """Each measured zone's leakage, of whatever kind the model uses."""
    if network.is_active(draft.layout()):
        network.add_leakage(draft)
        return
    leaks, layout = objects_by_zone(draft, _LEAKS), draft.layout()
    exposed = _exposed_areas(layout)
    for zone in draft.zones:
        label, area = f"Infiltration of {zone.name}", exposed[zone.name]
        own = [leak for leak in leaks[zone.name] if area or "exterior" not in method(leak)]
        if not own:
            _add_flow(draft, _LEAKS[0], "Infiltration", zone, _LEAKY_ROOM if area else _INNER_ROOM)
        elif are_free(draft, own):
            high = _factor_to_reach(1.5, own, zone, area)
            draft.vary(amount_cells(own), 0.2, high, label, [zone.name])


def add_window_opening(draft: Draft) -> None:
    """For each measured zone, two stages of open windows, each a flow and the temperature that starts it.

    Occupants open further as a room gets warmer. One stage alone is too cool in mild weather and too warm
    in a heat wave.
    """
    if network.is_active(draft.layout()):
        network.add_window_opening(draft)
        return
    openings, layout = objects_by_zone(draft, _OPENINGS, _opens_when_warm), draft.layout()
    exposed, bare, fixed = _exposed_areas(layout), [], []
    for zone in draft.zones:
        wide = [record for record in openings[zone.name] if original_name(record) == _WIDE.name]
        first = [record for record in openings[zone.name] if record not in wide]
        if not first and not exposed[zone.name]:
            bare.append(zone.name)
        elif are_free(draft, first):  # or else an explicit entry holds the flow, perhaps for several zones
            for stage, own in ((_FIRST, first), (_WIDE, wide)):
                records = _vary_flow(draft, zone, stage, own)
                if stage is _FIRST:
                    _vary_wind(draft, zone, records)
                cells = _thresholds(draft, layout, records, zone.name)
                if not vary_threshold(draft, cells, zone.name, [zone.name], stage.how):
                    fixed.append(zone.name)
    note_fixed_thresholds(draft, list(dict.fromkeys(fixed)))
    draft.note_skipped("window_opening", bare, "no surface to the outdoors")


def _vary_flow(draft: Draft, zone: Zone, stage: _Stage, own: list[Record]) -> list[Record]:
    """The stage's objects: the zone's own, or else a new one."""
    if not own:
        added = _add_flow(draft, _OPENINGS[0], stage.name, zone, stage.air_changes)
        limits = {
            _THRESHOLD: number_text(stage.threshold),
            "Delta Temperature": "1",
            "Minimum Outdoor Temperature": number_text(stage.coldest_outdoors),
        }
        for field, value in (limits | _WIND_DRIVEN).items():
            draft.write(added, field, value)
        return [added]
    if are_free(draft, own):
        high = _factor_to_reach(stage.air_changes[2], own, zone, 0.0)
        draft.vary(amount_cells(own), 0.1, high, f"{stage.name} of {zone.name}", [zone.name])
    return own


def _vary_wind(draft: Draft, zone: Zone, openings: Sequence[Record]) -> None:
    """How much the wind adds to a steady flow. With no steady part, the flow's own gene says it all."""
    steady = [record for record in openings if record.kind == _OPENINGS[0] and record.number(_STEADY)]
    if cells := [cell for record in steady if draft.is_free(cell := (record, record.position(_WIND)))]:
        first = cells[0][0]
        start = first.number(_WIND) or 0.0
        alike = [(record, at) for record, at in cells if (record.number(at) or 0.0) == start]
        high = max(first.number(_STEADY) or 0.0, 2 * start)
        draft.set_range(alike, start, 0.0, high, f"Wind through the windows of {zone.name}", [zone.name])


def _opens_when_warm(record: Record) -> bool:
    """Ventilation with no threshold runs in winter too, so it is not the occupants' answer to heat."""
    natural = record.kind != _OPENINGS[0] or record.setting("Ventilation Type") == "natural"
    return natural and (bool(record[_THRESHOLD_SCHEDULE]) or (record.number(_THRESHOLD) or 0.0) > 10)


def _thresholds(draft: Draft, layout: Layout, openings: Sequence[Record], zone: str) -> list[Cell]:
    numbers = [(r, r.position(_THRESHOLD)) for r in openings if not r[_THRESHOLD_SCHEDULE]]
    pointers = [(r, r.position(_THRESHOLD_SCHEDULE)) for r in openings if r[_THRESHOLD_SCHEDULE]]
    return numbers + scheduled_thresholds(draft, layout, zone, pointers)


def _always_on(draft: Draft) -> str:
    """A schedule that is always 1. Old versions allow no blank for it."""
    if draft.take_name(_ALWAYS_ON):
        draft.add(new_record("Schedule:Constant", _ALWAYS_ON, "", "1"))
    return _ALWAYS_ON


def _add_flow(
    draft: Draft, kind: str, what: str, zone: Zone, air_changes: tuple[float, float, float]
) -> Record:
    low, start, high = air_changes
    # Old versions want the fields up to the coefficients, which make the flow steady.
    fan = ("Natural", "0", "1") if kind in _OPENINGS else ()
    flow = ("AirChanges/Hour", "", "", "", number_text(start), *fan, "1", "0", "0", "0")
    name = draft.new_name(what, zone.name)
    record = draft.add(new_record(kind, name, zone.name, _always_on(draft), *flow))
    draft.set_range(amount_cells([record]), start, low, high, f"{what} of {zone.name}", [zone.name])
    return record


def _exposed_areas(layout: Layout) -> dict[str, float]:
    areas: dict[str, float] = defaultdict(float)
    for part in list_parts(layout):
        areas[part.zone] += part.area if part.boundary == OUTDOORS else 0.0
    return areas


def _factor_to_reach(air_changes: float, records: Sequence[Record], zone: Zone, exposed: float) -> float:
    """The factor that brings these flows to so many air changes per hour, but from 3 to 30."""
    sizes = {"flow/zone": 1.0, "flow/area": zone.floor_area, "airchanges/hour": zone.volume / 3600}
    sizes |= {"flow/exteriorarea": exposed, "flow/exteriorwallarea": exposed}
    if not all(sizes.get(method(record)) for record in records):
        return 5.0  # the flow depends on the weather or on the people
    own = sum(amount(record) * sizes[method(record)] for record in records) * 3600 / zone.volume
    return min(max(air_changes / own, 3.0), 30.0)
