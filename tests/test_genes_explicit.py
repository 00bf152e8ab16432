"""Explicit parameters: what they match, what they write, and what they refuse."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from terrace import HVAC, LEAKS, find, genome_of, simulate, terrace, values_of, ventilated_hvac

from zec.config.load import validated
from zec.config.parameters import Parameters
from zec.errors import InputError
from zec.model.schema import eppy_model

BRICK = {"object": "Material", "name": "Brick", "field": "Conductivity", "range": (0.3, 1.5)}
PLUGS = {"object": "ElectricEquipment", "field": "Watts per Floor Area", "scale": (0.5, 2)}


@pytest.mark.parametrize(
    "spelling",
    [
        {},
        {"object": "MATERIAL", "name": "brick", "field": "conductivity"},
        {"name": "Br*k", "field": "Conductivity {W/m-K}"},
        {"field": "lambda"},  # the user's own comment
    ],
)
def test_spellings_give_the_same_gene(tmp_path, spelling):
    (gene,) = genome_of(tmp_path, terrace(), [BRICK | spelling]).genes
    assert (gene.object, gene.name, gene.field) == ("Material", "Brick", "Conductivity")
    assert (gene.low, gene.start, gene.high, gene.unit) == (0.3, 0.8, 1.5, "W/m-K")


def test_a_field_is_known_by_its_older_name(tmp_path):
    (gene,) = genome_of(tmp_path, terrace("9.4"), [PLUGS | {"field": "Watts_per_Zone_Floor_Area"}]).genes
    assert gene.field == "Watts per Floor Area"


def test_a_pattern_gives_a_gene_per_match_with_the_zones_it_touches(tmp_path):
    genome = genome_of(tmp_path, terrace(), [BRICK | {"name": "*"}, PLUGS])
    zones = {gene.name: gene.zones for gene in genome.genes}
    everywhere = dict.fromkeys(["Brick", "Wool", "Block [light]", "Slab"], frozenset("ABC"))
    assert zones == everywhere | {"Spare": frozenset(), "*": frozenset("A")}
    assert "Plugs B" in genome.notes[0]


def test_patching_changes_the_value_alone(tmp_path):
    model = ("! Café\n" + terrace(extra=LEAKS + HVAC)).replace("\n", "\r\n").encode("cp1252")
    genome = genome_of(tmp_path, model, [BRICK, BRICK | {"name": "Spare"}], gains_factor=True)
    assert genome.patch(values_of(genome)) == model
    expected = model.replace(b"0.80,", b"1.25,").replace(b"Spare, Rough, 0.1, 0.5", b"Spare, Rough, 0.1, 0.7")
    assert genome.patch([1.25, 0.7, 1.0]) == expected


def test_fields_beyond_the_end_and_autocalculated_ones_are_genes(tmp_path):
    entries = [
        {"object": "Material", "name": "Slab", "field": "Solar Absorptance", "values": (0.8, 0.2, 0.5)},
        {"object": "Zone", "name": "B", "field": "Volume", "range": (40, 90)},
    ]
    genome = genome_of(tmp_path, terrace(), entries)
    assert [gene.start for gene in genome.genes] == pytest.approx([0.7, 60])
    assert genome.genes[0].values == (0.2, 0.5, 0.8)
    for model in (genome.patch([0.35, 50]).decode(), genome.fill(genome.envelope, [0.35, 50])):
        assert find(model, "Material", "Slab")["Solar Absorptance"] == "0.35"
        assert find(model, "Zone", "B")["Volume"] == "50"


def test_whole_numbers_stay_whole(tmp_path):
    entry = {"object": "Zone", "name": "B", "field": "Multiplier", "range": (1, 3)}
    genome = genome_of(tmp_path, terrace(), [entry])
    assert genome.genes[0].values == (1, 2, 3)
    assert find(genome.fill(genome.envelope, [2.2]), "Zone", "B")["Multiplier"] == "2"


def test_any_values_reach_both_the_envelope_and_the_users_file(tmp_path):
    genome = genome_of(tmp_path, terrace(), [BRICK, PLUGS])
    printed = eppy_model(genome.envelope).idfstr()

    @settings(derandomize=True, max_examples=25, deadline=None)
    @given(st.floats(0.3, 1.5), st.floats(0.5, 2))
    def check(conductivity, factor):
        values = [conductivity, factor]
        for model in (genome.fill(printed, values), genome.patch(values).decode()):
            assert find(model, "Material", "Brick").number(3) == pytest.approx(conductivity, rel=1e-5)
            assert find(model, "ElectricEquipment", "Plugs A").number(5) == pytest.approx(
                5 * factor, rel=1e-5
            )

    check()


def test_the_start_values_simulate_as_the_users_model(tmp_path):
    genome = genome_of(tmp_path, terrace(), [BRICK | {"name": "*"}, PLUGS], gains_factor=True)
    started = simulate(tmp_path, genome.fill(genome.envelope, values_of(genome)))
    assert started.equals(simulate(tmp_path, terrace()))


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        (BRICK | {"object": "Materal"}, "no object 'Materal'. Did you mean 'Material'"),
        (BRICK | {"object": "InternalMass"}, "has no InternalMass"),
        (BRICK | {"name": "Brik"}, "Did you mean 'Brick'"),
        (BRICK | {"name": "Roof board"}, "is a Material:NoMass"),
        (BRICK | {"field": "Conductivty"}, "Did you mean 'Conductivity'"),
        (BRICK | {"field": "Roughness"}, "holds text"),
        (BRICK | {"range": (0, 1)}, "needs it above 0"),
        (BRICK | {"field": "Solar Absorptance"}, "would be 1.5, and EnergyPlus needs it at most 1"),
        (BRICK | {"name": "W*"}, r"already a gene of parameters\[0\]"),
        (BRICK | {"object": "ZoneHVAC:IdealLoadsAirSystem", "name": "Heater"}, "with the HVAC"),
        (PLUGS | {"name": "Plugs B"}, "method is EquipmentLevel. Use the field 'Design Level'"),
        (PLUGS | {"field": "Fraction Lost"}, "is 0, so a factor cannot change it"),
        (PLUGS | {"field": "Fraction Radiant", "scale": (1, 4)}, "would be 1.2"),
    ],
)
def test_a_wrong_entry_is_named_with_its_remedy(tmp_path, entry, words):
    with pytest.raises(InputError, match=rf"^parameters\[2\]: .*{words}"):
        genome_of(tmp_path, terrace(extra=HVAC), [BRICK | {"name": "Wool"}, "auto", entry])


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        (BRICK | {"range": [2, 1]}, "reversed"),
        (BRICK | {"range": [1, 1]}, "empty"),
        (BRICK | {"range": [1]}, "lowest and the highest"),
        (BRICK | {"range": None}, "exactly one of range, values or scale; it has none"),
        (BRICK | {"scale": [1, 2]}, "it has range and scale"),
        (BRICK | {"range": None, "values": [1, 1]}, "two different values"),
        (PLUGS | {"scale": [-0.2, 0.2]}, "cannot be negative"),
        ("solar_gains", "Did you mean 'solar_gain'"),
    ],
)
def test_a_malformed_entry_gets_one_message(tmp_path, entry, words):
    with pytest.raises(InputError, match=rf"parameters\[1\].*{words}") as caught:
        validated(dict[str, Parameters], {"parameters": ["Window opening", entry]}, tmp_path / "config.yaml")
    assert "\n" not in str(caught.value)


def test_the_outdoor_air_of_ideal_loads_can_be_a_gene(tmp_path):
    entry = {
        "object": "DesignSpecification:OutdoorAir",
        "field": "Outdoor Air Flow per Person",
        "range": (0, 0.1),
    }
    genome = genome_of(tmp_path, terrace(extra=ventilated_hvac("Sum")), [entry])
    assert (genome.genes[0].start, genome.genes[0].zones) == (0.01, {"A"})
    patched = genome.patch([0.02])
    assert b"Fresh air, Sum, 0.02, 0.0003;" in patched
    assert genome_of(tmp_path, patched, [entry]).uncalibrated == genome.fill(genome.envelope, [0.02])
    with pytest.raises(InputError, match="plays no part"):
        genome_of(tmp_path, patched, [entry | {"field": "Outdoor Air Flow per Zone"}])
