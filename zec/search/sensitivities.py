"""How a period's hourly temperature errors change with the genes and with the sensors' offsets."""

from collections.abc import Iterable

import numpy as np

from zec.search.admittance import Admittance
from zec.search.course import Course
from zec.search.probes import Layout, by_cause, load_slopes, slopes
from zec.search.space import Space
from zec.search.steps import robust_scale
from zec.search.tasks import Run, Task, together

_OFFSET_NUDGE_KELVIN = 0.1
_ROUGH_KELVIN = 0.22
_WORTH_EXACTNESS = 2.5
"""Probing each unknown alone may take this many times the runs of the way through the loads."""
_DERIVED_EXCESS = 1.25
"""Derived slopes overstate what the data says, as the admittance varies with the hour. Measured on the
five-zone offices: standard deviations of 0.7 to 1.0 times those from probes of each gene alone."""


class Sensitivities:
    """A small building has each unknown probed alone. A large one's slopes are derived from its loads'."""

    def __init__(self, space: Space, layout: Layout) -> None:
        self.space = space
        self._genes, self._setpoints = layout.gene_probes(space, hidden=True), layout.setpoint_probes()
        self._alone = layout.floating_probes(space)
        derived_runs = len(self._genes) + len(self._setpoints)
        self.derived = len(self._alone) > _WORTH_EXACTNESS * derived_runs
        self.runs = 1 + (derived_runs if self.derived else len(self._alone))
        self.excess = _DERIVED_EXCESS if self.derived else 1.0

    def jacobian(
        self, unknowns: np.ndarray, course: Course, temperature: np.ndarray
    ) -> Task[np.ndarray | None]:
        """(hours, zones, unknowns) at these unknowns, for which the model floats at `temperature`."""
        point, offsets = np.split(unknowns, [len(self.space)])
        course = course.less(offsets)
        by_step = yield from (
            self._derive(point, course, temperature)
            if self.derived
            else self._probe(point, course, temperature)
        )
        if by_step is None:
            return None
        steps_per_hour, zones = course.coarse.steps_per_hour, len(offsets)
        readings = course.observed.reshape(len(course.coarse.measured), -1, zones).sum(axis=1)
        jacobian = np.zeros((len(readings) // steps_per_hour, zones, len(unknowns)))
        for step, slope in enumerate(by_step):
            jacobian[step // steps_per_hour] += slope * readings[step, :, None]
        jacobian /= np.maximum(readings.reshape(len(jacobian), -1, zones).sum(axis=1), 1)[..., None]
        jacobian[..., len(point) :] += np.eye(zones)
        return jacobian

    def _probe(
        self, point: np.ndarray, course: Course, temperature: np.ndarray
    ) -> Task[Iterable[np.ndarray] | None]:
        genes, offsets = len(point), np.zeros(course.measured.shape[1])

        def run(unknowns: np.ndarray) -> Run:
            shifted = course.coarse.less(unknowns[genes:]) if unknowns[genes:].any() else course.coarse
            return Run(self.space.values(unknowns[:genes]), shifted, floating=True)

        # Temperatures curve with the genes, so a close fit needs small nudges. A rough one, as of an occupied
        # building, needs large ones, to see past single steps in which a window opens.
        rough = robust_scale((temperature - course.measured)[course.observed]) > _ROUGH_KELVIN
        nudges, raised = self.space.nudges(point, 1 if rough else 0.15), offsets + _OFFSET_NUDGE_KELVIN
        sizes = np.r_[self.space.step_to(point, nudges), raised]
        found = yield from slopes(run, np.r_[point, offsets], np.r_[nudges, raised], sizes, self._alone)
        return None if found is None else by_cause(found, self._alone, len(sizes))

    def _derive(
        self, point: np.ndarray, course: Course, temperature: np.ndarray
    ) -> Task[Iterable[np.ndarray] | None]:
        # Along the model's own temperatures the probes see no noise.
        own = course.along(temperature).coarse
        probing: list[Task] = [
            load_slopes(self.space, point, own, self._genes),
            Admittance.measure(self.space.values(point), own, self._setpoints),
        ]
        loads, admittance = yield from together(probing)
        if loads is None or admittance is None:
            return None
        return admittance.temperature_slopes(own, loads, self._genes, len(point))
