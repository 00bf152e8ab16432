"""Two ways to turn a building's zones into one series: their weighted mean, or all of them end to end."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from zec.validation.indices import INDICES, NEAR_ZERO, compute

ROOM_TEMPERATURE = 20.0


class View(ABC):
    """The scored readings as one series, and the same series of any model."""

    def __init__(self, measured: np.ndarray, follows: np.ndarray, tolerance: float, parameters: int) -> None:
        self.measured = measured
        self.follows = follows
        self.tolerance = tolerance
        self.parameters = parameters
        coldest = float(measured.min())
        # Not kelvin, which would shrink the bias terms of ZEC_index until R2 alone decides.
        self.lift = ROOM_TEMPERATURE - coldest if coldest < NEAR_ZERO else 0.0
        """K added to both series before models are compared, so that no index is near its pole."""

    @abstractmethod
    def series(self, temperature: np.ndarray) -> np.ndarray:
        """From (steps, zones) to the counterpart of `measured`."""

    def stack(self, temperatures: Iterable[np.ndarray]) -> np.ndarray:
        return np.array([self.series(temperature) for temperature in temperatures])

    def figures(self, simulated: np.ndarray, names: Iterable[str]) -> dict[str, np.ndarray]:
        """The indices by which the rows of `simulated` are compared with each other."""
        return compute(
            self.measured + self.lift,
            simulated + self.lift,
            follows=self.follows,
            tolerance=self.tolerance,
            parameters=self.parameters,
            names=names,
        ).values


class WeightedMean(View):
    """The volume-weighted mean (the paper's equation 35) of the zones that are scored at each step."""

    def __init__(
        self,
        measured: np.ndarray,
        scored: np.ndarray,
        weights: np.ndarray,
        tolerance: float = 0.5,
        parameters: int = 3,
    ) -> None:
        self.steps = np.flatnonzero(scored.any(1))
        """The rows of the whole grid that the series holds."""
        self._present = scored[self.steps]
        self._shares = self._present * weights
        self._shares = self._shares / self._shares.sum(1, keepdims=True)
        self.partial = (self._present != scored.any(0)).any(1)
        """The steps at which some zone is missing."""
        self._level = self._level_of_missing_zones(measured, weights * scored.any(0))
        follows = np.zeros(len(self.steps), bool)
        follows[1:] = (np.diff(self.steps) == 1) & (self._present[1:] == self._present[:-1]).all(1)
        super().__init__(self.series(measured), follows, tolerance, parameters)

    def series(self, temperature: np.ndarray) -> np.ndarray:
        return (self._known(temperature) * self._shares).sum(1) + self._level

    def _known(self, temperature: np.ndarray) -> np.ndarray:
        return np.where(self._present, temperature[self.steps], 0.0)

    def _level_of_missing_zones(self, measured: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """What to add to both means, so that they do not jump when a cold or a warm zone drops out.

        Every model would reproduce such jumps, which would flatter NSE, R2 and their kin. Errors do not
        change. Each zone's usual distance from the mean is fitted by weighted least squares.
        """
        known, present = self._known(measured), self._present.astype(float)
        above_mean = present * (known - (known * self._shares).sum(1, keepdims=True))
        normal = np.diag(present.sum(0)) - present.T @ self._shares
        usual = np.linalg.lstsq(normal, above_mean.sum(0), rcond=1e-10)[0]
        return np.where(self.partial, np.average(usual, weights=weights) - self._shares @ usual, 0.0)


class PooledZones(View):
    """The zones' scored steps end to end, with each zone moved to the same mean temperature.

    A kelvin of error then counts alike in every zone: in a cellar that hardly swings, whose own NSE is
    hugely negative, as in a cold garage, whose relative errors are large.
    """

    def __init__(
        self, measured: np.ndarray, scored: np.ndarray, tolerance: float = 0.5, parameters: int = 3
    ) -> None:
        self.zones, self.steps = np.nonzero(scored.T)
        """The column and the row of the whole grid that each value comes from."""
        self._cells = np.ravel_multi_index((self.steps, self.zones), scored.shape)
        edges = np.searchsorted(self.zones, np.arange(scored.shape[1] + 1))
        self.parts = {zone: slice(a, b) for zone, (a, b) in enumerate(pairwise(edges)) if b > a}
        """Each zone's stretch of the series, if it has one."""
        self.readings = self.unmoved(measured)
        self._move = np.empty(len(self.readings))
        level = self.readings.mean()
        for part in self.parts.values():
            self._move[part] = level - self.readings[part].mean()
        follows = np.zeros(len(self.steps), bool)
        follows[1:] = (np.diff(self.steps) == 1) & (np.diff(self.zones) == 0)
        super().__init__(self.series(measured), follows, tolerance, parameters)

    def unmoved(self, temperature: np.ndarray) -> np.ndarray:
        return temperature.take(self._cells)

    def series(self, temperature: np.ndarray) -> np.ndarray:
        return self.unmoved(temperature) + self._move

    def figures(self, simulated: np.ndarray, names: Iterable[str]) -> dict[str, np.ndarray]:
        two_sided = {name: INDICES[name].direction == "nearest" for name in names}
        figures = super().figures(simulated, [name for name in two_sided if not two_sided[name]])
        return figures | {name: self._mean_miss(simulated, name) for name in two_sided if two_sided[name]}

    def _mean_miss(self, simulated: np.ndarray, name: str) -> np.ndarray:
        """The optimum plus the zones' mean distance from it: end to end, opposite misses would cancel."""
        index = INDICES[name]
        total, weight = np.zeros(len(simulated)), 0.0
        for part in self.parts.values():
            y = self.measured[part] + self.lift
            share = _zone_share(name, y)
            if share > 0:
                value = compute(y, simulated[:, part] + self.lift, names=[name]).values[name]
                total, weight = total + share * index.loss(value), weight + share
        return (index.optimum or 0) + total / weight if weight else np.full(len(simulated), np.nan)


def _zone_share(name: str, measured: np.ndarray) -> float:
    if name == "rSD":
        return len(measured) * round(measured.std(), 9)  # a ratio of two tiny swings says little
    if name in ("BE", "RE"):
        return 1.0  # sums already grow with the zone's steps
    return len(measured) - 1
