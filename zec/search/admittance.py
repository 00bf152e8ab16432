"""From loads to temperatures.

Floating zones feel each other, so their temperatures cannot be probed for many genes in one run. But the
loads can, and the building's admittance tells what temperature change cancels a load.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from zec.search.course import Course
from zec.search.probes import Probe, by_cause
from zec.search.tasks import Run, Task

_STEP_KELVIN = 0.3
_LAGS = 3
"""The engine's air balance looks three steps back, so the first three responses follow no curve."""


@dataclass(frozen=True)
class Admittance:
    """Each zone's load after a 1 K step in each zone: a constant, decaying terms, and the first lags."""

    decay: np.ndarray
    """What is left of each term after a step; 1 for the constant."""
    terms: np.ndarray
    """(terms and then lags, zones, stepped zones), W/K."""

    @classmethod
    def measure(cls, values: np.ndarray, course: Course, probes: Sequence[Probe]) -> Task[Self | None]:
        """Raise the set-points of far-apart zones together."""
        steps, zones = course.measured.shape
        raised = np.zeros((len(probes), *course.setpoints.shape))
        for change, probe in zip(raised, probes, strict=True):
            change[course.lead :, probe.members] = _STEP_KELVIN
        courses = [course, *(replace(course, setpoints=course.setpoints + change) for change in raised)]
        results = yield [Run(values, each) for each in courses]
        if any(result is None for result in results):
            return None
        decay = np.r_[1, np.exp(-1 / np.geomspace(1.5, max(steps / 3, 4), 5))]
        curves = np.hstack([decay ** np.arange(steps)[:, None], np.eye(steps, _LAGS)])
        fitted = np.linalg.pinv(curves) @ ((np.array(results[1:]) - results[0]) / _STEP_KELVIN)
        return cls(decay, by_cause(fitted, probes, zones))

    def temperature_slopes(
        self, course: Course, load_slopes: np.ndarray, probes: Sequence[Probe], genes: int
    ) -> Iterator[np.ndarray]:
        """For each step, how the free-floating temperatures change with the genes and then with the sensors'
        offsets: (zones, genes + zones)."""
        zones, decaying = self.terms.shape[1], len(self.decay)
        # A held zone follows its reading less its offset.
        imposed = np.hstack([np.zeros((zones, genes)), -np.eye(zones)])
        state = np.zeros((len(self.terms), *imposed.shape))
        state[0] = imposed
        at_once = self.terms[: decaying + 1].sum(axis=0)
        all_terms = np.hstack(list(self.terms))
        owners = np.array([probe.owner for probe in probes], int).reshape(-1, zones)
        inverses: dict[bytes, np.ndarray] = {}
        for step, held in enumerate(course.held[course.lead :]):
            state[:decaying] *= self.decay[:, None, None]
            state[decaying + 1 :] = state[decaying:-1].copy()
            state[decaying] = 0
            load = all_terms @ state.reshape(-1, imposed.shape[1])
            load[np.arange(zones), owners] += load_slopes[:, step]
            if (key := held.tobytes()) not in inverses:
                inverses[key] = np.linalg.inv(np.where(held[:, None], np.eye(zones), at_once))
            state[: decaying + 1] += inverses[key] @ np.where(held[:, None], imposed - state[0], -load)
            yield state[0]
