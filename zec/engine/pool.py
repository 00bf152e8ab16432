"""Runs simulations in joblib's workers, on this machine or on a Dask cluster, and outlives their crashes."""

import os
import threading
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Self

import joblib
from joblib.externals.loky import get_reusable_executor, process_executor
from joblib.externals.loky.process_executor import BrokenProcessPool

from zec.engine.energyplus import simulate
from zec.engine.simulation import Failure, Outcome, Simulation
from zec.errors import InputError

PATIENCE_SECONDS = 300.0
_LEAK_BYTES = 80 * 10**6
"""The engine leaks with every run, so joblib renews a worker that has grown by this much."""


@cache
def _set_up_worker(parent: int) -> None:
    """End this worker when its parent is gone, even by kill -9. Ctrl-C is the parent's to handle."""
    import signal

    import psutil

    process_executor._MAX_MEMORY_LEAK_SIZE = _LEAK_BYTES
    process = psutil.Process(parent)

    def wait() -> None:
        try:
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def _work(simulation: Simulation, scratch: Path | None, patience: float) -> tuple[str, Outcome, float]:
    return simulation.key, *simulate(simulation, scratch, patience)


class Pool:
    """Workers that last for a `with` block. `jobs` defaults to the cores that this process may use."""

    def __init__(
        self, jobs: int | None = None, scheduler: str | None = None, patience: float = PATIENCE_SECONDS
    ) -> None:
        if jobs is not None and jobs < 1:
            raise InputError(f"--jobs is {jobs}. Give 1 or more, or leave it out to use every core.")
        granted = os.environ.get("SLURM_CPUS_PER_TASK") or os.environ.get("NSLOTS")
        self.jobs = jobs or min(joblib.cpu_count(), int(granted or joblib.cpu_count()))
        self.scheduler, self.patience = scheduler, patience
        self.engine_seconds = 0.0
        self._crashes: tuple[type[Exception], ...] = (BrokenProcessPool,)
        self._exit = ExitStack()
        self._started = False

    def __enter__(self) -> Self:
        if self.scheduler:
            self._join_cluster(self.scheduler)
        else:
            # One worker would make joblib run the engine in this process, where a crash ends all.
            backend = joblib.parallel_config(
                "loky",
                n_jobs=max(self.jobs, 2),
                inner_max_num_threads=1,
                max_nbytes=None,
                initializer=_set_up_worker,
                initargs=(os.getpid(),),
            )
            self._exit.enter_context(backend)
            self._exit.callback(self.stop_workers)
        self._exit.enter_context(warnings.catch_warnings())
        # A worker that is renewed is no cause for alarm.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        warnings.filterwarnings("ignore", r"\d+ tasks (which were still|have been successfully)")
        return self

    def __exit__(self, *_: object) -> None:
        self._exit.close()

    def stop_workers(self) -> None:
        """End this machine's workers now. The next run starts new ones."""
        if self._started and not self.scheduler:
            self._started = False
            get_reusable_executor(reuse=True).shutdown(kill_workers=True)

    def _join_cluster(self, address: str) -> None:
        try:
            from distributed import Client, KilledWorker
        except ImportError:
            raise InputError("--scheduler needs Dask. Install zec with its `cluster` extra.") from None
        try:
            self._exit.enter_context(Client(address, timeout=15))
        except (OSError, ValueError) as error:
            raise InputError(f"--scheduler: no Dask scheduler answers at {address} ({error}).") from None
        self._exit.enter_context(joblib.parallel_config("dask", n_jobs=-1))
        self._crashes = (KilledWorker,)

    def run(self, simulations: Sequence[Simulation], scratch: Path | None) -> Iterator[tuple[str, Outcome]]:
        """Each simulation's key and outcome, as they finish."""
        waiting = {simulation.key: simulation for simulation in simulations}
        while waiting:
            try:
                for key, outcome in self._dispatch(list(waiting.values()), scratch):
                    del waiting[key]
                    yield key, outcome
            except self._crashes:
                # Any run under way may be the cause, or none, if the worker was killed from outside.
                for key in list(waiting)[: 2 * self.jobs]:
                    yield key, self._alone(waiting.pop(key), scratch)

    def _alone(self, simulation: Simulation, scratch: Path | None) -> Outcome:
        try:
            [(_, outcome)] = self._dispatch([simulation], scratch)
        except self._crashes:
            return Failure("the engine crashed or hung")
        return outcome

    def _dispatch(self, simulations: list[Simulation], scratch: Path | None) -> Iterator[tuple[str, Outcome]]:
        self._started = True
        parallel = joblib.Parallel(
            return_as="generator_unordered",
            batch_size=1,
            pre_dispatch=1 if self.jobs == 1 and not self.scheduler else "2*n_jobs",
        )
        place = None if self.scheduler else scratch
        for key, outcome, seconds in parallel(
            joblib.delayed(_work)(s, place, self.patience) for s in simulations
        ):
            self.engine_seconds += seconds
            yield key, outcome
