"""The savings of synthetic bills and meters whose truth is known."""

import json
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats

import zec
from zec.cli import main

CDD = np.array([5, 18, 60, 110, 190, 270, 330, 305, 215, 120, 45, 290.0])
NOISE = np.array([140, -210, 35, 260, -90, -170, 120, 15, -280, 190, -40, 60])
BILLS = pd.DataFrame({"cdd": CDD, "kwh": 4200 + 9 * CDD + NOISE})
AFTER = pd.DataFrame({"cdd": [150], "kwh": [3500]})
MONTHLY_MEANS = np.array([1, 3, 7, 11, 16, 21, 26, 24, 19, 13, 6, 2.0])


def quick(baseline=BILLS, reporting=AFTER, **options):
    return zec.savings(baseline, reporting, "kwh", **{"x": "cdd", "draws": 800} | options)


def run(monkeypatch, capsys, *arguments):
    monkeypatch.setattr(sys, "argv", ["zec", "savings", *map(str, arguments)])
    with pytest.raises(SystemExit) as stop:
        main()
    return stop.value.code, *capsys.readouterr()


def weather(seed):
    """Two years of days, and residuals of standard deviation 1 whose correlation is 0.7."""
    rng = np.random.default_rng(seed)
    swings, noise = signal.lfilter([0.51**0.5], [1, -0.7], rng.normal(size=(2, 730)))
    temperature = 13 - 11 * np.cos(np.arange(730) * 2 * np.pi / 365) + 3 * swings
    return pd.DataFrame({"date": pd.date_range("2022-01-01", periods=730), "temp": temperature}), noise


def saving_a_tenth(days, **options):
    """The result for a retrofit after one year, and the true savings."""
    truth = days["kwh"][365:].sum() / 10
    days = days.assign(kwh=days["kwh"] * np.repeat([1, 0.9], 365))
    return zec.savings(days, energy="kwh", temperature="temp", split="2023-01-01", **options), truth


def holds(interval, value):
    return interval["low"] < value < interval["high"]


@pytest.mark.parametrize("priors", ["paper", "scaled"])
def test_the_posterior_is_the_one_that_quadrature_gives(priors):
    level, slope, sigma, nu = np.ix_(
        np.linspace(5250, 5850, 31), np.linspace(6, 12, 31), np.geomspace(40, 900, 24), np.arange(2.5, 60, 1)
    )
    density = np.exp(-nu / 12) * (sigma / (1 + sigma**2) if priors == "paper" else 1)
    for cdd, kwh in BILLS.to_numpy():
        density = density * stats.t.pdf(0, nu) / sigma
        density = density * (1 + ((kwh - level - slope * (cdd - 150)) / sigma) ** 2 / nu) ** (-(nu + 1) / 2)
    density /= density.sum()

    result = quick(priors=priors, draws=None)
    for draws, grid in [(result.posterior["cdd"], slope), (result.posterior["sigma"], sigma)]:
        mean = (density * grid).sum()
        assert draws.mean() == pytest.approx(mean, rel=0.01)
        assert draws.std() == pytest.approx((density * (grid - mean) ** 2).sum() ** 0.5, rel=0.04)
    assert result.parameters["mean"]["nu"] == pytest.approx((density * nu).sum(), rel=0.08)
    assert result.savings["mean"] == pytest.approx((density * level).sum() - 3500, rel=0.002)
    assert result.parameters["r_hat"].max() < 1.01
    assert result.parameters["ess"].min() > 1000


def test_the_normal_likelihood_gives_the_textbook_intervals():
    (slope, intercept), covariance = np.polyfit(CDD, BILLS["kwh"], 1, cov=True)
    variance = ((BILLS["kwh"] - intercept - slope * CDD) ** 2).sum() / 10
    line = np.array([150, 1]) @ covariance @ [150, 1]
    result = quick(likelihood="normal", draws=3000, exceeds=2200)
    for name, spread in [("expected_savings", line), ("savings", line + variance)]:
        exact = stats.t(10, intercept + slope * 150 - 3500, spread**0.5)
        expected = [exact.mean(), *exact.interval(0.95)]
        assert list(result.ols[name].values()) == pytest.approx(expected)
        assert getattr(result, name).tolist() == pytest.approx(expected, rel=0.01)
    assert result.probability_above(2200) == pytest.approx(exact.sf(2200), abs=0.01)
    assert result.ols["cv_rmse"] == pytest.approx(variance**0.5 / BILLS["kwh"].mean())
    assert result.fit["cv_rmse"] == pytest.approx(result.ols["cv_rmse"], rel=0.001)


def test_units_do_not_matter_and_a_seed_repeats():
    def in_mwh(table):
        return table.assign(kwh=table["kwh"] / 1000, cdd=table["cdd"] * 1.8)

    first = quick()
    assert (quick(in_mwh(BILLS), in_mwh(AFTER)).savings * 1000).tolist() == pytest.approx(
        first.savings.tolist()
    )
    assert quick().to_json() == first.to_json()
    assert quick(seed=1).savings["low"] != first.savings["low"]


