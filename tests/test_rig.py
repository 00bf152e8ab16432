"""The rig holds a zone at its measured temperatures, on the right clock, as a stock EnergyPlus would."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from conftest import FORMULA_ZONE, MARKUP_ZONE, SETTINGS, write_config
from synthetic import energyplus

import zec
from zec.bench import Model
from zec.config.load import load_config
from zec.engine.cache import Engine
from zec.engine.pool import Pool
from zec.model.building import load_building
from zec.project import Project
from zec.validation.building import INDOORS, OUTDOORS, step_response


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with Pool(1) as pool, Engine(pool, tmp_path_factory.mktemp("cache")) as engine:
        yield engine


def true_model(config, engine):
    """The project's bench and first course, with the model that made its measurements."""
    project = Project.load(load_config(config))
    model = Model.of(load_building(config.parent / "loggers_truth.idf"))
    return project.bench(engine), model, project.course(project.campaign.calibration[0])


def watts(bench, model, course):
    [load] = bench.run([bench.on_course(model, course, floating=False)])
    return np.abs(load[course.scored]).mean()


def remade(workspace, model=lambda text: text, **changes):
    """A config whose measurements are simulated afresh."""
    for file in workspace.glob("loggers*"):
        file.unlink()
    (workspace / "office.idf").write_text(model((workspace / "office.idf").read_text()))
    zec.synthesize(config := write_config(workspace, **changes), truth=workspace / "truth.yaml")
    return config


def test_the_true_model_needs_next_to_no_energy_unless_the_readings_are_shifted(office, engine):
    bench, model, course = true_model(office / "config.yaml", engine)
    exact = watts(bench, model, course)
    assert exact < 1
    for steps in (-4, -1, 1, 4):
        assert (
            watts(bench, model, replace(course, setpoints=np.roll(course.setpoints, steps, axis=0)))
            > 10 * exact
        )


def test_the_true_model_floats_along_the_readings(office, engine):
    bench, model, course = true_model(office / "config.yaml", engine)
    [temperature] = bench.run([bench.on_course(model, course, floating=True)])
    assert np.abs(temperature - course.measured)[course.scored].max() < 0.01


def test_the_stock_engine_gets_the_same_energy_from_the_exported_rig(workspace, engine):
    config = write_config(workspace, search={"denoise": False})
    assert not zec.check(config, rig=workspace / "rig").problems
    idf = workspace / "rig/P1.idf"
    idf.write_text(idf.read_text() + "OutputControl:Files,Yes;")
    assert energyplus(idf, workspace / "rig/P1.epw", workspace / "out")
    joules = pd.read_csv(workspace / "out/eplusout.csv").filter(like="Energy").sum(axis=1).to_numpy()

    project = Project.load(load_config(config))
    bench, course = project.bench(engine), project.course(project.campaign.calibration[0])
    [load] = bench.run([bench.on_course(Model.of(project.building), course, floating=False)])
    assert joules[course.lead :][course.scored[:, 0]].sum() / 3.6e6 == pytest.approx(
        course.energy(load), rel=0.005
    )


@pytest.mark.parametrize(
    "changes",
    [
        {"measurements": {"files": "loggers.csv", "kind": "operative"}},
        {"measurements": {"files": "loggers.csv", "zones": {MARKUP_ZONE: "only sensor"}}},
        {"hvac": "never"},
    ],
    ids=["operative sensors", "a zone with no sensor", "no plant"],
)
def test_other_campaigns_need_next_to_no_energy_too(workspace, engine, changes):
    assert watts(*true_model(remade(workspace, **changes), engine)) < 4


def test_a_gap_is_not_scored_and_does_not_upset_the_rest(workspace, engine):
    readings = pd.read_csv(workspace / "loggers.csv", index_col=0)
    readings.iloc[readings.index.slice_indexer("2017-03-18T02", "2017-03-18T14"), 1] = np.nan
    readings.to_csv(workspace / "loggers.csv")
    bench, model, course = true_model(workspace / "config.yaml", engine)
    assert bench.measured[1] == FORMULA_ZONE
    assert course.scored[:, 0].sum() - course.scored[:, 1].sum() >= 12 * 4
    assert watts(bench, model, course) < 1


