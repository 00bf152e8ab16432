"""The user's model, read once: upgraded to 25.2, without its HVAC, and measured."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from zec.files import read_bytes
from zec.model.geometry import Polygon, Shape
from zec.model.layout import Layout
from zec.model.linked_files import link_files
from zec.model.source import choice_faults, field_faults, name_faults, read_records, refuse, zone_faults
from zec.model.strip import is_read, strip
from zec.model.strip.work import SetPoints
from zec.model.text import Record
from zec.model.upgrade import upgrade

_LIMIT_MB = 100
_AIR_EXCHANGES = ("ZoneMixing", "ZoneCrossMixing", "ZoneRefrigerationDoorMixing")


@dataclass(frozen=True)
class Zone:
    """A thermal zone. Volume (m³) and floor area (m²) are those of one copy, before `multiplier`."""

    name: str
    volume: float
    floor_area: float
    multiplier: int
    neighbours: frozenset[str]
    heating_schedule: str | None
    cooling_schedule: str | None
    floors: tuple[Polygon, ...]


@dataclass(frozen=True, eq=False)
class Building:
    """`records` are what moves heat in free oscillation, in version 25.2.

    `unused` are the materials, constructions, schedules and curves that none of them names.
    `files` are what the records read, by the plain names to which they point.
    `diagnostics` are the keys of the user's Output:Diagnostics, in lower case: some change the shading.
    """

    path: Path
    content: bytes
    version: str
    steps_per_hour: int
    notes: list[str]
    records: list[Record]
    unused: list[Record]
    files: dict[str, bytes]
    missing_files: list[str]
    diagnostics: frozenset[str]
    zones: tuple[Zone, ...]

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.records)

    def zones_touched(self, record: Record) -> frozenset[str] | None:
        """The zones whose heat balance this object enters directly. None means that it may be any."""
        return self.layout.zones_touched(record)


def encode_like(content: bytes, original: str, changed: str) -> bytes:
    """Text in the encoding, and with the byte-order mark, of the file from which `original` was read."""
    for encoding in ("utf-8", "cp1252", "utf-16-le", "utf-16-be"):
        body = original.encode(encoding, "replace")
        if content.endswith(body):
            return content.removesuffix(body) + changed.encode(encoding, "replace")
    return changed.encode()


def load_building(
    path: Path, files_folder: Path | None = None, *, without_missing_files: bool = False
) -> Building:
    """Read an IDF of version 8.0 to 25.2. Files that it reads are looked for in `files_folder` first.

    A missing file is an error. With `without_missing_files`, which is for inspecting a model and never for
    calibrating it, the schedules that read one are 0, and `Building.missing_files` holds the errors.
    """
    content = read_bytes(path, _LIMIT_MB)
    written, version = read_records(path, content)
    whole = Layout(upgrade(written, version))
    refuse(path, field_faults([record for record in whole.records if is_read(record.kind)]))
    refuse(path, zone_faults(whole))
    stripped = strip(whole, written)
    refuse(path, choice_faults(stripped.records) + name_faults(stripped.records, stripped.unused))
    refuse(path, stripped.refusals)
    linked = link_files(stripped.records, path.parent, files_folder)
    refuse(path, linked.faults(without_missing_files))
    return Building(
        path=path,
        content=content,
        version=f"{version[0]}.{version[1]}",
        steps_per_hour=_steps_per_hour(whole),
        notes=stripped.notes,
        records=linked.records,
        unused=stripped.unused,
        files=linked.files,
        missing_files=linked.faults(False),
        diagnostics=frozenset(key.lower() for r in whole.all("Output:Diagnostics") for key in r.values),
        zones=_zones(whole, stripped.shapes, stripped.set_points),
    )


def _steps_per_hour(layout: Layout) -> int:
    """The engine takes the nearest number that divides an hour, and 4 if the model gives none."""
    wanted = next((step.number(0) or 4 for step in layout.all("Timestep")), 4)
    return min((steps for steps in range(1, 61) if 60 % steps == 0), key=lambda steps: abs(steps - wanted))


def _zones(
    layout: Layout, shapes: Mapping[str, Shape], set_points: Mapping[str, SetPoints]
) -> tuple[Zone, ...]:
    neighbours: dict[str, set[str]] = defaultdict(set)
    partitions = (surface for surface in layout.surfaces.values() if surface.kind != "InternalMass")
    for link in (*partitions, *layout.all(*_AIR_EXCHANGES)):
        joined = layout.named_zones(link)
        for name in joined:
            neighbours[name] |= joined - {name}
    copies = {zone.name: int(zone.number("Multiplier") or 1) for zone in layout.all("Zone")}
    for group in layout.all("ZoneGroup"):
        for name in layout.zones_of(group["Zone List Name"]):
            copies[name] *= int(group.number("Zone List Multiplier") or 1)
    return tuple(
        Zone(
            name,
            shape.volume,
            shape.floor_area,
            copies[name],
            frozenset(neighbours[name]),
            *set_points.get(name, (None, None)),
            shape.floors,
        )
        for name, shape in shapes.items()
    )
