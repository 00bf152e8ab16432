import json
import weakref

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import spearmanr

from zec.config.settings import Validation
from zec.errors import InputError
from zec.validation import ranking
from zec.validation.indices import INDICES, RECOMMENDED, compute
from zec.validation.ranking import Trial, rank_models
from zec.validation.views import PooledZones, WeightedMean

STEPS = 48
WAVE = np.sin(np.arange(STEPS) / 4)[:, None]
WARM = 20 + WAVE * [2, 1]
ALWAYS = np.ones(WARM.shape, bool)
BOTH_WAYS = pytest.mark.parametrize("over", ["mean", "zones"])


def rank(errors, measured=WARM, scored=ALWAYS, weights=(1, 1), energy=None, **options):
    """Rank models that are each `measured` plus an error, after an uncalibrated one that is 3 K warm."""
    energy = energy or range(len(errors))
    trials = [Trial("uncalibrated", measured + 3, 99.0)]
    trials += [Trial(name, measured + errors[name], kwh) for name, kwh in zip(errors, energy, strict=True)]
    result = rank_models(iter(trials), measured, scored, np.array(weights), "AB", Validation(**options), 3)
    json.dumps(result.summary, allow_nan=False)
    return result


def order(result):
    return list(result.ranking["model"])


def notes(result):
    return " ".join(result.summary["notes"])


def test_the_tables_have_the_promised_columns_and_values():
    result = rank({"far": [1, 2], "near": [0.2, -0.2]}, weights=(300, 100), energy=[4.0, 7.0])
    extra = ["ranked_on", "zone_rmse", "worst_zone_rmse", "agreement"]
    assert list(result.ranking) == ["model", "energy_kwh", "energy_rank", *INDICES, *extra]
    assert list(result.zones) == ["model", "zone", *INDICES]
    assert list(result.correlations) == ["index", "max_correlation", "tolerance", "energy_correlation"]
    assert result.ranking[["model", "energy_kwh", "energy_rank"]].values.tolist() == [
        ["near", 7, 2],
        ["far", 4, 1],
    ]
    assert list(result.ranking["MBE"]) == pytest.approx([-0.1, -1.25])
    assert list(result.ranking["zone_rmse"]) == pytest.approx([0.2, 2.5**0.5])
    assert list(result.ranking["worst_zone_rmse"]) == pytest.approx([0.2, 2])
    assert list(result.zones["model"] + result.zones["zone"]) == ["nearA", "nearB", "farA", "farB"]
    assert list(result.zones["MBE"]) == pytest.approx([-0.2, 0.2, -1, -2])
    assert [result.uncalibrated["RMSE"], result.summary["uncalibrated"]["rmse"]] == pytest.approx([3, 3])
    assert list(result.uncalibrated_zones["MBE"]) == pytest.approx([-3, -3])
    assert result.summary["best"] == pytest.approx(
        {"model": "near", "rmse": 0.1, "zone_rmse": 0.2, "worst_zone_rmse": 0.2}
        | {"p_factor": 1, "zone_p_factor": 1, "energy_kwh": 7}
    )


@pytest.mark.parametrize("rule", ["logNSE", "MBE", "rSD", "R2", "ZEC_index", "agreement"])
def test_opposite_errors_cancel_in_the_mean_but_not_over_zones(rule):
    other_wave = np.cos(np.arange(STEPS))[:, None]
    errors = {
        "opposed": (0.6 + 0.4 * WAVE + 0.3 * other_wave) * [1, -1] + 0.001 * other_wave,
        "close": 0.1 + 0.05 * WAVE + 0.05 * other_wave,
    }
    assert order(rank(errors, rank_by=rule, over="mean")) == ["opposed", "close"]
    assert order(rank(errors, rank_by=rule, over="zones")) == ["close", "opposed"]


@pytest.mark.parametrize("odd_zone", [20 + 0.01 * WAVE, 20 + 0 * WAVE, 6 + WAVE, -2 + WAVE])
def test_a_steady_or_a_cold_zone_does_not_dominate(odd_zone):
    measured = np.hstack([WARM[:, :1], odd_zone])
    errors = {"a": [0.5, 0], "b": [0, 0.3], "c": [0, 0.7]}
    assert order(rank(errors, measured)) == ["b", "a", "c"]


