"""The two searches of one calibration period."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from zec.search.population import Population
from zec.search.probes import Probe, by_cause, load_slopes
from zec.search.spread import spread
from zec.search.steps import LoadModel, allowed_step, bounded_minimum
from zec.search.tasks import Task

GENERATION = 40
WORTH_ANOTHER_STEP = 0.9
WORTH_NEW_PROBES = 0.85
LITTLE, NEXT_TO_NOTHING = 0.01, 0.002
"""Shares of the first generation's energy. At the second, a model is as good as the engine can tell."""
BARELY = 0.012
"""The root mean square of a move in the unit box."""
FIRST_DAMPING, MORE_CAUTIOUS = 3e-4, 10


def genetic(population: Population, probes: Sequence[Probe], keep: int) -> Task[LoadModel | None]:
    """The paper's plain algorithm. The last few runs probe its best individual, for the intervals only."""
    reserve = len(probes) + 1 if population.budget >= 5 * len(probes) + keep else 0
    yield from _evolve(population, reserve)
    return (yield from linearise(population, probes)) if reserve and population.best else None


def _evolve(population: Population, reserve: int) -> Task[None]:
    """Elitist generations until the budget is spent."""
    size = int(np.clip(population.budget // 5, 2, GENERATION))
    yield from population.evaluate([population.space.start, *population.scatter(size - 1)])
    barren = 0
    # A small discrete space runs out of new individuals before the budget does.
    while population.remaining > reserve and barren < 20:
        children = population.offspring(size, min(size, population.remaining - reserve))
        born = yield from population.evaluate(children)
        barren = 0 if born else barren + 1


def guided(population: Population, probes: Sequence[Probe], keep: int) -> Task[LoadModel | None]:
    """A genetic algorithm whose main mutation is a Gauss–Newton step on the zones' signed loads.

    Returns the linear model of the loads around the best individual, if the budget allowed one.
    """
    reserve = min(keep - 1, population.budget // 2)
    yield from population.evaluate([population.space.start, *population.scatter(1)])
    while population.best is None and population.remaining > 0:
        if not (yield from population.evaluate(population.scatter(4))) or population.simulations > 20:
            break
    model = None
    while population.best and population.remaining - reserve >= len(probes) + 3:
        before = population.best.energy
        if (probed := (yield from linearise(population, probes))) is None:
            break
        model = yield from _descend(population, probed, reserve)
        solved = _solved(population, model)
        # Broyden's corrections serve the steps, but would blur which genes look alike.
        model = replace(model, jacobian=probed.jacobian * population.space.stretch(probed.point, model.point))
        if solved:
            break
        if population.best.energy < WORTH_NEW_PROBES * before:
            continue
        # The step has stalled. Other operators get their turn at discrete genes and other minima.
        stalled = population.best.energy
        rivals = [*_neighbours(population, model), *map(np.array, population.offspring(size=6, count=2))]
        yield from population.evaluate(rivals[: max(0, population.remaining - reserve)])
        if population.best.energy >= 0.98 * stalled:
            break
    if population.best is None:
        return None
    if model is None:
        yield from _evolve(population, 0)
        return None
    curvature = model.evidence(population.space).curvature
    others = spread(population.space, np.array(population.best), curvature, keep - 1, population.random)
    yield from population.evaluate(others)
    # A spread model may have failed, or beaten the best and so displaced its neighbours.
    for _ in range(3):
        taken = [kept.values for kept in population.kept(keep)]
        centre, lacking = np.array(population.best), keep - len(taken)
        yield from population.evaluate(
            spread(population.space, centre, curvature, lacking, population.random, taken)
        )
    return model


def linearise(population: Population, probes: Sequence[Probe]) -> Task[LoadModel | None]:
    """Probe the best individual."""
    point, load, course = np.array(population.best), population.best_load, population.course
    slopes = yield from load_slopes(population.space, point, course.coarse, probes)
    population.simulations += len(probes) + 1
    if slopes is None:
        return None
    slopes = slopes.repeat(len(load) // slopes.shape[1], axis=1)
    jacobian = by_cause(course.net(slopes), probes, len(point))
    blocks, zones, _ = jacobian.shape
    days = np.repeat(np.arange(blocks) * course.netting // (24 * course.steps_per_hour), zones)
    return LoadModel(point, course.net(load).ravel(), jacobian.reshape(-1, len(point)), days)


def _descend(population: Population, model: LoadModel, reserve: int) -> Task[LoadModel]:
    """Steps on one set of probes, a bold and a cautious one at a time, for as long as they pay.

    The damping moves towards that of the better one.
    """
    space, damping, fresh = population.space, FIRST_DAMPING, True
    while population.best and population.remaining - reserve >= 2 and damping < 10:
        before = population.best.energy
        curvature, slope = model.evidence(space).posterior(space)
        steps = [
            allowed_step(space, model.point, curvature + share * np.diag(np.diag(curvature)), slope, reach)
            for share, reach in ((damping, 0.5), (MORE_CAUTIOUS * damping, 0.25))
        ]
        tried = yield from population.evaluate(space.ahead(model.point, step) for step in steps)
        if population.best.energy < before:
            damping *= MORE_CAUTIOUS ** (-0.5 if population.best is tried[0] else 0.5)
            model = model.moved(
                space, np.array(population.best), population.course.net(population.best_load).ravel()
            )
            if (
                population.best.energy > WORTH_ANOTHER_STEP * before
                or _share_left(population) < NEXT_TO_NOTHING
            ):
                break
            fresh = False
        elif fresh and -slope @ steps[0] > len(space):
            damping *= MORE_CAUTIOUS**2
        else:
            break
    return model


def _share_left(population: Population) -> float:
    return population.history[-1][1] / max(population.history[0][1], 1e-300)


def _solved(population: Population, model: LoadModel) -> bool:
    """Whether little energy is left, and even an undamped step would barely move the genes."""
    if not NEXT_TO_NOTHING <= (share := _share_left(population)) < LITTLE:
        return share < NEXT_TO_NOTHING
    space = population.space
    step = allowed_step(space, model.point, *model.evidence(space).posterior(space), reach=0.5)
    return bool(np.sqrt(np.mean(step[space.visible] ** 2)) < BARELY)


def _neighbours(population: Population, model: LoadModel) -> list[np.ndarray]:
    """The most promising moves of one discrete gene to a next value, with the others making up for it."""
    space, point = population.space, model.point
    curvature, slope = model.evidence(space).posterior(space)
    fixed = space.discrete | ~space.visible
    steps = []
    for gene in space.discrete_genes:
        choices = space.choices(gene)
        for choice in choices[np.abs(np.arange(len(choices)) - np.abs(choices - point[gene]).argmin()) == 1]:
            ends = (np.where(fixed, point, end) for end in (0, 1))
            moved = np.arange(len(point)) == gene
            lower, upper = (space.step_to(point, np.where(moved, choice, end)) for end in ends)
            steps.append(bounded_minimum(curvature, slope, lower, upper))
    steps.sort(key=lambda step: step @ curvature @ step / 2 + slope @ step)
    return [space.ahead(point, step) for step in steps[:6]]
