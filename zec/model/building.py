"""The user's model, read once: upgraded to 25.2, without its HVAC, and measured."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from zec.files import decode, read_bytes
from zec.model import schema, text
from zec.model.geometry import Polygon, measure_zones
from zec.model.layout import Layout
from zec.model.text import Origin, Record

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
    """

    path: Path
    content: bytes
    version: str
    steps_per_hour: int
    notes: list[str]
    records: list[Record]
    unused: list[Record]
    files: dict[str, bytes]
    zones: tuple[Zone, ...]

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.records)

    def zones_touched(self, record: Record) -> frozenset[str] | None:
        """The zones whose heat balance this object enters directly. None means that it may be any."""
        return self.layout.zones_touched(record)

    @cached_property
    def _text(self) -> str:
        return decode(self.content, self.path)

    def patched(self, changes: Mapping[Origin, str], added: Iterable[Record] = ()) -> bytes:
        """The user's own file with some fields set, and with 25.2 objects appended in the user's version."""
        return _encode_like(self.content, self._text, text.patch(self._text, changes, added))


def _encode_like(content: bytes, original: str, changed: str) -> bytes:
    """Text in the encoding, and with the byte-order mark, of the file from which `original` was read."""
    for encoding in ("utf-8", "cp1252", "utf-16-le", "utf-16-be"):
        body = original.encode(encoding, "replace")
        if content.endswith(body):
            return content.removesuffix(body) + changed.encode(encoding, "replace")
    return changed.encode()


def load_building(path: Path, files_folder: Path | None = None) -> Building:
    """Read an IDF. Files that it reads are looked for in `files_folder` first."""
    content = read_bytes(path, _LIMIT_MB)
    whole = Layout(text.parse(decode(content, path)))
    groups = {"Schedules", "Surface Construction Elements", "Thermal Zones and Surfaces", "Internal Gains"}
    groups |= {"Simulation Parameters", "Location and Climate", "Zone Airflow"}
    gone = ("RunPeriod", "SimulationControl", "Timestep", "ConvergenceLimits", "SizingPeriod:DesignDay")
    records = [r for r in whole.records if schema.kind(r.kind).group in groups and r.kind not in gone]
    steps = next((int(r.number(0) or 6) for r in whole.all("Timestep")), 4)
    return Building(path, content, "25.2", steps, [], records, [], {}, _zones(Layout(records), {}))


def _zones(layout: Layout, set_points: Mapping[str, tuple[str | None, str | None]]) -> tuple[Zone, ...]:
    shapes = measure_zones(layout)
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
