"""The genes as a unit box: each runs from 0 to 1, by its logarithm if its range is positive."""

from collections.abc import Sequence

import numpy as np

from zec.model.genes import Gene

DISTINCT = 0.02
"""Two kept models differ by at least this share of some gene's range."""
PRIOR_SPREAD = 0.4
"""The standard deviation, in the unit box, of the belief that the user's own value is right."""


class Space:
    """Converts between a point of the box and the genes' values. Hidden genes stay at their start."""

    def __init__(self, genes: Sequence[Gene]) -> None:
        self.genes = tuple(genes)
        self.low = np.array([gene.low for gene in genes], float)
        self.high = np.array([gene.high for gene in genes], float)
        self.logarithmic = self.low > 0
        self.visible = np.array([not gene.hidden for gene in genes])
        self.discrete = np.array([gene.values is not None for gene in genes])
        self._origin = self._scaled(self.low)
        self._width = self._scaled(self.high) - self._origin
        self.start = self.snap(self.point(np.array([gene.start for gene in genes], float)))

    def __len__(self) -> int:
        return len(self.genes)

    def _scaled(self, values: np.ndarray) -> np.ndarray:
        return np.where(self.logarithmic, np.log(np.maximum(values, 1e-300)), values)

    def point(self, values: np.ndarray) -> np.ndarray:
        return (self._scaled(np.clip(values, self.low, self.high)) - self._origin) / self._width

    def values(self, point: np.ndarray) -> np.ndarray:
        """The values at a point, to the seven digits that go into an IDF."""
        scaled = self._origin + np.clip(point, 0, 1) * self._width
        exact = np.exp(scaled, out=scaled.copy(), where=self.logarithmic)
        return np.clip([float(f"{value:.7g}") for value in exact], self.low, self.high)

    def choices(self, gene: int) -> np.ndarray:
        """Where a discrete gene's values lie in the box."""
        values = np.array(self.genes[gene].values)
        return ((np.log(values) if self.logarithmic[gene] else values) - self._origin[gene]) / self._width[
            gene
        ]

    def snap(self, point: np.ndarray) -> np.ndarray:
        """The nearest allowed point."""
        snapped = np.clip(point, 0, 1)
        for gene in np.flatnonzero(self.discrete):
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
