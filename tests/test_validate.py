"""Stored models scored again, and what a retrofit of them would save."""

import json
import shutil

import pandas as pd
import pytest
import yaml
from conftest import SETTINGS
from synthetic import yearly_heating

import zec


@pytest.fixture
def folder(calibrated, tmp_path):
    """The run, moved away from its inputs."""
    return shutil.copytree(calibrated.path, tmp_path / "moved é")


def test_another_index_needs_no_engine_run_and_keeps_the_earlier_results(calibrated, folder):
    before = (folder / "ranking.csv").read_bytes()
    same, other = (
        zec.validate(folder, quiet=True),
        zec.validate(folder, rank_by="mae", over="mean", quiet=True),
    )
    assert [run.path for run in (same, other)] == [folder / "validations/1", folder / "validations/2"]
    assert (same.path / "ranking.csv").read_bytes() == before == (folder / "ranking.csv").read_bytes()
    assert other.ranking["MAE"].is_monotonic_increasing
    assert same.manifest["simulations"]["validation"] == other.manifest["simulations"]["validation"] == 0
    assert other.report_file.exists()


def test_the_true_model_dropped_into_the_folder_wins_on_other_days(office, folder):
    shutil.copy(office / "loggers_truth.idf", folder / "models/Truth.IDF")
    for file in [*folder.glob("draws/*"), *folder.glob("models/*_M1.idf")]:
        file.unlink()
    run = zec.validate(folder, checking=("2017-04-01", "2017-04-02"), quiet=True)
    assert run.best == "Truth" and len(run.ranking) == 5
    assert run.results["checking"]["scored_hours"] == 48
    assert run.best_idf.read_bytes() == (office / "loggers_truth.idf").read_bytes()


def test_other_measurements_need_hold_only_the_checking_period(office, folder, tmp_path):
    shutil.rmtree(folder / "draws")
    readings = pd.read_csv(office / "loggers.csv", index_col=0)["2017-03-20":"2017-03-29"]
    (readings + 1).to_csv(tmp_path / "warmer.csv")
    run = zec.validate(
        folder,
        measurements=tmp_path / "warmer.csv",
        weather=SETTINGS["weather"],
        output=tmp_path / "out",
        quiet=True,
    )
    assert run.path == tmp_path / "out"
    assert 0.2 < run.ranking["MBE"][0] < 1
    assert not run.offsets["offset_k"].any()


def newer(folder):
    manifest = json.loads((folder / "run.json").read_text())
    (folder / "run.json").write_text(json.dumps(manifest | {"format": 2}))


@pytest.mark.parametrize(
    ("damage", "options", "message"),
    [
        (newer, {}, "format is 2.*Upgrade"),
        (lambda folder: (folder / "run.json").write_text("{"), {}, "run.json.*damaged"),
        (lambda folder: (folder / "run.json").unlink(), {}, "not a run folder"),
        (lambda folder: (folder / "calibration.json").write_text("{}"), {}, "'genes' is missing"),
        (lambda folder: (folder / "inputs/loggers.csv").write_text("time"), {}, "loggers.csv.*changed"),
        (lambda folder: shutil.rmtree(folder / "models"), {}, "no IDF in models"),
        (lambda folder: (folder / "models/mine.idf").write_text("Version,25.2;"), {}, "mine.idf"),
        (str, {"checking": ("2017-03-19", "2017-03-22")}, "overlaps calibration period 1"),
        (str, {"checking": ("2017-08-01", "2017-08-02")}, "not within the usable readings"),
        (str, {"checking": ("soon", "later")}, "checking"),
        (str, {"rank_by": "logNES"}, "logNSE"),
    ],
)
def test_bad_input_gets_one_message_and_loses_nothing(folder, damage, options, message):
    damage(folder)
    before = {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
    with pytest.raises(zec.InputError, match=message):
        zec.validate(folder, **options)
    assert {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()} == before


def test_roof_insulation_saves_what_the_true_model_saves_in_the_stock_engine(office, folder, tmp_path):
    changes = [{"object": "Material", "name": "RoofInsulation", "field": "Thickness", "add": 0.1}]
    (tmp_path / "roof.yaml").write_text(yaml.safe_dump(changes))
    saved = zec.retrofit(folder, tmp_path / "roof.yaml", draws=3, quiet=True).loc["heating"]
    truth = (office / "loggers_truth.idf").read_text()
    before, after = (yearly_heating(text) for text in (truth, truth.replace("  0.08,", "  0.18,")))
    assert saved["before_kwh"] == pytest.approx(before, rel=0.03)
    assert saved["saved_kwh"] == pytest.approx(before - after, rel=0.05)
    assert saved["low"] <= saved["saved_kwh"] <= saved["high"] < 1.3 * saved["low"]
