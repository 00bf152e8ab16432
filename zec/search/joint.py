"""One model for all calibration periods, finished on free-floating temperatures, with each sensor's offset.

The zero-energy objective favours a building with smaller heat flows, in which noise and whatever no model
explains cost less. Temperatures have no such bias.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from zec.search import errors
from zec.search.course import Course
from zec.search.population import Kept, Population
from zec.search.probes import Layout
from zec.search.sensitivities import Sensitivities
from zec.search.space import Space
from zec.search.spread import spread
from zec.search.steps import Evidence, LoadModel, allowed_step, independent_blocks
from zec.search.tasks import Run, Task, together

_ROUNDS = 6
_STEPS_PER_ROUND = 5
_CAUTION = ((0, 0.3), (0.001, 0.12), (0.03, 0.04))
"""The damping and the reach of a step. One that disappoints is followed by a more cautious one."""
_NOT_WORTH_A_STEP = 1.0
"""A gain in the sum of squares that moving a single gene by its own standard deviation would undo."""
_SETTLED = 0.05
"""A round that moves no gene further than this, in the unit box, needs no new probes."""
_OFFSET_SPREADS = np.geomspace(0.003, 0.25, 13)
"""How far apart the sensors of one campaign may be, K. The data chooses among these."""


@dataclass(frozen=True)
class JointFit:
    kept: list[Kept]
    offsets: np.ndarray
    evidence: Evidence
    excess: float
    """By what factor the evidence understates the genes' standard deviations."""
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
    if (evidence := load_evidence(space, models, middle)) is None:
        return middle
    return space.allowed(
        space.ahead(middle, allowed_step(space, middle, *evidence.posterior(space), reach=0.2))
    )


def load_evidence(space: Space, models: Sequence[LoadModel | None], point: np.ndarray) -> Evidence | None:
    """What the periods' searches know of the loads around a point."""
    parts = [model.evidence(space).at(space, point) for model in models if model]
    return Evidence.joined(parts) if parts else None


class JointSearch:
    def __init__(self, space: Space, layout: Layout, courses: Sequence[Course]) -> None:
        self.space, self.courses, self.original = space, list(courses), tuple(courses)
        self.sensitivities = Sensitivities(space, layout)
        self.genes, self.zones = len(space), len(layout.column)

    def fit(self, starts: Sequence[np.ndarray], keep: int, seed: int) -> Task[JointFit | None]:
        """Descend from whichever start fits best. None if the engine fails on all of them."""
        tried = yield from together([self._float(np.r_[start, np.zeros(self.zones)]) for start in starts])
        state = min(filter(None, tried), key=lambda s: np.nanmean(np.abs(np.vstack(s.errors))), default=None)
        evidence = None
        for round_ in range(_ROUNDS):
            if state is None:
                return None
            periods = zip(self.courses, state.temperatures, strict=True)
            probed = yield from together(
                [self.sensitivities.jacobian(state.unknowns, *period) for period in periods]
            )
            if len(jacobians := [jacobian for jacobian in probed if jacobian is not None]) < len(probed):
                break
            began = state.unknowns
            state, evidence = yield from self._descend(state, jacobians)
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
        return JointFit(kept, offsets, evidence, self.sensitivities.excess, left_out)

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

    def _evidence(self, state: _State, jacobians: Sequence[np.ndarray]) -> Evidence:
        """The errors and their slopes, weighed by what the next step is expected to leave of them."""
        scored = [~np.isnan(error) for error in state.errors]
        jacobian = np.vstack([j[at] for j, at in zip(jacobians, scored, strict=True)])
        residuals = np.concatenate([error[at] for error, at in zip(state.errors, scored, strict=True)])
        blocks = independent_blocks([np.nonzero(at)[0] // 24 for at in scored])
        left, doubt = state.errors, 1.0
        for _ in range(4):
            weights = [weight[at] for weight, at in zip(errors.weights(left), scored, strict=True)]
            root = np.sqrt(np.concatenate(weights) / doubt)
            evidence = Evidence(
                state.unknowns, jacobian * root[:, None], residuals * root, blocks, root_weights=root
            )
            evidence = evidence.with_likeliest_offsets(self.space, _OFFSET_SPREADS)
            step = allowed_step(
                self.space, state.unknowns[: self.genes], *evidence.posterior(self.space), reach=0.3
            )
            left = [error + j @ step for error, j in zip(state.errors, jacobians, strict=True)]
            # Periods that contradict each other count for less against the user's own values.
            doubt = max(1.0, doubt * evidence.disagreement(self.space, step)[0])
        return evidence

    def _descend(self, state: _State, jacobians: Sequence[np.ndarray]) -> Task[tuple[_State, Evidence]]:
        """Steps on one set of probes, for as long as they bring what they promise."""
        space, genes, evidence = self.space, self.genes, self._evidence(state, jacobians)
        level = 0
        for _ in range(_STEPS_PER_ROUND):
            damping, reach = _CAUTION[level]
            curvature, slope = evidence.posterior(space)
            point, offsets = np.split(state.unknowns, [genes])
            step = allowed_step(space, point, curvature + damping * np.diag(np.diag(curvature)), slope, reach)
            promised = -(2 * slope @ step + step @ curvature @ step)
            if promised < _NOT_WORTH_A_STEP:
                break
            trial = yield from self._float(np.r_[space.ahead(point, step[:genes]), offsets + step[genes:]])
            cost = evidence.cost(space, state.unknowns, state.errors)
            gained = cost - evidence.cost(space, trial.unknowns, trial.errors) if trial else -np.inf
            if trial and gained > 0:
                state, evidence = trial, self._evidence(trial, jacobians)
            if gained < 0.25 * promised and (level := level + 1) == len(_CAUTION):
                break
        return state, evidence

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
        # One of these is chosen on less data than fixed their centre, so they stay as close as they may.
        others = spread(self.space, point, information, keep - 1, np.random.default_rng(seed), reach=0)
        points = [point, *others]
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
