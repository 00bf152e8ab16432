"""Each zone's thermostat, of whatever kind, as one heating and one cooling schedule."""

from zec.model.strip.programs import Programs
from zec.model.strip.work import SetPoints, Work, schedule_value
from zec.model.text import Record

# The codes of a thermostat's control type schedule.
_CONTROL_TYPES = {
    "ThermostatSetpoint:SingleHeating": 1,
    "ThermostatSetpoint:SingleCooling": 2,
    "ThermostatSetpoint:SingleHeatingOrCooling": 3,
    "ThermostatSetpoint:DualSetpoint": 4,
}
NEVER_HEATS, NEVER_COOLS = -90, 90


def read_thermostats(work: Work, programs: Programs) -> None:
    whole = work.whole

    def usable(schedule: str) -> str | None:
        """A set-point that follows the plant keeps its written values, unless they are only a placeholder."""
        if schedule and programs.release(schedule) and len(work.written_values(schedule) or ()) == 1:
            return None
        return schedule or None

    found: list[tuple[str, SetPoints]] = []
    for thermostat in whole.all("ZoneControl:Thermostat"):
        modes = {
            code: (usable(heat), usable(cool)) for code, (heat, cool) in _modes(work, thermostat).items()
        }
        programs.release(thermostat[2])
        found.append((thermostat[1], _by_control_type(work, thermostat[2], modes)))
    for staged in whole.all("ZoneControl:Thermostat:StagedDualSetpoint"):
        found.append((staged[1], (usable(staged[3]), usable(staged[10]))))
    for template in (record for record in whole.records if record.kind.startswith("HVACTemplate:Zone:")):
        for named in filter(
            None, (whole.find(name, "HVACTemplate:Thermostat") for name in template.values[1:3])
        ):
            heating, cooling = (usable(named[at]) or _constant(work, named, at + 1) for at in (1, 3))
            found.append((template[0], (heating, cooling)))
    work.set_points = {zone: pair for place, pair in found for zone in whole.zones_of(place)}
    work.note(
        whole.all("ZoneControl:Thermostat:ThermalComfort"),
        "left out. Without a sensor, such a zone follows its ordinary thermostat, or floats if it has none.",
    )


def _constant(work: Work, record: Record, position: int) -> str | None:
    value = record.number(position)
    return None if value is None else work.constant(value)


def _modes(work: Work, thermostat: Record) -> dict[int, tuple[str, str]]:
    modes = {}
    for stated, name in zip(thermostat.values[3:11:2], thermostat.values[4:11:2], strict=False):
        for kind, code in _CONTROL_TYPES.items():
            if kind.lower() == stated.lower() and (set_point := work.whole.find(name, kind)):
                first, second = set_point[1], set_point[2]
                modes[code] = {1: (first, ""), 2: ("", first), 3: (first, first), 4: (first, second)}[code]
    return modes


def _by_control_type(work: Work, control: str, modes: dict[int, SetPoints]) -> SetPoints:
    codes = work.values_of(control)
    modes = {code: pair for code, pair in modes.items() if codes is None or code in codes}
    if not modes or (codes and len(codes) == 1):
        return next(iter(modes.values()), (None, None))

    def switched(side: int, otherwise: int) -> str | None:
        chosen = {code: schedule for code, pair in modes.items() if (schedule := pair[side])}
        lines = [f"SET {{out}} = {otherwise}"]
        for number, code in enumerate(chosen, start=1):
            lines += [f"IF {{0}} == {code}", f"SET {{out}} = {{{number}}}", "ENDIF"]
        return work.computed([*map(schedule_value, (control, *chosen.values()))], lines) if chosen else None

    return switched(0, NEVER_HEATS), switched(1, NEVER_COOLS)
