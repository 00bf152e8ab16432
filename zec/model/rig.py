"""The calibration rig: ideal loads that can hold any zone at any temperature, written through eppy."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple, Self

from zec.model.building import Building, Zone
from zec.model.schema import eppy_model
from zec.model.text import new_record

DEFAULT_SET_POINTS = (20.0, 26.0)
"""Heating and cooling, °C, for a model that has no thermostat at all."""

_SETTINGS = re.compile(r"^(?:Version|Building|ShadowCalculation|OutputControl:Files),[^;]*;\n", re.M)
_KINDS = """
    Building ShadowCalculation SimulationControl ConvergenceLimits OutputControl:Files Output:Variable
    Output:Diagnostics Schedule:Constant Schedule:File ThermostatSetpoint:DualSetpoint ZoneControl:Thermostat
    ZoneControl:Thermostat:OperativeTemperature ZoneHVAC:IdealLoadsAirSystem ZoneHVAC:EquipmentList
    ZoneHVAC:EquipmentConnections
"""
NO_DETACHED_MIRRORS, NO_ATTACHED_MIRRORS = "donotmirrordetachedshading", "donotmirrorattachedshading"
LOAD = "Zone Predicted Sensible Load to Setpoint Heat Transfer Rate"
"""Signed. It is what the plant delivers to a held zone, except in a step in which the set-point jumps."""
DELIVERED = ("Zone Air System Sensible Heating Rate", "Zone Air System Sensible Cooling Rate")


def set_point_schedule(zone: str) -> str:
    return f"zec set-point {zone}"


def plant_schedule(zone: str) -> str:
    return f"zec plant {zone}"


class Control(NamedTuple):
    """A conditioned zone and its own set-point schedules."""

    name: str
    heating_schedule: str | None
    cooling_schedule: str | None


@dataclass(frozen=True)
class Rig:
    """Ideal loads for the `held` zones and for those that have a thermostat.

    A held zone follows its set-point schedule, any other its own thermostat. Each floats while its plant
    schedule is 0. The engine replaces the values of both schedules at every step.
    """

    settings: str
    conditioned: tuple[Control, ...]
    held: tuple[str, ...]
    operative: bool
    diagnostics: frozenset[str]

    @classmethod
    def around(
        cls,
        building: Building,
        envelope: str,
        held: Sequence[str],
        operative: bool,
        diagnostics: frozenset[str],
        measured: Sequence[str] = (),
    ) -> tuple[str, Self]:
        """The envelope less the settings that the rig takes over, and the rig.

        If no zone is held and none has a thermostat, the `measured` zones, or else all, get a usual one.
        """
        controls = [
            Control(zone.name, zone.heating_schedule, zone.cooling_schedule) for zone in building.zones
        ]
        conditioned = [zone for zone in controls if zone.name in held or _has_thermostat(zone)]
        conditioned = conditioned or [zone for zone in controls if zone.name in measured] or controls
        settings = "".join(_SETTINGS.findall(envelope))
        return _SETTINGS.sub("", envelope), cls(
            settings, tuple(conditioned), tuple(held), operative, diagnostics
        )

    @property
    def temperature(self) -> str:
        return "Zone Operative Temperature" if self.operative else "Zone Air Temperature"

    @property
    def schedules(self) -> tuple[str, ...]:
        plants = (plant_schedule(zone.name) for zone in self.conditioned)
        return (*map(set_point_schedule, self.held), *plants)

    def text(self, first: date, last: date, steps_per_hour: int) -> str:
        """What the envelope needs for a run over these days that writes no output files."""
        return _silent(self) + _calendar(first, last, steps_per_hour)

    def standalone(
        self, first: date, last: date, steps_per_hour: int, csv_name: str, columns: Sequence[str]
    ) -> str:
        """The same for a stock EnergyPlus, which reads the schedules named in `columns` from a CSV.

        The CSV has a header, a first column of labels, and a row for each step of a leap year.
        """
        model = self.model()
        for constant in list(model.idfobjects["Schedule:Constant"]):
            if constant.Name in columns:
                model.newidfobject(
                    "Schedule:File",
                    Name=constant.Name,
                    File_Name=csv_name,
                    Column_Number=columns.index(constant.Name) + 2,
                    Rows_to_Skip_at_Top=1,
                    Number_of_Hours_of_Data=366 * 24,
                    Minutes_per_Item=60 // steps_per_hour,
                    Adjust_Schedule_for_Daylight_Savings="No",
                )
                model.removeidfobject(constant)
        for variable in ("Heating", "Cooling"):
            name = f"Zone Ideal Loads Zone Sensible {variable} Energy"
            model.newidfobject("Output:Variable", Variable_Name=name, Reporting_Frequency="Timestep")
        model.newidfobject("Output:Variable", Variable_Name=self.temperature, Reporting_Frequency="Timestep")
        return _print(model) + _calendar(first, last, steps_per_hour)

    def model(self) -> Any:
        model = eppy_model(self.settings, _KINDS.split())
        _set_up_run(model)
        if keys := {f"Key_{number}": key for number, key in enumerate(sorted(self.diagnostics), 1)}:
            model.newidfobject("Output:Diagnostics", **keys)
        model.newidfobject("Schedule:Constant", Name="zec dual set-point", Hourly_Value=4)
        for zone in self.conditioned:
            _add_ideal_loads(model, zone.name, *self._set_points(model, zone))
            if self.operative and zone.name in self.held:
                model.newidfobject(
                    "ZoneControl:Thermostat:OperativeTemperature",
                    Thermostat_Name=f"zec thermostat {zone.name}",
                    Radiative_Fraction_Input_Mode="Constant",
                    Fixed_Radiative_Fraction=0.5,
                )
        return model

    def _set_points(self, model: Any, zone: Control) -> tuple[str, str]:
        """The names of a zone's heating and cooling schedules."""

        def constant(name: str, value: float) -> str:
            return model.newidfobject("Schedule:Constant", Name=name, Hourly_Value=value).Name

        if zone.name in self.held:
            return (name := constant(set_point_schedule(zone.name), 20)), name
        heating, cooling = (-90, 90) if _has_thermostat(zone) else DEFAULT_SET_POINTS
        return (
            zone.heating_schedule or constant(f"zec heating {zone.name}", heating),
            zone.cooling_schedule or constant(f"zec cooling {zone.name}", cooling),
        )


