"""CPU of every command and of its Python function, on a small and a large input.

    python scripts/timings.py FOLDER DATA SMALL_RUN LARGE_RUN

DATA holds `idf/` (models as other tools wrote them), `pessac/` and `savings/`. The runs are finished run
folders, such as the demo's and the study's; each gains a validation. Every model in `idf/` goes through
`init` and `check`, with synthetic readings and, where it lacks them, synthetic schedule files.
"""

import argparse
import shutil
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

import numpy as np
import pandas as pd
import yaml
from synthetic import ROOT, WEATHER, command, timed

import zec
from zec.files import decode
from zec.model import text
from zec.model.building import load_building

Job = tuple[str, str, list[object], dict[str, object]]
"""The command, a name for its input, its arguments and its options."""
PERIODS = {"calibration": [["2017-03-17", "2017-03-19"]], "checking": ["2017-04-01", "2017-04-07"]}


def wave(days: int, step: str, columns: list[str], mean: float = 21, swing: float = 2) -> pd.DataFrame:
    times = pd.date_range("2017-01-01", pd.Timestamp("2017-01-01") + pd.Timedelta(days=days), freq=step)
    daily = -np.cos(2 * np.pi * (times.hour + times.minute / 60) / 24).to_numpy()[:, None]
    noise = np.random.default_rng(0).normal(0, 0.05, (len(times), len(columns)))
    return pd.DataFrame(mean + swing * daily + noise, times.rename("time"), columns).round(2)


def model_jobs(folder: Path, source: Path) -> Iterator[Job]:
    (folder := folder / source.stem).mkdir()
    model = Path(shutil.copy(source, folder))
    for record in text.parse(decode(model.read_bytes(), model)):
        if record.kind == "Schedule:File":
            # As the one such model has them: two set-points, then fractions.
            (folder / PureWindowsPath(record.values[2]).name).write_text("26,20,0.3,0.3,0.3\n" * 8761)
    zones = [zone.name for zone in load_building(model).zones]
    wave(100, "30min", zones).to_csv(loggers := folder / "loggers.csv")
    name, config = f"{source.name}, {len(zones)} zones", folder / "config.yaml"
    yield "init", name, [model, WEATHER, loggers], {"timezone": "UTC-5", "output": config}
    config.write_text(
        yaml.safe_dump(yaml.safe_load(config.read_text()) | {"hvac": "never", "periods": PERIODS})
    )
    yield "check", name, [config], {}


def table_jobs(folder: Path, name: str, days: int, step: str) -> Iterator[Job]:
    measured, simulated, station = (folder / f"{kind}_{days}.csv" for kind in ("a", "b", "station"))
    wave(days, step, ["temperature"]).to_csv(measured)
    wave(days, step, ["temperature"], swing=2.3).to_csv(simulated)
    yield "score", name, [measured, simulated], {}
    table = wave(days, step, ["temperature"], 10, 5).assign(humidity=70, wind_speed=3)
    table.assign(ghi=wave(days, step, ["ghi"], -150, 350)["ghi"].clip(0)).to_csv(station)
    place = {"latitude": 20, "longitude": 0, "timezone": "UTC"}
    yield "weather", name, [station], place | {"output": station.with_suffix(".epw")}


def jobs(folder: Path, data: Path, runs: list[Path]) -> Iterator[Job]:
    yield "example", "", [folder / "demo"], {}
    yield "check", "the demo", [folder / "demo/config.yaml"], {}
    yield "check", "Pessac", [ROOT / "configs/pessac.yaml"], {}
    for source in sorted((data / "idf").glob("*.idf")):
        yield from model_jobs(folder, source)
    yield from table_jobs(folder, "two weeks, hourly", 14, "h")
    yield from table_jobs(folder, "a year, every minute", 365, "min")
    for name, config in (
        ("the demo", folder / "demo/config.yaml"),
        ("the study", ROOT / "configs/study.yaml"),
    ):
        yield "synthesize", name, [config], {"output": folder / f"{name}.csv"}
    for run in runs:
        yield "report", run.name, [run], {}
        yield "validate", f"{run.name}, another index", [run], {"rank_by": "agreement"}
    meters = {"temperature": "temp"}
    bills, daily = data / "savings/mosaic_utilities_monthly.csv", data / "savings/nmecr_daily.csv"
    yield "savings", "monthly bills", [bills], meters | {"energy": "ccf", "split": "2005-07-27"}
    yield "savings", "daily readings", [daily], meters | {"energy": "eload", "split": "2014-03-01"}


def main(folder: Path, data: Path, runs: list[Path]) -> None:
    (for_command := folder / "command").mkdir(parents=True)
    (for_function := folder / "function").mkdir()
    print(f"{'--help':60}{command('--help').cpu:8.2f}")
    both = zip(jobs(for_command, data, runs), jobs(for_function, data, runs), strict=True)
    for (name, given, arguments, options), (_, _, same_arguments, same_options) in both:
        flags = [part for key, value in options.items() for part in (f"--{key.replace('_', '-')}", value)]
        as_command, function = command(name, *arguments, *flags), getattr(zec, name)
        with timed() as as_function:
            function(*same_arguments, **same_options)
        print(f"{name:12}{given:48}{as_command.cpu:8.2f}{as_function.cpu:8.2f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("runs", type=Path, nargs="*")
    main(**vars(parser.parse_args()))
