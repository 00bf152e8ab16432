"""Stored results in front of the pool. Resuming, ranking again and the joint fit all rest on them."""

import io
import shutil
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from zec.engine.pool import Pool
from zec.engine.simulation import Failure, Outcome, Simulation
from zec.files import write_atomically


class Engine:
    """Simulates only what `folder` does not hold yet, and counts runs by their purpose."""

    def __init__(
        self, pool: Pool, folder: Path, on_run: Callable[[bool], None] = lambda simulated: None
    ) -> None:
        self.pool, self.folder, self.on_run = pool, folder, on_run
        self.purpose = "validation"
        self.used: dict[str, str] = {}
        """The key of every run that was asked for, stored or not, and the purpose that first needed it."""
        self.failed: set[str] = set()
        self.simulated: defaultdict[str, int] = defaultdict(int)
        """Runs that were not stored yet, by purpose."""

    def run(self, simulations: Sequence[Simulation]) -> list[Outcome]:
        outcomes = {simulation.key: self._load(simulation.key) for simulation in simulations}
        missing = [simulation for simulation in simulations if outcomes[simulation.key] is None]
        for _ in range(len(simulations) - len(missing)):
            self.on_run(False)
        if missing:
            # Here and not in the system's folder, so that the next run can clear up after a killed one.
            scratch = self.folder.resolve() / "scratch"
            scratch.mkdir(parents=True, exist_ok=True)
            for key, outcome in self.pool.run(missing, scratch):
                self._store(key, outcome)
                outcomes[key] = outcome
                self.simulated[self.purpose] += 1
                self.on_run(True)
        for key, known in outcomes.items():
            self.used.setdefault(key, self.purpose)
            if isinstance(known, Failure):
                self.failed.add(key)
        return [found for simulation in simulations if (found := outcomes[simulation.key]) is not None]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error:
            self.pool.stop_workers()
        shutil.rmtree(self.folder / "scratch", ignore_errors=True)

    def _load(self, key: str) -> Outcome | None:
        try:
            stored = np.load(self.folder / f"{key}.npy")
        except OSError, ValueError, EOFError:
            return None  # Absent, or cut short by a power failure.
        return Failure(str(stored)) if stored.dtype.kind == "U" else stored

    def _store(self, key: str, outcome: Outcome) -> None:
        content = io.BytesIO()
        np.save(content, outcome.reason if isinstance(outcome, Failure) else outcome)
        write_atomically(self.folder / f"{key}.npy", content.getvalue())
