"""Runs that are broken off, repeated, edited or batched lose nothing."""

import json
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest
from conftest import SETTINGS, write_config

import zec
from zec.commands.calibrate import calibrate_all
from zec.store.folder import Folder

SMALL = {"keep": 2, "joint": False, "budget": 12}


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != ".lock")
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}


def cached(folder):
    return len(list(folder.glob("cache/*.npy")))


@pytest.fixture(scope="module")
def unbroken(office, tmp_path_factory):
    """A small run by one worker."""
    config = write_config(office, "small", search=SMALL)
    return zec.calibrate(config, jobs=1, output=tmp_path_factory.mktemp("unbroken"), quiet=True).path


def start(config, folder, runs):
    """The command, once it has stored this many runs."""
    process = psutil.Popen(
        [sys.executable, "-m", "zec", "calibrate", config, "--jobs", "2", "--output", folder],
        stderr=subprocess.PIPE,
        # A shell's background job, as the tests may be, ignores Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while cached(folder) < runs:
        assert process.poll() is None
        time.sleep(0.02)
    return process


def test_a_run_ends_the_same_after_ctrl_c_a_kill_and_a_dead_worker(office, unbroken, tmp_path):
    config, folder = office / "small.yaml", tmp_path / "run"
    for stop, runs, status in ((signal.SIGINT, 4, 130), (signal.SIGKILL, 9, -9)):
        process = start(config, folder, runs)
        workers = process.children()
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate(timeout=60)[1]
        assert process.returncode == status
        _, alive = psutil.wait_procs(workers, timeout=10)
        assert [worker for worker in alive if worker.status() != psutil.STATUS_ZOMBIE] == []
    process = start(config, folder, cached(folder) + 1)
    next(child for child in process.children() if "LokyProcess" in " ".join(child.cmdline())).kill()
    process.communicate(timeout=300)
    assert process.returncode == 0
    assert contents(folder) == contents(unbroken)


def test_a_full_disk_stops_the_run_and_the_same_command_goes_on(office, unbroken, tmp_path, monkeypatch):
    from zec.engine import cache

    write, written = cache.write_atomically, []

    def filling(path, content):
        if len(written) == 6:
            raise OSError(28, "No space left on device")
        written.append(write(path, content))

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(cache, "write_atomically", filling)
        zec.calibrate(office / "small.yaml", output=tmp_path, quiet=True)
    zec.calibrate(office / "small.yaml", output=tmp_path, quiet=True)
    assert contents(tmp_path) == contents(unbroken)


def test_a_finished_run_is_left_as_the_user_has_it(office, unbroken, tmp_path):
    folder = shutil.copytree(unbroken, tmp_path / "run")
    (folder / "best.idf").write_text("my own edits")
    before = contents(folder)
    zec.calibrate(office / "small.yaml", output=folder, quiet=True)
    assert contents(folder) == before


def test_adding_a_period_searches_only_that_one_and_keeps_the_old_results(office, unbroken, tmp_path, capsys):
    folder = shutil.copytree(unbroken, tmp_path / "run")
    (folder / "notes.txt").write_text("mine")
    periods = SETTINGS["periods"] | {
        "calibration": [["2017-03-10", "2017-03-12"], ["2017-03-17", "2017-03-19"]]
    }
    run = zec.calibrate(write_config(office, "longer", search=SMALL, periods=periods), output=folder)
    old = {name: content for name, content in contents(unbroken).items() if not name.startswith("cache")}
    assert contents(folder / "previous/1") == old
    assert (folder / "notes.txt").read_text() == "mine"
    assert (folder / "models/P2_M1.idf").read_bytes() == old["models/P1_M1.idf"]
    reused = sum(run.manifest["simulations"].values()) - (cached(folder) - cached(unbroken))
    assert reused >= json.loads(old["run.json"])["simulations"]["search"]
    assert "previous" in capsys.readouterr().err


def test_two_runs_cannot_share_a_folder(office, tmp_path):
    with Folder(tmp_path).locked(), pytest.raises(zec.InputError, match="another zec is using"):
        zec.calibrate(office / "config.yaml", output=tmp_path)


def test_a_batch_goes_on_past_a_bad_config(office, unbroken, tmp_path):
    shutil.copytree(unbroken, tmp_path / "small")
    configs = [write_config(office, "bad", model="absent.idf"), office / "small.yaml"]
    summary = calibrate_all(configs, output=tmp_path, quiet=True)
    assert list(summary["status"]) == ["bad input", "done"]
    assert "absent.idf" in summary["message"][0]
    done = subprocess.run(
        [sys.executable, "-m", "zec", "calibrate", *configs, "--output", tmp_path],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and "bad input" in done.stdout and "done" in done.stdout


def test_a_cluster_that_loses_a_worker_gives_the_same_files(office, unbroken, tmp_path):
    from concurrent.futures import ThreadPoolExecutor

    from distributed import LocalCluster

    def kill_one(cluster):
        while cached(tmp_path) < 5:
            time.sleep(0.02)
        psutil.Process(cluster.workers[0].pid).kill()

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, **options) as cluster, ThreadPoolExecutor() as threads:
        killed = threads.submit(kill_one, cluster)
        zec.calibrate(office / "small.yaml", output=tmp_path, scheduler=cluster.scheduler_address, quiet=True)
        killed.result()
    assert contents(tmp_path) == contents(unbroken)