def test_an_outlier_is_named_and_hardly_moves_the_slope():
    result = quick(BILLS.assign(kwh=BILLS["kwh"] - 5000 * (BILLS.index == 11)), draws=1500)
    assert result.parameters["mean"]["cdd"] == pytest.approx(9, rel=0.15)
    assert result.ols["parameters"]["cdd"] < 5
    assert result.baseline["outlier"].tolist() == [False] * 11 + [True]
    assert "row 11 with 1870" in result.warnings[0]
    assert result.fit["nmbe"] == pytest.approx(-5000 / 10 / (BILLS["kwh"].mean() - 5000 / 12), rel=0.1)


def test_conditions_outside_the_baseline_are_named():
    result = quick(reporting=pd.DataFrame({"cdd": [100, 500], "kwh": [4000, 7000]}))
    assert result.rows["outside_baseline"].tolist() == [False, True]
    assert "5 to 330, in row 1." in result.warnings[0]
    assert result.rows["savings"].sum() == pytest.approx(result.savings["mean"])
    assert result.rows["accumulated_high"].iloc[-1] == result.savings["high"]


def test_a_season_that_a_short_baseline_lacks_is_named():
    bills = BILLS.assign(month=pd.period_range("2023-01", periods=12, freq="M"))[:8]
    result = quick(
        bills, pd.DataFrame({"month": ["2024-08", "2024-09"], "cdd": 100, "kwh": 4000}), draws=None
    )
    assert "lacks the season in row 1 (2024-09-01)." in result.warnings[-1]


