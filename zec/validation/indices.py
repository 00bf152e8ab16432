"""The 34 indices of the ZEC paper, for many models at once.

y is measured and s simulated, in °C. e = y − s, ȳ is the mean of y, P = |s − ȳ| + |y − ȳ|, and D is the
number of parameters.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from zec.errors import suggestion
from zec.validation.comparison import Comparison, centred, inside, is_constant, pearson, ranks, squares

AGREEMENT = "agreement"
RECOMMENDED = ("logNSE", "rNSE", "rd", "MAPE", "CV_RMSE", "cp", "p_factor")
"""The paper's group, whose mean rank is the agreement."""
NEAR_ZERO = 5.0
"""°C. With a reading below this, an index that depends on the Celsius zero misleads."""


class Obstacle(NamedTuple):
    """Something that leaves an index undefined."""

    reason: str
    applies: Callable[[Comparison], np.ndarray | np.bool_ | bool]


_FAILED = Obstacle("the simulation has missing values", lambda c: ~np.isfinite(c.sum))
_ONE_STEP = Obstacle("there is only one reading", lambda c: c.n < 2)
_ZERO = Obstacle("a measured value is 0 °C", lambda c: (c.y == 0).any())
_ZERO_MEAN = Obstacle("the measured mean is 0 °C", lambda c: c.y_mean_is_zero)
_FROST = Obstacle("a value is at or below 0 °C", lambda c: (c.y.min() <= 0) | (c.s.min(-1) <= 0))
_FLAT_Y = Obstacle("the measured values are constant", lambda c: is_constant(c.y))
_FLAT_S = Obstacle("the simulated values are constant", lambda c: c.s_is_constant)
_EXACT = Obstacle("there is no error at all", lambda c: c.sum_squared == 0)
_SAME = Obstacle("both series are the same constant", lambda c: is_constant(c.y) & (c.sum_squared == 0))
_NO_CHANGE = Obstacle("no two neighbouring readings differ", lambda c: not c.y_changes.any())
_FLAT = (_FLAT_Y, _FLAT_S)
_PER_MEAN = (_ONE_STEP, _ZERO_MEAN)


@dataclass(frozen=True)
class Index:
    """An index's definition."""

    name: str
    title: str
    equation: str
    optimum: float | None
    direction: Literal["lowest", "highest", "nearest"]
    """Which value is best. nearest means nearest to the optimum."""
    formula: Callable[[Comparison], np.ndarray]
    obstacles: tuple[Obstacle, ...] = ()
    celsius: bool = False
    """Its value changes when both series are moved by the same amount."""

    def loss(self, values: np.ndarray) -> np.ndarray:
        """The values, turned so that lower is better."""
        if self.direction == "nearest":
            return abs(values - (self.optimum or 0))
        return -values if self.direction == "highest" else values


def _nmbe(c: Comparison) -> np.ndarray:
    return c.sum / (c.y_mean * (c.n - 1))


def _cv_rmse(c: Comparison) -> np.ndarray:
    return np.sqrt(c.sum_squared / (c.n - 1)) / c.y_mean


def _br2(c: Comparison) -> np.ndarray:
    slope = abs((c.y * c.s).sum(-1) / squares(c.y))
    return c.pearson**2 * np.minimum(slope, 1 / slope)


def _log_nse(c: Comparison) -> np.ndarray:
    return 1 - squares(np.log(c.s / c.y)) / squares(centred(np.log(c.y)))


def _persistence(c: Comparison) -> np.ndarray:
    return 1 - squares(c.e[:, 1:] * c.follows[1:]) / squares(c.y_changes)


