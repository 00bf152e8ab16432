"""Stored models on the checking period. Each is simulated from the very file that the user gets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from zec.bench import Bench, Model
from zec.checks import clock_shift_of, metered_heating, ordinary_plant
from zec.errors import InputError
from zec.model.building import load_building
from zec.progress import Progress
from zec.project import Project
from zec.search import errors
from zec.search.course import Course
from zec.validation import building, tables
from zec.validation.ranking import UNCALIBRATED, Trial, rank_models
from zec.validation.stretches import stretches
from zec.validation.verdict import CLOSE_KELVIN, judge

_VALUES_AT_ONCE = 4_000_000
_MODELS_AT_ONCE = 48


@dataclass(frozen=True)
class Assessment:
    results: dict[str, Any]
    tables: dict[str, pd.DataFrame]
    best: bytes


def stored_model(project: Project, path: Path, files_folder: Path) -> Model:
    """A model of the project's building, from its file."""
    loaded = load_building(path, files_folder)
    if odd := {zone.name for zone in loaded.zones} ^ set(project.campaign.zones):
        raise InputError(
            f"{path}: its zones are not those of the calibrated building: '{min(odd)}' is in only one. "
            "Take this file out of the folder, or calibrate it on its own."
        )
    return Model.of(loaded)


def try_uncalibrated(project: Project, bench: Bench, course: Course) -> np.ndarray:
    """The user's own model's free-floating temperatures. Refuses a model that the engine cannot run."""
    model = Model.of(project.building)
    temperature, _ = bench.run([bench.on_course(model, course, floating) for floating in (True, False)])
    if temperature is None:
        raise InputError(
            f"{project.building.path}: EnergyPlus cannot run this model: {bench.last_failure} "
            "Mend that in the model, and try again."
        )
    return temperature


def assess(
    project: Project,
    bench: Bench,
    progress: Progress,
    calibration: Mapping[str, Any],
    files: Mapping[str, Path],
    draws: Sequence[Path],
    files_folder: Path,
) -> Assessment:
    """Rank the models in `files`, by name, and describe the best."""
    campaign, steps = project.campaign, project.campaign.steps_per_hour
    offsets = np.array([calibration["offsets"].get(zone, 0.0) for zone in campaign.measured])
    course = project.course(campaign.checking).less(offsets)
    bench.engine.purpose = "validation"
    progress.stage("Checking", 2 * (len(files) + len(draws) + 3))

    @lru_cache(maxsize=8)
    def model(name: str) -> Model:
        return (
            Model.of(project.building)
            if name == UNCALIBRATED
            else stored_model(project, files[name], files_folder)
        )

    def both_runs(names: Sequence[str]) -> Iterator[tuple[str, np.ndarray | None, np.ndarray | None]]:
        at_once = int(np.clip(_VALUES_AT_ONCE // course.measured.size, 2, _MODELS_AT_ONCE))
        for first in range(0, len(names), at_once):
            some = names[first : first + at_once]
            results = bench.run(
                [bench.on_course(m, course, floating) for m in map(model, some) for floating in (True, False)]
            )
            yield from zip(some, results[::2], results[1::2], strict=True)

    def trials() -> Iterator[Trial]:
        for name, temperature, load in both_runs([UNCALIBRATED, *files]):
            if temperature is None or load is None:
                yield Trial(name, np.full(course.measured.shape, np.nan), np.nan)
            else:
                yield Trial(name, temperature, course.energy(load))

    settings, genes = project.config.validation, len(calibration["genes"])
    ranked = rank_models(
        trials(),
        course.measured,
        course.scored,
        np.array(project.volumes),
        campaign.measured,
        settings,
        genes,
    )
    best = ranked.summary["best"]["model"]
    shown = list(dict.fromkeys([UNCALIBRATED, best, *ranked.summary["chosen_by"].values()]))
    runs = {name: (temperature, load) for name, temperature, load in both_runs(shown)}
    before, after = (runs[name][0] for name in (UNCALIBRATED, best))
    assert after is not None

    own, chosen = model(UNCALIBRATED), model(best)
    described = [own, chosen, *(stored_model(project, path, files_folder) for path in draws)]
    parameters = tables.parameters(calibration, best)
    far = np.repeat(
        errors.events([errors.hourly(after - course.measured, course.observed, steps)])[0], steps, axis=0
    )
    unexplained = stretches(far & course.scored, course.window.times[course.lead :], campaign)
    bias = float((course.measured - after)[course.scored].mean())
    on_bound = list(parameters["label"][parameters["on_bound"]])
    close = ranked.summary["best"]["zone_rmse"] < CLOSE_KELVIN
    shift = 0 if close else clock_shift_of(project, bench, chosen, course)
    verdict = judge(ranked.summary, calibration, on_bound, shift, bias)
    results = {
        "summary": ranked.summary,
        "verdict": verdict,
        "checking": tables.period(course),
        "utc_offset_hours": campaign.weather.utc_offset.total_seconds() / 3600,
        "zones": tables.zones(project.building, campaign.measured),
        "notes": [
            *project.building.notes,
            *campaign.readings.notes,
            *campaign.notes,
            *calibration["notes"],
            *ranked.summary["notes"],
        ],
    }
    found = {
        "ranking": ranked.ranking,
        "zones": ranked.zones,
        "correlations": ranked.correlations,
        "by_index": ranked.by_index,
        "uncalibrated": tables.uncalibrated(ranked),
        "models": tables.models(calibration),
        "parameters": parameters,
        "offsets": pd.DataFrame({"zone": campaign.measured, "offset_k": offsets}),
        "building": _building_table(project, bench, described),
        "temperatures": tables.temperatures(campaign, course, before, after),
        "demand": tables.accumulated_demand(
            campaign, course, {name: load for name, (_, load) in runs.items()}
        ),
        "left_out": tables.left_out(campaign.readings, [*calibration["unexplained"], *unexplained]),
        "meters": metered_heating(project, bench, own, chosen, offsets),
    }
    return Assessment(results, found, chosen.building.content)


def _building_table(project: Project, bench: Bench, models: Sequence[Model]) -> pd.DataFrame:
    period, plant = project.campaign.checking, ordinary_plant(project)
    jobs = [bench.on_thermostats(model, period, plant) for model in models]
    jobs += [bench.step_test(model, period.start, building.INDOORS, building.OUTDOORS) for model in models]
    loads = bench.run(jobs)
    return building.table(
        [
            (*building.step_response(step), *building.demand(load, bench.steps_per_hour))
            for load, step in zip(loads[: len(models)], loads[len(models) :], strict=True)
        ]
    )
