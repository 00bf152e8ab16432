"""Automatic genes and the named families, on a model of several versions."""

from collections import Counter

import pytest
from terrace import (
    FAMILIES,
    HVAC,
    LEAKS,
    find,
    genome_of,
    simulate,
    terrace,
    two_sided_terrace,
    values_of,
    ventilated_hvac,
)

from zec.errors import InputError
from zec.model import text
from zec.model.strip.pruning import is_library, needed_names

NETWORK = """
AirflowNetwork:SimulationControl, Net, MultizoneWithoutDistribution, SurfaceAverageCalculation, , LowRise,
    500, ZeroNodePressures, 1e-4, 1e-6, -0.5, 90, 0.4;
AirflowNetwork:MultiZone:Surface:Crack, Crack, 0.003, 0.65;
AirflowNetwork:MultiZone:Component:SimpleOpening, Sash, 0.0001, 0.65, 0.0001, 0.6;
AirflowNetwork:MultiZone:Surface, A east, Crack, , 1;
AirflowNetwork:MultiZone:Zone, A, Temperature, Warm, , , , , , On;
AirflowNetwork:MultiZone:Zone, B, NoVent, , , , , , ;
AirflowNetwork:MultiZone:Zone, C, NoVent, , , , , , ;
""" + "".join(
    f"AirflowNetwork:MultiZone:Surface, {room} north, Crack, , 1;\n"
    f"AirflowNetwork:MultiZone:Surface, {room} window, Sash, , 0.5;\n"
    for room in "ABC"
)


def labelled(genome):
    return {gene.label: gene for gene in genome.genes}


def scattered(genome):
    """A different value for every gene."""
    return [g.low + (g.high - g.low) * (0.15 + 0.37 * order % 0.7) for order, g in enumerate(genome.genes)]


def test_auto_takes_the_layers_in_use_and_three_genes_per_measured_zone(tmp_path):
    genes = labelled(genome_of(tmp_path, terrace(), ["auto"], measured=["a", "C"]))
    per_zone = {
        f"{what} of {room}" for what in ("Infiltration", "Internal mass", "Air capacitance") for room in "AC"
    }
    shared = {"Conductivity of Wool", "Thermal Resistance of Roof board", "Conductivity of Slab"}
    shared |= {"Conductivity of Block [light]"}  # between a measured zone and one that floats
    shared |= {"Density of Slab", "Density of Brick", "Density of Block [light]"}
    shared |= {"U-factor of Glass", "Solar heat gain coefficient of Glass"}
    shared |= {"Emissivity in the gap of Clear", "Solar transmittance of Clear"}
    assert set(genes) == per_zone | shared
    assert all(genes[label].zones == {label[-1]} for label in per_zone)
    assert genes["U-factor of Glass"].zones == {"A", "B"}
    assert all(0 < gene.low <= gene.start <= gene.high and gene.low < gene.high for gene in genes.values())
    assert (genes["Infiltration of A"].start, genes["Infiltration of A"].unit) == (0.4, "1/hr")
    assert genes["Internal mass of A"].high * 60 == 150 * 20  # kg, on 20 m² of floor


def test_an_explicit_entry_wins_over_auto_and_keeps_its_place(tmp_path):
    thickness = {"object": "Material", "name": "Wool", "field": "Thickness", "range": (0.02, 0.2)}
    leaks = {"object": "ZoneInfiltration:DesignFlowRate", "field": "Air Changes per Hour", "range": (0.1, 1)}
    labels = list(labelled(genome_of(tmp_path, terrace(), [thickness, "auto", leaks, "auto"])))
    assert (labels[0], labels[-1]) == ("Thickness of Wool", "Air Changes per Hour of Leaks")
    assert not [label for label in labels if label.startswith(("Conductivity of Wool", "Infiltration"))]


def test_leaks_of_spaces_and_by_leakage_area_are_scaled(tmp_path):
    extra = """
    Space, A1, A;  Space, B1, B;  SpaceList, Spaces, A1, B1;
    ZoneInfiltration:DesignFlowRate, Leaks, Spaces, On, Flow/Zone, 0.01;
    ZoneInfiltration:EffectiveLeakageArea, Gaps, C, On, 200, 0.000145, 0.000174;
    """
    genome = genome_of(tmp_path, terrace(extra=extra), ["auto"])
    model = genome.patch(values_of(genome, **{"Infiltration of B": 0.02, "Infiltration of C": 300})).decode()
    leaks = [r for r in text.parse(model) if r.kind.startswith("ZoneInfiltration")]
    assert {r[1]: r[4] if "Design" in r.kind else r[3] for r in leaks} == {
        "A1": "0.01",
        "B1": "0.02",
        "C": "300",
    }


