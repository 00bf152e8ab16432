"""The sizes and shapes of zones, worked out as EnergyPlus does."""

import itertools
import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property, partial

from zec.model import schema
from zec.model.layout import Layout
from zec.model.text import Record, to_number

Point = tuple[float, float, float]
Polygon = tuple[Point, ...]

_ROLES = {"Wall": "wall", "Floor": "floor", "Roof": "roof", "RoofCeiling": "roof", "Ceiling": "roof"}
_SEEN_FROM_BEHIND = {"wall": "wall", "floor": "roof", "roof": "floor"}
_NEAR = 0.0127  # m: the engine takes corners this close as one
_FALLBACK_VOLUME = 10.0  # m³: what the engine takes for a zone that it cannot measure


@dataclass(frozen=True)
class Face:
    """A wall, floor or roof, with its corners counterclockwise as seen from outside."""

    role: str
    corners: Polygon
    space: str = ""

    @cached_property
    def normal(self) -> Point:
        """Points outward, and is as long as the face is large (Newell's method)."""
        x = y = z = 0.0
        for (ax, ay, az), (bx, by, bz) in zip(self.corners, self.corners[1:] + self.corners[:1], strict=True):
            x += (ay - by) * (az + bz)
            y += (az - bz) * (ax + bx)
            z += (ax - bx) * (ay + by)
        return x / 2, y / 2, z / 2

    @property
    def area(self) -> float:
        return math.hypot(*self.normal)

    @property
    def heights(self) -> list[float]:
        return [z for _, _, z in self.corners]


@dataclass(frozen=True)
class Shape:
    volume: float
    floor_area: float
    floors: tuple[Polygon, ...]
    space_areas: dict[str, float]  # by lower-case name


def measure_zones(layout: Layout) -> dict[str, Shape]:
    """Each zone's air volume (m³), floor area (m²) and floors in world coordinates, for one copy of it."""
    faces = _faces(layout)
    spaces = defaultdict(list)
    for space in layout.all("Space"):
        spaces[space["Zone Name"].lower()].append(space)
    return {
        zone.name: _shape(zone, faces[zone.name], spaces[zone.name.lower()]) for zone in layout.all("Zone")
    }


def _entered(record: Record, field: str) -> float:
    return max(record.number(field) or 0.0, 0.0)


def _shape(zone: Record, faces: list[Face], spaces: list[Record]) -> Shape:
    floors = [face for face in faces if face.role == "floor"]
    if spaces and not any(face.space for face in faces):  # the engine gives them all to the last space
        floors = [Face(face.role, face.corners, spaces[-1].name.lower()) for face in floors]
    entered = {space.name.lower(): area for space in spaces if (area := _entered(space, "Floor Area"))}
    drawn = sum(face.area for face in floors if face.space not in entered)
    area = _entered(zone, "Floor Area") or drawn + sum(entered.values())
    volume = _entered(zone, "Volume") or area * _entered(zone, "Ceiling Height") or _volume(faces, area)
    names = (space.name.lower() for space in spaces)
    by_space = {name: sum(face.area for face in floors if face.space == name) for name in names} | entered
    scale = area / (drawn + sum(entered.values()) or 1.0)
    return Shape(
        volume if volume > 0 else _FALLBACK_VOLUME,
        area,
        tuple(face.corners for face in floors),
        {name: scale * part for name, part in by_space.items()},
    )


def _volume(faces: list[Face], floor_area: float) -> float:
    if not faces:
        return 0.0
    if _is_closed(faces):
        # The pyramids between each face and the origin. A wall drawn inside out spoils the engine's sum too.
        return sum(face.corners[0][axis] * face.normal[axis] for face in faces for axis in range(3)) / 3
    roles = {face.role for face in faces}
    plan_area = floor_area or sum(face.area for face in faces if face.role == "roof")
    if {"floor", "roof"} <= roles:
        return plan_area * (_level(faces, "roof") - _level(faces, "floor"))
    heights = [z for face in faces for z in face.heights]
    return plan_area * (max(heights) - min(heights))


