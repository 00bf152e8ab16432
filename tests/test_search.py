"""The searches on a small RC network, whose truth is known and whose runs take a millisecond."""

import random
from datetime import date
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zec.inputs.periods import Period
from zec.model.genes import Gene
from zec.search.algorithms import genetic, guided
from zec.search.course import Course
from zec.search.errors import weights
from zec.search.joint import JointSearch
from zec.search.population import Population
from zec.search.probes import Layout
from zec.search.smoothing import fill_gaps, noise_level, smooth
from zec.search.space import Space
from zec.search.steps import bounded_minimum
from zec.search.tasks import Run, complete
from zec.validation.uncertainty import estimate

HOURS, LEAD = 96, 24
quick = settings(derandomize=True, max_examples=40, deadline=None)


class Network:
    """A row of rooms, each with a loss and a capacity. Two more genes count only by their product, and one
    has no effect."""

    def __init__(self, rooms, values=None):
        self.names = [f"R{k}" for k in range(rooms)]
        own = [
            (field, low, high, name)
            for field, low, high in (("loss", 10, 90), ("mass", 200, 1800))
            for name in self.names
        ]
        self.genes = [
            Gene("Room", name, field, low, high, (low * high) ** 0.5, zones=frozenset([name]))
            for field, low, high, name in own
        ]
        self.genes += [Gene("Window", "all", field, 0.5, 2, 1) for field in ("area", "clearness", "colour")]
        if values:
            self.genes[0] = Gene("Room", "R0", "loss", 10, 90, 30, values, zones=frozenset(["R0"]))
        self.space = Space(self.genes)
        self.layout = Layout(
            self.names, {name: self.names[max(k - 1, 0) : k + 2] for k, name in enumerate(self.names)}
        )
        self.truth = self.space.values(
            self.space.snap(np.random.default_rng(rooms).uniform(0.1, 0.9, len(self.genes)))
        )
        self.coupling = 30 * (np.eye(rooms, k=1) + np.eye(rooms, k=-1))

    def simulate(self, run):
        rooms, course = len(self.names), run.course
        loss, mass, (area, clearness, _) = np.split(run.values, [rooms, 2 * rooms])
        balance = np.diag(mass + loss + self.coupling.sum(axis=1)) - self.coupling
        temperature, rows = course.setpoints[0], []
        for hour, held in enumerate(course.held if run.floating else course.followed):
            outdoors = 5 + 6 * np.sin(hour / 3.8) + 4 * np.sin(hour / 17)
            inflow = (
                mass * temperature
                + loss * outdoors
                + 60
                + area * clearness * max(0, 300 * np.sin(hour / 3.82 - 1))
            )
            temperature = np.linalg.solve(
                np.where(held[:, None], np.eye(rooms), balance),
                np.where(held, course.setpoints[hour], inflow),
            )
            rows.append(temperature if run.floating else balance @ temperature - inflow)
        return np.array(rows[LEAD:])

    def evaluate(self, runs):
        return [self.simulate(run) for run in runs]

    def course(self, noise=0.0, offsets=0.0, seed=0):
        shape = (HOURS, len(self.names))
        held = np.broadcast_to((np.arange(HOURS) < LEAD)[:, None], shape)
        window = SimpleNamespace(period=Period(date(2017, 1, 2), date(2017, 1, 4), 1))
        everywhere, warm = ~held[LEAD:], np.full(shape, 21.0)
        blank = Course(window, 1, warm, held, warm[LEAD:], everywhere, everywhere, 4)
        true = self.simulate(Run(self.truth, blank, floating=True))
        return blank.along(true + np.random.default_rng(seed).normal(0, noise, true.shape)).less(
            -np.zeros(shape[1]) - offsets
        )

    def search(self, algorithm=guided, keep=1, budget=400, seed=0, evaluate=None):
        population = Population(self.space, self.course(), seed, budget)
        complete(algorithm(population, self.layout.gene_probes(self.space), keep), evaluate or self.evaluate)
        return population


def test_guided_finds_the_truth_and_leaves_a_gene_with_no_effect_alone():
    network = Network(4)
    [best] = network.search().kept(1)
    assert best.values[:8] == pytest.approx(network.truth[:8], rel=0.03)
    assert best.values[8] * best.values[9] == pytest.approx(network.truth[8] * network.truth[9], rel=0.03)
    assert best.values[10] == pytest.approx(1, rel=0.01)


def test_guided_beats_the_plain_algorithm_with_a_third_of_its_runs():
    network = Network(4)
    ours, plain = network.search(), network.search(genetic, budget=200)
    assert ours.simulations < plain.simulations / 3 and plain.simulations == 200
    assert ours.best.energy < plain.best.energy / 5
    assert plain.best.energy < 0.7 * plain.history[0][1]


def test_more_rooms_need_no_more_probes():
    few, many = Network(3), Network(30)
    assert len(few.layout.gene_probes(few.space)) == len(many.layout.gene_probes(many.space)) == 5
    assert len(many.layout.setpoint_probes()) == 3


def test_a_room_with_no_sensor_passes_its_genes_on():
    layout = Layout(["A", "C", "D"], {"A": ["B"], "B": ["A", "C"], "C": ["B", "D"], "D": ["C"]})
    assert layout.reached(["B"]) == {0, 1}
    assert layout.reached(["A"]) == {0}


