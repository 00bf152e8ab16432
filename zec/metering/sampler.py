"""A Gibbs sampler for regression with Student-t surprises. The four chains advance together as arrays.

A Student-t value is a Normal one whose precision has a Gamma weight. Given the weights, the coefficients and
the scale have closed forms. The shape's parameters are drawn with the coefficients integrated out, and the
degrees of freedom with the weights integrated out, which makes successive draws nearly independent.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from zec.metering.memory import Memory
from zec.metering.shapes import VAGUE, Shape

CHAINS = 4
_TUNING_ROUNDS = (20, 20, 40, 40, 80)
_EVERY_CHAIN = np.arange(CHAINS)

RESOLUTION = 1e-4
"""No meter is exact: as a share of typical use, this is the least scatter that a fit may claim."""

# Degrees of freedom are 2 + Exponential(mean 12), on cells that are narrow where the tails change fast.
_NU_EDGES = np.geomspace(2, 120, 41)
_NU = np.sqrt(_NU_EDGES[:-1] * _NU_EDGES[1:])
_NU_LOG_PRIOR = np.log(-np.diff(np.exp(-_NU_EDGES / 12)))
_NU_LOG_CONSTANT = gammaln((_NU + 1) / 2) - gammaln(_NU / 2) - np.log(_NU) / 2


@dataclass(frozen=True)
class Problem:
    """A regression scaled so that typical use is 1 and every row has the same scatter."""

    use: np.ndarray
    fixed: np.ndarray
    """The columns that no parameter changes, shaped (columns, rows)."""
    shape: Shape
    temperature: np.ndarray
    exposure: np.ndarray
    """What each row's temperature columns are multiplied by."""
    memory: Memory
    robust: bool
    scattered: np.ndarray | slice
    """The rows from which the scatter is learnt."""
    allowed: Callable[[np.ndarray], np.ndarray] | None = None
    """Tells which coefficients, shaped (chains, columns), lie inside their prior's bounds."""
    cauchy_scale: float | None = None
    """The scale of a half-Cauchy prior on sigma. Without it the prior is 1/sigma."""


class Draws(NamedTuple):
    """Each is shaped (draws, chains, ...), or (draws, ...) once the chains are pooled."""

    coefficients: np.ndarray
    theta: np.ndarray
    memory: np.ndarray
    sigma: np.ndarray
    nu: np.ndarray