def test_a_zones_own_copies_change_nothing_at_the_start_and_only_that_zone_later(tmp_path):
    genome = genome_of(tmp_path, terrace(), ["solar_gain", "internal_gains"], measured=["B", "C"])
    before = simulate(tmp_path, genome.uncalibrated)
    started = simulate(tmp_path, genome.fill(genome.envelope, values_of(genome)))
    assert (started - before).abs().max().max() < 1e-6
    darker = simulate(tmp_path, genome.fill(genome.envelope, values_of(genome, **{"Solar gain of B": 0.3})))
    fall = (before - darker).mean()
    assert fall["B"] > 0.3 and fall["B"] > 3 * max(fall["A"], fall["C"])


def test_gains_per_person_are_not_scaled_twice(tmp_path):
    genome = genome_of(tmp_path, terrace(), ["internal_gains"], measured=["A"], gains_factor=True)
    hidden = genome.genes[-1]
    assert (hidden.label, hidden.hidden, hidden.zones) == ("All internal gains", True, {"B", "C"})
    model = genome.patch([2.0, 0.5]).decode()
    assert find(model, "People", "Tenants")["Floor Area per Person"] == "10"
    assert find(model, "People", "Tenants [zec C]")["Floor Area per Person"] == "40"
    assert find(model, "Lights", "Lamps")["Watts per Person"] == "40"
    assert find(model, "ElectricEquipment", "Plugs A")["Watts per Floor Area"] == "10"
    assert find(model, "ElectricEquipment", "Plugs B")["Design Level"] == "40"


def test_there_is_no_hidden_gene_without_free_gains(tmp_path):
    genome = genome_of(tmp_path, terrace(), ["internal_gains"], gains_factor=True)
    assert not any(gene.hidden for gene in genome.genes)


def test_an_output_that_names_a_zones_share_still_finds_it(tmp_path):
    extra = "".join(f"Output:Variable, {room} Lamps, Lights Total Heating Rate;" for room in "AB")
    genome = genome_of(tmp_path, terrace(extra=extra), ["internal_gains"])
    lights = [r.name for r in text.parse(genome.patch(values_of(genome)).decode()) if r.kind == "Lights"]
    assert lights == ["A Lamps", "B Lamps", "Lamps [zec C]"]


def test_an_explicit_gene_reaches_the_zones_copies(tmp_path):
    entry = {"object": "WindowMaterial:SimpleGlazingSystem", "field": "Solar Heat Gain Coefficient"}
    genome = genome_of(tmp_path, terrace(), [entry | {"range": (0.2, 0.8)}, "solar_gain"], measured="AB")
    model = genome.fill(genome.envelope, [0.8, 0.5, 1.4])
    assert [find(model, entry["object"], f"Glass [zec {room}]")[2] for room in "AB"] == ["0.4", "0.87"]


def test_window_opening_scales_the_models_own_airing_or_adds_one(tmp_path):
    extra = """
    ZoneVentilation:DesignFlowRate, Airing, A, On, AirChanges/Hour, , , , 3, Natural, , , 1, , , , , Warm;
    ZoneVentilation:DesignFlowRate, Fan, B, On, AirChanges/Hour, , , , 0.5, Exhaust, 50, 1, 1, 0, 0, 0;
    """
    genome = genome_of(tmp_path, terrace(extra=extra), ["window_opening"], measured="AB")
    assert [gene.start for gene in genome.genes] == [3, 0, 23, 2, 25, 1, 0.2, 23, 2, 25]
    model = genome.patch([4, 0.1, 21, 6, 27, 5, 0.3, 26, 7, 28]).decode()
    kind = "ZoneVentilation:DesignFlowRate"
    assert [find(model, kind, "Airing")[at] for at in (7, 13, 16)] == ["4", "0.1", "Warm [zec A]"]
    assert [find(model, "Schedule:Compact", name)[5] for name in ("Warm", "Warm [zec A]")] == ["23", "21"]
    assert [find(model, kind, "Window opening [zec B]")[at] for at in (7, 13, 15)] == ["5", "0.3", "26"]
    assert [find(model, kind, "Wide window opening [zec B]")[at] for at in (7, 15)] == ["7", "28"]
    assert find(model, kind, "Fan")[7] == "0.5"
    again = genome_of(tmp_path, model, ["window_opening"], measured="AB")
    assert [gene.start for gene in again.genes] == [4, 0.1, 21, 6, 27, 5, 0.3, 26, 7, 28]