# fmt: off
INDICES = {index.name: index for index in (
    Index("BE", "Bias error", "Σe", 0, "nearest",
          lambda c: c.sum),
    Index("MBE", "Mean bias error", "Σe / n", 0, "nearest",
          lambda c: c.sum / c.n),
    Index("RE", "Relative error", "Σ(e/y)", 0, "nearest",
          lambda c: c.relative.sum(-1), (_ZERO,), celsius=True),
    Index("NMBE", "Normalised mean bias error", "Σe / (ȳ(n − 1))", 0, "nearest",
          _nmbe, _PER_MEAN, celsius=True),
    Index("PBIAS", "Percent bias", "100 Σe / Σy", 0, "nearest",
          lambda c: 100 * c.sum / c.y.sum(), (_ZERO_MEAN,), celsius=True),
    Index("AE", "Absolute error", "Σ|e|", 0, "lowest",
          lambda c: c.sum_absolute),
    Index("MAE", "Mean absolute error", "Σ|e| / n", 0, "lowest",
          lambda c: c.sum_absolute / c.n),
    Index("RAE", "Relative absolute error", "Σ|e/y|", 0, "lowest",
          lambda c: abs(c.relative).sum(-1), (_ZERO,), celsius=True),
    Index("MAPE", "Mean absolute percent error", "100 Σ|e/y| / n", 0, "lowest",
          lambda c: 100 * abs(c.relative).mean(-1), (_ZERO,), celsius=True),
    Index("Emax", "Largest error", "max |e|", 0, "lowest",
          lambda c: c.absolute.max(-1)),
    Index("MSE", "Mean squared error", "Σe² / n", 0, "lowest",
          lambda c: c.sum_squared / c.n),
    Index("RMSE", "Root mean squared error", "√MSE", 0, "lowest",
          lambda c: np.sqrt(c.sum_squared / c.n)),
    Index("RSR", "RMSE over the measured standard deviation", "√(Σe² / Σ(y − ȳ)²)", 0, "lowest",
          lambda c: np.sqrt(c.sum_squared / squares(c.y_swing)), (_FLAT_Y,)),
    Index("CV_RMSE", "Coefficient of variation of the RMSE", "√(Σe² / (n − 1)) / ȳ", 0, "lowest",
          _cv_rmse, _PER_MEAN, celsius=True),
    Index("RMSE_MAE", "RMSE over MAE", "RMSE / MAE", 1, "lowest",
          lambda c: np.sqrt(c.n * c.sum_squared) / c.sum_absolute, (_EXACT,)),
    Index("r", "Pearson correlation", "cov(y, s) / (sd(y) sd(s))", 1, "highest",
          lambda c: c.pearson, _FLAT),
    Index("spearman", "Spearman correlation", "r of the ranks, ties averaged", 1, "highest",
          lambda c: pearson(ranks(c.y), ranks(c.s)), _FLAT),
    Index("R2", "Coefficient of determination", "r²", 1, "highest",
          lambda c: c.pearson**2, _FLAT),
    Index("bR2", "R2 weighted by the slope", "R2 · min(|b|, 1/|b|), b = Σys / Σy²", 1, "highest",
          _br2, _FLAT, celsius=True),
    Index("GoF", "Goodness of fit", "√((CV_RMSE² + NMBE²) / 2)", 0, "lowest",
          lambda c: np.sqrt((_cv_rmse(c) ** 2 + _nmbe(c) ** 2) / 2), _PER_MEAN, celsius=True),
    Index("ZEC_index", "ZEC index", "|NMBE| + CV_RMSE + 1 − R2", 0, "lowest",
          lambda c: abs(_nmbe(c)) + _cv_rmse(c) + (1 - c.pearson**2), _PER_MEAN + _FLAT, celsius=True),
    Index("rSD", "Ratio of standard deviations", "sd(y) / sd(s)", 1, "nearest",
          lambda c: np.sqrt(squares(c.y_swing) / squares(centred(c.s))), (_FLAT_S,)),
    Index("NSE", "Nash–Sutcliffe efficiency", "1 − Σe² / Σ(y − ȳ)²", 1, "highest",
          lambda c: 1 - c.sum_squared / squares(c.y_swing), (_FLAT_Y,)),
    Index("mNSE", "Modified NSE", "1 − Σ|e| / Σ|y − ȳ|", 1, "highest",
          lambda c: 1 - c.sum_absolute / abs(c.y_swing).sum(), (_FLAT_Y,)),
    Index("rNSE", "Relative NSE", "1 − Σ(e/y)² / Σ((y − ȳ)/ȳ)²", 1, "highest",
          lambda c: 1 - squares(c.relative) / squares(c.y_swing / c.y_mean),
          (_ZERO, _ZERO_MEAN, _FLAT_Y), celsius=True),
    Index("logNSE", "Logarithmic NSE", "1 − Σ(ln y − ln s)² / Σ(ln y − mean(ln y))²", 1, "highest",
          _log_nse, (_FROST, _FLAT_Y), celsius=True),
    Index("d", "Index of agreement", "1 − Σe² / ΣP²", 1, "highest",
          lambda c: 1 - c.sum_squared / squares(c.potential), (_SAME,)),
    Index("md", "Modified index of agreement", "1 − Σ|e| / ΣP", 1, "highest",
          lambda c: 1 - c.sum_absolute / c.potential.sum(-1), (_SAME,)),
    Index("rd", "Relative index of agreement", "1 − Σ(e/y)² / Σ(P/ȳ)²", 1, "highest",
          lambda c: 1 - squares(c.relative) * c.y_mean**2 / squares(c.potential),
          (_ZERO, _ZERO_MEAN, _SAME), celsius=True),
    Index("cp", "Coefficient of persistence", "1 − Σeᵢ² / Σ(yᵢ − yᵢ₋₁)², over neighbours", 1, "highest",
          _persistence, (_FLAT_Y, _NO_CHANGE)),
    Index("VE", "Volumetric efficiency", "1 − Σ|e| / Σy", 1, "highest",
          lambda c: 1 - c.sum_absolute / c.y.sum(), (_ZERO_MEAN,), celsius=True),
    Index("AIC", "Akaike information criterion", "n ln MSE + 2D", None, "lowest",
          lambda c: c.n * np.log(c.sum_squared / c.n) + 2 * c.parameters, (_EXACT,)),
    Index("BIC", "Bayesian information criterion", "n ln MSE + D ln n", None, "lowest",
          lambda c: c.n * np.log(c.sum_squared / c.n) + c.parameters * np.log(c.n), (_EXACT,)),
    Index("p_factor", "p-factor", "share of steps with |e| ≤ tolerance", 1, "highest",
          lambda c: inside(c.absolute, c.tolerance).mean(-1)),
)}
# fmt: on