def test_a_fit_that_has_not_converged_gives_no_figure(tmp_path):
    with pytest.raises(zec.InputError, match="has not converged"):
        quick(draws=20, output=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_bills_of_unequal_length_and_a_column_of_means():
    days = np.array([31, 12, 45, 30, 28, 61, 33, 25, 30, 35, 20, 40])
    staff = np.array([20, 26, 22, 30, 21, 28, 35, 24, 31, 27, 33, 25])
    bills = pd.DataFrame({"days": days, "staff": staff, "kwh": days * (100 + 8 * staff) + NOISE / 4})
    result = quick(bills, pd.DataFrame({"days": [60], "staff": [25], "kwh": [15_000]}), x="staff", draws=None)
    assert holds(result.parameters.loc["intercept"], 100)
    assert holds(result.parameters.loc["staff"], 8)
    assert result.savings["mean"] == pytest.approx(3000, rel=0.02)


@pytest.mark.parametrize(
    ("heating", "cooling", "form"),
    [(80, 0, "heating"), (0, 120, "cooling"), (80, 120, "heating and cooling"), (0, 0, "linear")],
)
def test_the_form_and_its_balance_points_come_from_the_data(heating, cooling, form):
    kwh = 1000 + heating * (12 - MONTHLY_MEANS).clip(0) + cooling * (MONTHLY_MEANS - 17).clip(0) + NOISE / 20
    bills = pd.DataFrame({"temp": MONTHLY_MEANS * 1.8 + 32, "kwh": kwh})
    result = zec.savings(bills, bills.assign(kwh=kwh - 100), "kwh", temperature="temp")
    assert result.model["form"] == form
    assert holds(result.savings, 1200)
    for side, slope, fahrenheit in [("heating", heating, 53.6), ("cooling", cooling, 62.6)]:
        if slope:
            point = result.parameters.loc[f"{side}_balance_point"]
            assert point["mean"] == pytest.approx(fahrenheit, abs=0.6)
            assert 0.2 < point["high"] - point["low"] < 2
            assert result.parameters["mean"][f"{side}_slope"] == pytest.approx(slope / 1.8, rel=0.05)


def test_a_gaussian_process_follows_another_shape():
    temperature = np.random.default_rng(0).uniform(0, 30, 22)
    kwh = 1000 + 300 * np.sin(temperature / 4) + np.resize(NOISE, 22) / 20
    after = pd.DataFrame({"temp": [6, 19], "kwh": 800 + 300 * np.sin([6 / 4, 19 / 4])})
    result = zec.savings(pd.DataFrame({"temp": temperature, "kwh": kwh}), after, "kwh", [], "temp", form="gp")
    assert result.rows["savings"].tolist() == pytest.approx([200, 200], abs=20)


def test_daily_data_with_weekdays_lag_and_correlated_residuals():
    days, noise = weather(0)
    felt = days["temp"] / 2 + days["temp"].ewm(halflife=2).mean() / 2
    weekday = days["date"].dt.day_of_week
    days["kwh"] = 500 + 30 * (15 - felt).clip(0) + 200 * (weekday < 5) + 90 * (weekday == 5) + 25 * noise
    result, truth = saving_a_tenth(days)
    unforeseeable = 25 * (noise[365:].sum() - noise[:365].sum())
    assert result.savings["mean"] == pytest.approx(truth - unforeseeable, rel=0.02)
    for name, value in {"heating_slope": 30, "working_day": 200, "saturday": 90, "rho": 0.7}.items():
        assert result.parameters["mean"][name] == pytest.approx(value, rel=0.12)
    # Two years of 365 days, whose sums vary (1 + 0.7) / (1 - 0.7) times as much as independent ones.
    width = 2 * 1.96 * 25 * (2 * 365 * 1.7 / 0.3) ** 0.5
    assert result.savings["high"] - result.savings["low"] == pytest.approx(width, rel=0.35)
    assert result.ols["savings"]["high"] - result.ols["savings"]["low"] < width / 2
    assert abs(result.fit["nmbe"]) < 0.001


def test_a_gas_meter_that_reads_zero_all_summer():
    days, noise = weather(1)
    demand = 10 * (13 - days["temp"]).clip(0)
    result, truth = saving_a_tenth(days.assign(kwh=(demand + (demand > 0) * 8 * noise).clip(0).round()))
    assert holds(result.savings, truth)
    assert result.parameters["mean"]["sigma"] == pytest.approx(8 * 0.51**0.5, rel=0.3)


@pytest.mark.parametrize("x", [["--x", "cdd", "units"], ["--x", "cdd", "--x", "units"]])
def test_the_command_prints_json(x, tmp_path, monkeypatch, capsys):
    units = np.array([7, 3, 9, 4, 8, 2, 6, 5, 1, 9, 3, 6])
    BILLS.assign(units=units, kwh=BILLS["kwh"] + 500 * units).to_csv(tmp_path / "b.csv", index=False)
    AFTER.assign(units=4).to_csv(tmp_path / "r.csv", index=False)
    files = tmp_path / "b.csv", tmp_path / "r.csv"
    status, out, _ = run(monkeypatch, capsys, *files, "--energy", "KWH", *x, "--json", "--draws", 800)
    printed = json.loads(out)
    assert status == 0
    assert holds(printed["savings"], 4200 + 9 * 150 + 2000 - 3500)
    assert printed["savings"]["low"] < printed["expected_savings"]["low"]
    assert {"intercept", "cdd", "units"} < printed["parameters"].keys()
    assert list(printed["parameters"]["units"]) == ["mean", "low", "high", "r_hat", "ess"]


def test_the_report_keeps_users_text_as_text_and_their_files_whole(tmp_path, monkeypatch, capsys):
    name = r"<b>$\frac$"
    for file, table in [("b.csv", BILLS), ("r.csv", AFTER)]:
        table.rename(columns={"cdd": name}).to_csv(tmp_path / file, index=False)
    options = [tmp_path / "b.csv", tmp_path / "r.csv", "--energy", "kwh", "--x", name, "--draws", 800]
    status, out, _ = run(monkeypatch, capsys, *options, "--output", tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert status == 0
    assert "Probability of saving more than 0: 100.0%" in out
    assert page.count("<svg") == 5
    assert "<b>" not in page
    assert str(tmp_path) not in page
    assert pd.read_csv(tmp_path / "savings.csv")["measured"].tolist() == [3500]

    (tmp_path / "savings.csv").write_text("mine")
    status, _, error = run(monkeypatch, capsys, *options, "--output", tmp_path)
    assert (status, (tmp_path / "savings.csv").read_text()) == (2, "mine")
    assert "savings.csv: this file of yours would be overwritten" in error


@pytest.mark.parametrize(
    ("baseline", "options", "message"),
    [
        (BILLS[:4], {}, "too few rows. The baseline has 4 .* at least 5"),
        (BILLS.assign(cdd=7), {}, "'cdd' is constant: it is 7 in every baseline row, row 0 to row 11"),
        (BILLS.assign(kwh=0), {}, "'kwh' is constant"),
        (BILLS.assign(f=CDD * 1.8), {"x": ["cdd", "f"]}, "'f' duplicates 'cdd'"),
        (BILLS.assign(f=BILLS["kwh"]), {"x": ["cdd", "f"]}, "'f' duplicates 'kwh'"),
        (BILLS, {"x": ["cdd", "CDD"]}, "'cdd' is duplicated in the options"),
        (BILLS.assign(kwh=BILLS["kwh"] * 1000), {"priors": "paper"}, "the paper's priors need"),
        (BILLS, {"form": "gp"}, "Name its column with --temperature"),
        (BILLS, {"likelihood": "students"}, "Did you mean 'student'"),
        (BILLS, {"split": "2024-01-01"}, "--split needs dates"),
        (BILLS, {"split": "1 May"}, "'1 May' is not a date"),
        (BILLS.assign(days=30), {}, "reporting DataFrame: the rows have no dates or numbers of days"),
        (BILLS[:0], {}, "no rows"),
    ],
)
def test_bad_input_gets_one_message(baseline, options, message):
    with pytest.raises(zec.InputError, match=message):
        quick(baseline, AFTER.assign(f=1), **options)


def test_a_running_total_is_refused():
    bills = BILLS.assign(kwh=BILLS["kwh"].cumsum(), month=pd.period_range("2023-01", periods=12, freq="M"))
    with pytest.raises(zec.InputError, match="running total"):
        quick(bills, AFTER.assign(month="2024-06"))
