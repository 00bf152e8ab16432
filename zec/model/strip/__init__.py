"""Take the HVAC out of a model, and keep all that moves heat in free oscillation."""

import dataclasses
import re
from collections import Counter
from functools import cache

from zec.model import schema
from zec.model.layout import Layout
from zec.model.strip.air_network import carry_air_network
from zec.model.strip.programs import Programs
from zec.model.strip.pruning import is_library, needed_names
from zec.model.strip.refusals import refuse_loose_ends, refuse_what_cannot_stay, refuse_what_needs_a_year
from zec.model.strip.services import carry_hot_water, carry_refrigeration
from zec.model.strip.thermostats import read_thermostats
from zec.model.strip.ventilation import carry_ventilation
from zec.model.strip.work import EMS, Work
from zec.model.text import Field, Record, new_record

_KEPT_GROUPS = (
    "Simulation Parameters",
    "Location and Climate",
    "Schedules",
    "Surface Construction Elements",
    "Thermal Zones and Surfaces",
    "Advanced Construction, Surface, Zone Concepts",
    "Internal Gains",
    "Daylighting",
    "Zone Airflow",
)
_HEATER = "ZoneBaseboard:OutdoorTemperatureControlled"
# The rig sets up the run. Contaminants and reports move no heat.
_NOT_KEPT = re.compile(
    r"SimulationControl|Timestep|ConvergenceLimits|HVACSystemRoot|RunPeriod$|SizingPeriod|Output"
    rf"|.*Contaminant|ConstructionProperty:InternalHeatSource|{_HEATER}"
)
# Fields that tie a kept object to the HVAC or to the run, and the values that stand for the fans being off.
_DETACHED: dict[str, dict[str, str]] = {
    "Version": {"Version Identifier": schema.VERSION},
    "Lights": {
        "Return Air Fraction": "0",
        "Return Air Fraction Calculated from Plenum Temperature": "No",
        "Return Air Heat Gain Node Name": "",
        "Exhaust Air Heat Gain Node Name": "",
    },
    "ElectricEquipment:ITE:AirCooled": {
        "Air Flow Calculation Method": "FlowFromSystem",
        "Air Inlet Connection Type": "ZoneAirNode",
        "Supply Air Node Name": "",
    },
    "WindowProperty:AirflowControl": {"Airflow Return Air Node Name": ""},
    "ZoneCoolTower:Shower": {"Water Supply Storage Tank Name": ""},
    "PerformancePrecisionTradeoffs": {"Override Mode": "Normal"},
    "WeatherProperty:SkyTemperature": {"Name": ""},
}
# Choices that need the HVAC, a graphics card or files of their own.
_REPLACED: dict[str, tuple[str, str, str]] = {
    "WindowProperty:AirflowControl": ("Airflow Destination", "ReturnAir", "IndoorAir"),
    "ShadowCalculation": ("Shading Calculation Method", "PixelCounting", "PolygonClipping"),
    "Daylighting:Controls": ("Daylighting Method", "DElight", "SplitFlux"),
}
_PLANT = re.compile(
    r"AirLoopHVAC$|PlantLoop|ZoneHVAC:(?!Equipment|AirDistribution|.*:Design)|HVACTemplate:[ZS]"
)
_OUTSIDE_SCHEDULE = re.compile(r"ExternalInterface:(.*:To:)?Schedule$")


@cache
def _is_kept(kind: str) -> bool:
    return (schema.kind(kind).group in _KEPT_GROUPS or is_library(kind)) and not _NOT_KEPT.match(kind)


@cache
def is_read(kind: str) -> bool:
    """Whether this class is part of the envelope, so that its fields must be sound."""
    return _is_kept(kind) and schema.kind(kind).group in _KEPT_GROUPS