@BOTH_WAYS
@pytest.mark.parametrize("level", [1.5, 0, -8])
@pytest.mark.parametrize("rule", ["logNSE", "VE", "agreement"])
def test_a_freezing_building_is_ranked_rightly(level, rule, over):
    measured = WARM - 20 + level
    # The best model is wrong just where a relative index would punish it most.
    errors = {"poor": 0.9, "fair": 0.4 * (abs(measured) > 0.5), "good": 0.15 * (abs(measured) <= 0.5)}
    result = rank(errors, measured, rank_by=rule, over=over)
    assert order(result) == ["good", "fair", "poor"]
    assert result.summary["chosen_by"]["logNSE"] == "good"
    assert "raised alike" in notes(result)
    assert result.ranking["logNSE"].isna().all() == (level <= 0)


@pytest.mark.parametrize("rule", [*INDICES, "agreement"])
def test_every_rule_puts_an_exact_model_first_and_a_failed_one_last(rule):
    errors = {"failed": np.nan, "off": 1 + 0.5 * np.cos(np.arange(STEPS))[:, None], "exact": 0}
    result = rank(errors, energy=[np.nan, 2, 1], rank_by=rule)
    assert order(result) == ["exact", "off", "failed"]
    assert result.ranking.iloc[-1].drop("model").isna().all()
    assert result.summary["failed"] == ["failed"]


@BOTH_WAYS
def test_ties_keep_the_input_order_across_batches(over, monkeypatch):
    monkeypatch.setattr(ranking, "_BATCH_VALUES", 3 * WARM.size)
    errors = {name: 0.1 * WAVE + 0.2 for name in "zxyabwc"}
    assert order(rank(errors, over=over)) == list("zxyabwc")


@BOTH_WAYS
def test_a_rule_that_is_undefined_gives_way_to_rmse(over):
    result = rank({"far": 1, "near": 0.2}, np.full(WARM.shape, 20.1), over=over)
    assert order(result) == ["near", "far"]
    assert "ranked by RMSE" in notes(result)
    assert "the measured values are constant" in notes(result)
    result = rank({"colder": -30, "cold": -25, "near": 0.2}, over=over)
    assert order(result) == ["near", "cold", "colder"]
    assert "logNSE is undefined for cold, colder" in notes(result)


def test_a_dead_sensor_leaves_the_mean_to_the_others():
    result = rank({"m": [0.3, 5]}, WARM * [1, np.nan], ALWAYS & [True, False])
    assert list(result.ranking.loc[0, ["RMSE", "worst_zone_rmse"]]) == pytest.approx([0.3, 0.3])
    assert result.zones["RMSE"].isna().tolist() == [False, True]
    assert "free oscillation: B." in notes(result)


def test_a_zone_that_drops_out_neither_biases_the_mean_nor_makes_it_jump():
    measured = np.array([22, 8]) + WAVE
    scored = ALWAYS.copy()
    scored[10:30, 1] = False
    mean = WeightedMean(measured, scored, np.array([3, 1]))
    np.testing.assert_allclose(mean.measured, 18.5 + WAVE[:, 0])
    assert np.flatnonzero(~mean.follows).tolist() == [0, 10, 30]
    row = rank({"m": np.where(scored, 0.2, np.nan)}, measured, scored, (3, 1)).ranking.iloc[0]
    assert (row["MBE"], row["Emax"]) == pytest.approx((-0.2, 0.2))


def test_cp_skips_the_hours_with_hvac():
    measured = np.array([[20, 21, 99, 30, 32]] * 2, float).T
    scored = np.array([[True, True, False, True, True]] * 2).T
    result = rank({"m": 0.5}, measured, scored)
    for cp in (*result.ranking["cp"], *result.zones["cp"]):
        assert cp == pytest.approx(1 - 0.5 / 5)
    assert rank({"m": 0.5}, measured, scored, rank_by="cp").ranking["ranked_on"][0] == pytest.approx(0.9)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 10_000), st.floats(0.1, 0.9))
def test_both_views_keep_every_error_whatever_the_gaps(seed, share):
    random = np.random.default_rng(seed)
    measured, error = random.normal(15, 8, (30, 4)), random.normal(0, 1, (30, 4))
    scored, volumes = random.random((30, 4)) < share, random.uniform(10, 500, 4)
    measured[~scored] = np.nan
    mean, pool = WeightedMean(measured, scored, volumes), PooledZones(measured, scored)
    expected = [
        np.average(e[on], weights=volumes[on]) for e, on in zip(error, scored, strict=True) if on.any()
    ]
    np.testing.assert_allclose(mean.series(measured + error) - mean.measured, expected, atol=1e-10)
    np.testing.assert_allclose(pool.series(measured + error) - pool.measured, error.T[scored.T], atol=1e-10)


