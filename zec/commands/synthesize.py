"""Synthetic measurements from known values."""

import tempfile
from dataclasses import dataclass
from datetime import date, timedelta
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from zec.bench import Bench, Model
from zec.config.base import Section, clock
from zec.config.load import load_config, read_yaml, validated
from zec.config.settings import Config
from zec.engine.cache import Engine
from zec.engine.pool import Pool
from zec.errors import InputError, suggestion
from zec.files import write_atomically, write_csv
from zec.inputs.hvac import running
from zec.inputs.periods import Period
from zec.inputs.weather import Weather, load_weather
from zec.model.building import load_building
from zec.model.genome import Genome, resolve_genes
from zec.project import steps_per_hour
from zec.search.space import Space

_SETTLING_DAYS = 10


class TrueValue(Section):
    object: str
    name: str = "*"
    field: str
    value: float


@dataclass(frozen=True)
class Synthetic:
    """`readings` and `temperatures`, the truth behind them, are °C by time and zone."""

    readings: pd.DataFrame
    temperatures: pd.DataFrame
    truth: pd.DataFrame
    """object, name, field, value."""
    offsets: pd.Series
    files: tuple[Path, ...]


def synthesize(
    config: str | Path,
    *,
    truth: str | Path | None = None,
    seed: int = 0,
    noise: float = 0.0,
    rounding: float = 0.0,
    offsets: float = 0.0,
    interval: int | None = None,
    span: tuple[date, date] | None = None,
    output: str | Path | None = None,
) -> Synthetic:
    """Simulate the model with its thermostats, and write what loggers would have read.

    The true values are drawn inside the ranges by `seed`, except those that the YAML file `truth` gives.
    `noise` and `offsets` are standard deviations in K, `rounding` is the loggers' resolution in K, and
    `interval` their spacing in minutes. The readings go to `output` or else to the config's measurement
    file, and the true values and the true model beside it. No file is overwritten.
    """
    settings = load_config(config)
    if not min(noise, rounding, offsets, seed) >= 0:
        raise InputError("--noise, --rounding, --offsets and --seed cannot be negative.")
    target = Path(output or settings.measurements.files[0])
    files = (target, *(target.with_name(f"{target.stem}_truth{suffix}") for suffix in (".csv", ".idf")))
    if taken := next((file for file in files if file.exists()), None):
        raise InputError(f"{taken}: this file exists. Name a new one with --output, or remove it.")
    building, weather = load_building(settings.model), load_weather(settings.weather)
    zones = [zone.name for zone in building.zones]
    columns = _columns(settings, zones)
    genome = resolve_genes(building, settings.parameters, list(columns))
    steps = steps_per_hour(settings, building)
    if (interval := interval or 60 // steps) < 0 or interval % (60 // steps):
        raise InputError(f"--interval must be a multiple of the model's step, {60 // steps} minutes.")
    random = np.random.default_rng(seed)
    values = _true_values(genome, random, None if truth is None else Path(truth))

    period = _span(settings, weather, span)
    times = period.step_ends(steps)
    plant = running(settings.hvac, settings.timezone, weather.utc_offset, times, zones)
    with Pool(1) as pool, tempfile.TemporaryDirectory(prefix="zec-") as folder:
        operative = settings.measurements.kind == "operative"
        bench = Bench(Engine(pool, Path(folder)), weather, zones, list(columns), steps, operative)
        model = Model(building, genome.envelope, partial(genome.fill, values=values))
        [result] = bench.run([bench.on_thermostats(model, period, plant, temperatures=True)])
    if result is None:
        raise InputError(f"{settings.model}: EnergyPlus failed with these true values: {bench.last_failure}")
    local = (
        (times[-len(result) :] - weather.utc_offset).tz_localize("UTC").tz_convert(clock(settings.timezone))
    )
    temperatures = pd.DataFrame(result, local.rename("time"), list(columns))

    every = interval * steps // 60
    errors = pd.Series(random.normal(0, offsets, len(columns)), list(columns), name="offset_k")
    readings = _as_logged(temperatures, every, settings.measurements.stamp) + errors
    readings += random.normal(0, noise, readings.shape)
    readings = ((readings / rounding).round() * rounding if rounding else readings).round(4)
    table = pd.DataFrame({name: readings[zone] for zone, names in columns.items() for name in names})
    if settings.measurements.unit == "F":
        table = (table * 1.8 + 32).round(4)
    write_csv(
        target,
        table.set_axis([stamp.isoformat() for stamp in readings.index]).rename_axis("time").reset_index(),
    )
    known = pd.DataFrame(
        [(g.object, g.name, g.field) for g in genome.genes], columns=["object", "name", "field"]
    )
    write_csv(files[1], known := known.assign(value=values))
    write_atomically(files[2], genome.patch(values.tolist()))
    return Synthetic(readings, temperatures, known, errors, files)


def _as_logged(temperatures: pd.DataFrame, every: int, stamp: str) -> pd.DataFrame:
    """Every few steps' temperature, or the mean of the interval that the stamp opens or closes."""
    if stamp != "instant":
        means = temperatures.rolling(2).mean().rolling(every).mean()
        temperatures = means if stamp == "end" else means.shift(-every)
    return temperatures.iloc[every - 1 :: every].dropna()


def _columns(config: Config, zones: list[str]) -> dict[str, tuple[str, ...]]:
    """The columns of each measured zone."""
    given = {zone.casefold(): names for zone, names in config.measurements.zones.items()}
    for zone in config.measurements.zones:
        if zone.casefold() not in map(str.casefold, zones):
            raise InputError(f"measurements.zones: the model has no zone '{zone}'. {suggestion(zone, zones)}")
    return {
        zone: given.get(zone.casefold(), (zone,)) for zone in zones if not given or zone.casefold() in given
    }


def _true_values(genome: Genome, random: np.random.Generator, file: Path | None) -> np.ndarray:
    space = Space(genome.genes)
    values = space.values(space.snap(random.random(len(space))))
    for order, known in enumerate(validated(list[TrueValue], read_yaml(file), file) if file else ()):
        wanted = f"{known.object} | {known.name} | {known.field}"
        matches = [
            fnmatchcase(gene.key.casefold(), wanted.casefold().replace("[", "[[]")) for gene in genome.genes
        ]
        if not any(matches):
            hint = suggestion(wanted, [gene.key for gene in genome.genes])
            raise InputError(f"{file}: [{order}]: the config has no such gene. {hint}")
        values[matches] = known.value
    return values


def _span(config: Config, weather: Weather, span: tuple[date, date] | None) -> Period:
    """The days to measure, by default all periods and lead-ins, after days that let the walls settle."""
    periods = config.periods
    if span is None:
        if periods.calibration == "auto" or periods.checking == "auto":
            raise InputError(
                "The config's periods are automatic: give the days to measure with --span START END."
            )
        days = [day for period in (*periods.calibration, periods.checking) for day in period]
        first = min(days)
        while first - timedelta(days=1) in weather.days and (min(days) - first).days <= periods.lead_in:
            first -= timedelta(days=1)
        span = first, max(days)
    if span[0] > span[1]:
        raise InputError(f"--span: {span[0]} is after {span[1]}. Give the first day first.")
    weather.require(*span, "the synthetic measurements")
    before = (span[0] - timedelta(days=days) not in weather.days for days in range(1, _SETTLING_DAYS + 1))
    return Period(*span, next((days for days, absent in enumerate(before) if absent), _SETTLING_DAYS))
