"""Draw a run's report."""

from pathlib import Path

from zec.store.run import Run


def report(run_dir: str | Path) -> Run:
    return Run(run_dir)
