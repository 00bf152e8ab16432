"""Bring the objects of an older IDF to version 25.2, and write added objects back in the older version."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from zec.model import schema, versions
from zec.model.layout import Layout
from zec.model.text import Field, Record, new_record
from zec.model.versions import Version

_SHADING_CONTROL_FIELD = {"FenestrationSurface:Detailed": 6, "Window": 3, "GlazedDoor": 3}
_UNTIL_9_4 = {
    "electric power level": "Electricity Rate",
    "gas power level": "NaturalGas Rate",
    "electric power": "Electricity Rate",
    "electric energy": "Electricity Energy",
}


def parse_version(text: str) -> Version | None:
    """(9, 4) from "9.4.0.001"."""
    found = re.match(r"\s*(\d+)(?:\.(\d+))?", text)
    return (int(found[1]), int(found[2] or 0)) if found else None


def upgrade(records: list[Record], version: Version) -> list[Record]:
    """The records in version 25.2, each field with its origin. HVAC that zec does not read is untouched."""
    current = [_moved(record, version) for record in records if record.kind.lower() not in versions.RETIRED]
    current = [_reworded(record, version) for record in current]
    for since, kinds, rewrite in _REWRITES:
        if version < since:
            old = [(record, records[record.index or 0]) for record in current if record.kind in kinds]
            current = [record for record in current if record.kind not in kinds]
            current += [new for pair in old for new in rewrite(*pair)]
    return _with_shading_controls(current, records) if version < (9, 0) else current


def in_version(record: Record, version: str) -> Record:
    """A 25.2 record as the user's version writes it. ValueError if that version cannot express it."""
    target = parse_version(version) or versions.NEWEST
    if target < versions.INTRODUCED.get(record.kind, versions.OLDEST):
        raise ValueError(f"EnergyPlus {version} has no {record.kind}")
    places = versions.places(record.kind, target, len(record.fields))
    if places is None:
        return record
    values: dict[int, str] = {}
    for at, (place, value) in enumerate(zip(places, record.values, strict=False)):
        spec = schema.kind(record.kind).spec(at)
        if place is not None:
            values[place] = value
        elif value.lower() not in ("", spec.default.lower()) and spec.name != "Name":
            raise ValueError(f"In EnergyPlus {version}, {record.kind} has no field '{spec.name}'")
    return Record(record.kind, [Field(values.get(at, "")) for at in range(max(values, default=-1) + 1)])


def _moved(record: Record, version: Version) -> Record:
    size = len(record.fields)
    places = versions.places(record.kind, version, size)
    if places is None:
        return record
    end = max(
        (at + 1 for at, place in enumerate(places[: size + 20]) if place is not None and place < size),
        default=0,
    )
    fields = [Field("") if place is None else record.field(place) for place in places[:end]]
    return dataclasses.replace(record, kind=versions.current_name(record.kind), fields=fields, places=places)


@cache
def _new_choices(kind: str) -> dict[int, dict[str, str]]:
    """For each field that offers choices, what its former ones have become."""
    renamed = {}
    for at, spec in enumerate(schema.kind(kind).fields[:40]):
        offered = {choice.lower() for choice in spec.choices}
        pairs = ((old, new) for old, news in versions.RENAMED_CHOICES.items() for new in news)
        if offered and (found := {o: n for o, n in pairs if o not in offered and n.lower() in offered}):
            renamed[at] = found
    return renamed


def _reworded(record: Record, version: Version) -> Record:
    if version == versions.NEWEST:
        return record
    changes = {
        at: renamed[record[at].lower()]
        for at, renamed in _new_choices(record.kind).items()
        if record[at].lower() in renamed
    }
    if record.kind in versions.FORMER_DEFAULTS:
        since, field, value = versions.FORMER_DEFAULTS[record.kind]
        if version < since and not record[field]:
            changes[record.position(field)] = value
    return record.with_fields(changes) if changes else record


def _replaced(record: Record, pattern: str, new: str) -> Record:
    fields = [Field(re.sub(pattern, new, field.value, flags=re.I), field.origin) for field in record.fields]
    return dataclasses.replace(record, fields=fields)