def with_set_points(building: Building, heating: float | None, cooling: float | None) -> Building:
    """The building with constant set-points in its conditioned zones. None leaves a zone's own."""
    given = {"heating_schedule": heating, "cooling_schedule": cooling}
    if bare := not any(map(_has_thermostat, building.zones)):
        given = {
            key: own if value is None else value
            for (key, value), own in zip(given.items(), DEFAULT_SET_POINTS, strict=True)
        }
    names: dict[str, Any] = {key: f"zec {key}" for key, value in given.items() if value is not None}
    schedules = [new_record("Schedule:Constant", name, "", str(given[key])) for key, name in names.items()]
    zones = tuple(
        replace(zone, **names) if bare or _has_thermostat(zone) else zone for zone in building.zones
    )
    return replace(building, records=[*building.records, *schedules], zones=zones)


@lru_cache(maxsize=16)
def _silent(rig: Rig) -> str:
    """Written once for all the models that share a rig."""
    model = rig.model()
    files = model.newidfobject("OutputControl:Files")
    for field in files.fieldnames[1:]:
        files[field] = "No"
    return _print(model)


def _has_thermostat(zone: Control | Zone) -> bool:
    return bool(zone.heating_schedule or zone.cooling_schedule)


def _print(model: Any) -> str:
    return re.sub(r",\s+", ",", model.idfstr())


def _only(model: Any, kind: str) -> Any:
    return model.idfobjects[kind][0] if model.idfobjects[kind] else model.newidfobject(kind)


def _set_up_run(model: Any) -> None:
    # Warm-up only repeats the first day. The lead-in is what brings the stored heat right.
    building = _only(model, "Building")
    building.Name = building.Name or "Building"
    building.Maximum_Number_of_Warmup_Days = building.Minimum_Number_of_Warmup_Days = 1
    # By default shadows are kept for 20 days, so that a day's sun would depend on when the run began.
    _only(model, "ShadowCalculation").Shading_Calculation_Update_Frequency = 1
    # Shortened system steps would give a floating zone another course than a held one.
    model.newidfobject("ConvergenceLimits", Minimum_System_Timestep=0)
    model.newidfobject("SimulationControl", Run_Simulation_for_Sizing_Periods="No")


def _add_ideal_loads(model: Any, zone: str, heating: str, cooling: str) -> None:
    plant, supply, equipment = (f"zec {part} {zone}" for part in ("ideal loads", "supply", "equipment"))
    model.newidfobject("Schedule:Constant", Name=plant_schedule(zone), Hourly_Value=1)
    set_points = model.newidfobject(
        "ThermostatSetpoint:DualSetpoint",
        Name=f"zec set-points {zone}",
        Heating_Setpoint_Temperature_Schedule_Name=heating,
        Cooling_Setpoint_Temperature_Schedule_Name=cooling,
    )
    model.newidfobject(
        "ZoneControl:Thermostat",
        defaultvalues=False,
        Name=f"zec thermostat {zone}",
        Zone_or_ZoneList_Name=zone,
        Control_Type_Schedule_Name="zec dual set-point",
        Control_1_Object_Type="ThermostatSetpoint:DualSetpoint",
        Control_1_Name=set_points.Name,
    )
    model.newidfobject(
        "ZoneHVAC:IdealLoadsAirSystem",
        defaultvalues=False,
        Name=plant,
        Availability_Schedule_Name=plant_schedule(zone),
        Zone_Supply_Air_Node_Name=supply,
        # The default supply temperatures fail in silence to hold a zone that lies beyond them.
        Maximum_Heating_Supply_Air_Temperature=99,
        Minimum_Cooling_Supply_Air_Temperature=-99,
        Dehumidification_Control_Type="None",
        Humidification_Control_Type="None",
    )
    model.newidfobject(
        "ZoneHVAC:EquipmentList",
        defaultvalues=False,
        Name=equipment,
        Zone_Equipment_1_Object_Type="ZoneHVAC:IdealLoadsAirSystem",
        Zone_Equipment_1_Name=plant,
        Zone_Equipment_1_Cooling_Sequence=1,
        Zone_Equipment_1_Heating_or_NoLoad_Sequence=1,
    )
    model.newidfobject(
        "ZoneHVAC:EquipmentConnections",
        defaultvalues=False,
        Zone_Name=zone,
        Zone_Conditioning_Equipment_List_Name=equipment,
        Zone_Air_Inlet_Node_or_NodeList_Name=supply,
        Zone_Air_Node_Name=f"zec air {zone}",
        Zone_Return_Air_Node_or_NodeList_Name=f"zec return {zone}",
    )


def _calendar(first: date, last: date, steps_per_hour: int) -> str:
    """With its years, so that weekdays are right, and with the weather treated as actual."""
    days = ",".join(f"{day.month},{day.day},{day.year}" for day in (first, last))
    return f"\nTimestep,{steps_per_hour};\nRunPeriod,zec,{days},,No,No,No,Yes,Yes,Yes;\n"
