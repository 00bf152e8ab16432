"""Individuals, DEAP's operators on them, and the record of one period's search."""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from deap import algorithms, base, tools

from zec.search.course import Course
from zec.search.space import Space
from zec.search.tasks import Run, Task


class Energy(base.Fitness):
    weights = (-1.0,)


class Individual(list[float]):
    """A point of the unit box, as DEAP wants it."""

    def __init__(self, point: Iterable[float]) -> None:
        super().__init__(point)
        self.fitness = Energy()

    @property
    def energy(self) -> float:
        return self.fitness.values[0]


@dataclass(frozen=True)
class Kept:
    """A model that is kept, with its energy on the periods that it was fitted to."""

    values: np.ndarray
    energy_kwh: float


class Population:
    """Every individual that one period's search has tried, within its budget of simulations."""

    def __init__(self, space: Space, course: Course, seed: int, budget: int) -> None:
        self.space, self.course, self.budget = space, course, budget
        # Seeded by the dates, so that adding a period leaves the others' searches as they were.
        period = course.window.period
        self.random = np.random.default_rng([seed, period.first.toordinal(), period.last.toordinal()])
        self.members: dict[bytes, Individual] = {}
        self.best: Individual | None = None
        self.best_load = np.empty(0)
        self.simulations = 0
        self.history: list[tuple[int, float]] = []
        """The lowest energy after each generation, by the simulations spent."""
        self._tools = base.Toolbox()
        self._tools.register("clone", _clone)
        self._tools.register("mate", tools.cxSimulatedBinaryBounded, eta=15, low=0, up=1)
        rate = min(0.5, 2 / len(space))
        self._tools.register("mutate", tools.mutPolynomialBounded, eta=15, low=0, up=1, indpb=rate)

    @property
    def remaining(self) -> int:
        return self.budget - self.simulations

    def evaluate(self, points: Iterable[Sequence[float] | np.ndarray]) -> Task[list[Individual]]:
        """Simulate those of the points that are new, as far as the budget goes, and return them."""
        fresh: dict[bytes, Individual] = {}
        for point in points:
            allowed = self.space.allowed(np.array(point))
            key = self.space.values(allowed).tobytes()
            if key not in self.members and len(fresh) < self.remaining:
                fresh[key] = Individual(allowed.tolist())
        loads = yield [Run(np.frombuffer(key), self.course) for key in fresh]
        self.simulations += len(fresh)
        for individual, load in zip(fresh.values(), loads, strict=True):
            individual.fitness.values = (np.inf if load is None else self.course.energy(load),)
            if load is not None and (self.best is None or individual.energy < self.best.energy):
                self.best, self.best_load = individual, load
        self.members |= fresh
        if self.best and fresh:
            self.history.append((self.simulations, self.best.energy))
        return list(fresh.values())

    def scatter(self, count: int) -> np.ndarray:
        """Points drawn evenly from the whole box."""
        return self.random.random((count, len(self.space)))

    def offspring(self, size: int, count: int) -> list[Individual]:
        """Children of the `size` best, by tournament, crossover and mutation."""
        with self._seeded():
            parents = tools.selTournament(
                tools.selBest(list(self.members.values()), size), count, tournsize=2
            )
            children = algorithms.varAnd(parents, self._tools, cxpb=0.9, mutpb=1.0)
        for child in children:
            # A small mutation would never carry a discrete gene to another value.
            for gene in self.space.discrete_genes:
                if self.random.random() < 0.3 / self.space.discrete.sum():
                    child[gene] = self.random.choice(self.space.choices(gene))
        return children

    def kept(self, count: int) -> list[Kept]:
        """The lowest-energy models that really differ, best first."""
        kept: list[Kept] = []
        for key, individual in sorted(self.members.items(), key=lambda item: item[1].energy):
            values = np.frombuffer(key)
            if len(kept) == count or not np.isfinite(individual.energy):
                break
            if self.space.distinct(values, [model.values for model in kept]):
                kept.append(Kept(values, individual.energy))
        return kept

    @contextmanager
    def _seeded(self) -> Iterator[None]:
        """DEAP draws from Python's global generator: lend it ours, and give the caller's back."""
        callers = random.getstate()
        random.seed(int(self.random.integers(2**63)))
        try:
            yield
        finally:
            random.setstate(callers)


def _clone(individual: Individual) -> Individual:
    return Individual(individual)
