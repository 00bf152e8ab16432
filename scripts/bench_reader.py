"""CPU time to read one-minute data from many sensors, against pandas.read_csv with date parsing.

    python scripts/bench_reader.py [--days 365 ...] [--sensors 100]

The synthetic file is in local time with daylight saving. zec's time covers everything up to usable readings:
finding the header, the clock, and the search for faults.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from zec.config.measurements import Measurements
from zec.inputs.measurements import read_measurements

CLOCK = "Europe/Madrid"
MINUTES = 1440


def write_readings(path: Path, days: int, zones: list[str]) -> None:
    """A daily wave with noise. A week of rows is reused, since printing numbers is slow."""
    wave = 21 + 2 * np.sin(np.arange(7 * MINUTES) * 2 * np.pi / MINUTES)
    week = wave[:, None] + np.random.default_rng(0).normal(0, 0.15, (len(wave), len(zones)))
    rows = [",".join(f"{value:.2f}" for value in row) for row in week.tolist()]
    stamps = pd.date_range("2015-01-01", periods=days * MINUTES, freq="min", tz=CLOCK).tz_localize(None)
    with path.open("w", encoding="utf-8") as file:
        file.write(",".join(["time", *(f"{zone} (°C)" for zone in zones)]) + "\n")
        file.writelines(f"{stamp},{rows[n % len(rows)]}\n" for n, stamp in enumerate(stamps.astype(str)))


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
    options = parser.parse_args()
    zones = [f"Room {number}" for number in range(options.sensors)]
    print("days      MB  pandas s   zec s  ratio")
    for days in options.days:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "readings.csv"
            write_readings(path, days, zones)
            plain = cpu_seconds(partial(pd.read_csv, path, parse_dates=["time"]))
            own = cpu_seconds(partial(read_measurements, Measurements(files=(path,)), CLOCK, zones))
            print(
                f"{days:4} {path.stat().st_size / 1e6:7.0f} {plain:9.1f} {own:7.1f} {own / plain:6.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
