"""The state that the steps of stripping share, and the schedules that they read and make."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from zec.model.geometry import Shape, measure_zones
from zec.model.layout import Layout
from zec.model.text import Field, Record, new_record, to_number

SetPoints = tuple[str | None, str | None]
"""The names of a heating and a cooling schedule."""

EMS = "EnergyManagementSystem:"
_WEEKS = ("Schedule:Week:Daily", "Schedule:Week:Compact")
_DAYS = ("Schedule:Day:Hourly", "Schedule:Day:Interval", "Schedule:Day:List")


@dataclass
class Work:
    """`whole` is the user's model in version 25.2, and `records` what is kept of it so far."""

    whole: Layout
    records: list[Record]
    unused: list[Record] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    set_points: dict[str, SetPoints] = field(default_factory=dict)
    _made: dict[object, str] = field(default_factory=dict)

    @cached_property
    def shapes(self) -> dict[str, Shape]:
        return measure_zones(self.whole)

    def add(self, kind: str, *values: str | Field, named: Mapping[str, str | Field] | None = None) -> None:
        self.records.append(new_record(kind, *values, named=named))

    def drop(self, records: Iterable[Record]) -> None:
        gone = set(records)
        self.records = [record for record in self.records if record not in gone]

    def note(self, records: Sequence[Record], sentence: str) -> None:
        """Say what became of some objects, if there are any."""
        if records:
            self.notes.append(f"{_listed(records)}: {sentence}")

    def refuse(self, records: Sequence[Record], cause: str, remedy: str) -> None:
        if records:
            self.refusals.append(f"{_listed(records)} cannot be carried over: {cause}. {remedy}.")

    def constant(self, value: float) -> str:
        """The name of a schedule that always has this value."""
        if value not in self._made:
            self._made[value] = f"zec always {value:g}"
            self.add("Schedule:Constant", self._made[value], "", repr(value))
        return self._made[value]

    def computed(self, inputs: Sequence[tuple[str, str]], lines: Sequence[str]) -> str:
        """The name of a schedule that an EMS program sets at each step.

        `inputs` are the keys and names of output variables. In `lines`, {0}, {1}… stand for their values and
        {out} for the schedule's.
        """
        key = (tuple(inputs), tuple(lines))
        if key not in self._made:
            name = self._made[key] = f"zec_computed_{len(self._made)}"
            sensors = [f"{name}_in{number}" for number in range(len(inputs))]
            self.add("Schedule:Constant", name, "", "0")
            for sensor, source in zip(sensors, inputs, strict=True):
                self.add(f"{EMS}Sensor", sensor, *source)
            self.add(f"{EMS}Actuator", f"{name}_out", name, "Schedule:Constant", "Schedule Value")
            self.add(
                f"{EMS}Program", f"{name}_run", *(line.format(*sensors, out=f"{name}_out") for line in lines)
            )
            self.add(
                f"{EMS}ProgramCallingManager", name, "BeginZoneTimestepBeforeInitHeatBalance", f"{name}_run"
            )
        return self._made[key]

    def values_of(self, schedule: str) -> set[float] | None:
        """All the values that a schedule may take. None if a file or a program decides."""
        driven = any(actuator[1].lower() == schedule.lower() for actuator in self.whole.all(f"{EMS}Actuator"))
        return None if driven else self.written_values(schedule)

    def written_values(self, schedule: str) -> set[float] | None:
        if constant := self.whole.find(schedule, "Schedule:Constant"):
            return {constant.number("Hourly Value") or 0.0}
        if compact := self.whole.find(schedule, "Schedule:Compact"):
            entries = [value.lower() for value in compact.values[2:]]
            spans = sum(entry.startswith("through") for entry in entries)
            covered = sum("alldays" in entry or "allotherdays" in entry for entry in entries)
            return _numbers(entries) | ({0.0} if covered < spans else set())  # days left out are 0
        if year := self.whole.find(schedule, "Schedule:Year"):
            weeks = [week for name in year.values[2::5] if (week := self.whole.find(name, *_WEEKS))]
            days = {
                day for week in weeks for name in week.values[1:] if (day := self.whole.find(name, *_DAYS))
            }
            return _numbers(v for day in days for v in day.values[4 if day.kind.endswith("List") else 2 :])
        return None


def schedule_value(schedule: str) -> tuple[str, str]:
    return schedule, "Schedule Value"


def _numbers(values: Iterable[str]) -> set[float]:
    return {number for value in values if (number := to_number(value)) is not None}


def _listed(records: Sequence[Record]) -> str:
    return records[0].label + (f" and {len(records) - 1} more" if records[1:] else "")
