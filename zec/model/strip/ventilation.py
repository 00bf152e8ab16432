"""Outdoor air that HVAC objects bring in whether or not they heat, as zone ventilation."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from zec.model.strip.work import Work, schedule_value
from zec.model.text import Field, Record, new_record, to_number

_SPECIFICATION = "DesignSpecification:OutdoorAir"
_IDEAL = "ZoneHVAC:IdealLoadsAirSystem"
_RECOVERY = "ZoneHVAC:EnergyRecoveryVentilator"
# Each way to give a flow: its field in the specification and in ZoneVentilation:DesignFlowRate.
_RATES = {
    "Flow/Person": ("Outdoor Air Flow per Person", "Flow Rate per Person"),
    "Flow/Area": ("Outdoor Air Flow per Zone Floor Area", "Flow Rate per Floor Area"),
    "Flow/Zone": ("Outdoor Air Flow per Zone", "Design Flow Rate"),
    "AirChanges/Hour": ("Outdoor Air Flow Air Changes per Hour", "Air Changes per Hour"),
}
_AIR_HEAT = 1015  # J/kg·K, with 5 g of vapour in each kg
_REMEDY = "In a copy of the model, give this air as a ZoneVentilation:DesignFlowRate"


@dataclass(frozen=True)
class Supply:
    """Outdoor air into a zone or space: rate × factor × schedules, while the zone is between two limits."""

    zone: str
    place: str
    method: str
    rate: Field
    factor: float = 1.0
    schedules: tuple[str, ...] = ()
    between: tuple[str | None, str | None] = (None, None)


def carry_ventilation(work: Work, as_gains: bool) -> None:
    """`as_gains` is for a model with an AirflowNetwork, where the engine ignores zone ventilation."""
    carried = []
    for unit, zone in _units(work):
        availability = unit["System Availability Schedule Name" if "Template" in unit.kind else 1]
        if availability and work.values_of(availability) == {0.0}:
            continue
        supplies = list((_recovered if unit.kind == _RECOVERY else _ideal)(work, unit, zone))
        for number, supply in enumerate(supplies, start=1):
            name = f"{unit.name} outdoor air {number}"
            (_add_gain if as_gains else _add_ventilation)(
                work, name, supply, _schedule(work, supply, availability)
            )
        carried += [unit] if supplies else []
    work.note(carried, "their outdoor air is kept, as ventilation that runs whenever they are available.")


def _units(work: Work) -> Iterator[tuple[Record, str]]:
    whole = work.whole
    for template in whole.all("HVACTemplate:Zone:IdealLoadsAirSystem"):
        yield from ((template, zone) for zone in whole.zones_of(template.name))
    for connections in whole.all("ZoneHVAC:EquipmentConnections"):
        equipment = whole.find(connections[1], "ZoneHVAC:EquipmentList")
        # The list's layout differs between versions, but a name always follows its class.
        entries = equipment.values if equipment else []
        for stated, name in itertools.pairwise(entries):
            for kind in (_IDEAL, _RECOVERY):
                if kind.lower() == stated.lower() and (unit := whole.find(name, kind)):
                    yield from ((unit, zone) for zone in whole.zones_of(connections[0]))


def _ideal(work: Work, unit: Record, zone: str) -> Iterator[Supply]:
    supplies = [
        s for place, spec in _specifications(work, unit, zone) for s in _flows(work, unit, spec, zone, place)
    ]
    if unit.setting("Heat Recovery Type") == "none":
        yield from supplies
        return
    # The engine recovers heat only while the zone asks for heating or cooling.
    recovered = unit.number("Sensible Heat Recovery Effectiveness") or 0.0
    limits = work.set_points.get(zone, (None, None))
    for supply in supplies:
        yield replace(supply, factor=supply.factor * (1 - recovered))
        if any(limits):
            yield replace(supply, factor=supply.factor * recovered, between=limits)


def _specifications(work: Work, unit: Record, zone: str) -> list[tuple[str, Record]]:
    """The outdoor air that a unit is to bring, by the zone or space that needs it."""
    if unit.kind != _IDEAL and (method := unit.setting("Outdoor Air Method")) != "detailedspecification":
        first = unit.position("Outdoor Air Flow Rate per Person")
        own = new_record(_SPECIFICATION, unit.name, method, *map(unit.field, range(first, first + 3)))
        return [] if method == "none" else [(zone, own)]
    name = unit["Design Specification Outdoor Air Object Name"]
    by_space = work.whole.find(name, f"{_SPECIFICATION}:SpaceList")
    pairs = zip(by_space.values[1::2], by_space.values[2::2], strict=False) if by_space else [(zone, name)]
    return [
        (place, spec) for place, named in pairs if named and (spec := work.whole.find(named, _SPECIFICATION))
    ]


def _flows(work: Work, unit: Record, spec: Record, zone: str, place: str) -> list[Supply]:
    method, control = spec.setting("Outdoor Air Method"), unit.setting("Demand Controlled Ventilation Type")
    schedules = (spec["Outdoor Air Schedule Name"],)
    flows = [
        Supply(zone, place, way, Field(spec.setting(field), spec.field(field).origin), schedules=schedules)
        for way, (field, _) in _RATES.items()
        if method in (way.lower(), "sum", "maximum") and spec.number(field)
    ]
    flows = [flow for flow in flows if _design_flow(work, flow) > 0]
    follows_people = control == "occupancyschedule" and any(flow.method == "Flow/Person" for flow in flows)
    if control == "co2setpoint" or method.startswith(("indoor", "proportional")):
        work.refuse([unit], "its outdoor air follows the air's quality", _REMEDY)
    elif method == "maximum" and flows[1:]:
        return [_largest(work, flows, follows_people)]
    elif follows_people:
        each = [
            replace(flows[0], method="Flow/Zone", factor=count, schedules=(*schedules, people[2]))
            for people, count in _occupants(work, zone, place)
        ]
        return each + flows[1:]
    return flows


def _largest(work: Work, flows: list[Supply], follows_people: bool) -> Supply:
    """The largest of several flows. It has no origin, since another value might make another the largest."""
    first = flows[0]
    largest = max(_design_flow(work, flow) for flow in flows)
    steady = replace(first, method="Flow/Zone", rate=Field(f"{largest:.9g}"))
    if not follows_people:
        return steady
    groups = _occupants(work, first.zone, first.place)
    per_person, least = (
        to_number(first.rate.value) or 0.0,
        max(_design_flow(work, flow) for flow in flows[1:]),
    )
    lines = ["SET share = 0"]
    lines += [
        f"SET share = share + {{{at}}} * {n * per_person / largest:.9f}" for at, (_, n) in enumerate(groups)
    ]
    lines += [f"SET {{out}} = @Max share {least / largest:.9f}"]
    share = work.computed([schedule_value(people[2]) for people, _ in groups], lines)
    return replace(steady, schedules=(*first.schedules, share))


def _recovered(work: Work, unit: Record, zone: str) -> Iterator[Supply]:
    """A zone's own heat-recovery unit, as the part of its air that the exchanger does not warm."""
    exchanger = work.whole.find(unit["Heat Exchanger Name"], "HeatExchanger:AirToAir:SensibleAndLatent")
    left = 1 - ((exchanger and exchanger.number("Sensible Effectiveness at 100% Heating Air Flow")) or 0.0)
    fields = {"Flow/Zone": "Supply Air Flow Rate"}
    if unit.number("Supply Air Flow Rate") is None:
        fields = {
            "Flow/Area": "Ventilation Rate per Unit Floor Area",
            "Flow/Person": "Ventilation Rate per Occupant",
        }
    work.note([unit], "its fans' heat, its bypass and its frost control are left out.")
    yield from (
        Supply(zone, zone, way, unit.field(key), left) for way, key in fields.items() if unit.number(key)
    )


