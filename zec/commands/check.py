"""Read every input and simulate the uncalibrated model, to find problems before a calibration does."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from zec.assessment import try_uncalibrated
from zec.bench import Model
from zec.checks import clock_shift_of, read_heat_meters
from zec.config.load import load_config
from zec.config.settings import Config
from zec.engine.cache import Engine
from zec.engine.pool import Pool
from zec.errors import InputError
from zec.files import csv_text, read_bytes, write_atomically
from zec.fitting import DRAWS, expected_simulations, genes_of
from zec.inputs.campaign import load_campaign
from zec.inputs.hvac import load_plant
from zec.inputs.measurements import Readings, read_measurements
from zec.inputs.series import read_series
from zec.inputs.weather import load_weather
from zec.model.building import load_building
from zec.model.genome import Genome
from zec.project import Project, steps_per_hour
from zec.rig_export import rig_files
from zec.store.folder import refuse_foreign
from zec.validation import tables
from zec.validation.verdict import clock_advice


@dataclass
class Check:
    """What `check` found. A table is empty where a problem kept it from being made."""

    problems: list[str] = field(default_factory=list)
    """What would stop a calibration."""
    notes: list[str] = field(default_factory=list)
    readings: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Every reading as understood: °C by UTC time and zone."""
    left_out: pd.DataFrame = field(default_factory=pd.DataFrame)
    periods: pd.DataFrame = field(default_factory=pd.DataFrame)
    genes: pd.DataFrame = field(default_factory=pd.DataFrame)
    errors: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The uncalibrated model's error in each zone on the checking period, K."""
    clock_shift: int = 0
    """By how many hours the readings are clearly later than the model."""
    expected_minutes: float | None = None

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Note a problem, and go on after the block."""
        try:
            yield
        except InputError as error:
            if str(error) not in self.problems:
                self.problems.append(str(error))

    def _repr_html_(self) -> str:
        remarks = pd.DataFrame({"problems and notes": self.problems + self.notes})
        return "".join(
            part.to_html(index=False) for part in (remarks, self.periods, self.errors) if len(part)
        )


def check(
    config: str | Path,
    *,
    export: str | Path | None = None,
    rig: str | Path | None = None,
    plot: str | Path | None = None,
) -> Check:
    """List all problems at once, with the periods, the genes, the uncalibrated error and the expected time.

    `export` is a CSV for the readings as understood, `rig` a folder for each period's zero-energy run, and
    `plot` a PNG or SVG of the measurements with the periods.
    """
    settings, found = load_config(config), Check()
    _refuse_overwriting(settings, export, rig)
    building = readings = plant = project = genome = None
    with found.noting():
        building = load_building(settings.model, without_missing_files=True)
        found.problems += building.missing_files
        found.notes += building.notes
    with found.noting():
        load_weather(settings.weather)
    with found.noting():
        zones = [zone.name for zone in building.zones] if building else _zones_without_model(settings)
        with found.noting():
            plant = load_plant(settings.hvac, settings.timezone, zones)
        readings = read_measurements(
            settings.measurements, settings.timezone, zones, plant.running_before if plant else None
        )
        found.readings, found.left_out = readings.as_read, tables.left_out(readings, ())
        found.notes += readings.notes
        if export:
            _export(readings, Path(export))
    if building:
        with found.noting():
            genome = genes_of(settings, Path(config), building, list(readings.as_read) if readings else zones)
            columns = ["label", "start", "low", "high", "unit"]
            found.genes = pd.DataFrame([vars(gene) for gene in genome.genes if not gene.hidden])[columns]
            found.notes += genome.notes
    if building and readings:
        with found.noting():
            campaign = load_campaign(settings, zones, steps_per_hour(settings, building), readings=readings)
            project = Project(settings, building, campaign)
            found.notes += campaign.notes
            read_heat_meters(project)
    if project:
        with found.noting():
            _simulate(found, project, genome, None if rig is None else Path(rig))
        with found.noting():
            if plot:
                _plot(project, Path(plot))
    with found.noting():
        assert settings.output
        refuse_foreign(settings.output)
    return found


def _refuse_overwriting(config: Config, export: str | Path | None, rig: str | Path | None) -> None:
    """An earlier export or rig may be replaced, but nothing else."""
    if export and Path(export).exists():
        inputs = [*config.measurements.files, *(config.meters.files if config.meters else ())]
        inputs += () if config.hvac == "never" else config.hvac.file
        place = Path(export).resolve()
        is_input = any(place == path.resolve() or place.match(str(path.resolve())) for path in inputs)
        content = read_bytes(place, limit_mb=10_000)
        if is_input or (content and not re.match(rb"time,[^\n]*\n[\d-]+T[\d:.]+Z,", content)):
            raise InputError(f"{export}: this file holds other data. Name a new one with --export.")
    if rig and any(Path(rig).glob("*")) and not (Path(rig) / "checking_setpoints.csv").exists():
        raise InputError(f"{rig}: this folder holds other files. Name a new one with --rig.")


def _zones_without_model(config: Config) -> list[str]:
    """The zones that the config names, or else every column, so that the readings can still be checked."""
    given = config.measurements
    return list(
        given.zones
        or read_series(given.files, timezone=given.timezone or config.timezone, dayfirst=given.dayfirst)
    )


def _export(readings: Readings, path: Path) -> None:
    table = readings.as_read.round(6)
    exact = bool((table.index.floor("s") == table.index).all())
    stamps = np.datetime_as_string(table.index.tz_localize(None).to_numpy(), unit="s" if exact else "ms")
    table.insert(0, "time", np.char.add(stamps, "Z"), allow_duplicates=True)
    write_atomically(path, csv_text(table))


def _simulate(found: Check, project: Project, genome: Genome | None, rig: Path | None) -> None:
    campaign, own = project.campaign, Model.of(project.building)
    courses = {f"P{k}": project.course(period) for k, period in enumerate(campaign.calibration, 1)}
    courses["checking"] = checking = project.course(campaign.checking)
    found.periods = pd.DataFrame(
        [{"period": name, **tables.period(course)} for name, course in courses.items()]
    )
    with (
        Pool() as pool,
        tempfile.TemporaryDirectory(prefix="zec-") as folder,
        Engine(pool, Path(folder)) as engine,
    ):
        bench = project.bench(engine)
        for name, course in courses.items() if rig else ():
            for file, content in rig_files(bench, own, course, name).items():
                write_atomically(Path(rig or "") / file, content)
        error = pd.DataFrame(
            np.where(checking.scored, checking.measured - try_uncalibrated(project, bench, checking), np.nan)
        )
        seconds_per_step = pool.engine_seconds / 2 / len(checking.setpoints)
        found.clock_shift = clock_shift_of(project, bench, own, checking)
    found.errors = pd.DataFrame(
        {"zone": campaign.measured, "RMSE": (error**2).mean() ** 0.5, "measured less simulated": error.mean()}
    )
    if found.clock_shift:
        found.notes.append(clock_advice(found.clock_shift))
    if genome:
        search = project.config.search
        calibration = sum(len(course.setpoints) for course in courses.values()) - len(checking.setpoints)
        models = search.keep * (len(campaign.calibration) + search.joint) + DRAWS * search.joint + 3
        steps = sum(expected_simulations(project, genome)) * calibration + 2 * models * len(
            checking.setpoints
        )
        found.expected_minutes = steps * seconds_per_step / pool.jobs / 60


def _plot(project: Project, path: Path) -> None:
    from zec.reporting.figures import measurements, save

    campaign = project.campaign
    temperatures = campaign.readings.usable.tz_localize(None).shift(freq=campaign.weather.utc_offset)
    hours = pd.date_range(temperatures.index[0].floor("h"), temperatures.index[-1].ceil("h"), freq="h")
    free = ~campaign.plant.running(campaign.weather.utc_offset, hours)[:, project.columns].all(axis=1)
    figure = measurements(temperatures, pd.Series(free, hours), campaign.calibration, campaign.checking)
    save(figure, path)
