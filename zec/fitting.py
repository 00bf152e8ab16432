"""The calibration proper: every period's search, the joint fit, and what they say about the genes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from zec.bench import Bench, Model
from zec.config.settings import Config
from zec.errors import InputError
from zec.model.building import Building
from zec.model.genome import Genome, resolve_genes
from zec.progress import Progress
from zec.project import Project
from zec.search.algorithms import genetic, guided
from zec.search.course import Course
from zec.search.joint import JointSearch, joint_start, load_evidence
from zec.search.population import Kept, Population
from zec.search.sensitivities import Sensitivities
from zec.search.space import Space
from zec.search.tasks import Results, Run, complete, together
from zec.validation import tables, uncertainty
from zec.validation.stretches import stretches

DRAWS = 16
JOINT = "all"


@dataclass(frozen=True)
class Fit:
    models: dict[str, np.ndarray]
    """The genes' values of each kept model, by its name."""
    draws: list[np.ndarray]
    """Values drawn from the joint fit's uncertainty."""
    record: dict[str, Any]
    """What the run folder keeps of the calibration."""


def genes_of(config: Config, config_file: Path, building: Building, measured: Sequence[str]) -> Genome:
    """The config's genes. The joint fit also gets a hidden one on the internal gains."""
    try:
        return resolve_genes(building, config.parameters, measured, gains_factor=config.search.joint)
    except InputError as error:
        raise InputError(f"{config_file}: {error}") from None


def expected_simulations(project: Project, genome: Genome) -> tuple[int, int]:
    """About how many runs the search and the joint fit take for each period."""
    search, layout = project.config.search, project.layout
    space = Space(genome.genes)
    probes = len(layout.gene_probes(space))
    guided_runs = min(search.budget, 3 * (probes + 7) + search.keep + 2)
    joint_runs = 3 * (Sensitivities(space, layout).runs + 3) + search.keep
    return guided_runs if search.method == "guided" else search.budget, joint_runs * search.joint


def fit(project: Project, genome: Genome, bench: Bench, progress: Progress) -> Fit:
    """Search the calibration periods. Nothing of the checking period is within reach of this function."""
    settings, space, layout = project.config.search, Space(genome.genes), project.layout
    courses = [project.course(period) for period in project.campaign.calibration]
    searches = [Population(space, course, settings.seed, settings.budget) for course in courses]
    search_runs, joint_runs = expected_simulations(project, genome)

    def evaluate(runs: list[Run]) -> Results:
        if energies := [search.best.energy for search in searches if search.best]:
            progress.best(sum(energies))
        models = (
            Model(genome.building, genome.envelope, partial(genome.fill, values=run.values)) for run in runs
        )
        return bench.run(
            [bench.on_course(m, run.course, run.floating) for m, run in zip(models, runs, strict=True)]
        )

    bench.engine.purpose = "search"
    progress.stage("Searching", search_runs * len(courses))
    algorithm = guided if settings.method == "guided" else genetic
    probes = layout.gene_probes(space)
    linear = complete(together([algorithm(search, probes, settings.keep) for search in searches]), evaluate)
    kept: dict[int | str, list[Kept]] = {
        k: search.kept(settings.keep) for k, search in enumerate(searches, 1)
    }
    if not any(kept.values()):
        raise InputError(
            f"{genome.building.path}: EnergyPlus failed on every candidate: {bench.last_failure} "
            "Narrow the ranges in `parameters` to values that the model can take."
        )
    agreed = joint_start(space, searches, linear)

    joint = None
    if settings.joint:
        bench.engine.purpose = "joint"
        progress.stage("Fitting all periods", joint_runs * len(courses))
        joint = complete(
            JointSearch(space, layout, courses).fit([agreed, space.start], settings.keep, settings.seed),
            evaluate,
        )
    if joint:
        kept[JOINT] = joint.kept
        posterior = uncertainty.estimate(space, joint.evidence, joint.excess)
    elif evidence := load_evidence(space, linear, agreed):
        posterior = uncertainty.estimate(space, evidence)
    else:
        posterior = uncertainty.unknown(space, agreed)

    rows = [(f"P{k}_M{j}", k, j, model) for k, models in kept.items() for j, model in enumerate(models, 1)]
    zones = project.campaign.measured
    record = {
        "genes": _genes(posterior),
        "models": [
            {
                "model": name,
                "period": k,
                "rank": j,
                "energy_kwh": m.energy_kwh,
                "values": m.values[space.visible].tolist(),
            }
            for name, k, j, m in rows
        ],
        "offsets": dict(
            zip(zones, (joint.offsets if joint else np.zeros(len(zones))).round(4).tolist(), strict=True)
        ),
        "trade_offs": [[a, b, round(float(r), 3)] for a, b, r in posterior.trade_offs()],
        "gains_factor": posterior.gains_factor,
        "unexplained": _unexplained(project, courses, joint.unexplained) if joint else [],
        "periods": [tables.period(search.course) | {"convergence": search.history} for search in searches],
        "notes": [*genome.notes, *_shortfalls(kept, settings.keep, settings.joint, bench.last_failure)],
    }
    draws = posterior.draws(DRAWS, settings.seed) if joint else []
    return Fit({name: model.values for name, _, _, model in rows}, draws, record)


def _genes(posterior: uncertainty.Posterior) -> list[dict[str, Any]]:
    low, high = posterior.interval()
    described = ("object", "name", "field", "start", "key", "label", "unit")
    table = pd.DataFrame(
        [{column: getattr(gene, column) for column in described} for gene in posterior.space.genes]
    )
    table = table.assign(low=low, high=high, identified=posterior.identified)
    table = table.assign(
        range_low=posterior.space.low, range_high=posterior.space.high, continuous=~posterior.space.discrete
    )
    return table[posterior.space.visible].to_dict("records")


def _unexplained(
    project: Project, courses: Sequence[Course], steps: Sequence[np.ndarray]
) -> list[dict[str, str]]:
    return [
        stretch
        for course, marked in zip(courses, steps, strict=True)
        for stretch in stretches(marked, course.window.times[course.lead :], project.campaign)
    ]


def _shortfalls(kept: dict[int | str, list[Kept]], keep: int, joint: bool, failure: str) -> list[str]:
    notes = [
        f"Period {k} has only {len(models)} of {keep} models: no more distinct ones ran within the budget."
        for k, models in kept.items()
        if len(models) < keep
    ]
    if joint and JOINT not in kept:
        notes.append(f"There is no joint model, because EnergyPlus failed on it: {failure}")
    return notes
