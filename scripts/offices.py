"""Write the synthetic brick offices: `python scripts/offices.py` renews the templates and the demo's IDF."""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

from zec.model.schema import kind
from zec.model.text import Record, parse

ROOT = Path(__file__).resolve().parent.parent
HEIGHT = 3.0
Point = tuple[float, float]

SHARED = """
Version, 25.2;
SimulationControl, No, No, No, No, Yes;
Building, Synthetic brick office, 0, Suburbs, 0.04, 0.4, FullExterior, 25, 6;
ShadowCalculation, PolygonClipping, Periodic, 1;
Timestep, 6;
RunPeriod, Year, 1, 1, 2017, 12, 31, 2017, , No, No, No, Yes, Yes;
GlobalGeometryRules, UpperLeftCorner, Counterclockwise, World;
Site:GroundTemperature:BuildingSurface, 15, 15, 15, 16, 17, 18, 19, 20, 19, 18, 17, 16;
ScheduleTypeLimits, Any number;
Schedule:Constant, Always, Any number, 1;
Schedule:Constant, Dual set-point, Any number, 4;
Schedule:Constant, Activity, Any number, 120;
Schedule:Constant, Heating set-point, Any number, 21;
Schedule:Constant, Cooling set-point, Any number, 25;
Schedule:Compact, Plant, Any number, Through: 12/31, For: Weekdays, Until: 07:00, 0, Until: 18:00, 1,
  Until: 24:00, 0, For: AllOtherDays, Until: 24:00, 0;
Schedule:Compact, Occupancy, Any number, Through: 12/31, For: Weekdays, Until: 08:00, 0, Until: 17:00, 1,
  Until: 24:00, 0, For: AllOtherDays, Until: 24:00, 0;
Schedule:Compact, Appliances, Any number, Through: 12/31, For: Weekdays, Until: 08:00, 0.15, Until: 18:00, 1,
  Until: 24:00, 0.15, For: AllOtherDays, Until: 24:00, 0.15;
Material, FacingBrick, MediumRough, 0.115, 0.85, 1800, 900, 0.9, 0.7, 0.7;
Material, WallInsulation, MediumRough, 0.05, 0.06, 30, 1200, 0.9, 0.6, 0.6;
Material, Brick, MediumRough, 0.115, 0.7, 1400, 900, 0.9, 0.6, 0.6;
Material, PartitionBrick, MediumRough, 0.1, 0.5, 1100, 900, 0.9, 0.5, 0.5;
Material, Gravel, Rough, 0.04, 1.2, 1700, 900, 0.9, 0.6, 0.6;
Material, RoofInsulation, MediumRough, 0.08, 0.06, 30, 1200, 0.9, 0.6, 0.6;
Material, Concrete, MediumRough, 0.12, 1.4, 1700, 900, 0.9, 0.6, 0.6;
Material, FloorInsulation, MediumRough, 0.04, 0.06, 30, 1200, 0.9, 0.6, 0.6;
Material, Wood, MediumSmooth, 0.04, 0.15, 600, 1600, 0.9, 0.5, 0.5;
WindowMaterial:SimpleGlazingSystem, Glazing, 2.6, 0.5;
Construction, Wall, FacingBrick, WallInsulation, Brick;
Construction, Partition, PartitionBrick;
Construction, Roof, Gravel, RoofInsulation, Concrete;
Construction, Floor, FloorInsulation, Concrete;
Construction, Furniture, Wood;
Construction, Window, Glazing;
ThermostatSetpoint:DualSetpoint, Office set-points, Heating set-point, Cooling set-point;
Output:Variable, *, Zone Air Temperature, Timestep;
Output:Meter, DistrictHeatingWater:Facility, Monthly;
Output:Meter, DistrictCooling:Facility, Monthly;
"""

PER_ROOM = """
Zone, {name}, 0, 0, 0, 0, 1, 1, {height}, {volume:g}, {area:g};
People, {name} People, {name}, Occupancy, People/Area, , 0.05, , 0.3, , Activity;
Lights, {name} Lights, {name}, Occupancy, Watts/Area, , 8, , 0, 0.4, 0.2;
ElectricEquipment, {name} Equipment, {name}, Appliances, Watts/Area, , 9, , 0, 0.3, 0;
ZoneInfiltration:DesignFlowRate, {name} Infiltration, {name}, Always, AirChanges/Hour, , , , 0.5,
  0.6, 0, 0.15, 0;
InternalMass, {name} Furniture, Furniture, {name}, , 40;
ZoneCapacitanceMultiplier:ResearchSpecial, {name} Air, {name}, 4, 1, 1, 1;
ZoneControl:Thermostat, {name} Thermostat, {name}, Dual set-point,
  ThermostatSetpoint:DualSetpoint, Office set-points;
ZoneHVAC:IdealLoadsAirSystem, {name} Plant, Plant, {name} Supply, , , 50, 13, 0.0156, 0.0077,
  NoLimit, , , NoLimit, , , , , None, , None;
ZoneHVAC:EquipmentList, {name} Equipment List, SequentialLoad,
  ZoneHVAC:IdealLoadsAirSystem, {name} Plant, 1, 1;
ZoneHVAC:EquipmentConnections, {name}, {name} Equipment List, {name} Supply, , {name} Node, {name} Return;
"""


