"""Which genes the data fixed, and how tightly."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from zec.search.space import PRIOR_SPREAD, Space
from zec.search.steps import Evidence, bounded_minimum, prior

LEVEL = 0.9
_PROBE_ERROR = 0.01
"""Genes whose effects look alike to within this share are not told apart: the probes are no more exact."""
_IDENTIFIED_SPREAD = PRIOR_SPREAD / 4
_LEAST_SPREAD = 0.004
_TRADE_OFF = 0.8
_SUSPECT_GAINS = 2.5
"""Standard deviations from the model's own internal gains at which they are taken to be wrong."""


@dataclass(frozen=True)
class Posterior:
    """A normal distribution over the unit box, cut off at its walls."""

    space: Space
    centre: np.ndarray
    covariance: np.ndarray
    gains_factor: float | None
    """The factor on the internal gains that would fit clearly better than the model's own, if one does."""

    @property
    def spreads(self) -> np.ndarray:
        return np.sqrt(np.diag(self.covariance))

    @property
    def identified(self) -> np.ndarray:
        """Whether the data narrows a gene to a quarter of its prior spread, without pushing it to a bound."""
        return (self.spreads < _IDENTIFIED_SPREAD) & ~self.on_bound

    @property
    def on_bound(self) -> np.ndarray:
        ends = np.abs(self.centre - 0.5) > 0.499
        # A discrete gene's first or last value is as good as any other.
        return ends & ~self.space.discrete & (self.spreads < 0.9 * PRIOR_SPREAD)

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """The values between which each gene lies with a probability of `LEVEL`."""
        ends = []
        for centre, spread in zip(self.centre, self.spreads, strict=True):
            normal = NormalDist(centre, spread)
            below, inside = normal.cdf(0), normal.cdf(1) - normal.cdf(0)
            low, high = (normal.inv_cdf(below + inside * (1 + side * LEVEL) / 2) for side in (-1, 1))
            ends.append((min(low, centre), max(high, centre)))
        lows, highs = (self.space.values(self.space.snap(side)) for side in np.transpose(ends))
        return lows, highs

    def trade_offs(self) -> list[tuple[int, int, float]]:
        """Pairs of genes that can make up for each other, with their correlation, the closest first."""
        correlation = self.covariance / np.outer(self.spreads, self.spreads)
        open_ = self.space.visible & (self.spreads > _IDENTIFIED_SPREAD / 4)
        pairs = np.argwhere(np.triu(np.abs(correlation) > _TRADE_OFF, 1) & np.outer(open_, open_))
        return sorted(((a, b, correlation[a, b]) for a, b in pairs.tolist()), key=lambda pair: -abs(pair[2]))

    def draws(self, count: int, seed: int) -> list[np.ndarray]:
        """Values of the genes. A draw beyond a wall moves to the likeliest point within it."""
        precision, root = np.linalg.inv(self.covariance), np.linalg.cholesky(self.covariance)
        free = self.space.visible | (self.gains_factor is not None)
        lower, upper = -self.centre * free, (1 - self.centre) * free
        steps = np.random.default_rng(seed).standard_normal((count, len(self.centre))) @ root.T
        inside = (self.centre + bounded_minimum(precision, -precision @ step, lower, upper) for step in steps)
        return [self.space.values(self.space.snap(point)) for point in inside]


def estimate(space: Space, evidence: Evidence, excess: float = 1.0) -> Posterior:
    """The posterior around the fitted point, widened by whatever the periods or days disagree on."""
    genes = len(space)
    prior_curvature, _ = prior(space, evidence.point, evidence.offset_spread)
    hidden, fixing = np.flatnonzero(~space.visible), evidence.fixing(space)
    overall, own = evidence.disagreement(space)
    overall, own = max(overall, 1) * excess**2, np.maximum(own, 1) * excess**2
    information = _discounted(evidence.curvature) / overall
    covariance, gains_factor = np.linalg.inv(information + prior_curvature + fixing), None
    if len(hidden):
        # Gains are an input, not a gene. But if the data contradicts them, the genes have made up for it.
        freed = np.linalg.inv(information + prior_curvature)
        at = hidden[0]
        slope = evidence.posterior(space)[1]
        pull = slope[at] - evidence.curvature[at] @ np.linalg.solve(
            evidence.curvature + prior_curvature + fixing, slope
        )
        shift = -freed[at] * pull / overall
        if abs(shift[at]) > _SUSPECT_GAINS * np.sqrt(freed[at, at]):
            covariance = freed + np.outer(shift, shift)
            gains_factor = float(space.values((evidence.point + shift)[:genes])[at])
    spreads = np.sqrt(np.diag(covariance))[:genes]
    widened = np.hypot(spreads * np.sqrt(own[:genes] / overall), _LEAST_SPREAD)
    scale = np.minimum(widened, np.maximum(spreads, PRIOR_SPREAD)) / spreads
    centre = np.clip(evidence.point[:genes], 0, 1)
    return Posterior(space, centre, covariance[:genes, :genes] * np.outer(scale, scale), gains_factor)


def unknown(space: Space, point: np.ndarray) -> Posterior:
    """The posterior when the budget allowed no probes: nothing is identified."""
    return Posterior(space, point, np.eye(len(space)) * PRIOR_SPREAD**2, None)


def _discounted(curvature: np.ndarray) -> np.ndarray:
    sizes = np.sqrt(np.diag(curvature)) + 1e-30
    strengths, directions = np.linalg.eigh(curvature / np.outer(sizes, sizes))
    return (directions * np.maximum(strengths - _PROBE_ERROR**2, 0)) @ directions.T * np.outer(sizes, sizes)
