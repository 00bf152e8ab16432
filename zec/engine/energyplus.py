"""One EnergyPlus run inside this process, driven step by step through the engine's own API."""

import faulthandler
import os
import platform
import re
import tempfile
import threading
import time
import warnings
from collections import deque
from ctypes import CDLL, c_void_p
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from zec.engine.simulation import Failure, Outcome, Scenario, Simulation

_one_run_at_a_time = threading.Lock()


@cache
def _api() -> Any:
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):  # of a stray backslash in it
        from pyenergyplus.api import EnergyPlusAPI

    if platform.libc_ver()[0] == "glibc":
        # Keep freed memory for the next run: mapping it afresh takes a sixth of a small model's time.
        trim_threshold, mmap_max = -1, -4
        CDLL(None).mallopt(trim_threshold, 2**30)
        CDLL(None).mallopt(mmap_max, 0)
    return EnergyPlusAPI()


class _Driver:
    """Sets the schedules before each step and reads the outputs after it."""

    def __init__(self, state: int, scenario: Scenario, patience: float) -> None:
        self.state, self.scenario, self.patience = c_void_p(state), scenario, patience
        self.library = _api().api
        self.rows: list[list[float]] = []
        self.step = 0
        self.warming_up = True
        self.error: str | None = None
        self.steps_per_day = 24 * scenario.steps_per_hour
        self.actuators = np.empty(0, int)
        self.variables: list[int] = []
        self.current = np.full(len(scenario.schedules), np.nan)

    def _connect(self) -> None:
        exchange = _api().exchange
        self.actuators = np.array(
            [
                exchange.get_actuator_handle(self.state, "Schedule:Constant", "Schedule Value", name)
                for name in self.scenario.schedules
            ],
            int,
        )
        self.variables = [
            exchange.get_variable_handle(self.state, *output) for output in self.scenario.outputs
        ]
        names = [*self.scenario.schedules, *self.scenario.outputs]
        for name, handle in zip(names, [*self.actuators, *self.variables], strict=True):
            if handle < 0:
                self.error = f"the engine has no {name}"
                _api().runtime.stop_simulation(self.state)

    def before_step(self, _: int) -> None:
        if self.error or (not self.variables and not _api().exchange.api_data_fully_ready(self.state)):
            return
        if not self.variables:
            self._connect()
        if self.warming_up and not self.library.warmupFlag(self.state):
            self.warming_up, self.step = False, 0
        if self.step % self.steps_per_day == 0:
            _watch(self.patience)
        # Warm-up repeats the first day.
        values = self.scenario.values[self.step % self.steps_per_day if self.warming_up else self.step]
        changed = values != self.current
        self.current = values
        handles = self.actuators[changed].tolist()
        deque(map(self.library.setActuatorValue, repeat(self.state), handles, values[changed].tolist()), 0)
        self.step += 1

    def after_step(self, _: int) -> None:
        if not self.warming_up and self.step > self.scenario.first_output:
            self.rows.append(list(map(self.library.getVariableValue, repeat(self.state), self.variables)))


@cache
def _nowhere() -> int:
    return os.open(os.devnull, os.O_WRONLY)


def _watch(patience: float) -> None:
    """End this process unless called again in time: nothing else can stop an engine that hangs."""
    faulthandler.dump_traceback_later(patience, exit=True, file=_nowhere())


def simulate(simulation: Simulation, scratch: Path | None, patience: float) -> tuple[Outcome, float]:
    """The outputs, (steps, outputs), and the CPU seconds that the engine took.

    Call it in a worker only: the process ends if the engine crashes, or spends more than `patience`
    seconds on one simulated day.
    """
    scenario = simulation.scenario
    with _one_run_at_a_time, tempfile.TemporaryDirectory(prefix="zec-", dir=scratch) as name:
        folder = Path(name)
        texts = {"in.idf": simulation.idf.encode(), "in.epw": scenario.epw.encode()}
        for file, content in {**scenario.files, **texts}.items():
            (folder / file).write_bytes(content)
        began = time.thread_time()
        driver = _run(folder, scenario, patience)
        seconds = time.thread_time() - began
        # A stopped run returns 0 and a good one may log severe errors: only the steps tell.
        outputs = np.array(driver.rows, np.float32)
        if driver.error or len(outputs) != len(scenario.values) - scenario.first_output:
            return Failure(driver.error or _complaint(folder / "eplusout.err")), seconds
        return (outputs if np.isfinite(outputs).all() else Failure("the heat balance diverged")), seconds


def _run(folder: Path, scenario: Scenario, patience: float) -> _Driver:
    api = _api()
    state = api.state_manager.new_state()  # Resetting a used state crashes.
    driver = _Driver(state, scenario, patience)
    try:
        _watch(patience)
        api.runtime.set_console_output_status(state, False)
        for output in scenario.outputs:
            api.exchange.request_variable(state, *output)
        api.runtime.callback_begin_zone_timestep_before_init_heat_balance(state, driver.before_step)
        api.runtime.callback_end_zone_timestep_after_zone_reporting(state, driver.after_step)
        api.runtime.run_energyplus(
            state, ["-w", str(folder / "in.epw"), "-d", str(folder), str(folder / "in.idf")]
        )
    finally:
        faulthandler.cancel_dump_traceback_later()
        api.runtime.clear_callbacks()
        api.state_manager.delete_state(state)
    return driver


def _complaint(log: Path) -> str:
    """The engine's first severe or fatal messages."""
    text = log.read_text(errors="replace") if log.exists() else ""
    found = re.findall(r"\*\*\s+(?:Severe|Fatal)\s+\*\* (.*(?:\n\s+\*\*\s+~~~\s+\*\*.*)?)", text)
    messages = [
        re.sub(r"\s*\*\*\s+~~~\s+\*\*\s*", " ", m).strip() for m in found if "CheckWarmupConv" not in m
    ]
    return " ".join(messages[:2]) or "the run stopped before its end"