class Sampler:
    """Starts the chains apart from each other around a rough fit, and warms them up."""

    def __init__(
        self, problem: Problem, theta: np.ndarray, coefficients: np.ndarray, rng: np.random.Generator
    ) -> None:
        self.problem, self.rng = problem, rng
        self.shape = _Walker(problem.shape, theta, 8, rng)
        self.memory = _Walker(problem.memory, np.zeros(problem.memory.size), 32, rng)
        self.coefficients = np.tile(coefficients, (CHAINS, 1))
        self.variance = (problem.use.var() + RESOLUTION**2) * rng.lognormal(-2, 1, CHAINS)
        self.nu = np.full(CHAINS, np.inf)
        self.weights = np.ones((CHAINS, len(problem.use)))
        self._known = np.vstack([problem.fixed, problem.use])[None, None]
        self._prior = np.diag([VAGUE**-2] * len(coefficients) + [1])  # the 1 keeps an exact fit solvable
        for length in _TUNING_ROUNDS:
            draws = self.run(length)
            self.shape.tune(draws.theta)
            self.memory.tune(draws.memory)

    def run(self, length: int) -> Draws:
        """The next draws of every chain."""
        kept = []
        for _ in range(length):
            surprises = self._draw_memory(self._draw_line())
            self._draw_scatter(surprises**2 + RESOLUTION**2)
            kept.append((self.coefficients, self.shape.theta, self.memory.theta, self.variance**0.5, self.nu))
        draws = Draws(*map(np.array, zip(*kept, strict=True)))
        within_cell = (_NU[1] / _NU[0]) ** self.rng.uniform(-0.5, 0.5, draws.nu.shape)
        return draws._replace(nu=draws.nu * within_cell)

    def _draw_line(self) -> np.ndarray:
        """Draw the shape's parameters, then the coefficients. Returns the residuals."""
        problem, count = self.problem, len(self.problem.fixed)
        whiten = self._whitener()
        known = whiten(self._known)
        # With the use as the last column, a Cholesky factor's last row holds both the fit and the misfit.
        if problem.shape.size:
            factor = self._draw_shape(known, whiten)
        else:
            factor = np.linalg.cholesky(known @ known.swapaxes(-1, -2) + self._prior)[:, 0]
        target = factor[:, -1, :-1] + self.rng.standard_normal(self.coefficients.shape)
        drawn = np.linalg.solve(factor[:, :-1, :-1].swapaxes(-1, -2), target[..., None])[..., 0]
        if problem.allowed:
            drawn = np.where(problem.allowed(drawn)[:, None], drawn, self.coefficients)
        self.coefficients = drawn
        residuals = problem.use - drawn[:, :count] @ problem.fixed
        if problem.shape.size:
            columns = problem.shape.columns(self.shape.theta, problem.temperature)
            residuals -= (drawn[:, None, count:] @ columns)[:, 0] * problem.exposure
        return residuals

    def _whitener(self) -> Callable[[np.ndarray], np.ndarray]:
        """Turns columns into ones with independent errors of variance 1: (chains, tries, columns, rows)."""
        memory = self.problem.memory
        root = np.sqrt(self.weights / self.variance[:, None])[:, None, None]
        if not memory.size:
            return root.__mul__
        return partial(memory.surprises, factors=memory.factors(self.memory.theta[:, None, None]) * root)

    def _draw_shape(self, known: np.ndarray, whiten: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """Returns the Cholesky factor of the chosen try."""
        problem, count = self.problem, len(self.problem.fixed)
        tries, log_density = self.shape.propose()
        sloped = whiten(problem.shape.columns(tries, problem.temperature) * problem.exposure)
        table = np.empty((*sloped.shape[:2], len(self._prior), len(problem.use)))
        table[:, :, :count], table[:, :, count:-1], table[:, :, -1] = (
            known[:, :, :-1],
            sloped,
            known[:, :, -1],
        )
        prior, own = np.tile(self._prior, (*tries.shape[:2], 1, 1)), np.arange(count, len(self._prior) - 1)
        prior[..., own, own] = precision = problem.shape.precision(tries)
        factor = np.linalg.cholesky(table @ table.swapaxes(-1, -2) + prior)
        diagonal = factor.diagonal(axis1=-2, axis2=-1)
        volume = np.log(precision).sum(axis=-1) / 2 - np.log(diagonal[..., :-1]).sum(axis=-1)
        return factor[
            _EVERY_CHAIN, self.shape.choose(tries, log_density + volume - diagonal[..., -1] ** 2 / 2)
        ]

    def _draw_memory(self, residuals: np.ndarray) -> np.ndarray:
        """Draw the residuals' correlation. Returns the surprises."""
        memory = self.problem.memory
        if not memory.size:
            return residuals
        tries, log_density = self.memory.propose()
        precision = self.weights / self.variance[:, None]
        self.memory.choose(tries, log_density + memory.log_likelihood(tries, residuals, precision))
        return memory.surprises(residuals, memory.factors(self.memory.theta))

    def _draw_scatter(self, every_square: np.ndarray) -> None:
        """Draw sigma, then the degrees of freedom and the rows' weights."""
        squares, weights = every_square[:, self.problem.scattered], self.weights[:, self.problem.scattered]
        rng, count = self.rng, squares.shape[1]
        variance = (weights * squares).sum(axis=1) / rng.chisquare(count, CHAINS)
        if np.isfinite(self.nu[0]):
            # Scaling the variance and all weights together leaves the fit alone, and frees sigma to move.
            variance *= rng.standard_gamma(count * self.nu / 2) * 2 / (self.nu * weights.sum(axis=1))
        if scale := self.problem.cauchy_scale:
            # Both moves assume the prior 1/sigma. A Metropolis test corrects for the half-Cauchy.
            odds = np.sqrt(variance / self.variance) * (scale**2 + self.variance) / (scale**2 + variance)
            variance = np.where(rng.random(CHAINS) < odds, variance, self.variance)
        self.variance = variance
        if self.problem.robust:
            squares = squares / variance[:, None]
            # Single precision makes these logs, the bulk of the work on daily data, several times faster.
            logs = np.log(1 + squares.astype("f4")[:, None] / _NU.astype("f4")[:, None]).sum(axis=-1)
            self.nu = _NU[_pick(_NU_LOG_PRIOR + count * _NU_LOG_CONSTANT - (_NU + 1) / 2 * logs, rng)]
            nu = self.nu[:, None]
            rates = (nu + every_square / variance[:, None]) / 2
            self.weights = rng.standard_gamma((nu + 1) / 2, rates.shape) / rates


class _Walker:
    """Moves a few bounded parameters by choosing among several tries, of which the first is to stay."""

    def __init__(
        self, prior: Shape | Memory, start: np.ndarray, tries: int, rng: np.random.Generator
    ) -> None:
        self.prior, self.tries, self.rng = prior, tries, rng
        self.step = (prior.high - prior.low) / 10
        self.theta = np.tile(start, (CHAINS, 1))
        if len(start):
            self.choose(*self.propose())

    def propose(self) -> tuple[np.ndarray, np.ndarray]:
        """The tries, shaped (chains, tries, parameters), and their log prior."""
        # The present value and the tries scatter alike around one centre, so the choice needs no correction.
        offsets = self.rng.standard_normal((CHAINS, self.tries, len(self.step)))
        offsets *= self.step * self.rng.lognormal(0, 0.5, (CHAINS, 1, 1))
        tries = self.theta[:, None] + (offsets - offsets[:, :1])
        inside = tries.clip(self.prior.low, self.prior.high)
        return inside, np.where((inside == tries).all(axis=-1), self.prior.log_prior(inside), -np.inf)

    def choose(self, tries: np.ndarray, log_density: np.ndarray) -> np.ndarray:
        chosen = _pick(log_density, self.rng)
        self.theta = tries[_EVERY_CHAIN, chosen]
        return chosen

    def tune(self, draws: np.ndarray) -> None:
        """Fit the step to the spread of the latest draws."""
        self.step = np.maximum(1.6 * draws[len(draws) // 4 :].var(axis=0).mean(axis=0) ** 0.5, self.step / 4)


def _pick(log_density: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One position in each row, with chances in proportion to the density."""
    return (log_density + rng.gumbel(size=log_density.shape)).argmax(axis=-1)
