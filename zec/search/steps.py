"""The damped, bounded Gauss–Newton step, on residuals of any kind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from zec.search.space import PRIOR_SPREAD, Space


def robust_scale(residuals: np.ndarray) -> float:
    """The standard deviation of the residuals that are not outliers."""
    return 1.4826 * float(np.median(np.abs(residuals))) if residuals.size else 0.0


def bounded_minimum(
    curvature: np.ndarray, slope: np.ndarray, lower: np.ndarray, upper: np.ndarray
) -> np.ndarray:
    """The step within bounds that minimises ½ sᵀ·curvature·s + slopeᵀ·s. Equal bounds fix an unknown."""
    free = upper - lower > 1e-12
    step = np.where(free, 0.0, lower)
    pull = -(slope + curvature @ step)[free]
    inner = curvature[np.ix_(free, free)]
    step[free] = np.linalg.solve(inner, pull)
    if ((step < lower) | (step > upper)).any():
        from scipy.optimize import lsq_linear

        root = np.linalg.cholesky(inner)
        bounds = (lower[free], upper[free])
        step[free] = lsq_linear(root.T, np.linalg.solve(root, pull), bounds, method="bvls").x
    return np.clip(step, lower, upper)


def allowed_step(
    space: Space, point: np.ndarray, curvature: np.ndarray, slope: np.ndarray, reach: float
) -> np.ndarray:
    """The best step to an allowed point, no gene moving further than `reach`.

    Unknowns beyond the genes are unbounded. Discrete genes are rounded one by one; the rest make up for it.
    """
    genes = len(space)
    lower, upper = np.full(len(slope), -np.inf), np.full(len(slope), np.inf)
    reaches = np.where(space.discrete, 1, reach) * space.visible
    lower[:genes], upper[:genes] = (
        space.step_to(point, np.clip(point + side * reaches, 0, 1)) for side in (-1, 1)
    )
    step = bounded_minimum(curvature, slope, lower, upper)
    for gene in space.discrete_genes:
        lower[gene] = upper[gene] = space.step_to(point, space.snap(space.ahead(point, step[:genes])))[gene]
        step = bounded_minimum(curvature, slope, lower, upper)
    return step


def independent_blocks(days: Sequence[np.ndarray]) -> np.ndarray:
    """From each period's days. Three or more periods are set against each other; fewer are cut into days."""
    return np.concatenate([day * (len(days) < 3) + 100_000 * period for period, day in enumerate(days)])


