"""One model for all calibration periods, finished on free-floating temperatures, with each sensor's offset.

The zero-energy objective favours a building with smaller heat flows, in which noise and whatever no model
explains cost less. Temperatures have no such bias.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from zec.search import errors
from zec.search.admittance import Admittance
from zec.search.course import Course
from zec.search.population import Kept, Population
from zec.search.probes import Layout, load_slopes
from zec.search.space import Space
from zec.search.spread import spread
from zec.search.steps import Evidence, LoadModel, allowed_step, independent_blocks, prior
from zec.search.tasks import Run, Task, together

_ROUNDS = 6
_STEPS_PER_ROUND = 3
_SETTLED = 0.06
"""A round that moves no gene further than this, in the unit box, needs no new probes."""
_OFFSET_SPREADS = np.geomspace(0.003, 0.3, 13)
"""How far apart the sensors of one campaign may be, K. The data chooses among these."""


@dataclass(frozen=True)
class JointFit:
    kept: list[Kept]
    offsets: np.ndarray
    evidence: Evidence
    unexplained: list[np.ndarray]
    """For each period, the steps that were left out because no model explains them."""


@dataclass(frozen=True)
class _State:
    """The unknowns, genes and then offsets, with each period's temperatures and hourly errors."""

    unknowns: np.ndarray
    temperatures: list[np.ndarray]
    errors: list[np.ndarray]


def joint_start(
    space: Space, searches: Sequence[Population], models: Sequence[LoadModel | None]
) -> np.ndarray:
    """The point on which the periods' searches agree best, from what they have already simulated."""
    middle = space.allowed(np.mean([search.best for search in searches if search.best], axis=0))
    curvature, slope = prior(space, middle)
    known = [model.evidence(space).normal_equations(middle) for model in models if model]
    if not known:
        return middle
    curvature, slope = curvature + sum(c for c, _ in known), slope + sum(s for _, s in known)
    return space.allowed(middle + allowed_step(space, middle, curvature, slope, reach=0.2))