def test_local_stamps_across_a_clock_change_equal_utc_stamps(workspace):
    periods = SETTINGS["periods"] | {"calibration": [["2017-03-10", "2017-03-13"]]}
    readings = pd.read_csv(workspace / "loggers.csv", index_col=0, parse_dates=True)
    courses = []
    for clock in ("UTC", "America/New_York"):
        readings.tz_convert(clock).tz_localize(None).to_csv(workspace / "loggers.csv")
        config = write_config(
            workspace, periods=periods, measurements={"files": "loggers.csv", "timezone": clock}
        )
        project = Project.load(load_config(config))
        courses.append(project.course(project.campaign.calibration[0]))
    np.testing.assert_array_equal(courses[0].setpoints, courses[1].setpoints)


def test_a_zone_multiplier_multiplies_the_load(office, engine, tmp_path):
    bench, _, course = true_model(office / "config.yaml", engine)
    text = (office / "office.idf").read_text()
    (tmp_path / "three.idf").write_text(text.replace("1,                   !- Multiplier", "3,", 1))
    models = [Model.of(load_building(path)) for path in (office / "office.idf", tmp_path / "three.idf")]
    one, three = bench.run([bench.on_course(model, course, floating=False) for model in models])
    np.testing.assert_allclose(three, one * [3, 1], atol=0.1)


@pytest.mark.parametrize(("sides", "mirrored"), [((1,), True), ((1, -1), False)], ids=["screens", "closed"])
def test_shades_lose_their_backs_only_where_that_changes_nothing(office, engine, tmp_path, sides, mirrored):
    bench, _, _ = true_model(office / "config.yaml", engine)
    text = (office / "office.idf").read_text()
    for k in range(12):
        corners = [(k - 3, -2, 6), (k - 3, -2, 0), (k - 2, -2, 0), (k - 2, -2, 6)]
        for side in sides:
            vertices = ",".join(str(value) for corner in corners[::side] for value in corner)
            text += f"Shading:Building:Detailed,Screen {k} {side},,4,{vertices};\n"
    (tmp_path / "shaded.idf").write_text(text)
    _, rig = bench.rigged(Model.of(load_building(tmp_path / "shaded.idf")))
    assert (not rig.diagnostics) == mirrored


def test_a_kiva_foundation_runs(office, engine, tmp_path):
    bench, _, course = true_model(office / "config.yaml", engine)
    text = (
        (office / "office.idf")
        .read_text()
        .replace("Ground,              !- Outside Boundary Condition\n  ,", "Foundation, Slab,", 1)
    )
    text += f"Foundation:Kiva,Slab; SurfaceProperty:ExposedFoundationPerimeter,{MARKUP_ZONE} Floor,"
    text += "ExposedPerimeterFraction,,0.7;"
    (tmp_path / "kiva.idf").write_text(text)
    assert 5 < watts(bench, Model.of(load_building(tmp_path / "kiva.idf")), course) < 500


def test_the_step_test_measures_an_added_airflow_and_an_added_capacity(office, engine, tmp_path):
    bench, _, course = true_model(office / "config.yaml", engine)
    own = (office / "office.idf").read_text()
    leaky = own + f"ZoneInfiltration:DesignFlowRate,Leak,{FORMULA_ZONE},Always,Flow/Zone,0.02;"
    heavy = own.replace("4,                   !- Temperature Capacity", "14, !")
    figures = []
    for text in (own, leaky, heavy):
        (tmp_path / "model.idf").write_text(text)
        job = bench.step_test(
            Model.of(load_building(tmp_path / "model.idf")), course.window.period.first, INDOORS, OUTDOORS
        )
        coefficient, hours = step_response(*bench.run([job]))
        figures.append((coefficient, coefficient * hours))
    assert figures[1][0] - figures[0][0] == pytest.approx(0.02 * 1.28 * 1006, rel=0.03)
    assert figures[2][1] - figures[0][1] == pytest.approx(10 * 162 * 1.21 * 1010 / 3600, rel=0.06)