def _share(work: Work, zone: str, place: str) -> float:
    """The part of a zone's floor that a space takes: 1 for the zone itself."""
    shape = work.shapes[zone]
    if place.lower() == zone.lower() or not shape.floor_area:
        return 1.0
    return shape.space_areas.get(place.lower(), 0.0) / shape.floor_area


def _occupants(work: Work, zone: str, place: str) -> list[tuple[Record, float]]:
    """Each People object in a zone or space, and the number of people that it puts there at most."""
    groups = []
    for people in work.whole.all("People"):
        if zone not in work.whole.zones_of(people[1]):
            continue
        listed = work.whole.find(people[1], "Zone", "ZoneList", "Space", "SpaceList")
        homes = [zone]
        if listed and listed.kind.startswith("Space"):
            spaces = listed.values[1:] if listed.kind == "SpaceList" else [listed.name]
            homes = [space for space in spaces if space.lower() in work.shapes[zone].space_areas]
        for home in homes:
            area = work.shapes[zone].floor_area * _share(work, zone, home)
            count = {
                "people": people.number(4) or 0.0,
                "people/area": area * (people.number(5) or 0.0),
                "area/person": area / (people.number(6) or float("inf")),
            }.get(people.setting(3), 0.0)
            inside = (
                _share(work, zone, place)
                if home == zone
                else float(place.lower() in (zone.lower(), home.lower()))
            )
            groups += [(people, count * inside)] if count * inside else []
    return groups