@dataclass(frozen=True)
class Evidence:
    """Residuals around a point as a linear function of the unknowns, each in units of its own error.

    The unknowns are the genes and then, if they are estimated, the sensors' offsets.
    """

    point: np.ndarray
    jacobian: np.ndarray
    residuals: np.ndarray
    blocks: np.ndarray
    """Residuals of different blocks, periods or days, are independent."""
    offset_spread: float = 1.0
    root_weights: np.ndarray | float = 1.0

    @cached_property
    def curvature(self) -> np.ndarray:
        return self.jacobian.T @ self.jacobian

    def normal_equations(self, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The curvature and the slope at `at` of half the sum of squares."""
        return self.curvature, self.jacobian.T @ self.residuals + self.curvature @ (at - self.point)

    def posterior(self, space: Space) -> tuple[np.ndarray, np.ndarray]:
        """The same at the point itself, with the prior."""
        curvature, slope = self.normal_equations(self.point)
        prior_curvature, prior_slope = prior(space, self.point, self.offset_spread)
        return curvature + prior_curvature, slope + prior_slope

    def fixing(self, space: Space) -> np.ndarray:
        """A curvature that holds the hidden genes where they are."""
        return np.diag(1e12 * np.r_[~space.visible, np.zeros(len(self.point) - len(space))])

    def disagreement(self, space: Space, step: np.ndarray | None = None) -> tuple[float, np.ndarray]:
        """How much more the blocks' pulls vary, after `step`, than their errors allow: overall, and for each
        unknown."""
        covariance = np.linalg.inv(self.posterior(space)[0] + self.fixing(space))
        residuals = self.residuals if step is None else self.residuals + self.jacobian @ step
        blocks = [self.blocks == block for block in np.unique(self.blocks)]
        pulls = np.array([self.jacobian[rows].T @ residuals[rows] for rows in blocks])
        # What all blocks pull for alike, against a bound or the prior, is no disagreement.
        common = np.linalg.solve(self.posterior(space)[0] + self.fixing(space), pulls.sum(axis=0))
        seen, expected = np.zeros((2, len(covariance)))
        for rows, pull in zip(blocks, pulls, strict=True):
            influence = covariance @ (self.jacobian[rows].T @ self.jacobian[rows])
            seen += (covariance @ pull - influence @ common) ** 2
            expected += np.einsum("ij,ji->i", influence - influence @ influence, covariance)
        seen, expected = seen / np.diag(covariance), expected / np.diag(covariance)
        overall = seen.sum() / max(expected.sum(), 1e-9)
        # A few blocks say little about one unknown, so each leans on the overall figure.
        return float(overall), (seen + overall) / (expected + 1)

    def with_likeliest_offsets(self, space: Space, spreads: np.ndarray) -> Evidence:
        """Choose the offsets' prior by its marginal likelihood, so that good sensors are given none."""
        curvature, slope = self.normal_equations(np.r_[space.start, np.zeros(len(self.point) - len(space))])
        free = np.ix_(*[np.r_[space.visible, np.ones(len(self.point) - len(space), bool)]] * 2)

        def deviance(spread: float) -> float:
            prior_curvature, pull = prior(space, self.point, spread)[0][free], slope[free[0].ravel()]
            both = curvature[free] + prior_curvature
            return (
                np.linalg.slogdet(both)[1]
                - np.log(np.diag(prior_curvature)).sum()
                - pull @ np.linalg.solve(both, pull)
            )

        return replace(self, offset_spread=float(min(spreads, key=deviance)))

    @classmethod
    def joined(cls, parts: Sequence[Evidence]) -> Evidence:
        """The evidence of several periods around one point."""
        jacobian, residuals = (
            np.vstack([p.jacobian for p in parts]),
            np.concatenate([p.residuals for p in parts]),
        )
        return cls(parts[0].point, jacobian, residuals, independent_blocks([part.blocks for part in parts]))

    def at(self, space: Space, point: np.ndarray) -> Evidence:
        """Carried over to another point, of genes alone."""
        residuals = self.residuals + self.jacobian @ space.step_to(self.point, point)
        return Evidence(point, self.jacobian * space.stretch(self.point, point), residuals, self.blocks)

    def cost(self, space: Space, unknowns: np.ndarray, errors: Sequence[np.ndarray]) -> float:
        """The sum of squares, with the prior, of other errors under these weights."""
        residuals = np.concatenate([error[~np.isnan(error)] for error in errors]) * self.root_weights
        prior_curvature, prior_slope = prior(space, unknowns, self.offset_spread)
        return float(residuals @ residuals + (prior_slope**2 / np.diag(prior_curvature)).sum())


@dataclass(frozen=True)
class LoadModel:
    """The net loads around a point, as a linear function of the genes."""

    point: np.ndarray
    residuals: np.ndarray
    jacobian: np.ndarray
    days: np.ndarray

    def evidence(self, space: Space) -> Evidence:
        """Weighed by what the best step leaves. Large residuals count by their size, as in the energy."""
        informative = self.jacobian.any(axis=1)
        jacobian, residuals = self.jacobian[informative], self.residuals[informative]
        left = residuals
        for _ in range(4):
            scale = max(robust_scale(left), 0.02 * robust_scale(residuals), 1e-9)
            # Neighbouring blocks and zones share their errors, so each counts as a quarter.
            root = 0.5 / scale / np.sqrt(np.maximum(1, np.abs(left) / (1.5 * scale)))
            evidence = Evidence(
                self.point, jacobian * root[:, None], residuals * root, self.days[informative]
            )
            left = residuals - jacobian @ np.linalg.solve(*evidence.posterior(space))
        return evidence

    def moved(self, space: Space, point: np.ndarray, residuals: np.ndarray) -> LoadModel:
        """The model at another point, with each zone's row corrected by Broyden's rule."""
        step = space.step_to(self.point, point)
        # Schubert's form: a row changes only for the genes that it feels, in proportion to how much.
        shares = self.jacobian**2 * step
        surprise = residuals - self.residuals - self.jacobian @ step
        norms = shares @ step
        correction = shares * (surprise / (norms + 0.1 * np.mean(norms) + 1e-30))[:, None]
        return LoadModel(
            point, residuals, (self.jacobian + correction) * space.stretch(self.point, point), self.days
        )


def prior(space: Space, at: np.ndarray, offset_spread: float = 1.0) -> tuple[np.ndarray, np.ndarray]:
    """The curvature and the slope at `at` of the pull towards the user's own values and no offsets."""
    offsets = len(at) - len(space)
    precision = np.r_[np.full(len(space), PRIOR_SPREAD), np.full(offsets, offset_spread)] ** -2
    return np.diag(precision), precision * (at - np.r_[space.start, np.zeros(offsets)])
