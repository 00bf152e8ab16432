"""Hot water and refrigeration. They heat and cool rooms all year, so they stay, cut off from the plant."""

import dataclasses
import math

from zec.model import schema
from zec.model.strip.thermostats import NEVER_HEATS
from zec.model.strip.work import Work
from zec.model.text import Field, Record, new_record

# For a tank that is autosized or heated by the plant. They hardly change its loss.
_TANK_VOLUME, _TANK_HEIGHT, _HEATER_POWER = 0.3, 1.5, 1e5  # m³, m, W
_HOT_WATER = 60.0  # °C, where neither the tap nor a tank gives a temperature
_MIXED = "WaterHeater:Mixed"
_RACK = "Refrigeration:CompressorRack"
_LIST = "Refrigeration:CaseAndWalkInList"


def carry_hot_water(work: Work) -> None:
    whole = work.whole
    heaters = [*whole.all(_MIXED), *map(_as_mixed, whole.all("WaterHeater:Stratified"))]
    connected = {name.lower() for pipes in whole.all("WaterUse:Connections") for name in pipes.values[10:]}
    piped = [tap for tap in whole.all("WaterUse:Equipment") if tap.name.lower() in connected]
    suppliers = [heater for heater in heaters if heater["Use Side Inlet Node Name"]]
    indoors = [heater for heater in heaters if heater.setting("Ambient Temperature Indicator") == "zone"]
    work.records += [
        _standing_alone(tank, piped if tank in suppliers else [], len(suppliers)) for tank in indoors
    ]
    work.note(indoors, "kept as tanks that heat themselves, for the heat that they lose to their rooms.")
    taps = [tap for tap in whole.all("WaterUse:Equipment") if tap["Zone Name"] and (tap[8] or tap[9])]
    for tap in taps:
        if tap in piped:
            target, hot = tap[4], tap["Hot Water Supply Temperature Schedule Name"]
            hot = hot or next((tank[2] for tank in suppliers), target) or work.constant(_HOT_WATER)
            tap = tap.with_fields({4: Field(target or hot), 5: Field(hot)})
        work.records.append(tap)
    mains = whole.all("Site:WaterMainsTemperature")
    if not taps and not indoors:
        work.drop(mains)
    elif any(main.setting(0) == "correlationfromweatherfile" for main in mains):
        work.drop(mains)
        work.note(mains, "this needs a whole year's weather, so cold water is taken to be at 10 °C.")


def _standing_alone(tank: Record, taps: list[Record], suppliers: int) -> Record:
    """A tank with no pipes. It needs its share of the taps' draw, or a pilot flame would overheat it."""
    sizes = {"Tank Volume": _TANK_VOLUME, "Heater Maximum Capacity": _HEATER_POWER}
    changes = {field: Field(repr(size)) for field, size in sizes.items() if not tank.number(field)}
    if taps:
        peaks = {tap: tap.number("Peak Flow Rate") or 0.0 for tap in taps}
        changes["Peak Use Flow Rate"] = Field(f"{sum(peaks.values()) / suppliers:.9g}")
        changes["Use Flow Rate Fraction Schedule Name"] = Field(max(taps, key=peaks.__getitem__)[3])
    tank = tank.with_fields(changes)
    return dataclasses.replace(tank, fields=tank.fields[: tank.position("Use Side Inlet Node Name")])


def _as_mixed(tank: Record) -> Record:
    """A stratified tank as a mixed one that loses as much."""
    volume, height = tank.number("Tank Volume") or _TANK_VOLUME, tank.number("Tank Height") or _TANK_HEIGHT
    perimeter = tank.setting("Tank Shape") == "other" and tank.number("Tank Perimeter")
    area = height * (perimeter or 2 * math.sqrt(math.pi * volume / height)) + 2 * volume / height
    first = tank.position("Uniform Skin Loss Coefficient per Unit Area to Ambient Temperature")
    skin, skin_share, flue, flue_share = (tank.number(first + at) or 0.0 for at in range(4))
    names = (spec.name for spec in schema.kind(_MIXED).fields)
    named = {name: tank[name] for name in names if schema.kind(tank.kind).find(name) is not None}
    for name in ("Setpoint Temperature Schedule Name", "Deadband Temperature Difference"):
        named[name] = tank[f"Heater 1 {name}"]
    loss = "Cycle Loss Coefficient to Ambient Temperature"
    named[f"On {loss}"] = f"{skin * area * skin_share:.9g}"
    named[f"Off {loss}"] = f"{skin * area * skin_share + flue * flue_share:.9g}"
    return new_record(_MIXED, named=named)


def carry_refrigeration(work: Work) -> None:
    """Cases and walk-ins stay. So does a rack that heats a room; one plain outdoor rack serves the rest."""
    whole = work.whole
    coolers = whole.all("Refrigeration:Case", "Refrigeration:WalkIn")
    indoor_racks = [rack for rack in whole.all(_RACK) if rack.setting("Heat Rejection Location") == "zone"]
    systems = whole.all(
        _RACK, *(f"Refrigeration:{kind}System" for kind in ("", "Transcritical", "Secondary"))
    )

    def served(by: list[Record]) -> list[Record]:
        names = {value.lower() for system in by for value in system.values[1:]}
        lists = [group for group in whole.all(_LIST) if group.name.lower() in names]
        names |= {value.lower() for group in lists for value in group.values[1:]}
        return [*lists, *(cooler for cooler in coolers if cooler.name.lower() in names)]

    inside = served(indoor_racks)
    outside = [cooler for cooler in served(systems) if cooler in coolers and cooler not in inside]
    work.records += [*indoor_racks, *map(_without_return_air, (*inside, *outside))]
    if outside:
        name = "zec refrigeration"
        work.add(_LIST, f"{name} loads", *(cooler.name for cooler in outside))
        work.add("Curve:Quadratic", name, "1", "0", "0", "-100", "100")
        loads = {"Refrigeration Case Name or WalkIn Name or CaseAndWalkInList Name": f"{name} loads"}
        work.add(_RACK, name, "Outdoors", "2", name, named=loads)
    # The engine takes refrigeration only in a zone with HVAC, which a set-point gives it in the rig.
    for zone in sorted(
        {zone for record in (*indoor_racks, *inside, *outside) for zone in whole.named_zones(record)}
    ):
        if not any(work.set_points.get(zone, ())):
            work.set_points[zone] = (work.constant(NEVER_HEATS), None)


def _without_return_air(record: Record) -> Record:
    """With the fans off, all of a case's cold air stays in the room."""
    if record.kind != "Refrigeration:Case":
        return record
    case = record.with_fields({"Under Case HVAC Return Air Fraction": Field("0")})
    return dataclasses.replace(
        case, fields=case.fields[: case.position("Under Case HVAC Return Air Node Name")]
    )