def test_a_family_that_gives_no_gene_says_why(tmp_path):
    windowless = [line for line in terrace().splitlines() if " window" not in line]
    with pytest.raises(InputError, match="solar_gain in A, B, C: no outside window"):
        genome_of(tmp_path, "\n".join(windowless), ["solar_gain"])


@pytest.mark.parametrize("extra", [LEAKS + HVAC, NETWORK], ids=["simple", "network"])
def test_the_patched_file_runs_as_the_envelope_does(tmp_path, extra):
    genome = genome_of(tmp_path, terrace(extra=extra), FAMILIES)
    assert {f"{what} of B" for what in ("Infiltration", "Window opening")} <= set(labelled(genome))
    values = scattered(genome)
    patched = simulate(tmp_path, genome.patch(values).decode())
    assert (patched - simulate(tmp_path, genome.fill(genome.envelope, values))).abs().max().max() < 0.05


def test_leaks_in_an_airflow_network_reach_the_rooms_that_air_can_get_to(tmp_path):
    genes = labelled(genome_of(tmp_path, terrace(extra=NETWORK), ["auto"]))
    assert [genes[f"Infiltration of {room}"].zones for room in "AC"] == [{"A", "B"}, {"C"}]


def meaning(model):
    """The objects that act, whatever their order, their trailing blanks and names that zec makes up."""
    records = text.parse(model)
    needed = needed_names(records)
    acting = [record for record in records if not is_library(record.kind) or record.name.lower() in needed]
    unnamed = ("WindowShadingControl", "ZoneCapacitanceMultiplier:ResearchSpecial")
    return Counter(f"{r.kind},{','.join(r.values[r.kind in unnamed :])}".rstrip(",") for r in acting)


@pytest.mark.parametrize("version", ["8.0", "8.6", "8.8", "9.4", "22.1", "25.2"])
def test_a_patched_file_reloads_as_the_same_envelope_and_calibrates_again(tmp_path, version):
    genome = genome_of(tmp_path, terrace(version), FAMILIES, gains_factor=True)
    values = scattered(genome)
    again = genome_of(tmp_path, genome.patch(values), FAMILIES)
    assert again.building.version == version
    assert meaning(again.uncalibrated) == meaning(genome.fill(genome.envelope, values))
    twice = text.parse(again.patch(scattered(again)).decode())
    assert len(twice) == len(text.parse(again.building.content.decode()))
    assert max(Counter((record.kind, record.name.lower()) for record in twice).values()) == 1


def test_added_objects_stand_under_a_comment_in_the_files_own_spelling(tmp_path):
    model = terrace("9.4").replace("0.3, , Activity;", "0.3, , Activity, , No, ZoneAveraged;")
    genome = genome_of(tmp_path, model.replace("\n", "\r\n").encode("utf-16"), ["internal_gains", "auto"])
    patched = genome.patch(values_of(genome)).decode("utf-16")
    assert "\n" not in patched.replace("\r\n", "")
    _, added = patched.split("ADDED BY THE ZEC CALIBRATION  ===========")
    assert find(added, "People", "Tenants [zec B]")[12] == "ZoneAveraged"
    assert find(added, "InternalMass", "Internal mass [zec B]").values[2:] == ["B", "6.67"]


@pytest.mark.parametrize(
    "entry",
    ["auto", {"object": "Material:NoMass", "name": "Far", "field": "Thermal Resistance", "range": (0.1, 1)}],
)
def test_both_sides_of_a_partition_change_together(tmp_path, entry):
    genome = genome_of(tmp_path, two_sided_terrace(), [entry], measured=["B"])
    (gene,) = (gene for gene in genome.genes if gene.name.startswith(("Near", "Far")))
    model = genome.patch(values_of(genome, **{gene.label: 0.3})).decode()
    assert [find(model, "Material:NoMass", name)[2] for name in ("Near", "Far")] == ["0.3", "0.3"]
    simulate(tmp_path, model)


def test_people_keep_their_number_where_the_outdoor_air_was_worked_out_from_it(tmp_path):
    extra = ventilated_hvac("Maximum")
    genome = genome_of(tmp_path, terrace(extra=extra), ["internal_gains"], gains_factor=True)
    again = genome_of(tmp_path, genome.patch([3, 3, 3]), ["auto"])
    assert meaning(again.uncalibrated) == meaning(genome.fill(genome.envelope, [3, 3, 3]))
    assert find(again.uncalibrated, "Lights", "Lamps")["Watts per Person"] == "120"