def test_a_discrete_gene_takes_only_its_values_and_finds_the_true_one():
    network = Network(3, values=(10, 20, 30, 50, 90))
    kept = network.search(keep=20).kept(20)
    assert kept[0].values[0] == network.truth[0]
    assert {model.values[0] for model in kept} <= {10, 20, 30, 50, 90}


@pytest.mark.parametrize("algorithm", [guided, genetic])
def test_twenty_distinct_models_are_kept_and_the_seed_decides(algorithm):
    network = Network(2)
    random.seed(5)
    state = random.getstate()
    first, again, other = (
        np.array([m.values for m in network.search(algorithm, 20, 120, seed).kept(20)]) for seed in (1, 1, 2)
    )
    assert random.getstate() == state
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    gaps = (np.abs(first[:, None] - first) / (network.space.high - network.space.low)).max(axis=2)
    assert len(first) == 20 and gaps[np.triu_indices(20, 1)].min() >= 0.02


@pytest.mark.parametrize("budget", [2, 5, 9, 15, 30])
@pytest.mark.parametrize("algorithm", [guided, genetic])
def test_the_budget_is_never_exceeded(algorithm, budget):
    network, runs = Network(2), []
    population = network.search(
        algorithm, 20, budget, evaluate=lambda batch: runs.extend(batch) or network.evaluate(batch)
    )
    assert len(runs) == population.simulations <= budget
    assert population.kept(20)


def test_the_search_goes_on_when_its_start_fails():
    network = Network(2)
    start = network.space.values(network.space.start)

    def evaluate(runs):
        return [None if np.array_equal(run.values, start) else network.simulate(run) for run in runs]

    assert network.search(evaluate=evaluate).kept(1)[0].values[:4] == pytest.approx(
        network.truth[:4], rel=0.05
    )


def joint(network, courses):
    fit = complete(
        JointSearch(network.space, network.layout, courses).fit([network.space.start], 1, 0), network.evaluate
    )
    return fit, estimate(network.space, fit.evidence)


@pytest.mark.parametrize("noise", [0, 0.1])
def test_genes_that_the_data_cannot_tell_are_never_called_identified(noise):
    network = Network(3)
    _, posterior = joint(network, [network.course(noise)])
    assert list(posterior.identified) == [True] * 6 + [False] * 3
    assert posterior.trade_offs()[0][:2] == (6, 7)


def test_offsets_are_found_and_the_intervals_hold_the_truth_about_nine_times_in_ten():
    network, inside, found, offsets = Network(3), [], [], np.array([0.3, -0.2, 0.0])
    for seed in range(10):
        fit, posterior = joint(network, [network.course(0.03, offsets, seed)])
        found.append(fit.offsets)
        low, high = posterior.interval()
        inside += list((low <= network.truth) & (network.truth <= high))[:6]
    assert np.mean(found, axis=0) == pytest.approx(offsets, abs=0.1)
    assert 0.8 <= np.mean(inside) <= 0.99


@pytest.mark.parametrize(("kelvin", "hours"), [(0.05, 24), (1.0, 14 * 24)])
def test_a_small_lasting_error_counts_once_a_day_and_a_large_one_once_a_fortnight(kelvin, hours):
    [weight] = weights([np.full((28 * 24, 2), kelvin)])
    assert weight[:hours, 0].sum() * kelvin**2 == pytest.approx(1, rel=0.02)


def test_smoothing_removes_most_noise_but_keeps_the_plants_jump():
    hours = np.arange(1, 48 * 6 + 1) / 6
    free = hours <= 31
    true = np.where(free, 15 + 6 * np.exp(-hours / 20), 21)
    readings = (true + np.random.default_rng(0).normal(0, 0.15, len(true))).round(1)
    assert noise_level(readings, ~free) == pytest.approx(0.153, rel=0.15)
    error = smooth(hours, readings, free, 6) - true
    assert error.std() < 0.06 and np.abs(error).max() < 0.4
    assert np.isnan(smooth(hours, true, free, 6)).all()


@quick
@given(st.integers(0, 10**6))
def test_gaps_are_filled_and_readings_kept(seed):
    generator = np.random.default_rng(seed)
    temperature = np.where(
        generator.random((20, 3)) < generator.random(3), np.nan, generator.normal(20, 2, (20, 3))
    )
    temperature[7, 0] = 20
    filled = fill_gaps(temperature)
    assert np.isfinite(filled).all()
    assert (filled == temperature)[~np.isnan(temperature)].all()


@quick
@given(st.integers(0, 10**6))
def test_no_point_within_the_bounds_is_lower_than_the_bounded_minimum(seed):
    generator = np.random.default_rng(seed)
    root, slope = generator.normal(size=(6, 4)), generator.normal(0, 3, 4)
    lower, upper = -generator.random(4), generator.random(4)
    upper[0] = lower[0]
    points = np.vstack(
        [bounded_minimum(root.T @ root, slope, lower, upper), generator.uniform(lower, upper, (200, 4))]
    )
    assert (((points @ root.T) ** 2).sum(axis=1) / 2 + points @ slope).argmin() == 0


@quick
@given(st.floats(-50, 50), st.floats(0.01, 1000), st.floats(0, 1))
def test_a_point_of_the_box_comes_back_from_its_value(low, span, share):
    space = Space([Gene("A", "b", "c", round(low, 2), round(low, 2) + span, low)])
    assert space.point(space.values(np.array([share]))) == pytest.approx([share], abs=2e-3)
