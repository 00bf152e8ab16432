import difflib
import re
from importlib.resources import files

import pytest
from boxes import box, load, only

from zec.model import schema, text, versions
from zec.model.strip import is_read
from zec.model.upgrade import in_version

# Fields whose names changed beyond recognition, and classes that are not upgraded by moving fields.
REWORDED = (
    "zonename",
    "calculationmethod",
    "calculationfrequency",
    "name",
    "sourcezoneinfiltrationtreatment",
)


def words(spec):
    return re.sub(r"\d+", "", schema.plain(spec.name))


@pytest.mark.parametrize("release", ["8_0_0", "8_3_0", "8_6_0", "8_9_0", "9_0_1", "9_2_0"])
def test_every_field_of_an_old_dictionary_lands_on_its_namesake(release):
    version = tuple(map(int, release.split("_")[:2]))
    idd = files("eppy").joinpath(f"resources/iddfiles/Energy+V{release}.idd").read_text("latin-1")
    astray = []
    for name, old in schema.split_idd(idd).items():
        if name in versions.RETIRED or version < versions.REBUILT.get(name, versions.OLDEST):
            continue
        new = schema.kind(versions.current_name(name))
        if not is_read(new.name):
            continue
        places = versions.places(name, version) or range(len(new.fields))
        for spec, place in zip(new.fields[: new.repeats.stop or 40], places, strict=False):
            if (
                place is not None
                and place < len(old.fields)
                and words(old.fields[place]) not in (*REWORDED, "")
            ):
                former = words(old.fields[place])
                if difflib.SequenceMatcher(None, former, words(spec)).ratio() < 0.45:
                    astray.append((name, former, spec.name))
    assert astray == []


@pytest.mark.parametrize("version", ["8.0", "8.9.0", "9.0.1", "9.4.0.001", "9.6", "22.2", "24.1"])
def test_every_version_gives_the_same_records(tmp_path, version):
    def envelope(building):
        return sorted(line.rstrip(",;") for line in text.dump(building.records).splitlines())

    assert envelope(load(tmp_path, box(version))) == envelope(load(tmp_path, box()))


def test_a_field_keeps_its_place_in_the_users_version(tmp_path):
    building = load(tmp_path, box("8.5", "OtherEquipment,Rack,Room,On,EquipmentLevel,300;"))
    rack = only(building, "OtherEquipment")
    assert rack.field("Design Level") == ("300", (rack.index, 4))
    assert rack.field("Fraction Radiant") == ("", (rack.index, 8))
    assert rack.field("Fuel Type").origin is None
    assert rack.field("End-Use Subcategory").origin is None


def test_added_objects_are_written_in_the_users_version():
    mass = text.new_record("InternalMass", "Desks", "Solid", "Room", "", "12")
    assert in_version(mass, "9.5").values == ["Desks", "Solid", "Room", "12"]
    assert in_version(mass, "9.6").values == mass.values
    multiplier = text.new_record("ZoneCapacitanceMultiplier:ResearchSpecial", "Air", "Room", "5")
    with pytest.raises(ValueError, match="has no field 'Zone or ZoneList Name'"):
        in_version(multiplier, "8.6")
    with pytest.raises(ValueError, match="has no Space"):
        in_version(text.new_record("Space", "Desk", "Room"), "9.5")


def test_an_old_shading_control_lists_its_windows(tmp_path):
    extra = """WindowProperty:ShadingControl,Sunny,InteriorShade,,OnIfHighSolarOnWindow,,200,No,No,Cloth;
    WindowMaterial:Shade,Cloth,0.3,0.5,0.3,0.5,0.9,0,0.003,0.1;
    Daylighting:Controls,Room,1,2.5,2,0.8,,,,0.9,,400,,3,90,22,0.3,0.2,1,1;"""
    building = load(tmp_path, box("8.4", extra, shading_control="sunny"))
    control, daylight = only(building, "WindowShadingControl"), only(building, "Daylighting:Controls")
    assert (control.setting("Zone Name"), control["Fenestration Surface 1 Name"]) == ("room", "Pane")
    assert control.field("Setpoint") == ("200", (control.index, 5))
    assert control["Daylighting Control Object Name"] == daylight.name
    assert daylight["Lighting Control Type"] == "ContinuousOff"
    assert daylight.values[-3:] == [only(building, "Daylighting:ReferencePoint").name, "0.9", "400"]
    assert only(building, "Daylighting:ReferencePoint").values[2:] == ["2.5", "2", "0.8"]


def test_old_choices_and_classes(tmp_path):
    extra = """ShadowCalculation,AverageOverDaysInFrequency,7,9000,SutherlandHodgman,
    DetailedSkyDiffuseModeling;
    Construction:InternalSource,Heated,1,1,1,0.2,Brick,Brick; InternalMass,Slab,Heated,Room,10;
    Schedule:Compact,Ramp,,Through: 12/31,For: AllDays,Interpolate: Yes,Until: 24:00,1;
    OtherEquipment,Stove,PropaneGas,Room,Ramp,EquipmentLevel,100;"""
    building = load(tmp_path, box("8.8", extra).replace("Counterclockwise,Relative", "CCW,Absolute"))
    shadows = ["", "Periodic", "7", "9000", "SutherlandHodgman", "", "DetailedSkyDiffuseModeling"]
    assert only(building, "ShadowCalculation").values == shadows
    assert building.layout.find("Heated", "Construction").values == ["Heated", "Brick", "Brick"]
    assert only(building, "GlobalGeometryRules").values[1:] == ["Counterclockwise", "World"]
    assert "Interpolate: Average" in building.layout.find("Ramp", "Schedule:Compact").values
    assert only(building, "OtherEquipment")["Fuel Type"] == "Propane"