def _design_flow(work: Work, supply: Supply) -> float:
    """m³/s, with every schedule at 1."""
    shape, share = work.shapes[supply.zone], _share(work, supply.zone, supply.place)
    if supply.method == "Flow/Person":
        size = sum(count for _, count in _occupants(work, supply.zone, supply.place))
    else:
        sizes = {"Flow/Area": shape.floor_area * share, "AirChanges/Hour": shape.volume * share / 3600}
        size = sizes.get(supply.method, 1.0)
    return (to_number(supply.rate.value) or 0.0) * size * supply.factor


def _schedule(work: Work, supply: Supply, availability: str) -> str:
    """The product of the supply's schedules, and 0 while its unit is not available."""
    factors = [name for name in supply.schedules if name and work.values_of(name) != {1.0}]
    states = work.values_of(availability) if availability else {1.0}
    if states and min(states) > 0:
        availability = ""
    elif states and states <= {0.0, 1.0}:
        factors, availability = [*factors, availability], ""
    if not availability and len(factors) < 2:
        return factors[0] if factors else work.constant(1)
    lines = ["SET {out} = 1", *(f"SET {{out}} = {{out}} * {{{at}}}" for at in range(len(factors)))]
    if availability:
        lines += [f"IF {{{len(factors)}}} <= 0", "SET {out} = 0", "ENDIF"]
    return work.computed([schedule_value(name) for name in (*factors, availability) if name], lines)


def _add_ventilation(work: Work, name: str, supply: Supply, schedule: str) -> None:
    named: dict[str, str | Field] = {
        _RATES[supply.method][1]: supply.rate,
        "Ventilation Type": "Balanced",
        "Constant Term Coefficient": f"{supply.factor:.9g}",
        "Minimum Indoor Temperature Schedule Name": supply.between[0] or "",
        "Maximum Indoor Temperature Schedule Name": supply.between[1] or "",
        "Density Basis": "Standard",
    }
    place = supply.place
    if (
        supply.method == "Flow/Zone" and place == supply.zone
    ):  # the engine would give it to each of the spaces
        place = next(iter(work.shapes[place].space_areas), place)
    work.add("ZoneVentilation:DesignFlowRate", name, place, schedule, supply.method, named=named)


def _add_gain(work: Work, name: str, supply: Supply, schedule: str) -> None:
    """The heat that the air brings, from the zone's temperature at the start of each step."""
    inputs = [
        schedule_value(schedule),
        ("Environment", "Site Outdoor Air Drybulb Temperature"),
        (supply.zone, "Zone Air Temperature"),
        ("Environment", "Site Outdoor Air Barometric Pressure"),
    ]
    lines = [
        "SET density = @RhoAirFnPbTdbW {3} 20 0",
        f"SET {{out}} = {_design_flow(work, supply) * _AIR_HEAT:.9f} * {{0}} * density * ({{1}} - {{2}})",
    ]
    for limit, beyond in zip(supply.between, "<>", strict=True):
        if limit:
            lines += [f"IF {{2}} {beyond} {{{len(inputs)}}}", "SET {out} = 0", "ENDIF"]
            inputs.append(schedule_value(limit))
    work.add("OtherEquipment", name, "None", supply.zone, work.computed(inputs, lines), "EquipmentLevel", "1")
