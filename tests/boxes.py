"""A synthetic one-room model, 5 × 4 × 3 m, written for any version of EnergyPlus."""

from zec.model.building import load_building

FACES = {
    "South": ("Wall", "0,0,3, 0,0,0, 5,0,0, 5,0,3"),
    "East": ("Wall", "5,0,3, 5,0,0, 5,4,0, 5,4,3"),
    "North": ("Wall", "5,4,3, 5,4,0, 0,4,0, 0,4,3"),
    "West": ("Wall", "0,4,3, 0,4,0, 0,0,0, 0,0,3"),
    "Floor": ("Floor", "0,0,0, 0,4,0, 5,4,0, 5,0,0"),
    "Roof": ("Roof", "0,4,3, 0,0,3, 5,0,3, 5,4,3"),
}
THERMOSTAT = """
Schedule:Constant,Dual,,4; Schedule:Constant,Heat,,{heat}; Schedule:Constant,Cool,,26;
ThermostatSetpoint:DualSetpoint,Both,Heat,Cool;
ZoneControl:Thermostat,Stat,Room,Dual,ThermostatSetpoint:DualSetpoint,Both;
"""


def box(version="25.2", extra="", shading_control=""):
    number = tuple(map(int, version.split(".")[:2]))
    space = "," if number >= (9, 6) else ""
    control = f"{shading_control}," if number < (9, 0) else ""
    surfaces = "".join(
        f"BuildingSurface:Detailed,{name},{kind},Solid,Room,{space}Outdoors,,"
        f"{'NoSun,NoWind' if kind == 'Floor' else 'SunExposed,WindExposed'},,4,\n  {corners};\n"
        for name, (kind, corners) in FACES.items()
    )
    return f"""Version,{version};
Building,Box,0,Suburbs,,,FullExterior;
GlobalGeometryRules,UpperLeftCorner,Counterclockwise,Relative;
Material,
  Brick,     !- Name; as on the drawings, page 2
  Rough,
  0.1,       !- Thickness {{m}}
  0.3,900,1000;
WindowMaterial:SimpleGlazingSystem,Glass,2.5,0.6;
Construction,Solid,Brick;
Construction,Glazed,Glass;
Zone,Room;
{surfaces}FenestrationSurface:Detailed,Pane,Window,Glazed,South,,,{control},1,4,
  1,0,2.5, 1,0,1, 4,0,1, 4,0,2.5;
Schedule:Constant,On,,1;
Schedule:Constant,Activity,,120;
Schedule:Compact,Day,,Through: 12/31,For: AllDays,Until: 08:00,0.2,Until: 18:00,1,Until: 24:00,0.5;
Schedule:Compact,Morning,,Through: 12/31,For: AllDays,Until: 12:00,0.5,Until: 24:00,0;
People,Staff,Room,Day,Area/Person,,,5,0.3,,Activity;
{extra}
"""


def load(folder, model, **options):
    path = folder / "model.idf"
    path.write_bytes(model.encode() if isinstance(model, str) else model)
    return load_building(path, **options)


def only(building, kind):
    (record,) = building.layout.all(kind)
    return record
