"""CPU time to read one-minute data from many sensors, against pandas.read_csv with date parsing.

    python scripts/bench_reader.py [--days 365 ...] [--sensors 100] [--layout wide|long|files]

The synthetic file is in local time with daylight saving. zec's time covers everything up to usable readings:
finding the header, the clock, and the search for faults.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd

from zec.config.measurements import Measurements
from zec.inputs.measurements import read_measurements

CLOCK = "Europe/Madrid"
MINUTES = 1440


def write_readings(folder: Path, days: int, zones: list[str], layout: str) -> None:
    """A daily wave with noise. A week of rows is reused, since printing numbers is slow."""
    wave = 21 + 2 * np.sin(np.arange(7 * MINUTES) * 2 * np.pi / MINUTES)
    noisy = wave + np.random.default_rng(0).normal(0, 0.15, (len(zones), len(wave)))
    week = {zone: [f"{value:.2f}" for value in own] for zone, own in zip(zones, noisy.tolist(), strict=True)}
    local = pd.date_range("2015-01-01", periods=days * MINUTES, freq="min", tz=CLOCK).tz_localize(None)
    stamps = local.astype(str).tolist()
    files = {
        "wide": {
            ",".join(f"{zone} (°C)" for zone in zones): [map(",".join, zip(*week.values(), strict=True))]
        },
        "long": {"sensor,value": [map(f"{zone},{{}}".format, own) for zone, own in week.items()]},
        "files": {zone: [iter(own)] for zone, own in week.items()},
    }[layout]
    for number, (header, blocks) in enumerate(files.items()):
        with (folder / f"{number}.csv").open("w", encoding="utf-8") as file:
            file.write(f"time,{header}\n")
            for rows in blocks:
                file.writelines(f"{stamp},{row}\n" for stamp, row in zip(stamps, cycle(rows)))


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--days", type=int, nargs="+", default=[365])
    parser.add_argument("--sensors", type=int, default=100)
    parser.add_argument("--layout", choices=["wide", "long", "files"], default="wide")
    options = parser.parse_args()
    zones = [f"Room {number}" for number in range(options.sensors)]
    print("days      MB  pandas s   zec s  ratio")
    for days in options.days:
        with tempfile.TemporaryDirectory() as folder:
            write_readings(Path(folder), days, zones, options.layout)
            files = tuple(Path(folder).iterdir())
            plain = sum(cpu_seconds(partial(pd.read_csv, path, parse_dates=["time"])) for path in files)
            own = cpu_seconds(partial(read_measurements, Measurements(files=files), CLOCK, zones))
            megabytes = sum(path.stat().st_size for path in files) / 1e6
            print(f"{days:4} {megabytes:7.0f} {plain:9.1f} {own:7.1f} {own / plain:6.2f}", flush=True)


if __name__ == "__main__":
    main()