def strip(whole: Layout, written: list[Record]) -> Work:
    """Strip a model, given in version 25.2 and as its user wrote it."""
    work = Work(whole, [record for record in whole.records if _is_kept(record.kind)])
    refuse_what_cannot_stay(work, written)
    programs = Programs(work)
    outside = [record for record in whole.records if _OUTSIDE_SCHEDULE.match(record.kind)]
    work.records += [new_record("Schedule:Constant", r.name, r[1], r.field(_initial(r))) for r in outside]
    design_days = {record.name.lower() for record in whole.records if record.kind.startswith("SizingPeriod")}
    work.drop(sky for sky in whole.all("WeatherProperty:SkyTemperature") if sky.name.lower() in design_days)
    read_thermostats(work, programs)
    carry_ventilation(work, as_gains=carry_air_network(work))
    carry_hot_water(work)
    carry_refrigeration(work)
    programs.carry_over()
    comfort = _needs_comfort(work.records)
    work.records = [_detached(work, record, comfort) for record in work.records]
    needed = needed_names(work.records, (name for pair in work.set_points.values() for name in pair if name))
    work.unused = [
        record for record in work.records if is_library(record.kind) and record.name.lower() not in needed
    ]
    work.drop(work.unused)
    refuse_loose_ends(work, written)
    refuse_what_needs_a_year(work)
    work.note(
        [r for r in outside if r.name.lower() in needed],
        "held at their initial values, as no outside program runs.",
    )
    _note_what_is_left_out(work)
    return work


def _initial(schedule: Record) -> int:
    return schedule.position("Initial Value")


def _needs_comfort(records: list[Record]) -> bool:
    """Whether windows or programs follow the occupants' comfort."""
    controls = (r for r in records if r.kind.startswith(("AirflowNetwork:", f"{EMS}Sensor")))
    return any(
        re.search(r"adaptive|comfort|occupantventil", " ".join([r.kind, *r.values]), re.I) for r in controls
    )


def _detached(work: Work, record: Record, comfort: bool) -> Record:
    changes = {
        field: Field(value)
        for field, value in _DETACHED.get(record.kind, {}).items()
        if record[field] and record[field] != value
    }
    if record.kind in _REPLACED:
        field, old, new = _REPLACED[record.kind]
        if record[field].lower() == old.lower():
            changes[field] = Field(new)
            work.note([record], f"simulated with {new} in place of {old}.")
    record = record.with_fields(changes) if changes else record
    kind = schema.kind(record.kind)
    end = len(record.fields) if kind.repeats else len(kind.fields)  # older versions allowed spare commas
    if record.kind == "People" and not comfort:
        end = kind.position("Enable ASHRAE 55 Comfort Warnings")
    return dataclasses.replace(record, fields=record.fields[:end]) if end < len(record.fields) else record


def _note_what_is_left_out(work: Work) -> None:
    whole = work.whole
    if plant := Counter(record.kind for record in whole.records if _PLANT.match(record.kind)):
        counts = ", ".join(f"{count} {kind}" for kind, count in plant.items())
        work.notes.append(f"The HVAC is left out, since it is off in free oscillation: {counts}.")
    air_handlers = [
        r for r in whole.records if r.kind.startswith(("Controller:OutdoorAir", "HVACTemplate:System"))
    ]
    work.note(
        air_handlers + whole.all("ZoneHVAC:OutdoorAirUnit", "ZoneHVAC:UnitVentilator"),
        "their outdoor air is taken to stop with the HVAC. If the fans run on, give it as ZoneVentilation.",
    )
    fans = [
        fan
        for fan in whole.all("Fan:ZoneExhaust")
        if not whole.find(fan.name, "AirflowNetwork:MultiZone:Component:ZoneExhaustFan")
    ]
    work.note(
        fans, "left out. In EnergyPlus such a fan draws no outdoor air in; the model's infiltration does."
    )
    work.note(whole.all(_HEATER), "left out, as heating that is off in free oscillation.")
    layered = [model for model in whole.all("RoomAirModelType") if model.setting(2) != "mixing"]
    work.note(layered, "left out. With the fans off, the room's air is taken as well mixed.")
    work.note(whole.all("Pipe:Indoor"), "left out. Pipes lose heat only while the plant runs.")
    work.note(whole.all("HybridModel:Zone"), "left out. zec fits the model to the measurements itself.")
    shades = [
        shade for shade in whole.all("WindowShadingControl") if re.search("cooling|heating", shade.setting(5))
    ]
    work.note(shades, "these follow the heating or cooling load, which in a calibration is the rig's.")
