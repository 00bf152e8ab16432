import pytest
from boxes import THERMOSTAT, box, load, only

from zec.errors import InputError
from zec.model.building import load_building

ATTIC = """
Zone,Attic,0,0,0,3;
Material,Slate,Rough,0.02,2,2500,800; Construction,Tiles,Slate;
Material,Board,Rough,0.02,0.1,500,1600; Construction,Deck,Board;
Floor:Detailed,Deck,Deck,Attic,,Zone,Room,NoSun,NoWind,,4, 0,0,0, 0,4,0, 5,4,0, 5,0,0;
RoofCeiling:Detailed,A,Tiles,Attic,,Outdoors,,,,,3, 2.5,2,3, 0,0,0, 5,0,0;
RoofCeiling:Detailed,B,Tiles,Attic,,Outdoors,,,,,3, 2.5,2,3, 5,0,0, 5,4,0;
RoofCeiling:Detailed,C,Tiles,Attic,,Outdoors,,,,,3, 2.5,2,3, 5,4,0, 0,4,0;
RoofCeiling:Detailed,D,Tiles,Attic,,Outdoors,,,,,3, 2.5,2,3, 0,4,0, 0,0,0;
ZoneList,Top,Attic; ZoneGroup,Tops,Top,3;
"""
FILE_GAIN = r"""Schedule:File,Logged,,C:\Users\me\data\Use.csv,1,0;
ElectricEquipment,Plugs,Room,Logged,EquipmentLevel,100;"""


def test_zones_have_sizes_neighbours_and_multipliers(tmp_path):
    lines = (line for line in box(extra=ATTIC).split(";") if ",Roof,Roof," not in line)
    building = load(tmp_path, ";".join(lines))
    room, attic = building.zones
    assert (room.volume, room.floor_area, room.multiplier) == pytest.approx((60, 20, 1))
    assert (attic.volume, attic.floor_area, attic.multiplier) == pytest.approx((20 * 3 / 3, 20, 3))
    assert (room.neighbours, attic.neighbours) == ({"Attic"}, {"Room"})
    assert attic.floors == (((0, 0, 3), (0, 4, 3), (5, 4, 3), (5, 0, 3)),)
    touched = {
        material.name: building.zones_touched(material) for material in building.layout.all("Material")
    }
    assert touched == {"Brick": {"Room"}, "Slate": {"Attic"}, "Board": {"Room", "Attic"}}
    assert building.zones_touched(only(building, "Building")) is None


@pytest.mark.parametrize(
    ("zone", "volume", "area"), [("Room,,,,,,,2.5", 50, 20), ("Room,,,,,,,2.5,44,18", 44, 18)]
)
def test_entered_sizes_win(tmp_path, zone, volume, area):
    (room,) = load(tmp_path, box().replace("Zone,Room;", f"Zone,{zone};")).zones
    assert (room.volume, room.floor_area) == (volume, area)


@pytest.mark.parametrize(
    "saved",
    [
        lambda model: model.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda model: model.replace("\n", "\r").encode("cp1252"),
        lambda model: model.encode("utf-16"),
        lambda model: model.upper().replace("  ", "\t").encode(),
        lambda model: model.lower().encode() + b"\x1a",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    building = load(tmp_path, saved(box("9.4").replace("Room", "Séjour")))
    assert [(zone.name.lower(), zone.volume) for zone in building.zones] == [("séjour", pytest.approx(60))]
    assert only(building, "Material").number("Thickness") == 0.1


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("! nothing\n", "holds no EnergyPlus objects"),
        ('{"Version": {}}', "epJSON"),
        ("##include walls.idf\n" + box(), "macros"),
        (box()[:-30], "line [34][0-9] has no closing semicolon"),
        (box().replace("Version,25.2;", ""), "does not state its version"),
        (box("7.2"), "version 7.2, and zec reads 8.0 to 25.2.*IDFVersionUpdater"),
        (box("26.1"), "version 26.1"),
        (box(extra="Materal,X;"), "'Materal' is not a class.*Did you mean 'Material'"),
        (box().replace("Zone,Room;", ""), "no Zone object"),
        (box().replace("0.3,900,1000;", "0.3,900,1000,"), r"Material 'Brick' \(line 4\)"),
        (box().replace("0.3,900", "0.3 900"), "'0.3 900' does not fit 'Conductivity'"),
        (box("9.4").replace("Version,9.4", "Version,9.6"), "Version is right"),
        (box().replace("Version,25.2", "Version,9.4"), "Version is right"),
        (box().replace("Floor,Solid,Room", "Floor,Solid,Rooom"), "'Rooom'.*Did you mean 'Room'"),
        (box().replace("Solid,Brick", "Solid,Brik"), "Construction 'Solid'.*'Brik'.*Did you mean 'Brick'"),
        (box(extra="Zone,ROOM;"), "Zone 'ROOM'.*same name"),
        (box(extra=FILE_GAIN), "Schedule:File 'Logged'.*Put 'Use.csv' in the model's folder"),
        (
            box(extra="PythonPlugin:Instance,Brain,No,m,C;"),
            "PythonPlugin:Instance 'Brain'.*cannot be carried",
        ),
        (box(extra="ElectricLoadCenter:Inverter:Simple,Box,On,Room,0,0.9;"), "Inverter:Simple 'Box'"),
    ],
)
def test_bad_models_are_refused_with_their_cause(tmp_path, model, message):
    with pytest.raises(InputError, match=f"(?s)model.idf: .*{message}"):
        load(tmp_path, model)


def test_a_schedules_file_is_found_beside_the_model_and_in_a_stored_folder(tmp_path):
    (tmp_path / "use.CSV").write_text("1\n")
    building = load(tmp_path, box(extra=FILE_GAIN))
    name = only(building, "Schedule:File")["File Name"]
    assert building.files == {name: b"1\n"}
    (tmp_path / "stored").mkdir()
    (tmp_path / "stored" / name).write_text("0\n")
    assert load_building(building.path, tmp_path / "stored").files == {name: b"0\n"}


def test_a_missing_file_matters_only_if_something_uses_it(tmp_path):
    building = load(tmp_path, box(extra="Schedule:File,Logged,,gone.csv,1,0; Material:AirGap,Spare,0.2;"))
    assert {record.name for record in building.unused} == {"Logged", "Spare", "On", "Morning"}
    assert "Use.csv" in load(tmp_path, box(extra=FILE_GAIN), without_missing_files=True).missing_files[0]


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ("", (None, None)),
        (THERMOSTAT.format(heat=20), ("Heat", "Cool")),
        (
            "Schedule:Constant,One,,1; ThermostatSetpoint:SingleHeating,Warm,Day; ZoneList,All,room;"
            "ZoneControl:Thermostat,Stat,ALL,One,ThermostatSetpoint:SingleHeating,Warm;",
            ("Day", None),
        ),
        ("HVACTemplate:Thermostat,T,,19,Day; HVACTemplate:Zone:VAV,Room,Air,T;", ("zec always 19", "Day")),
        ("ZoneControl:Thermostat:StagedDualSetpoint,S,Room,1,Morning,,0,,,,1,Day;", ("Morning", "Day")),
    ],
)
def test_thermostats_become_two_schedules_that_are_kept(tmp_path, extra, expected):
    building = load(tmp_path, box(extra=extra))
    assert (building.zones[0].heating_schedule, building.zones[0].cooling_schedule) == expected
    assert set(filter(None, expected)) <= {record.name for record in building.records}
    assert not [record for record in building.records if "Thermostat" in record.kind or "HVAC" in record.kind]
