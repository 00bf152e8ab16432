"""Changes to a model, as `retrofit` and `synthesize` make them."""

import pytest
from terrace import FAMILIES, find, genome_of, simulate, terrace, two_sided_terrace, values_of

from zec.errors import InputError
from zec.model.changes import apply_changes, load_changes


def changed(folder, model, *lines):
    path = folder / "changes.yaml"
    path.write_text("".join(f"- {{{line}}}\n" for line in lines))
    return apply_changes(model, load_changes(path))


@pytest.mark.parametrize("start", ["- ", "", "changes:\n- ", "parameters:\n  - "])
def test_the_list_may_be_bare_or_under_a_key(tmp_path, start):
    path = tmp_path / "changes.yaml"
    path.write_text(start + "{object: Material, name: Wool, field: Thickness, add: 1e-1}")
    (change,) = load_changes(path)
    assert (change.name, change.add) == ("Wool", 0.1)


def test_values_are_set_scaled_and_added_to(tmp_path):
    model = changed(
        tmp_path,
        terrace(),
        "object: material, name: WOOL, field: thickness, add: 0.1",
        "object: Material, name: 'B*', field: Density, scale: 0.5",
        "object: Material, name: Slab, field: Solar Absorptance, value: 0.2",
    )
    assert find(model, "Material", "Wool")["Thickness"] == "0.15"
    assert [find(model, "Material", name)["Density"] for name in ("Brick", "Block [light]")] == ["900", "450"]
    assert find(model, "Material", "Slab")["Solar Absorptance"] == "0.2"


def test_a_change_reaches_each_zones_own_copy(tmp_path):
    genome = genome_of(tmp_path, terrace(), FAMILIES)
    calibrated = genome.fill(genome.envelope, values_of(genome, **{"Infiltration of C": 1.0}))
    kind = "ZoneInfiltration:DesignFlowRate"
    model = changed(
        tmp_path, calibrated, f"object: '{kind}', name: Leaks, field: Air Changes per Hour, scale: 0.5"
    )
    assert [find(model, kind, name)[7] for name in ("Leaks", "Leaks [zec C]")] == ["0.2", "0.5"]


def test_a_new_layer_simulates_as_one_written_by_hand(tmp_path):
    by_hand = terrace().replace("Construction, Roof, ", "Construction, Roof, New, ")
    by_hand += "Material, New, Rough, 0.1, 0.035, 30, 1400, 0.9, 0.4, 0.4;"
    line = "object: Construction, name: roof, add_layer: {thickness: 0.1, conductivity: 0.035}"
    model = changed(tmp_path, terrace(), line)
    assert (simulate(tmp_path, model) - simulate(tmp_path, by_hand)).abs().max().max() < 1e-6


def test_a_partition_gets_the_layer_once_and_its_far_side_agrees(tmp_path):
    line = (
        "object: Construction, name: Partition, add_layer: {thickness: 0.1, conductivity: 0.04, side: Inside}"
    )
    model = changed(tmp_path, terrace(), line)
    sides = [
        find(model, "BuildingSurface:Detailed", name)["Construction Name"] for name in ("A east", "B west")
    ]
    near, far = (find(model, "Construction", name).values[1:] for name in sides)
    assert len(near) == 2 and near[0] == "Block [light]" and far == near[::-1]
    simulate(tmp_path, model)


def test_matches_with_another_method_need_an_entry_of_their_own(tmp_path):
    by_area = "object: ElectricEquipment, field: Watts per Floor Area, scale: 0.5"
    with pytest.raises(InputError, match=r"Plugs B.*Use the field 'Design Level'"):
        changed(tmp_path, terrace(), by_area)
    model = changed(
        tmp_path, terrace(), by_area, "object: ElectricEquipment, field: Design Level, scale: 0.5"
    )
    assert find(model, "ElectricEquipment", "Plugs B")["Design Level"] == "40"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("object: Material, name: Wol, field: Thickness, add: 0.1", "Did you mean 'Wool'"),
        ("object: Material, name: Wool, field: Thickness, add: -0.1", "needs it above 0"),
        ("object: Material, name: Wool, field: Density, value: 40", r"already changed by changes\[0\]"),
        ("object: Material, name: Wool, field: Thickness", "exactly one of"),
        ("object: Material, name: Wool, value: 1", "name the field"),
        ("object: Construction, add_layer: {thickness: 0.1, conductivity: 1}", "name the construction"),
        ("object: Zone, field: Volume, add: 1", "no number to add to"),
        ("object: Material, add_layer: {thickness: 0.1, conductivity: 1}", "object: Construction"),
        ("object: Construction, name: Window, add_layer: {thickness: 0.1, conductivity: 1}", "not opaque"),
    ],
)
def test_a_wrong_change_is_named(tmp_path, line, words):
    with pytest.raises(InputError, match=rf"changes\[1\]: .*{words}"):
        changed(tmp_path, terrace(), "object: Material, name: Wool, field: Density, scale: 2", line)


def test_a_change_reaches_the_far_sides_copy_of_a_layer(tmp_path):
    model = changed(
        tmp_path,
        two_sided_terrace(),
        "object: 'Material:NoMass', name: Near, field: Thermal Resistance, add: 1",
    )
    assert find(model, "Material:NoMass", "Far")[2] == "1.15"