def _is_closed(faces: list[Face]) -> bool:
    """Whether every edge is shared by two faces, once edges are cut at the corners that lie on them."""
    merged: dict[Point, Point] = {}
    for corner in dict.fromkeys(corner for face in faces for corner in face.corners):
        merged[corner] = next((seen for seen in merged.values() if math.dist(seen, corner) < _NEAR), corner)
    rings = ([merged[corner] for corner in (*face.corners, face.corners[0])] for face in faces)
    edges = Counter(
        frozenset(pair) for ring in rings for pair in itertools.pairwise(ring) if pair[0] != pair[1]
    )
    pieces: Counter[frozenset[Point]] = Counter()
    for edge, uses in edges.items():
        start, end = edge
        between = edge if uses == 2 else {c for c in merged.values() if _lies_between(c, start, end)}
        for pair in itertools.pairwise(sorted(between, key=partial(math.dist, start))):
            pieces[frozenset(pair)] += uses
    return all(uses == 2 for uses in pieces.values())


def _lies_between(point: Point, start: Point, end: Point) -> bool:
    length = math.dist(start, end)
    detour = math.dist(start, point) + math.dist(point, end) - length
    return detour < 2 * _NEAR**2 / length + 1e-9


def _level(faces: list[Face], role: str) -> float:
    chosen = [face for face in faces if face.role == role]
    moment = sum(face.area * (min(face.heights) + max(face.heights)) / 2 for face in chosen)
    return moment / (sum(face.area for face in chosen) or 1.0)


def _faces(layout: Layout) -> dict[str, list[Face]]:
    rules = next(iter(layout.all("GlobalGeometryRules")))
    north = next((building.number("North Axis") or 0.0 for building in layout.all("Building")), 0.0)
    faces = defaultdict(list)
    for surface in layout.surfaces.values():
        kind = schema.kind(surface.kind)
        role = surface["Surface Type"].title() if kind.name == "BuildingSurface:Detailed" else kind.name
        role = _ROLES.get(role.partition(":")[0], "")
        if not role or not (zone := layout.find(surface["Zone Name"], "Zone")):
            continue
        face = Face(role, _corners(surface, rules, zone, north), surface["Space Name"].lower())
        if len(face.corners) < 3:
            continue
        if (role == "floor" and face.normal[2] > 1e-6) or (role == "roof" and face.normal[2] < -1e-6):
            face = Face(role, face.corners[::-1], face.space)  # the engine turns these over too
        faces[zone.name].append(face)
        # A surface that names a zone, not a surface, as its other side stands for both sides.
        beyond = kind.find("Outside Boundary Condition Object")
        stated = kind.find("Outside Boundary Condition")
        if beyond is not None and (stated is None or surface.setting(stated) in ("zone", "space")):
            for other in layout.zones_of(surface[beyond]):
                faces[other].append(Face(_SEEN_FROM_BEHIND[role], face.corners[::-1]))
    return faces


def _corners(surface: Record, rules: Record, zone: Record, north: float) -> Polygon:
    repeats = schema.kind(surface.kind).repeats
    if repeats:
        numbers = [to_number(field.value) or 0.0 for field in surface.fields[repeats.start :]]
        corners = list(zip(numbers[::3], numbers[1::3], numbers[2::3], strict=False))
        corners = corners[: int(_entered(surface, "Number of Vertices")) or None]
        if rules.setting("Vertex Entry Direction") in ("clockwise", "cw"):
            corners.reverse()
        system = rules.setting("Coordinate System")
    else:
        corners = _rectangle(surface)
        system = rules.setting("Rectangular Surface Coordinate System")
    if system != "relative":
        return tuple(corners)
    east_0, north_0, up_0 = (zone.number(f"{axis} Origin") or 0.0 for axis in "XYZ")
    in_building = _turned(corners, zone.number("Direction of Relative North") or 0.0)
    return tuple(_turned([(x + east_0, y + north_0, z + up_0) for x, y, z in in_building], north))


def _turned(points: list[Point], degrees_clockwise: float) -> list[Point]:
    cos, sin = math.cos(math.radians(degrees_clockwise)), math.sin(math.radians(degrees_clockwise))
    return [(x * cos + y * sin, y * cos - x * sin, z) for x, y, z in points]


def _rectangle(surface: Record) -> list[Point]:
    """The corners of a surface given by its lower left corner, its direction and its two sides."""
    first = surface.position("Azimuth Angle")
    azimuth, tilt, x0, y0, z0, length, height = (surface.number(first + at) or 0.0 for at in range(7))
    rise, run = height * math.sin(math.radians(tilt)), height * math.cos(math.radians(tilt))
    facing_north = [(0.0, 0.0, 0.0), (-length, 0.0, 0.0), (-length, -run, rise), (0.0, -run, rise)]
    return [(x + x0, y + y0, z + z0) for x, y, z in _turned(facing_north, azimuth)]
