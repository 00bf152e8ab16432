"""A run that crashes the engine or hangs is one failure, and the others go on."""

from dataclasses import replace

import numpy as np
import pytest

from zec.bench import Model
from zec.config.load import load_config
from zec.engine.cache import Engine
from zec.engine.pool import Pool
from zec.engine.simulation import Failure
from zec.project import Project

# An Erl loop that takes the engine many minutes.
ENDLESS = """
EnergyManagementSystem:ProgramCallingManager, Calls, BeginTimestepBeforePredictor, Outer;
EnergyManagementSystem:Program, Outer, WHILE 1 > 0, RUN Inner, ENDWHILE;
EnergyManagementSystem:Subroutine, Inner, SET n = 0, WHILE n < 900000, SET n = n + 1, ENDWHILE;
"""


@pytest.fixture(scope="module")
def good(office):
    project = Project.load(load_config(office / "config.yaml"))
    course = project.course(project.campaign.calibration[0]).coarse
    return project.bench(None).on_course(Model.of(project.building), course, floating=False).simulation


def test_failures_of_every_kind_leave_the_other_runs_alone(good, tmp_path):
    refused = replace(good, idf=good.idf.replace("Construction,Roof,Gravel", "Construction,Roof,Grovel"))
    runs = [
        replace(good, idf=""),
        good,
        refused,
        replace(good, idf=good.idf + ENDLESS),
        replace(good, idf=good.idf + "\n"),
    ]
    with Pool(2, patience=8) as pool, Engine(pool, tmp_path) as engine:
        empty, first, refusal, hung, second = engine.run(runs)
    assert isinstance(empty, Failure)
    assert hung == Failure("the engine crashed or hung")
    assert "GROVEL" in refusal.reason.upper()
    assert first.shape == (144, 2)
    np.testing.assert_array_equal(first, second)
    assert len(engine.failed) == 3
    assert len(list(tmp_path.iterdir())) == 5


def test_a_stored_run_is_not_simulated_again_unless_its_file_is_cut_short(good, tmp_path):
    with Pool(1) as pool, Engine(pool, tmp_path) as engine:
        first, _ = engine.run([good, good])
        engine.run([good])
        assert engine.simulated == {"validation": 1}
        (stored := next(tmp_path.glob("*.npy"))).write_bytes(stored.read_bytes()[:200])
        np.testing.assert_array_equal(engine.run([good])[0], first)
        assert engine.simulated == {"validation": 2}


def test_whatever_decides_a_run_changes_its_key(good):
    scenario = good.scenario
    changes = [
        {"epw": scenario.epw + "\n"},
        {"files": {"a.csv": b"1"}},
        {"files": {"a.csv": b"2"}},
        {"values": scenario.values + 1e-9},
    ]
    keys = {good.key, *(replace(good, scenario=replace(scenario, **change)).key for change in changes)}
    assert len(keys) == 5


def test_a_schedulers_grant_limits_the_default_jobs(monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "1")
    assert (Pool().jobs, Pool(3).jobs) == (1, 3)
