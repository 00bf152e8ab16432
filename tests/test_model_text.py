import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zec.model import schema, text

SAMPLE = "Material, ! a, b; c\r\n  Brick, !- Name\r\n  , !- Roughness\r\n\t0.1;!- m\r\n\r\nzone,Room;"


def test_fields_know_their_place_and_line():
    material, zone = text.parse(SAMPLE)
    assert material.values == ["Brick", "", "0.1"]
    assert material.field("Thickness").origin == (0, 2)
    assert material.field("Density") == ("", (0, 4))
    assert (zone.kind, zone.line, zone.number("Multiplier")) == ("Zone", 6, 1)


def test_patch_sets_filled_blank_and_absent_fields_and_nothing_else():
    patched = text.patch(
        SAMPLE, {(0, 1): "Rough", (0, 2): "0.25", (1, 2): "7"}, [text.new_record("Zone", "B")]
    )
    assert patched == (
        "Material, ! a, b; c\r\n  Brick, !- Name\r\n  Rough, !- Roughness\r\n\t0.25;!- m\r\n\r\nzone,Room,,7;"
        "\r\n\r\nZone,\r\n    B;\r\n"
    )


@pytest.mark.parametrize("value", ["a,b", "a;b", "a!b", "a\nb"])
def test_a_value_cannot_become_syntax(value):
    with pytest.raises(ValueError, match="cannot hold"):
        text.dump([text.new_record("Zone", value)])


@pytest.mark.parametrize(("value", "number"), [("1.5d-3", 0.0015), (".5", 0.5), ("nan", None), ("1_0", None)])
def test_numbers(value, number):
    assert text.to_number(value) == number


GAPS = st.sampled_from(["", " ", "\t", "\n", "\r\n", " ! x, y; z\n"])
VALUES = st.text("ab 1.:é", max_size=5).map(str.strip)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.tuples(GAPS, VALUES, GAPS), max_size=4), min_size=1, max_size=4), st.data())
def test_a_patch_changes_one_field_in_any_layout(objects, data):
    source = "".join(",".join(["Zone", *map("".join, fields)]) + ";" for fields in objects)
    index, position = data.draw(st.integers(0, len(objects) - 1)), data.draw(st.integers(0, 6))
    expected = [[value for _, value, _ in fields] for fields in objects]
    expected[index] += [""] * (position + 1 - len(expected[index]))
    expected[index][position] = "new"
    patched = text.patch(source, {(index, position): "new"})
    assert [record.values for record in text.parse(patched)] == expected
    assert patched.count("! x, y; z") == source.count("! x, y; z")


def test_the_dictionary_gives_units_limits_and_repeating_fields():
    material = schema.kind("MATERIAL")
    thickness = material.spec(material.position("thickness"))
    assert (thickness.unit, thickness.allows(0), thickness.allows(0.1)) == ("m", False, True)
    assert material.position("Specific_Heat") == 5
    assert schema.kind("BuildingSurface:Detailed").spec(11 + 3 * 500).name == "Vertex 1 X-coordinate"


def test_eppy_models_with_different_classes_live_side_by_side():
    first = schema.eppy_model("Zone,Room;", ["Timestep"])
    second = schema.eppy_model("Building,House;")
    first.newidfobject("Timestep", Number_of_Timesteps_per_Hour=12)
    assert {(r.kind, r.name) for r in text.parse(first.idfstr())} == {("Zone", "Room"), ("Timestep", "12")}
    assert second.idfobjects["Building"][0].Name == "House"