class Scores(NamedTuple):
    """Indices by name, and why some are NaN."""

    values: dict[str, np.ndarray]
    undefined: dict[str, str]
    """The reason, for each index that is NaN for any model."""


def compute(
    measured: ArrayLike,
    simulated: ArrayLike,
    *,
    follows: ArrayLike | None = None,
    tolerance: float = 0.5,
    parameters: int = 3,
    names: Iterable[str] = INDICES,
) -> Scores:
    """The indices of each row of `simulated` (models, steps) against `measured` (steps,).

    `follows` marks the steps that come right after the one before; by default the series has no gap.
    """
    y = np.ascontiguousarray(measured, float)
    s = np.ascontiguousarray(np.atleast_2d(simulated), float)
    if not y.size or s.shape[1:] != y.shape or not np.isfinite(y).all():
        raise ValueError("indices need series of one length, with every measured value present")
    neighbours = np.ones(len(y), bool) if follows is None else np.asarray(follows, bool)
    comparison = Comparison(y, s, neighbours, tolerance, parameters)
    scores = Scores({}, {})
    found: dict[Obstacle, np.ndarray] = {}
    with np.errstate(all="ignore"):
        for name in names:
            values = INDICES[name].formula(comparison)
            reasons = []
            blocked = np.zeros(len(s), bool)
            for obstacle in (*INDICES[name].obstacles, _FAILED):
                if obstacle not in found:
                    found[obstacle] = np.asarray(obstacle.applies(comparison))
                if (found[obstacle] & ~blocked).any():
                    reasons.append(obstacle.reason)
                blocked |= found[obstacle]
            if (~np.isfinite(values) & ~blocked).any():
                reasons.append("the value is too large to compute")
            scores.values[name] = np.where(blocked | ~np.isfinite(values), np.nan, values)
            if reasons:
                scores.undefined[name] = reasons[0]
    return scores


def explain(undefined: dict[str, str]) -> list[str]:
    """One sentence for each reason, naming the indices that it leaves undefined."""
    names: dict[str, list[str]] = {}
    for name, reason in undefined.items():
        names.setdefault(reason, []).append(name)
    return [f"{', '.join(group)}: undefined, because {reason}." for reason, group in names.items()]


def ranking_rule(name: str) -> str:
    """The proper name of an index, or agreement. Letter case and punctuation are free, as in CV(RMSE)."""

    def plain(text: str) -> str:
        return "".join(filter(str.isalnum, text.casefold())).replace("²", "2")

    rules = {plain(rule): rule for rule in (*INDICES, AGREEMENT)}
    if plain(name) not in rules:
        raise ValueError(f"'{name}' is neither an index nor {AGREEMENT}. {suggestion(name, rules.values())}")
    return rules[plain(name)]
