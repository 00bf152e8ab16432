import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.stats import rankdata

from zec.validation.comparison import ranks
from zec.validation.indices import INDICES, compute, explain, ranking_rule

quick = settings(derandomize=True, max_examples=40, deadline=None)

# e = (-1, 0, 2, -2, 1.5), ȳ = 20, Σ(y − ȳ)² = 46 and P = (7, 4, 2, 4, 8.5).
MEASURED = [16, 18, 20, 21, 25]
SIMULATED = [17, 18, 18, 23, 23.5]
RELATIVE_SQUARES = 1 / 16**2 + 0.1**2 + (2 / 21) ** 2 + 0.06**2
R2 = 36.5**2 / (46 * 38.2)
LOGS = [math.log(y) for y in MEASURED]
WORKED_OUT = {
    "BE": 0.5,
    "MBE": 0.1,
    "RE": -1 / 16 + 0.1 - 2 / 21 + 0.06,
    "NMBE": 0.00625,
    "PBIAS": 0.5,
    "AE": 6.5,
    "MAE": 1.3,
    "RAE": 1 / 16 + 0.1 + 2 / 21 + 0.06,
    "MAPE": 20 * (1 / 16 + 0.1 + 2 / 21 + 0.06),
    "Emax": 2,
    "MSE": 2.25,
    "RMSE": 1.5,
    "RSR": (11.25 / 46) ** 0.5,
    "CV_RMSE": 2.8125**0.5 / 20,
    "RMSE_MAE": 1.5 / 1.3,
    "r": R2**0.5,
    "spearman": 0.95**0.5,
    "R2": R2,
    "bR2": R2 * 2026.5 / 2046,
    "GoF": ((2.8125 / 400 + 0.00625**2) / 2) ** 0.5,
    "ZEC_index": 0.00625 + 2.8125**0.5 / 20 + 1 - R2,
    "rSD": (46 / 38.2) ** 0.5,
    "NSE": 1 - 11.25 / 46,
    "mNSE": 1 - 6.5 / 12,
    "rNSE": 1 - RELATIVE_SQUARES * 400 / 46,
    "logNSE": 1
    - sum(math.log(ratio) ** 2 for ratio in (16 / 17, 20 / 18, 21 / 23, 25 / 23.5))
    / sum((log - sum(LOGS) / 5) ** 2 for log in LOGS),
    "d": 1 - 11.25 / 157.25,
    "md": 1 - 6.5 / 25.5,
    "rd": 1 - RELATIVE_SQUARES * 400 / 157.25,
    "cp": 1 - 10.25 / 25,
    "VE": 0.935,
    "AIC": 5 * math.log(2.25) + 4,
    "BIC": 5 * math.log(2.25) + 2 * math.log(5),
    "p_factor": 0.4,
}
SIGNED = ["BE", "MBE", "RE", "NMBE", "PBIAS"]
RANGES = (
    dict.fromkeys([*SIGNED, "AIC", "BIC"], (-np.inf, np.inf))
    | dict.fromkeys(
        ["AE", "MAE", "RAE", "MAPE", "Emax", "MSE", "RMSE", "RSR", "CV_RMSE", "GoF", "ZEC_index", "rSD"],
        (0, np.inf),
    )
    | dict.fromkeys(["NSE", "mNSE", "rNSE", "logNSE", "rd", "cp", "VE"], (-np.inf, 1))
    | dict.fromkeys(["R2", "bR2", "d", "md", "p_factor"], (0, 1))
    | {"r": (-1, 1), "spearman": (-1, 1), "RMSE_MAE": (1, np.inf)}
)


def series(low=500, high=3500):
    """Twelve temperatures that vary, in hundredths of a degree."""
    hundredths = st.lists(st.integers(low, high), min_size=12, max_size=12, unique=True)
    return hundredths.map(lambda values: np.array(values) / 100)


def one(measured, simulated, **options):
    return {name: values[0] for name, values in compute(measured, simulated, **options).values.items()}


def test_every_index_matches_its_value_worked_out_from_the_sums():
    found = one(MEASURED, SIMULATED, tolerance=1, parameters=2)
    assert list(found) == list(WORKED_OUT)
    assert found == pytest.approx(WORKED_OUT, rel=1e-12)


@quick
@given(series(), series())
def test_every_index_stays_in_its_range(measured, simulated):
    assume((measured != simulated).any())
    for name, value in one(measured, simulated).items():
        assert RANGES[name][0] - 1e-12 <= value <= RANGES[name][1] + 1e-12, name


@quick
@given(series())
def test_an_exact_model_reaches_every_optimum(measured):
    scores = compute(measured, measured)
    assert set(scores.undefined) == {"RMSE_MAE", "AIC", "BIC"}
    for name in INDICES.keys() - scores.undefined.keys():
        assert scores.values[name][0] == pytest.approx(INDICES[name].optimum, abs=1e-12), name
    assert one(measured, measured + 0.3)["RMSE_MAE"] == pytest.approx(1)


