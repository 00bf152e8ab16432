"""Keep the part of a model's EMS programs that acts on the envelope, the gains or the air flows."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from zec.model.strip.pruning import needed_names
from zec.model.strip.work import EMS, Work, schedule_value
from zec.model.text import Field, Record

_ACTS_ON_THE_BUILDING = re.compile(
    r"people|lights|(electric|gas|hotwater|steam|other)equipment|surface|material|weather data|zone$"
    r"|zone ?(infiltration|ventilation|mixing|crossmixing|refrigerationdoormixing)|window shading control"
    r"|airflow network window|other side boundary conditions|site:|outdoor air system node",
    re.I,
)
_ACTS_ON_A_NAMED_INPUT = re.compile(r"schedule:|curve$", re.I)
# Output variables and meters that exist without the HVAC, and mean the same.
_SENSES_THE_BUILDING = re.compile(
    r"site |surface |schedule value|daylighting |afn (surface|zone)|interior(lights|equipment):"
    r"|((zone|space) )?(people|lights|(electric|gas|hot water|steam|other) equipment) "
    r"|(zone )?(infiltration|ventilation) "
    r"|(zone|space|enclosure) (mean |operative |outdoor air (dry|wet|wind)|windows |mixing |total internal "
    r"|thermal comfort |air (temperature|humidity|relative)|interior windows|exterior windows)",
    re.I,
)
_ZERO_WHEN_OFF = re.compile(
    r"(fan|pump|boiler|chiller|baseboard|(heat|cool)ing coil|unitary|vrf|air system|system node"
    r"|zone (air system|ideal loads|air terminal|radiant hvac|vrf|packaged|unit|mechanical))"
    r".* (rate|energy|power|runtime fraction|part load ratio)$",
    re.I,
)
_KNOWS_THE_BUILDING = re.compile(
    r"zone (floor|air vol|multi|list)|people|lighting|plug|.* design level", re.I
)
_OUTSIDE = re.compile(r"ExternalInterface:(.*:To:)?(Variable|Actuator)$")
_OPERATORS = re.compile(r"[\s+\-*/^=<>&|()]+")


@dataclass(eq=False)
class Line:
    """A line of a program. `blocks` hold the IF, ELSE, WHILE and END lines that decide whether it runs."""

    program: Record
    text: str
    words: list[str]
    blocks: list[list[Line]]


class Programs:
    """The user's EMS. `_slice` finds all the lines and inputs on which some actuators' values depend."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._objects = [r for r in work.whole.records if r.kind.startswith(EMS) or _OUTSIDE.match(r.kind)]
        self._actuators = [record for record in self._objects if record.kind.endswith("Actuator")]
        self._released: set[Record] = set()
        self._declared = {
            name.lower(): record
            for record in self._objects
            if record.kind.endswith(("Sensor", "Actuator", "Variable")) and "Output" not in record.kind
            for name in (record.values if record.kind.endswith("GlobalVariable") else [record.name])
        }
        programs = work.whole.all(f"{EMS}Program", f"{EMS}Subroutine")
        self._lines = {program: _lines(program) for program in programs}
        self._causes: dict[str, list[Line]] = defaultdict(list)
        for line in (line for lines in self._lines.values() for line in lines):
            if line.words[0] == "set" and line.words[1:]:
                self._causes[self._variable(line, line.words[1])].append(line)
            elif line.words[0] == "run" and line.words[1:]:
                self._causes[f"running {line.words[1]}"].append(line)
            elif line.words[0] == "return":
                self._causes[f"running {line.program.name.lower()}"].append(line)

    def _variable(self, line: Line, word: str) -> str:
        return word if word in self._declared else f"{word} in {line.program.name}"

    def _slice(self, actuators: Iterable[Record]) -> tuple[set[Line], set[str]]:
        lines: set[Line] = set()
        names: set[str] = set()
        waiting = [actuator.name.lower() for actuator in actuators]
        while waiting:
            if (name := waiting.pop()) in names:
                continue
            names.add(name)
            if name in self._declared and self._declared[name].kind.endswith("TrendVariable"):
                waiting.append(self._declared[name][1].lower())
            for cause in self._causes.get(name, ()):
                for line in {cause, *(guard for block in cause.blocks for guard in block)} - lines:
                    lines.add(line)
                    waiting += [self._variable(line, word) for word in line.words[1:]]
                    waiting.append(f"running {line.program.name.lower()}")
        return lines, names & self._declared.keys()

    def _out_of_reach(self, names: set[str]) -> list[Record]:
        """Those of these variables whose values come from the HVAC or from another program."""
        return [
            record
            for record in dict.fromkeys(self._declared[name] for name in sorted(names))
            if _OUTSIDE.match(record.kind)
            or (
                record.kind.endswith("Sensor")
                and not _SENSES_THE_BUILDING.match(record[2])
                and not _idle(record)
            )
            or (record.kind.endswith("InternalVariable") and not _KNOWS_THE_BUILDING.match(record[2]))
        ]

    def release(self, schedule: str) -> bool:
        """Give up driving a set-point schedule if that takes the HVAC. True if it was given up."""
        drivers = [actuator for actuator in self._actuators if actuator[1].lower() == schedule.lower()]
        if not drivers or not self._out_of_reach(self._slice(drivers)[1]):
            return False
        self._released.update(drivers)
        return True

    def carry_over(self) -> None:
        work = self._work
        targets = [actuator for actuator in self._actuators if _ACTS_ON_THE_BUILDING.match(actuator[2])]
        while True:  # a program may read a schedule that another program sets
            lines, names = self._slice(targets)
            used = needed_names(work.records, (self._declared[name][1] for name in names))
            more = [
                actuator
                for actuator in self._actuators
                if _ACTS_ON_A_NAMED_INPUT.match(actuator[2]) and actuator[1].lower() in used
                if actuator not in targets and actuator not in self._released
            ]
            if not more:
                break
            targets += more
        if sources := self._out_of_reach(names):
            driven = next(t for t in targets if sources[0].name.lower() in self._slice([t])[1])
            cause = f"a value from the HVAC or from outside EnergyPlus decides {driven[2]} '{driven[1]}'"
            work.refuse(sources, cause, "In a copy of the model, use a schedule in its place")
        idle = [self._declared[name] for name in sorted(names) if _idle(self._declared[name])]
        work.note(idle, "read as 0, since the HVAC is off.")
        self._keep(lines, names, targets)
        dropped = [actuator for actuator in self._actuators if actuator not in targets]
        work.note(dropped, "left out, with the program lines that only control the HVAC.")

    def _keep(self, lines: set[Line], names: set[str], targets: list[Record]) -> None:
        work = self._work
        for name in sorted(names):
            record = self._declared[name]
            # An actuator of the HVAC may still be read back, as a plain variable.
            if record.kind.endswith("GlobalVariable") or (
                record in self._actuators and record not in targets
            ):
                work.add(f"{EMS}GlobalVariable", name)
            elif _idle(record):
                work.add(record.kind, name, *schedule_value(work.constant(0)))
            else:
                work.records.append(record)
        running = set()
        for program, own in self._lines.items():
            if kept := [Field(line.text) for line in own if line in lines]:
                work.records.append(dataclasses.replace(program, fields=[program.fields[0], *kept]))
                running.add(program.name.lower())
        for manager in work.whole.all(f"{EMS}ProgramCallingManager"):
            if called := [field for field in manager.fields[2:] if field.value.lower() in running]:
                work.records.append(dataclasses.replace(manager, fields=manager.fields[:2] + called))


def _idle(variable: Record) -> bool:
    return variable.kind.endswith("Sensor") and bool(_ZERO_WHEN_OFF.match(variable[2]))


def _lines(program: Record) -> list[Line]:
    lines: list[Line] = []
    blocks: list[list[Line]] = []
    for text in program.values[1:]:
        if not (words := [word for word in _OPERATORS.split(text.lower()) if word]):
            continue
        if words[0] in ("if", "while"):
            blocks = [*blocks, []]
        lines.append(Line(program, text, words, blocks))
        if blocks and words[0] in ("if", "elseif", "else", "endif", "while", "endwhile"):
            blocks[-1].append(lines[-1])
        if words[0] in ("endif", "endwhile"):
            blocks = blocks[:-1]
    return lines
