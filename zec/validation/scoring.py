"""Everything that the ranking needs to know of a model, taken from its temperatures in one pass."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from zec.validation.comparison import inside, squares
from zec.validation.correlations import TOLERANCES
from zec.validation.indices import INDICES, compute
from zec.validation.order import needed_for
from zec.validation.views import PooledZones, View, WeightedMean

if TYPE_CHECKING:
    from zec.config.settings import Validation

HALVES = ("first", "second")


class Scorer:
    """Scores batches of models against one set of readings."""

    def __init__(
        self,
        measured: np.ndarray,
        scored: np.ndarray,
        weights: np.ndarray,
        settings: Validation,
        parameters: int,
    ) -> None:
        self.settings = settings
        self.parameters = parameters
        self.mean = WeightedMean(measured, scored, weights, settings.tolerance, parameters)
        self.pool = PooledZones(measured, scored, settings.tolerance, parameters)
        self.undefined: dict[int | None, dict[str, str]] = {}
        """Why indices were undefined so far: for each zone's column, and for the mean under None."""
        self.split = int(self.mean.steps[len(self.mean.steps) // 2])
        """The first step of the second half of the scored time."""
        early = np.arange(len(scored))[:, None] < self.split
        self.judges: dict[str, View] = {
            span: WeightedMean(measured, mask, weights, settings.tolerance, parameters)
            if settings.over == "mean"
            else PooledZones(measured, mask, settings.tolerance, parameters)
            for span, mask in zip(("all", *HALVES), (scored, scored & early, scored & ~early), strict=True)
        }
        """The series on which models are ordered, for all the scored time and for each half."""

    def tables(self, temperatures: Sequence[np.ndarray]) -> dict[str, pd.DataFrame]:
        """Tables by name. Each has one row per model, but `zones` has one per model and scored zone."""
        means = self.mean.stack(temperatures)
        pooled = np.array([self.pool.unmoved(temperature) for temperature in temperatures])
        indices = self._indices(None, self.mean.measured, means, self.mean.follows)
        misses = abs(means - self.mean.measured)
        tables = {
            "mean": pd.DataFrame(indices),
            "mean figures": pd.DataFrame(self.mean.figures(means, INDICES) if self.mean.lift else indices),
            "p_factors": pd.DataFrame({band: inside(misses, band).mean(-1) for band in TOLERANCES}),
            "zones": self._zone_table(pooled),
        }
        for span, view in self.judges.items():
            figures = view.figures(view.stack(temperatures), needed_for(self.settings.rank_by))
            tables[f"{span} figures"] = pd.DataFrame(figures)
        return tables | self._error_sums(misses, abs(pooled - self.pool.readings))

    def errors(self, sums: pd.DataFrame) -> pd.DataFrame:
        """Errors in K and p-factors, from a row of the first half's sums plus one of the second's."""
        zone_squares = sums[[f"squares {zone}" for zone in self.pool.parts]].to_numpy()
        steps = np.array([part.stop - part.start for part in self.pool.parts.values()])
        return pd.DataFrame(
            {
                "rmse": np.sqrt(sums["squares"] / len(self.mean.steps)),
                "zone_rmse": np.sqrt(zone_squares.sum(1) / steps.sum()),
                "worst_zone_rmse": np.sqrt((zone_squares / steps).max(1)),
                "p_factor": sums["inside"] / len(self.mean.steps),
                "zone_p_factor": sums["zones inside"] / steps.sum(),
            }
        )

    def _indices(
        self, zone: int | None, measured: np.ndarray, simulated: np.ndarray, follows: np.ndarray
    ) -> dict[str, np.ndarray]:
        scores = compute(
            measured,
            simulated,
            follows=follows,
            tolerance=self.settings.tolerance,
            parameters=self.parameters,
        )
        self.undefined.setdefault(zone, {}).update(scores.undefined)
        return scores.values

    def _zone_table(self, pooled: np.ndarray) -> pd.DataFrame:
        by_zone = [
            list(
                self._indices(
                    zone, self.pool.readings[part], pooled[:, part], self.pool.follows[part]
                ).values()
            )
            for zone, part in self.pool.parts.items()
        ]
        return pd.DataFrame(np.transpose(by_zone, (2, 0, 1)).reshape(-1, len(INDICES)), columns=list(INDICES))

    def _error_sums(self, mean_misses: np.ndarray, zone_misses: np.ndarray) -> dict[str, pd.DataFrame]:
        tables = {}
        for half, late in zip(HALVES, (False, True), strict=True):
            of_mean = mean_misses.compress((self.mean.steps >= self.split) == late, axis=1)
            in_half = (self.pool.steps >= self.split) == late
            of_zones = zone_misses * in_half
            tables[f"{half} sums"] = pd.DataFrame(
                {
                    "squares": squares(of_mean),
                    "inside": inside(of_mean, self.settings.tolerance).sum(-1),
                    "zones inside": (inside(of_zones, self.settings.tolerance) & in_half).sum(-1),
                }
                | {f"squares {zone}": squares(of_zones[:, part]) for zone, part in self.pool.parts.items()}
            )
        return tables