@BOTH_WAYS
def test_the_fair_score_uses_only_data_that_did_not_choose(over):
    early = np.arange(STEPS)[:, None] < STEPS // 2
    errors = {"steady": 0.3, "early": np.where(early, 0.1, 0.8), "late": np.where(early, 0.6, 0.1)}
    summary = rank(errors, over=over).summary
    assert (summary["best"]["model"], summary["best"]["rmse"]) == ("steady", pytest.approx(0.3))
    assert summary["fair"]["models"] == ["early", "late"]
    assert [summary["fair"]["rmse"], summary["fair"]["zone_rmse"]] == pytest.approx([0.5**0.5] * 2)
    assert summary["fair"]["p_factor"] == summary["fair"]["zone_p_factor"] == 0


@pytest.fixture(scope="module")
def study():
    random = np.random.default_rng(3)
    errors = {
        f"M{n}": random.normal(random.normal(0, 0.3), random.uniform(0.1, 1), WARM.shape) for n in range(30)
    }
    energy = [abs(error).sum() * random.uniform(0.7, 1.3) for error in errors.values()]
    return errors, rank(errors, energy=energy, over="mean")


def test_correlations_are_spearmans_at_the_best_band(study):
    errors, result = study
    misses = np.array([abs(errors[model].mean(1)) for model in order(result)])
    bands = [step / 20 for step in range(1, 41)]
    curves = {band: (misses <= band).mean(1) for band in bands if np.ptp((misses <= band).mean(1))}
    for name in ("logNSE", "MAE", "PBIAS"):
        row = result.correlations.set_index("index").loc[name]
        found = {band: abs(spearmanr(result.ranking[name], curve)[0]) for band, curve in curves.items()}
        assert row["max_correlation"] == pytest.approx(max(found.values()))
        assert row["tolerance"] == max(found, key=found.get)
        with_energy = spearmanr(result.ranking[name], result.ranking["energy_kwh"])[0]
        assert row["energy_correlation"] == pytest.approx(abs(with_energy))


def test_the_lists_by_index_stand_beside_the_energy_rank(study):
    errors, result = study
    table = result.ranking
    expected = compute(WARM.mean(1), [(WARM + errors[model]).mean(1) for model in order(result)]).values
    np.testing.assert_allclose(table[list(INDICES)].T, list(expected.values()), rtol=1e-9)
    assert table["logNSE"].is_monotonic_decreasing
    for name, first in {"ZEC_index": table.nsmallest(20, "ZEC_index"), "logNSE": table.head(20)}.items():
        listed = result.by_index[result.by_index["index"] == name]
        columns = ["model", "energy_rank", "p_factor"]
        assert listed[columns].values.tolist() == first[columns].values.tolist()
        assert result.summary["chosen_by"][name] == first["model"].iloc[0]
        assert result.summary["in_energy_top"][name] == (first["energy_rank"] <= 20).sum()
    assert list(result.by_index.query("index == 'energy'")["energy_rank"]) == list(range(1, 21))
    group = [table[name].rank(ascending=name in ("MAPE", "CV_RMSE")) for name in RECOMMENDED]
    np.testing.assert_allclose(table["agreement"], np.mean(group, axis=0))


@pytest.mark.parametrize("errors", [{"a": 0.1}, {"a": 0.1, "b": 0.2}])
def test_one_or_two_models_are_ranked_but_not_correlated(errors):
    result = rank(errors)
    assert order(result) == list(errors)
    assert result.correlations.drop(columns="index").isna().all().all()
    assert result.summary["fair"]["rmse"] == pytest.approx(0.1)
    assert result.summary["in_energy_top"]["logNSE"] == result.summary["top"] == len(errors)


def test_an_uncalibrated_model_that_fails_does_not_stop_the_ranking():
    trials = [Trial("uncalibrated", WARM * np.nan, np.nan), Trial("m", WARM + 0.1, np.nan)]
    summary = rank_models(trials, WARM, ALWAYS, np.ones(2), "AB", Validation(), 3).summary
    assert (summary["uncalibrated"]["rmse"], summary["best"]["rmse"]) == (None, pytest.approx(0.1))


def test_nothing_to_rank_gets_one_clear_message():
    with pytest.raises(InputError, match="no free oscillation"):
        rank({"m": 0.1}, scored=~ALWAYS)
    with pytest.raises(InputError, match="No model could be simulated"):
        rank({"m": np.nan})


def test_temperatures_are_let_go_as_the_models_stream_by():
    alive = []

    def trials():
        for number in range(12):
            temperature = WARM + number / 10
            alive.append(weakref.ref(temperature))
            assert sum(reference() is not None for reference in alive) <= 2
            yield Trial(f"M{number}", temperature, number)

    assert len(rank_models(trials(), WARM, ALWAYS, np.ones(2), "AB", Validation(), 3).ranking) == 11
