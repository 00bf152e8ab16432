"""The main job on the real EnergyPlus, against a known truth."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from conftest import FORMULA_ZONE, MARKUP_ZONE, SETTINGS, write_config
from synthetic import energyplus

import zec
from zec.model.text import parse

TRUE_VALUES = [0.035, 0.9, 0.9, 75, 75]


def test_the_true_values_are_found_and_lie_in_their_intervals(calibrated):
    genes = calibrated.parameters
    assert list(genes["value"]) == pytest.approx(TRUE_VALUES, rel=0.04)
    assert (genes["low"] <= TRUE_VALUES).all() and (genes["high"] >= TRUE_VALUES).all()
    assert genes["identified"].all()
    assert list(genes["start"]) == [0.06, 0.5, 0.5, 40, 40]


def test_the_period_search_alone_finds_them_too(calibrated):
    best = calibrated.models.set_index("model").loc["P1_M1"]
    assert list(best.iloc[3:]) == pytest.approx(TRUE_VALUES, rel=0.04)


def test_the_chosen_model_follows_unseen_days_far_better_than_the_users(calibrated):
    summary = calibrated.results["summary"]
    assert summary["fair"]["zone_rmse"] < 0.02 < 0.15 < summary["uncalibrated"]["zone_rmse"]
    assert calibrated.results["verdict"]["level"] == "good"
    assert calibrated.offsets["offset_k"].abs().max() < 0.01


def test_the_folder_has_the_documented_files_and_columns(calibrated):
    def header(name):
        return list(pd.read_csv(calibrated.path / name, nrows=0))

    manifest = json.loads((calibrated.path / "run.json").read_text())
    assert manifest["format"] == 1
    assert list(manifest["simulations"]) == ["search", "joint", "validation", "failed"]
    assert sum(manifest["simulations"].values()) == len(list((calibrated.path / "cache").iterdir()))
    assert header("models.csv")[:4] == ["model", "period", "rank", "energy_kwh"]
    assert header("ranking.csv")[:4] == ["model", "energy_kwh", "energy_rank", "BE"]
    assert header("zones.csv")[:3] == ["model", "zone", "BE"]
    assert header("correlations.csv") == ["index", "max_correlation", "tolerance", "energy_correlation"]
    assert header("parameters.csv")[:8] == [
        "object",
        "name",
        "field",
        "start",
        "value",
        "low",
        "high",
        "identified",
    ]
    assert header("offsets.csv") == ["zone", "offset_k"]
    names = sorted(file.stem for file in (calibrated.path / "models").iterdir())
    assert names == ["P1_M1", "P1_M2", "P1_M3", "Pall_M1", "Pall_M2", "Pall_M3"]
    assert (
        calibrated.best_idf.read_bytes() == (calibrated.path / f"models/{calibrated.best}.idf").read_bytes()
    )
    assert str(calibrated.path.parent) not in json.dumps(manifest)


def test_kept_models_follow_their_energy_and_really_differ(calibrated):
    ranges = np.array([0.126, 1.33, 1.33, 107, 107])
    for _, models in calibrated.models.groupby("period"):
        assert models["energy_kwh"].is_monotonic_increasing
        for a, b in combinations(models.iloc[:, 4:].to_numpy(), 2):
            assert (np.abs(a - b) / ranges).max() >= 0.02


def test_a_kept_model_is_the_users_text_but_for_its_values(calibrated, office):
    own, kept = (path.read_text().splitlines() for path in (office / "office.idf", calibrated.best_idf))
    changed = [new for old, new in zip(own, kept, strict=True) if old != new]
    assert sorted(float(line.split("!")[0].strip(" ,;")) for line in changed) == sorted(
        calibrated.parameters["value"]
    )


def test_the_stock_engine_runs_the_chosen_model(calibrated, tmp_path):
    one_day = calibrated.best_idf.read_text().replace("12,                  !- End Month", "1,")
    assert next(r for r in parse(one_day) if r.kind == "RunPeriod")["End Month"] == "1"
    (tmp_path / "best.idf").write_text(one_day)
    assert energyplus(tmp_path / "best.idf", SETTINGS["weather"], tmp_path)


def test_names_like_formulas_stay_text_in_the_tables(calibrated):
    assert f"'{FORMULA_ZONE}," in (calibrated.path / "offsets.csv").read_text()
    assert list(calibrated.offsets["zone"]) == [MARKUP_ZONE, FORMULA_ZONE]
    assert "<img" not in calibrated._repr_html_()


def test_the_buildings_figures_lie_in_their_intervals(calibrated):
    figures = calibrated.building.set_index("quantity").drop("cooling_demand")
    assert (figures["low"] <= figures["after"]).all() and (figures["after"] <= figures["high"]).all()
    assert (figures["high"] < 1.1 * figures["low"]).all()
    assert figures["after"]["heat_transfer_coefficient"] > figures["before"]["heat_transfer_coefficient"]


def test_noise_offsets_and_an_open_window_leave_the_model_unbiased(workspace):
    readings = pd.read_csv(workspace / "loggers.csv", index_col=0)
    random = np.random.default_rng(1)
    readings += np.array([0.3, -0.2]) + random.normal(0, 0.15, readings.shape)
    readings.loc["2017-03-18T13":"2017-03-18T16", MARKUP_ZONE] -= 2 * np.sin(np.linspace(0.3, 2.9, 12))
    readings.round(1).to_csv(workspace / "loggers.csv")
    periods = SETTINGS["periods"] | {
        "calibration": [["2017-03-10", "2017-03-12"], ["2017-03-17", "2017-03-19"]]
    }
    run = zec.calibrate(write_config(workspace, periods=periods, search={"keep": 1}), quiet=True)
    assert run.best == "Pall_M1"
    assert list(run.offsets["offset_k"]) == pytest.approx([0.3, -0.2], abs=0.15)
    assert list(run.parameters["value"][:3]) == pytest.approx(TRUE_VALUES[:3], rel=0.15)
    assert run.parameters["value"][3:].sum() == pytest.approx(150, rel=0.15)
    [(zone, first, last, _)] = run.left_out.itertuples(index=False)
    assert zone == MARKUP_ZONE and "2017-03-18T16" < first < "2017-03-18T19" < last < "2017-03-19"


def test_readings_an_hour_late_get_a_verdict_that_names_the_clock(workspace):
    readings = pd.read_csv(workspace / "loggers.csv", index_col=0)
    readings.shift(4).dropna().to_csv(workspace / "loggers.csv")
    config = write_config(workspace, search={"keep": 1, "joint": False, "budget": 12})
    assert zec.check(config).clock_shift == 1
    verdict = zec.calibrate(config, quiet=True).results["verdict"]
    assert verdict["level"] != "good"
    assert "moved 1 h earlier" in verdict["causes"][0]


def test_candidates_that_the_engine_refuses_are_counted_and_the_search_goes_on(workspace):
    # With the visible fraction of 0.2, a radiant one of 0.95 is more than all.
    radiant = {"object": "Lights", "name": "*", "field": "Fraction Radiant", "values": [0.4, 0.95]}
    search = {"method": "genetic", "keep": 2, "joint": False, "budget": 12}
    run = zec.calibrate(
        write_config(workspace, parameters=[*SETTINGS["parameters"], radiant], search=search), quiet=True
    )
    assert run.manifest["simulations"]["failed"] > 0
    assert run.manifest["simulations"]["search"] <= 12
    assert set(run.models.iloc[:, -1]) == {0.4}
