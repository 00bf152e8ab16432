"""Progress on standard error: a bar in a terminal, plain lines elsewhere."""

import sys
import time
from typing import Self

_SECONDS_BETWEEN_LINES = 15


class Progress:
    def __init__(self, quiet: bool = False) -> None:
        self.quiet = quiet
        self._stage, self._done, self._expected, self._best = "", 0, 1, ""
        self._began = self._last_line = time.monotonic()
        self._bar = None
        if not quiet and sys.stderr.isatty():
            from rich import progress
            from rich.console import Console

            columns = ("{task.description}", progress.BarColumn(), "{task.fields[state]}")
            self._bar = progress.Progress(
                *columns, console=Console(stderr=True), transient=True, refresh_per_second=2
            )
            self._task = self._bar.add_task("Reading", total=None, state="")

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def stage(self, name: str, expected_runs: int) -> None:
        self._stage, self._done, self._expected, self._best = name, 0, max(expected_runs, 1), ""
        self._began = self._last_line = time.monotonic()
        if not self._bar:
            self.note(f"{name}: about {expected_runs} simulations")

    def best(self, energy_kwh: float) -> None:
        if self._stage == "Searching":
            self._best = f", best energy {energy_kwh:.4g} kWh"

    def advance(self, simulated: bool) -> None:
        """Count a run. One that was stored only shortens what is left."""
        self._done += simulated
        # A search that needs more runs than expected is always a tenth from its end.
        self._expected = max(self._expected - (not simulated), round(1.1 * self._done), 1)
        if not simulated:
            return
        now = time.monotonic()
        left = round((now - self._began) * (self._expected / self._done - 1))
        state = f"{self._done} simulations{self._best}, about {left // 60}:{left % 60:02d} left"
        if self._bar:
            self._bar.update(
                self._task, description=self._stage, total=self._expected, completed=self._done, state=state
            )
        elif now - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = now
            self.note(f"{self._stage}: {state}")

    def note(self, text: str) -> None:
        if not self.quiet:
            print(text, file=sys.stderr, flush=True)
