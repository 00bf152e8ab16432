"""The report's size and CPU time, for synthetic runs or for the run folders given.

python scripts/bench_report.py [RUN_DIR ...]
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from synthetic_run import synthetic_run

SIZES = [(340, 25, 14), (20, 100, 140)]
"""Models, zones and checking days."""


def cpu_seconds(*arguments: str) -> float:
    """The least of three fresh processes."""

    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    times = []
    for _ in range(3):
        start = spent()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        times.append(spent() - start)
    return min(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(folder) for folder in sys.argv[1:]] or [
            synthetic_run(
                Path(scratch) / f"{models} models, {zones} zones, {days} days",
                [f"Room {k}" for k in range(zones)],
                models=models,
                genes=3 * zones + 8,
                days=days,
                noise=0.15,
            ).path
            for models, zones, days in SIZES
        ]
        floor = cpu_seconds("-c", "import pandas")
        print(f"Starting Python and importing pandas: {floor:.2f} s")
        for folder in folders:
            seconds = cpu_seconds("-m", "zec", "report", str(folder))
            size = (folder / "report.html").stat().st_size / 1e6
            print(f"{folder.name}: {size:.1f} MB, {seconds:.2f} s, {seconds / floor:.1f} times that")


if __name__ == "__main__":
    main()
