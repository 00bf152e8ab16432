from datetime import date
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from synthetic_run import synthetic_run

import zec
from zec.inputs.periods import Period
from zec.reporting import figures
from zec.reporting.figures.saving import FIGURES

ZONES = [r"$x^2\frac$", "</text><b>", "=SUM(1)"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return synthetic_run(tmp_path_factory.mktemp("run"), ZONES, days=2, models=5, failed=1)


def texts(svg):
    return {text.text for text in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")}


def test_every_figure_is_saved_and_names_stay_text(run, tmp_path):
    zec.report(run.path, figures=tmp_path / "slides", format="svg")
    saved = {path.stem: texts(path) for path in (tmp_path / "slides").iterdir()}
    assert set(saved) == set(figures.__all__) - {"measurements", "save", "save_all"}
    for name in ("zone_errors", "hourly_errors", "floor_plan"):
        assert set(ZONES) <= saved[name]


def test_a_run_with_little_in_it_is_drawn_too(tmp_path):
    run = synthetic_run(
        tmp_path, ["Barn"], models=1, genes=1, days=2, mean=0.5, own_model="mine", joint=False
    )
    for figure in FIGURES:
        assert figure(run).axes


def test_a_zone_s_figure_holds_its_own_temperatures(run):
    lines = figures.temperatures(str(run.path), ZONES[1]).axes[0].lines
    own = run.temperatures[run.temperatures["zone"] == ZONES[1]]
    for line, column in zip(lines, ("measured", "uncalibrated", "calibrated"), strict=True):
        np.testing.assert_array_equal(line.get_ydata(), own[column])


def test_unknown_names_get_the_nearest_known_one(run):
    with pytest.raises(zec.InputError, match=r"=SUM\(1\)"):
        figures.temperatures(run, "=SUM(2)")
    with pytest.raises(zec.InputError, match="logNSE"):
        figures.energy_against_index(run, "logNS")


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml")])
def test_saving_again_gives_the_same_bytes(run, tmp_path, name, start):
    first, again = (figures.save(figures.convergence(run), tmp_path / name).read_bytes() for _ in range(2))
    assert first == again
    assert first.startswith(start)


def test_a_file_of_the_user_s_is_never_replaced(run, tmp_path):
    (tmp_path / "floor_plan.png").write_text("the architect's")
    with pytest.raises(zec.InputError, match=r"floor_plan\.png: zec did not draw"):
        zec.report(run.path, figures=tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["the architect's"]
    with pytest.raises(zec.InputError, match="png or svg"):
        zec.report(run.path, figures=tmp_path, format="jpg")


def test_measurements_join_each_logger_s_own_stamps_but_no_gap(tmp_path):
    times = pd.date_range("2017-03-20", periods=10 * 48, freq="30min", tz="Europe/Madrid")
    readings = pd.DataFrame({ZONES[0]: 20.0, "_hall": 18.0}, times)
    readings.iloc[::2, 0] = readings.iloc[100:140, 1] = np.nan
    periods = [
        Period(date(2017, 3, 22), date(2017, 3, 24), 2),
        Period(date(2017, 3, 26), date(2017, 3, 28), 2),
    ]
    figure = figures.measurements(readings, pd.Series(times.hour < 8, times), periods[:1], periods[1])
    assert [np.isnan(line.get_ydata()).sum() for line in figure.axes[1].lines] == [0, 1]
    assert {ZONES[0], "_hall", "P1", "HVAC may run"} <= texts(figures.save(figure, tmp_path / "a.svg"))
