import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import zec
from zec.cli import app
from zec.validation.indices import INDICES

HEAVY = ("pyenergyplus", "eppy", "deap", "scipy", "matplotlib")
HOURS = pd.date_range("2017-03-17", periods=6, freq="h")
MEASURED = pd.Series([20, 21, 23, 22, 20, 19.0], HOURS)
SIMULATED = MEASURED + np.array([0.5, -0.5, 0.5, -0.5, 1, 0])


@pytest.fixture
def save(tmp_path):
    def save(name, values):
        pd.DataFrame({"T": values} if isinstance(values, pd.Series) else values).to_csv(
            tmp_path / name, index_label="time"
        )
        return str(tmp_path / name)

    return save


def test_files_and_series_give_the_same_scores(save):
    scores = zec.score(MEASURED, SIMULATED, tolerance=0.4, parameters=1)
    assert list(scores.index) == list(INDICES)
    assert list(scores[["BE", "MSE", "p_factor", "AIC"]]) == pytest.approx(
        [-1, 1 / 3, 1 / 6, 2 - 6 * np.log(3)]
    )
    from_files = zec.score(save("m.csv", MEASURED), save("s.csv", SIMULATED), tolerance=0.4, parameters=1)
    pd.testing.assert_series_equal(scores, from_files)


def test_values_are_matched_by_stamp_and_not_by_row():
    later = pd.concat([SIMULATED[2:], pd.Series([99.0], [HOURS[-1] + pd.Timedelta("1h")])])[::-1]
    scores = zec.score(MEASURED, later.set_axis(later.index.as_unit("s")))
    assert (scores["AE"], scores.attrs["steps"]) == (2, 4)
    assert "4 share a time stamp" in scores.attrs["notes"][0]


@pytest.mark.parametrize("holed", [MEASURED.drop(HOURS[2]), MEASURED.mask(HOURS[2] == HOURS)])
def test_cp_takes_no_difference_across_a_missing_reading(holed):
    assert zec.score(holed, SIMULATED)["cp"] == pytest.approx(1 - 1.25 / 6)


def test_clocks_are_matched_or_asked_for(save):
    in_utc = SIMULATED.tz_localize("Europe/Madrid").tz_convert("UTC")
    for measured in (save("m.csv", MEASURED), MEASURED):
        with pytest.raises(zec.InputError, match=r"name no time zone.*--timezone"):
            zec.score(measured, save("s.csv", in_utc))
        assert zec.score(measured, save("s.csv", in_utc), timezone="Europe/Madrid")["AE"] == 3
    assert zec.score(MEASURED.tz_localize("Europe/Madrid"), in_utc)["AE"] == 3


def test_a_simulation_in_standard_time_meets_a_logger_in_summer_time(save):
    files = save("m.csv", MEASURED.shift(100 * 24 + 1, "h")), save("s.csv", SIMULATED.shift(100, "D"))
    assert zec.score(*files, timezone="Europe/Madrid", simulated_timezone="UTC+1")["AE"] == 3


def test_fahrenheit_in_a_header_is_converted(save):
    assert zec.score(save("m.csv", {"T (°F)": MEASURED * 1.8 + 32}), SIMULATED)["AE"] == pytest.approx(3)


def test_a_fault_code_is_a_gap_but_a_large_value_is_not():
    scores = zec.score(MEASURED.replace(23, -999), SIMULATED)
    assert (scores["AE"], scores.attrs["steps"]) == (2.5, 5)
    assert "fault codes (-999)" in scores.attrs["notes"][0]
    assert zec.score(MEASURED.replace({23: 999, 22: 450}), SIMULATED).attrs["steps"] == 6


def test_a_column_is_chosen_in_any_letter_case_and_never_guessed(save):
    both = save("both.csv", {"Sensor": MEASURED, "Model": SIMULATED})
    assert zec.score(both, both, measured_column="sensor", simulated_column="MODEL")["BE"] == -1
    with pytest.raises(zec.InputError, match=r"both\.csv.*--simulated-column.*Sensor, Model"):
        zec.score(MEASURED, both)
    with pytest.raises(zec.InputError, match="Did you mean 'Model'"):
        zec.score(MEASURED, both, simulated_column="modell")


@pytest.mark.parametrize(
    ("simulated", "options", "message"),
    [
        (SIMULATED.shift(365, "D"), {}, r"no common time stamps.*2018-03-17.*year"),
        (SIMULATED.shift(5, "min"), {}, r"no common time stamps.*Resample"),
        (SIMULATED * np.nan, {}, "no values"),
        (SIMULATED.reset_index(drop=True), {}, "no time stamps"),
        (pd.Series("warm", HOURS), {}, "not all numbers"),
        (pd.concat([SIMULATED, MEASURED]), {}, "several different values"),
        (SIMULATED, {"tolerance": -1}, "tolerance"),
        (SIMULATED, {"tolerance": np.nan}, "tolerance"),
        (SIMULATED, {"parameters": -1}, "parameters"),
        (SIMULATED, {"timezone": "Europe/Madird"}, "Europe/Madrid"),
    ],
)
def test_bad_input_gets_one_clear_message(simulated, options, message):
    with pytest.raises(zec.InputError, match=message):
        zec.score(MEASURED, simulated, **options)


def test_json_is_flat_with_null_where_undefined_and_reasons_apart(save):
    files = [save("m.csv", MEASURED - 25), save("s.csv", SIMULATED - 25)]
    result = CliRunner().invoke(app, ["score", *files, "--json", "--tolerance", "0.1"])
    printed = json.loads(result.stdout)
    assert list(printed) == list(INDICES)
    assert (printed["logNSE"], printed["MAE"], printed["p_factor"]) == (None, 0.5, 1 / 6)
    assert "logNSE: undefined, because a value is at or below 0 °C" in result.stderr
    assert "VE: misleading" in result.stderr


def run_python(*arguments):
    """What a fresh interpreter prints, and the packages that it imports."""
    command = [sys.executable, "-X", "importtime", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stdout, {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}


def test_the_command_prints_a_table_and_loads_nothing_heavy(save):
    printed, loaded = run_python("-m", "zec", "score", save("m.csv", MEASURED), save("s.csv", SIMULATED))
    assert ["MAE", "0.5", "0"] in [line.split()[:3] for line in printed.splitlines()]
    assert loaded & {"pandas", *HEAVY} == {"pandas"}


def test_the_function_does_without_pydantic_too(save):
    # The command cannot: Typer imports it to convert options.
    files = save("m.csv", MEASURED), save("s.csv", SIMULATED)
    _, loaded = run_python("-c", "import sys, zec; zec.score(*sys.argv[1:])", *files)
    assert loaded & {"pandas", "pydantic", *HEAVY} == {"pandas"}
