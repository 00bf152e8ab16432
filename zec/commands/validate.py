"""Score a run's models again, with no search."""

from datetime import date
from pathlib import Path
from typing import Any

from zec.assessment import assess
from zec.config.load import validated
from zec.config.settings import Config
from zec.engine.cache import Engine
from zec.engine.pool import Pool
from zec.errors import InputError
from zec.progress import Progress
from zec.project import Project
from zec.store.folder import Folder
from zec.store.inputs import MODEL_FILES, describe, open_calibration
from zec.store.run import Run
from zec.validation.ranking import UNCALIBRATED


def validate(
    run_dir: str | Path,
    *,
    checking: tuple[date | str, date | str] | None = None,
    measurements: str | Path | None = None,
    weather: str | Path | None = None,
    rank_by: str | None = None,
    over: str | None = None,
    jobs: int | None = None,
    output: str | Path | None = None,
    quiet: bool = False,
) -> Run:
    """Rank every IDF in the run's `models/`, on another checking period, other data or by another index.

    Results go to `output`, by default a new folder under `validations/`. Nothing is simulated twice.
    """
    from zec.commands.report import report

    run, stored = open_calibration(Path(run_dir))
    settings = stored.model_dump(exclude_none=True)
    days = run.results["checking"]
    settings["periods"] |= {"calibration": (), "checking": checking or (days["first"], days["last"])}
    settings["validation"] |= {
        key: value for key, value in {"rank_by": rank_by, "over": over}.items() if value
    }
    calibration = {key: run.calibration[key] for key in _RECORD}
    if measurements or weather:
        settings.pop("meters", None)  # Their period need not be in the new files.
    if weather:
        settings["weather"] = {"file": Path(weather)}
    if measurements:
        settings["measurements"]["files"] = Path(measurements)
        calibration["offsets"] = {}
    config = validated(Config, settings, Path("zec validate"))
    _refuse_overlap(config, calibration["periods"])
    project = Project.load(config, run.path / MODEL_FILES, checking_only=True)
    manifest, _ = describe(config, project.building.files, "validation")

    folder = Folder(run.path)
    with (
        folder.locked(),
        Pool(jobs) as pool,
        Progress(quiet) as progress,
        Engine(pool, folder.cache, progress.advance) as engine,
    ):
        target = folder.for_validation(None if output is None else Path(output))
        models = _models(folder, [model["model"] for model in calibration["models"]])
        assessed = assess(
            project,
            project.bench(engine),
            progress,
            calibration,
            models,
            folder.draw_files(),
            run.path / MODEL_FILES,
        )
        target.write_results(calibration, assessed.results, assessed.tables, assessed.best)
        simulations = {
            "search": 0,
            "joint": 0,
            "validation": engine.simulated["validation"],
            "failed": len(engine.failed),
        }
        target.write_manifest(manifest | {"simulations": simulations}, complete=True)
        report(target.path)
    return Run(target.path)


_RECORD = ("genes", "models", "offsets", "trade_offs", "gains_factor", "unexplained", "periods", "notes")


def _refuse_overlap(config: Config, calibrated: list[dict[str, Any]]) -> None:
    first, last = map(str, config.periods.checking)
    for number, period in enumerate(calibrated, 1):
        if first <= period["last"] and period["first"] <= last:
            raise InputError(
                f"--checking: {first} to {last} overlaps calibration period {number}, {period['first']} to "
                f"{period['last']}. Choose days on which no model was fitted."
            )


def _models(folder: Folder, kept: list[str]) -> dict[str, Path]:
    """The folder's IDFs by name: the kept models in their order, and then the user's."""
    found: dict[str, Path] = {}
    for file in folder.model_files():
        found[file.name if file.stem in (UNCALIBRATED, *found) else file.stem] = file
    if not found:
        raise InputError(f"{folder.path}: there is no IDF in models/. Restore them, or put your own there.")
    return {name: found[name] for name in kept if name in found} | found