class JointSearch:
    def __init__(self, space: Space, layout: Layout, courses: Sequence[Course]) -> None:
        self.space, self.courses, self.original = space, list(courses), tuple(courses)
        self.gene_probes, self.setpoint_probes = (
            layout.gene_probes(space, hidden=True),
            layout.setpoint_probes(),
        )
        self.genes, self.zones = len(space), len(layout.column)

    def fit(self, starts: Sequence[np.ndarray], keep: int, seed: int) -> Task[JointFit | None]:
        """Descend from whichever start fits best. None if the engine fails on all of them."""
        tried = yield from together([self._float(np.r_[start, np.zeros(self.zones)]) for start in starts])
        state = min(filter(None, tried), key=lambda s: np.nanmean(np.abs(np.vstack(s.errors))), default=None)
        evidence = None
        for round_ in range(_ROUNDS):
            if state is None:
                return None
            jacobians = yield from together([self._linearise(state, at) for at in range(len(self.courses))])
            if any(jacobian is None for jacobian in jacobians):
                break
            began = state.unknowns
            state = yield from self._descend(state, jacobians)
            evidence = self._evidence(state, jacobians)
            settled = np.abs(state.unknowns - began)[: self.genes].max() < _SETTLED
            if (round_ > 0 or settled) and round_ < _ROUNDS - 1 and self._leave_out_events(state):
                state = yield from self._float(state.unknowns)
            elif settled:
                break
        if evidence is None:
            return None
        point, offsets = np.split(evidence.point, [self.genes])
        kept = yield from self._keep(point, offsets, evidence, keep, seed)
        left_out = [
            before.scored & ~after.scored for before, after in zip(self.original, self.courses, strict=True)
        ]
        return JointFit(kept, offsets, evidence, left_out)

    def _float(self, unknowns: np.ndarray) -> Task[_State | None]:
        values = self.space.values(unknowns[: self.genes])
        courses = [course.less(unknowns[self.genes :]) for course in self.courses]
        results = yield [Run(values, course, floating=True) for course in courses]
        temperatures = [result for result in results if result is not None]
        if len(temperatures) < len(courses):
            return None
        hourly = [
            errors.hourly(temperature - course.measured, course.observed, course.steps_per_hour)
            for temperature, course in zip(temperatures, courses, strict=True)
        ]
        return _State(unknowns, temperatures, hourly)

    def _linearise(self, state: _State, period: int) -> Task[np.ndarray | None]:
        """How one period's hourly errors change with the unknowns: (hours, zones, unknowns)."""
        point, offsets = np.split(state.unknowns, [self.genes])
        course = self.courses[period].less(offsets)
        # Along the model's own temperatures the probes see no noise.
        own = course.along(state.temperatures[period]).coarse
        probing: list[Task] = [
            load_slopes(self.space, point, own, self.gene_probes),
            Admittance.measure(self.space.values(point), own, self.setpoint_probes),
        ]
        slopes, admittance = yield from together(probing)
        if slopes is None or admittance is None:
            return None
        hours = len(state.errors[period])
        readings = course.observed.reshape(len(own.measured), -1, self.zones).sum(axis=1)
        jacobian = np.zeros((hours, self.zones, len(state.unknowns)))
        for step, slope in enumerate(
            admittance.temperature_slopes(own, slopes, self.gene_probes, self.genes)
        ):
            jacobian[step // own.steps_per_hour] += slope * readings[step, :, None]
        jacobian /= np.maximum(readings.reshape(hours, -1, self.zones).sum(axis=1), 1)[..., None]
        jacobian[..., self.genes :] += np.eye(self.zones)
        return jacobian

    def _evidence(self, state: _State, jacobians: Sequence[np.ndarray]) -> Evidence:
        """The errors and their slopes, weighed by what the next step is expected to leave of them."""
        scored = [~np.isnan(error) for error in state.errors]
        jacobian = np.vstack([j[at] for j, at in zip(jacobians, scored, strict=True)])
        residuals = np.concatenate([error[at] for error, at in zip(state.errors, scored, strict=True)])
        blocks = independent_blocks([np.nonzero(at)[0] // 24 for at in scored])
        left = state.errors
        for _ in range(3):
            root = np.sqrt(
                np.concatenate([w[at] for w, at in zip(errors.weights(left), scored, strict=True)])
            )
            evidence = Evidence(state.unknowns, jacobian * root[:, None], residuals * root, blocks)
            evidence = evidence.with_likeliest_offsets(self.space, _OFFSET_SPREADS)
            step = allowed_step(
                self.space, state.unknowns[: self.genes], *evidence.posterior(self.space), reach=0.3
            )
            left = [error + j @ step for error, j in zip(state.errors, jacobians, strict=True)]
        return evidence.weighed(root)

    def _descend(self, state: _State, jacobians: Sequence[np.ndarray]) -> Task[_State]:
        """Steps on one set of probes, for as long as they bring what they promise."""
        for _ in range(_STEPS_PER_ROUND):
            evidence = self._evidence(state, jacobians)
            curvature, slope = evidence.posterior(self.space)
            cost = evidence.cost(self.space, state.unknowns, state.errors)
            for damping, reach in ((0, 0.3), (0.003, 0.12), (0.1, 0.04)):
                damped = curvature + damping * np.diag(np.diag(curvature))
                step = allowed_step(self.space, state.unknowns[: self.genes], damped, slope, reach)
                promised = -(2 * slope @ step + step @ curvature @ step)
                if promised < 0.5:
                    return state
                trial = yield from self._float(state.unknowns + step)
                if trial and (gained := cost - evidence.cost(self.space, trial.unknowns, trial.errors)) > 0:
                    state = trial
                    break
            else:
                return state
            if damping or gained < 0.3 * promised:
                break
        return state

    def _leave_out_events(self, state: _State) -> bool:
        """Hold the zones at their readings during events, so that the walls go on with the right heat."""
        found = False
        for at, hours in enumerate(errors.events(state.errors)):
            course = self.courses[at]
            changed = course.holding(np.repeat(hours, course.steps_per_hour, axis=0))
            # What is wrong for a fifth of the time is no event but the model's fault.
            if 0.8 * self.original[at].scored.sum() <= changed.scored.sum() < course.scored.sum():
                self.courses[at], found = changed, True
        return found

    def _keep(
        self, point: np.ndarray, offsets: np.ndarray, evidence: Evidence, keep: int, seed: int
    ) -> Task[list[Kept]]:
        curvature, _ = evidence.normal_equations(evidence.point)
        information = curvature[: self.genes, : self.genes]
        points = [point, *spread(self.space, point, information, keep - 1, np.random.default_rng(seed))]
        courses = [course.less(offsets) for course in self.original]

        def energy(values: np.ndarray) -> Task[Kept]:
            loads = yield [Run(values, course) for course in courses]
            return Kept(
                values, sum(np.inf if q is None else c.energy(q) for c, q in zip(courses, loads, strict=True))
            )

        models = yield from together([energy(self.space.values(point)) for point in points])
        return sorted(
            (model for model in models if np.isfinite(model.energy_kwh)), key=lambda m: m.energy_kwh
        )