@quick
@given(series(1500, 2500), st.sampled_from([-1, 1]))
def test_every_direction_prefers_the_better_model(measured, sign):
    better = measured + sign * 0.001
    worse = measured + sign * 0.001
    # Move one end of the series far past the other: bias, spread, order and shape all suffer.
    extreme = 1 + np.argmin(sign * measured[1:])  # cp leaves out the first error
    worse[extreme] += sign * (np.ptp(measured) * 1.2 + 0.6)
    for name, values in compute(measured, [better, worse]).values.items():
        loss = INDICES[name].loss(values)
        assert loss[0] < loss[1], name


@quick
@given(series(), series())
def test_just_the_celsius_indices_move_with_the_zero(measured, simulated):
    assume(abs((measured - simulated).sum()) > 0.1 and abs(one(measured, simulated)["r"]) > 0.01)
    here, there = one(measured, simulated), one(measured + 100, simulated + 100)
    moved = {name for name in INDICES if here[name] != pytest.approx(there[name], rel=1e-8, abs=1e-10)}
    assert moved == {name for name, index in INDICES.items() if index.celsius}


@quick
@given(series(-300, 300), st.lists(series(-300, 300), min_size=2, max_size=4))
def test_a_model_scores_the_same_alone_as_among_others(measured, models):
    together = compute(measured, models)
    for row, model in enumerate(models):
        np.testing.assert_equal(one(measured, model), {n: v[row] for n, v in together.values.items()})
    assert set(together.undefined) == {name for name, v in together.values.items() if np.isnan(v).any()}


@quick
@given(st.lists(st.lists(st.integers(0, 4), min_size=7, max_size=7), min_size=1, max_size=3))
def test_ranks_agree_with_scipy(rows):
    np.testing.assert_equal(ranks(np.array(rows, float)), rankdata(rows, axis=1))


@pytest.mark.parametrize(
    ("measured", "simulated", "names", "reason"),
    [
        ([1, 0, 2], [1, 1, 3], "RE RAE MAPE rNSE rd", "a measured value is 0 °C"),
        ([1, 2, 3], [0, 1, 3], "logNSE", "a value is at or below 0 °C"),
        (
            [0.1, 0.2, -0.3],
            [1, 2, 1],
            "NMBE PBIAS CV_RMSE GoF ZEC_index rNSE rd VE",
            "the measured mean is 0 °C",
        ),
        (
            [20.1] * 7,
            [20, 21, 22, 20, 21, 22, 20],
            "RSR r spearman R2 bR2 ZEC_index NSE mNSE rNSE logNSE cp",
            "the measured values are constant",
        ),
        ([20, 21, 22], [20.1] * 3, "r spearman R2 bR2 ZEC_index rSD", "the simulated values are constant"),
        ([20.1] * 7, [20.1] * 7, "d md rd", "both series are the same constant"),
        ([20], [21], "NMBE CV_RMSE GoF ZEC_index", "there is only one reading"),
        ([20, 21, 22], [20, np.nan, 22], " ".join(INDICES), "the simulation has missing values"),
    ],
)
def test_an_undefined_index_is_nan_with_its_reason(measured, simulated, names, reason):
    scores = compute(measured, simulated)
    assert [name for name, why in scores.undefined.items() if why == reason] == names.split()
    assert all(np.isnan(scores.values[name][0]) for name in names.split())
    assert f"{', '.join(names.split())}: undefined, because {reason}." in explain(scores.undefined)


def test_cp_takes_no_difference_across_a_gap():
    measured, simulated = [20, 21, 30, 32], [25, 21.5, 35, 31]
    assert one(measured, simulated, follows=[False, True, False, True])["cp"] == pytest.approx(1 - 1.25 / 5)
    assert "cp" in compute(measured, simulated, follows=[False] * 4).undefined


def test_an_error_on_the_edge_of_the_band_counts():
    assert one([20.1, 20.2], [20.3, 20.41], tolerance=0.2)["p_factor"] == 0.5


@pytest.mark.parametrize(
    ("typed", "rule"),
    [
        ("LOGNSE", "logNSE"),
        ("CV(RMSE)", "CV_RMSE"),
        ("p-factor", "p_factor"),
        ("R²", "R2"),
        ("Agreement", "agreement"),
    ],
)
def test_a_rule_is_found_however_it_is_typed(typed, rule):
    assert ranking_rule(typed) == rule


def test_every_index_is_a_rule_and_a_slip_gets_a_suggestion():
    assert [ranking_rule(name.upper()) for name in INDICES] == list(INDICES)
    with pytest.raises(ValueError, match="Did you mean 'logNSE'"):
        ranking_rule("lognes")


def test_the_manual_states_each_index_as_it_is_defined():
    manual = (
        (Path(__file__).parents[1] / "docs" / "indices.md").read_text(encoding="utf-8").replace("\\|", "|")
    )
    for index in INDICES.values():
        optimum = "none" if index.optimum is None else index.optimum
        cells = [
            f"`{index.name}`",
            index.title,
            index.equation,
            optimum,
            index.direction,
            "yes" * index.celsius,
        ]
        assert f"| {' | '.join(map(str, cells))} |" in manual