def _ground_domain(domain: Record, old: Record) -> Iterator[Record]:
    """The undisturbed ground's temperatures became an object of their own."""
    model = "Site:GroundTemperature:Undisturbed:KusudaAchenbach"
    yield new_record(
        model, domain.name, *(domain.setting(at) for at in (4, 5, 6)), *map(old.field, (9, 10, 11))
    )
    yield domain.with_fields({9: model, 10: domain.name})


def _daylighting(controls: Record, old: Record) -> Iterator[Record]:
    """Reference points became objects of their own."""
    zone, count = old[0], 2 if old[1].startswith("2") else 1
    points = [f"{zone} daylighting point {number + 1}" for number in range(count)]
    for number, point in enumerate(points):
        yield new_record(
            "Daylighting:ReferencePoint", point, zone, *map(old.field, range(2 + 3 * number, 5 + 3 * number))
        )
    named = controls.with_fields(
        {0: f"{zone} daylighting", 9: points[0], 13: points[0], 16: points[-1], 18: controls[18]}
    )
    yield dataclasses.replace(named, fields=named.fields[: 13 + 3 * count])


def _capacitance(multiplier: Record, _: Record) -> Iterator[Record]:
    yield multiplier.with_fields({0: "All zones"})


def _perimeter(perimeter: Record, old: Record) -> Iterator[Record]:
    """The method used to follow from which fields were filled."""
    method = "TotalExposedPerimeter" if old[1] else "BySegment" if old[3] else "ExposedPerimeterFraction"
    yield perimeter.with_fields({1: method})


def _interpolation(schedule: Record, _: Record) -> Iterator[Record]:
    yield _replaced(schedule, r"^(interpolate\W*)yes$", r"\1Average")


def _specific_heat(program: Record, _: Record) -> Iterator[Record]:
    yield _replaced(program, r"@CpAirFnWTdb\s+(\S+)\s+[\w.]+", r"@CpAirFnW \1")


def _fuel_words(link: Record, _: Record) -> Iterator[Record]:
    last = len(link.fields) - 1
    words = re.sub("|".join(_UNTIL_9_4), lambda found: _UNTIL_9_4[found[0].lower()], link[last], flags=re.I)
    yield link.with_fields({last: words})


_REWRITES = (
    ((8, 4), ("Site:GroundDomain:Slab", "Site:GroundDomain:Basement"), _ground_domain),
    ((8, 6), ("Daylighting:Controls",), _daylighting),
    ((8, 7), ("ZoneCapacitanceMultiplier:ResearchSpecial",), _capacitance),
    ((8, 8), ("SurfaceProperty:ExposedFoundationPerimeter",), _perimeter),
    ((8, 9), ("Schedule:Compact",), _interpolation),
    ((9, 3), ("EnergyManagementSystem:Program", "EnergyManagementSystem:Subroutine"), _specific_heat),
    ((9, 4), ("EnergyManagementSystem:Sensor", "EnergyManagementSystem:Actuator"), _fuel_words),
)


def _with_shading_controls(records: list[Record], old: list[Record]) -> list[Record]:
    """Windows used to name their shading control. Now a control for each zone lists its windows."""
    layout = Layout(records)
    windows: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for window in layout.all(*_SHADING_CONTROL_FIELD):
        named = old[window.index or 0][_SHADING_CONTROL_FIELD[window.kind]]
        if named and (wall := layout.surfaces.get(window["Building Surface Name"].lower())):
            windows[named.lower()][wall["Zone Name"].lower()].append(window.name)
    daylit = {controls[1].lower(): controls.name for controls in layout.all("Daylighting:Controls")}
    upgraded = [record for record in records if record.kind != "WindowShadingControl"]
    sequence: dict[str, int] = defaultdict(int)
    for control in layout.all("WindowShadingControl"):
        zones = windows[control.name.lower()]
        for zone, names in zones.items():
            sequence[zone] += 1
            name = control.name if len(zones) == 1 else f"{control.name} {zone}"
            head = control.with_fields(
                {0: name, 1: zone, 2: str(sequence[zone]), 14: daylit.get(zone, ""), 15: "Sequential"}
            )
            upgraded.append(
                dataclasses.replace(head, fields=head.fields[:16] + [Field(name) for name in names])
            )
    return upgraded
