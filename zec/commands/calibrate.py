"""The main job."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from zec.assessment import assess, try_uncalibrated
from zec.checks import read_heat_meters
from zec.config.load import load_config
from zec.engine.cache import Engine
from zec.engine.pool import Pool
from zec.errors import InputError
from zec.fitting import fit, genes_of
from zec.progress import Progress
from zec.project import Project
from zec.store.folder import Folder, refuse_foreign
from zec.store.inputs import MODEL_FILES, describe
from zec.store.run import Run


def calibrate(
    config: str | Path,
    *,
    jobs: int | None = None,
    output: str | Path | None = None,
    scheduler: str | None = None,
    quiet: bool = False,
) -> Run:
    """Search every calibration period, rank the kept models on the checking period, and write the run folder.

    Called again, it resumes. After an edit it redoes what the edit touches, and the old results move to
    `previous/`. `jobs` is the number of workers; `scheduler` is the address of a Dask cluster to use instead.
    """
    with Pool(jobs, scheduler) as pool:
        return calibrate_in(pool, Path(config), None if output is None else Path(output), quiet)


def calibrate_in(pool: Pool, config_file: Path, output: Path | None, quiet: bool) -> Run:
    from zec.commands.report import report

    config = load_config(config_file, output)
    assert config.output
    refuse_foreign(config.output)
    project = Project.load(config)
    genome = genes_of(config, config_file, project.building, project.campaign.measured)
    read_heat_meters(project)
    manifest, inputs = describe(config, project.building.files, "calibration")
    folder = Folder(config.output)
    with folder.locked(), Progress(quiet) as progress, Engine(pool, folder.cache, progress.advance) as engine:
        folder.claim(manifest)
        bench = project.bench(engine)
        progress.stage("Trying the model", 2)
        try_uncalibrated(project, bench, project.course(project.campaign.checking))
        if moved := folder.begin(manifest, inputs):
            progress.note(f"The inputs or settings have changed. The earlier results are now in {moved}")

        found = fit(project, genome, bench, progress)
        models = {
            name: folder.write_model(name, genome.patch(values.tolist()))
            for name, values in found.models.items()
        }
        draws = [
            folder.write_draw(k, genome.patch(values.tolist())) for k, values in enumerate(found.draws, 1)
        ]
        assessed = assess(project, bench, progress, found.record, models, draws, folder.path / MODEL_FILES)

        folder.write_results(found.record, assessed.results, assessed.tables, assessed.best)
        # Stored runs count too, so that a resumed calibration ends like an unbroken one.
        counts = Counter(engine.used.values())
        simulations = {purpose: counts[purpose] for purpose in ("search", "joint", "validation")}
        folder.write_manifest(
            manifest | {"simulations": simulations | {"failed": len(engine.failed)}}, complete=True
        )
        progress.note(f"{sum(engine.simulated.values())} of {counts.total()} simulations were new.")
        report(folder.path)
    return Run(folder.path)


def calibrate_all(
    configs: Sequence[str | Path],
    *,
    jobs: int | None = None,
    output: str | Path | None = None,
    scheduler: str | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Calibrate several configs with one pool of workers, going on past those that fail.

    Returns a row for each, whose `status` is done, bad input or failed. Each run's folder is its config's
    own, or lies in `output` under the config's name.
    """
    rows, taken = [], dict[Path | None, Path]()
    with Pool(jobs, scheduler) as pool:
        for file, name in zip(
            files := [Path(config) for config in configs], _folder_names(files), strict=True
        ):
            Progress(quiet).note(f"Calibrating {file}")
            try:
                folder = load_config(file, None if output is None else Path(output) / name).output
                if not (other := taken.setdefault(folder and folder.resolve(), file)).samefile(file):
                    raise InputError(f"{file}: output: {other} writes to the same folder. Give each its own.")
                run = calibrate_in(pool, file, folder, quiet)
            except InputError as error:
                rows.append({"status": "bad input", "message": str(error)})
            except Exception as error:
                rows.append({"status": "failed", "message": f"{file}: {type(error).__name__}: {error}"})
            else:
                errors = {
                    f"zone_rmse_{when}": run.results["summary"][model]["zone_rmse"]
                    for when, model in (("before", "uncalibrated"), ("after", "best"))
                }
                rows.append(
                    {
                        "status": "done",
                        "best": run.best,
                        **errors,
                        "verdict": run.results["verdict"]["level"],
                        "folder": str(run.path),
                    }
                )
    columns = ["status", "best", "zone_rmse_before", "zone_rmse_after", "verdict", "folder", "message"]
    return pd.DataFrame(rows, pd.Index(map(str, files), name="config"), columns).reset_index()


def _folder_names(files: Sequence[Path]) -> list[str]:
    """Each config's name, after that of its folder where several are called alike."""
    stems = Counter(file.stem for file in files)
    return [
        file.stem if stems[file.stem] == 1 else f"{file.resolve().parent.name}-{file.stem}" for file in files
    ]
