"""What a change to the building would save, from a calibration."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np
import pandas as pd

from zec.bench import Bench, Model
from zec.config.campaign import WeatherFiles
from zec.config.settings import Config
from zec.engine.cache import Engine
from zec.engine.pool import Pool
from zec.errors import InputError
from zec.inputs.hvac import running
from zec.inputs.periods import Period
from zec.inputs.weather import Weather, load_weather
from zec.model.building import load_building
from zec.model.changes import apply_changes, load_changes
from zec.model.rig import with_set_points
from zec.progress import Progress
from zec.project import steps_per_hour
from zec.store.folder import Folder
from zec.store.inputs import MODEL_FILES, open_calibration
from zec.validation.building import demand, interval

_ORDINARY_YEAR = 2017


def retrofit(
    run_dir: str | Path,
    changes: str | Path,
    *,
    weather: str | Path | None = None,
    heating: float | None = None,
    cooling: float | None = None,
    draws: int = 8,
    jobs: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """A year's heating and cooling demand without and with the changes, and the saving's 90% interval, kWh.

    `weather` may be a typical year; the default is the calibration's. `heating` and `cooling` are constant
    set-points in °C, in place of the model's own. The interval comes from `draws` models of the calibration.
    """
    run, config = open_calibration(Path(run_dir))
    wanted, folder = load_changes(Path(changes)), Folder(run.path)
    if draws < 0:
        raise InputError("--draws cannot be negative.")
    if heating is not None and cooling is not None and heating > cooling:
        raise InputError(f"--heating, {heating:g} °C, lies above --cooling, {cooling:g} °C. Swap them.")
    climate, year = _year(config.weather if weather is None else WeatherFiles(file=(Path(weather),)))
    models = []
    for path in (run.best_idf, *folder.draw_files()[:draws]):
        own = Model.of(with_set_points(load_building(path, run.path / MODEL_FILES), heating, cooling))
        try:
            models += [own, replace(own, envelope=apply_changes(own.envelope, wanted))]
        except InputError as error:
            raise InputError(f"{changes}: {error}") from None
    zones, steps = [zone.name for zone in own.building.zones], steps_per_hour(config, own.building)
    plant = _plant(config, climate, year.step_ends(steps), zones)

    with (
        folder.locked(),
        Pool(jobs) as pool,
        Progress(quiet) as progress,
        Engine(pool, folder.cache, progress.advance) as engine,
    ):
        progress.stage("Simulating a year", len(models))
        bench = Bench(engine, climate, zones, (), steps, operative=False)
        demands = np.array(
            [
                demand(load, steps)
                for load in bench.run([bench.on_thermostats(m, year, plant) for m in models])
            ]
        )
    if np.isnan(demands[:2]).any():
        raise InputError(f"{changes}: EnergyPlus cannot run the model for a year: {bench.last_failure}")
    demands = np.column_stack([demands, demands.sum(axis=1)])
    saved = demands[::2] - demands[1::2]
    low, high = interval(saved[0], saved[1:])
    columns = {
        "before_kwh": demands[0],
        "after_kwh": demands[1],
        "saved_kwh": saved[0],
        "low": low,
        "high": high,
    }
    return pd.DataFrame(columns, pd.Index(["heating", "cooling", "total"], name="demand"))


def _year(files: WeatherFiles) -> tuple[Weather, Period]:
    """The last 365 days that the weather holds without a break. A typical year is given dates."""
    for year in (files.year, _ORDINARY_YEAR):
        weather = load_weather(files.model_copy(update={"year": year}))
        days = sorted(weather.days)
        ends = [
            last for first, last in zip(days, days[364:], strict=False) if last - first == timedelta(days=364)
        ]
        if ends:
            return weather, Period(ends[-1] - timedelta(days=364), ends[-1], lead_in=0)
        if len(days) < 360 or len(files.file) > 1:
            break
    raise InputError(
        f"{weather.name}: this weather holds no whole year. Give one with --weather; a typical year will do."
    )


def _plant(config: Config, weather: Weather, times: pd.DatetimeIndex, zones: list[str]) -> np.ndarray:
    """The weekly plan, if that is all that governs the plant. Otherwise it may run at all hours."""
    if config.hvac == "never" or config.hvac.file:
        return np.ones((len(times), len(zones)), bool)
    return running(config.hvac, config.timezone, weather.utc_offset, times, zones)
