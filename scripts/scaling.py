"""What a candidate costs, and how zec scales with workers, zones, runs and the checking period.

python scripts/scaling.py FOLDER [--parts parent_memory worker_memory zones candidate workers]

`workers` needs an idle machine.
"""

import argparse
import resource
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import baseline
import numpy as np
import psutil
from offices import compact_plan, corridor_plan, office
from synthetic import ONE_PERIOD, command, judge, timed, write_config

import zec
from zec.bench import Model
from zec.config.load import load_config
from zec.engine.cache import Engine
from zec.engine.pool import Pool
from zec.model.genome import resolve_genes
from zec.project import Project
from zec.search.space import Space
from zec.store.run import Run

SEED = 31
SEARCH_ONLY = {"keep": 1, "joint": False}


def prepared(folder: Path, name: str, rooms: list | None = None, **changes: object) -> Path:
    """A config with exact measurements, for the 25-zone office or for these rooms."""
    if rooms:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.idf").write_text(office(rooms))
        changes["model"] = f"{name}.idf"
    zec.synthesize(config := write_config(folder, name, **changes), seed=SEED)
    return config


def candidate(folder: Path) -> None:
    """The same random candidates each way, at full resolution. Then zec's whole command on other truths,
    against 3,200 of the plain pipeline's candidates. zec's CPU includes starting its workers."""
    project = Project.load(load_config(prepared(folder, "candidate", periods=ONE_PERIOD)))
    genome = resolve_genes(project.building, project.config.parameters, project.campaign.measured)
    points = np.random.default_rng(SEED).random((40, len(genome.genes)))
    candidates = list(map(Space(genome.genes).values, points))
    energy = baseline.objective(project, genome, folder)
    with timed() as plain:
        for values in candidates:
            energy(values)
    with timed() as ours, Pool(1) as pool, Engine(pool, folder / "candidates") as engine:
        bench, course = project.bench(engine), project.course(project.campaign.calibration[0])
        models = (Model(genome.building, genome.envelope, partial(genome.fill, values=v)) for v in candidates)
        bench.run([bench.on_course(model, course, floating=False) for model in models])
    each = plain.cpu / len(points), ours.cpu / len(points), ours.cpu / plain.cpu
    print("a candidate: plain {:.2f} s, zec {:.2f} s of CPU, {:.0%}".format(*each), flush=True)
    for seed in range(SEED + 1, SEED + 5):
        config = write_config(folder, f"truth {seed}", periods=ONE_PERIOD, search=SEARCH_ONLY)
        truth = zec.synthesize(config, seed=seed).files[2]
        cpu, run = command("calibrate", config, "--quiet").cpu, Run(config.with_suffix(""))
        print(
            f"truth {seed}: {run.manifest['simulations']['search']} simulations, {cpu:.1f} s of CPU,",
            f"{3200 * each[0] / cpu:.0f} times less; {run.models['energy_kwh'][0]:.2f} kWh,",
            judge(run.best_idf, truth),
            flush=True,
        )


def workers(folder: Path) -> None:
    one = prepared(folder, "one period", periods=ONE_PERIOD)
    short = prepared(folder, "one period, short", periods=ONE_PERIOD, search={"joint": False, "keep": 10})
    sixteen = prepared(folder, "16 periods", compact_plan(), search=SEARCH_ONLY)
    for config in (one, short, sixteen):
        alone, both = (
            command("calibrate", config, "-q", "--jobs", n, "--output", folder / f"{config.stem} {n}")
            for n in (1, 2)
        )
        print(f"{config.stem}: 1 worker {alone.wall:.0f} s, 2 workers {both.wall:.0f} s")
        print(f"  {alone.wall / both.wall:.2f} times as fast", flush=True)


def zones(folder: Path) -> None:
    for wings in (1, 4):
        config = prepared(
            folder, f"{25 * wings} zones", corridor_plan(wings), periods=ONE_PERIOD, search=SEARCH_ONLY
        )
        run = zec.calibrate(config, quiet=True)
        error = run.results["summary"]["best"]["zone_rmse"]
        print(f"{config.stem}: {run.manifest['simulations']}, zone RMSE {error:.3f} K", flush=True)


def worker_memory(folder: Path) -> None:
    """Short runs, as the engine leaks by the run and not by the step."""
    periods = ONE_PERIOD | {"calibration": [["2017-03-18"] * 2], "lead_in": 1}
    project = Project.load(load_config(prepared(folder, "memory", compact_plan(), periods=periods)))
    course = project.course(project.campaign.calibration[0]).coarse
    run = project.bench(None).on_course(Model.of(project.building), course, floating=False).simulation
    sizes = []
    with Pool(1) as pool:
        for _ in pool.run([replace(run, idf=f"{run.idf}\n! {number}") for number in range(2000)], None):
            sizes.append(max(map(_megabytes, psutil.Process().children())))
    print(
        "a worker's largest size, MB, in each 250 of 2,000 runs:",
        [max(sizes[k : k + 250]) for k in range(0, 2000, 250)],
    )


def _megabytes(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss // 10**6
    except psutil.NoSuchProcess:
        return 0


def parent_memory(folder: Path) -> None:
    """Models are scored in batches, so the peak does not grow beyond a few of them."""
    checking = [date(2017, 4, 1), date(2017, 4, 1) + timedelta(days=139)]
    config = prepared(
        folder, "long", periods=ONE_PERIOD | {"checking": checking}, search={"keep": 4, "joint": False}
    )
    zec.calibrate(config, quiet=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
    print(f"the parent's peak with 140 days of checking: {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (parent_memory, worker_memory, zones, candidate, workers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments.folder)
