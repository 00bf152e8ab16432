"""The genes as a unit box: each runs from 0 to 1, by its logarithm if its range is positive."""

from collections.abc import Sequence

import numpy as np

from zec.model.genes import Gene

DISTINCT = 0.02
"""Two kept models differ by at least this share of some gene's range."""
PRIOR_SPREAD = 0.4
"""The standard deviation, in the unit box, of the belief that the user's own value is right."""
_NUDGE_FACTOR, _NUDGE_SHARE = 0.1, 0.05


class Space:
    """Converts between a point of the box and the genes' values. Hidden genes stay at their start."""

    def __init__(self, genes: Sequence[Gene]) -> None:
        self.genes = tuple(genes)
        self.low = np.array([gene.low for gene in genes], float)
        self.high = np.array([gene.high for gene in genes], float)
        self.logarithmic = self.low > 0
        self.visible = np.array([not gene.hidden for gene in genes])
        self.discrete = np.array([gene.values is not None for gene in genes])
        self.discrete_genes: list[int] = np.flatnonzero(self.discrete).tolist()
        self._origin = self._scaled(self.low)
        self._width = self._scaled(self.high) - self._origin
        self._bend = np.where(self.logarithmic, self._width, 1e-9)
        self.start = self.snap(self.point(np.array([gene.start for gene in genes], float)))

    def __len__(self) -> int:
        return len(self.genes)

    def _scaled(self, values: np.ndarray) -> np.ndarray:
        return np.where(self.logarithmic, np.log(np.maximum(values, 1e-300)), values)

    def point(self, values: np.ndarray) -> np.ndarray:
        return (self._scaled(np.clip(values, self.low, self.high)) - self._origin) / self._width

    def values(self, point: np.ndarray) -> np.ndarray:
        """The values at a point, to the six digits that go into an IDF."""
        scaled = self._origin + np.clip(point, 0, 1) * self._width
        exact = np.exp(scaled, out=scaled.copy(), where=self.logarithmic)
        return np.clip([float(f"{value:.6g}") for value in exact], self.low, self.high)

    # Loads are nearly linear in conductances and capacities, not in their logarithms: genes that make up for
    # each other do so along straight lines in their values. So steps follow the box's tangent at a point.

    def step_to(self, point: np.ndarray, other: np.ndarray) -> np.ndarray:
        return np.expm1(self._bend * (other - point)) / self._bend

    def ahead(self, point: np.ndarray, step: np.ndarray) -> np.ndarray:
        """The point that a step leads to."""
        return np.clip(point + np.log1p(np.maximum(self._bend * step, 1e-12 - 1)) / self._bend, 0, 1)

    def stretch(self, point: np.ndarray, other: np.ndarray) -> np.ndarray:
        """How much more a step changes each value from the other point than from this one."""
        return np.exp(self._bend * (other - point))

    def nudges(self, point: np.ndarray, boldness: float = 1.0) -> np.ndarray:
        """Where each gene is probed. Positive genes rise by one factor, so that two whose product alone
        matters give the very same run."""
        size = (
            np.minimum(np.where(self.logarithmic, _NUDGE_FACTOR / self._bend, _NUDGE_SHARE), 0.25) * boldness
        )
        return np.where(point + size > 1, point - size, point + size)

    def choices(self, gene: int) -> np.ndarray:
        """Where a discrete gene's values lie in the box."""
        values = np.array(self.genes[gene].values)
        return ((np.log(values) if self.logarithmic[gene] else values) - self._origin[gene]) / self._width[
            gene
        ]

    def snap(self, point: np.ndarray) -> np.ndarray:
        """The nearest allowed point."""
        snapped = np.clip(point, 0, 1)
        for gene in self.discrete_genes:
            choices = self.choices(gene)
            snapped[gene] = choices[np.abs(choices - snapped[gene]).argmin()]
        return snapped

    def allowed(self, point: np.ndarray) -> np.ndarray:
        """The nearest point that a kept model may have."""
        return np.where(self.visible, self.snap(point), self.start)

    def distinct(self, values: np.ndarray, others: Sequence[np.ndarray]) -> bool:
        """Whether these values differ enough from each of the others."""
        least = DISTINCT * 1.001 * (self.high - self.low)
        return all((np.abs(values - other) >= least).any() for other in others)