@dataclass(frozen=True)
class Room:
    name: str
    west: float
    south: float
    east: float
    north: float

    @property
    def corners(self) -> list[Point]:
        """Counterclockwise from above."""
        return [
            (self.west, self.south),
            (self.east, self.south),
            (self.east, self.north),
            (self.west, self.north),
        ]

    def holds(self, x: float, y: float) -> bool:
        return self.west < x < self.east and self.south < y < self.north


def row(prefix: str, widths: list[float], south: float, north: float) -> list[Room]:
    edges = [round(edge, 3) for edge in accumulate(widths, initial=0)]
    return [Room(f"{prefix}{k}", a, south, b, north) for k, (a, b) in enumerate(pairwise(edges), 1)]


def corridor_plan(wings: int = 1) -> list[Room]:
    """25 zones and 759 m² for each wing: rooms on both sides of a corridor."""
    widths = [6, 4, 4, 5, 4, 6, 4, 5, 4, 4, 6] * wings
    return row("S", widths, 0, 6) + row("C", [19, 14, 19] * wings, 6, 8.6) + row("N", widths, 8.6, 14.6)


def compact_plan() -> list[Room]:
    return row("S", [6, 5], 0, 5) + row("C", [11], 5, 7.5) + row("N", [4.5, 6.5], 7.5, 12.5)


def angled_plan() -> list[Room]:
    return [*row("S", [7, 5, 6], 0, 6), Room("W1", 0, 6, 7, 10), Room("W2", 0, 10, 7, 16)]


def _vertices(points: list[tuple[float, float, float]]) -> str:
    return f"{len(points)}, " + ", ".join(f"{round(value, 3):g}" for point in points for value in point)


def _upright(a: Point, b: Point, bottom: float, top: float) -> str:
    return _vertices([(*a, top), (*a, bottom), (*b, bottom), (*b, top)])


def _between(a: Point, b: Point, share: float) -> Point:
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])


def _walls(room: Room, rooms: list[Room]) -> str:
    text = ""
    for side, (a, b) in zip(
        ("South", "East", "North", "West"), pairwise([*room.corners, room.corners[0]]), strict=True
    ):
        lowest, highest = min(a, b), max(a, b)
        cuts = {
            c
            for other in rooms
            for c in other.corners
            if all(lowest[i] <= c[i] <= highest[i] for i in (0, 1))
        }
        for start, end in pairwise(sorted(cuts, reverse=a > b)):
            x, y = _between(start, end, 0.5)
            beyond = (x + 0.01 * (end[1] - start[1]), y - 0.01 * (end[0] - start[0]))
            other = next((other.name for other in rooms if other.holds(*beyond)), None)
            shape = _upright(start, end, 0, HEIGHT)
            if other:
                text += (
                    f"BuildingSurface:Detailed, {room.name} to {other}, Wall, Partition, {room.name}, ,"
                    f" Surface, {other} to {room.name}, NoSun, NoWind, , {shape};\n"
                )
                continue
            wall = f"{room.name} {side} Wall"
            glass = _upright(_between(start, end, 0.2), _between(start, end, 0.8), 1.0, 2.4)
            text += (
                f"BuildingSurface:Detailed, {wall}, Wall, Wall, {room.name}, , Outdoors, ,"
                f" SunExposed, WindExposed, , {shape};\n"
                f"FenestrationSurface:Detailed, {room.name} {side} Window, Window, Window, {wall},"
                f" , , , 1, {glass};\n"
            )
    return text


def office(rooms: list[Room]) -> str:
    """The IDF of a one-storey office with these rooms, and ideal loads on weekdays from 7 to 18."""
    text = SHARED
    for room in rooms:
        area = round((room.east - room.west) * (room.north - room.south), 2)
        text += PER_ROOM.format(name=room.name, height=HEIGHT, volume=area * HEIGHT, area=area)
        text += (
            f"BuildingSurface:Detailed, {room.name} Floor, Floor, Floor, {room.name}, , Ground, , NoSun,"
            f" NoWind, , {_vertices([(*corner, 0) for corner in reversed(room.corners)])};\n"
            f"BuildingSurface:Detailed, {room.name} Roof, Roof, Roof, {room.name}, , Outdoors, , SunExposed,"
            f" WindExposed, , {_vertices([(*corner, HEIGHT) for corner in room.corners])};\n"
        ) + _walls(room, rooms)
    heading = f"! A synthetic office of {len(rooms)} zones, written by scripts/offices.py.\n"
    return heading + "".join(map(_commented, parse(text)))


def _commented(record: Record) -> str:
    """An object as the IDF Editor writes it, with a vertex to a line."""
    values, fields = record.values, kind(record.kind)
    first_vertex = fields.find("Vertex 1 X-coordinate") or len(values)
    lines = [(value, fields.spec(at).name) for at, value in enumerate(values[:first_vertex])]
    lines += [(", ".join(values[at : at + 3]), "X, Y, Z") for at in range(first_vertex, len(values), 3)]
    ends = [","] * (len(lines) - 1) + [";"]
    body = "".join(f"  {value + end:<20} !- {name}\n" for (value, name), end in zip(lines, ends, strict=True))
    return f"\n{record.kind},\n{body}"


if __name__ == "__main__":
    (ROOT / "idf_templates/office_25_zones.idf").write_text(office(corridor_plan()))
    (ROOT / "idf_templates/office_5_zones_angled.idf").write_text(office(angled_plan()))
    (ROOT / "zec/demo/office.idf").write_text(office(compact_plan()))
