"""Choose the baseline's terms from quick robust fits: columns, weekdays, temperature form and scatter."""

import calendar
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd

from zec.metering.rows import Rows
from zec.metering.sampler import RESOLUTION
from zec.metering.shapes import ChangePoints, Shape

SPARE_ROWS = 3
"""A baseline needs this many rows more than it has parameters."""

_FORMS = {"heating": ("heating",), "cooling": ("cooling",), "both": ("heating", "cooling")}
_DECISIVE = 4.0  # gain in log likelihood, about 50 to 1
_MANY_ROWS = 24


@dataclass(frozen=True)
class Design:
    """The baseline's terms, with a rough fit of them."""

    averaged: frozenset[str] = frozenset()
    """The x columns that hold a mean over the bill, not a total."""
    weekdays: tuple[tuple[str, tuple[int, ...]], ...] = ()
    shape: Shape = field(default_factory=Shape)
    theta: np.ndarray = field(default_factory=lambda: Shape.low)
    rough: np.ndarray | None = None
    """The rough fit's coefficients of `columns`."""
    growth: tuple[tuple[float, float], tuple[float, float]] | None = None
    """Two levels of use per day, and the scatter at each. It is straight between them and flat outside."""
    lag: tuple[float, int] | None = None
    """The share that recent days have in the felt temperature, and their half-life in days."""

    def felt(self, rows: Rows) -> np.ndarray:
        """The temperature that the building answers to."""
        assert rows.temperature is not None
        if not self.lag:
            return rows.temperature
        share, half_life = self.lag
        fading = pd.Series(rows.temperature).ewm(halflife=timedelta(half_life), times=pd.Series(rows.first))
        return (1 - share) * rows.temperature + share * fading.mean().to_numpy()

    def fixed(self, rows: Rows) -> dict[str, np.ndarray]:
        """The columns that no parameter changes, by the name of their coefficient."""
        x = {name: column * (rows.lengths if name in self.averaged else 1) for name, column in rows.x.items()}
        days = {name: np.isin(rows.weekdays, members) * 1.0 for name, members in self.weekdays}
        return {"intercept": rows.lengths, **x, **days}

    def columns(self, rows: Rows, theta: np.ndarray | None = None) -> np.ndarray:
        """All columns, shaped (..., columns, rows), at the rough fit's balance points or at others."""
        fixed = np.array(list(self.fixed(rows).values()))
        if rows.temperature is None or not self.shape.size:
            return fixed
        sloped = self.shape.columns(self.theta if theta is None else theta, self.felt(rows)) * rows.lengths
        return np.concatenate([np.broadcast_to(fixed, sloped.shape[:-2] + fixed.shape), sloped], axis=-2)

    def level(self, rows: Rows) -> np.ndarray:
        """The rough fit's use per day."""
        assert self.rough is not None
        return self.rough @ self.columns(rows) / rows.lengths

    def scatter(self, rows: Rows) -> np.ndarray:
        """Each row's scatter, up to a common factor."""
        return np.sqrt(rows.lengths) * (np.interp(self.level(rows), *self.growth) if self.growth else 1)


class _Fit(NamedTuple):
    log_likelihood: np.ndarray
    coefficients: np.ndarray


def choose_design(rows: Rows, form: str = "auto", plain: bool = False) -> Design:
    """The terms that the baseline's rows support. A plain design has the user's columns and no more."""
    design = _with_form(Design(), rows, form)
    if plain:
        return design
    for refine in (_with_weekdays, _with_lag, _with_growth) if rows.daily else (_with_averages, _with_growth):
        if (refined := refine(design, rows)) is not design:
            design = _with_form(refined, rows, form)
    return design


def independent(columns: np.ndarray) -> bool:
    """Whether no column of an array shaped (columns, rows) is a sum of multiples of the others."""
    sizes = np.linalg.norm(columns, axis=1, keepdims=True)
    return bool(sizes.all()) and np.linalg.matrix_rank(columns / sizes, tol=1e-7) == len(columns)


def scattered(rows: Rows) -> np.ndarray | slice:
    """The rows that show the scatter: all but a large group of one value, such as a summer's zeros.

    A Student-t fit would take that group's lack of scatter for the rule, and the rest for outliers.
    """
    values, counts = np.unique(rows.energy, return_counts=True)
    others = rows.energy != values[counts.argmax()]
    idle = counts.max() >= max(4, len(rows) / 5) and others.sum() > len(rows.x) + 2 + SPARE_ROWS
    return others if idle else slice(None)


def _robust_fit(columns: np.ndarray, rows: Rows, scatter: np.ndarray) -> _Fit:
    """Fit any number of sets of columns at once, with Student-t errors that follow the row before."""
    use, columns = rows.energy / scatter, columns / scatter
    sizes = np.linalg.norm(columns, axis=-1, keepdims=True)
    table = np.concatenate([columns / sizes, np.broadcast_to(use, columns[..., :1, :].shape)], axis=-2)
    previous = np.zeros_like(table)
    if len(rows) >= _MANY_ROWS:
        previous[..., 1:] = table[..., :-1] * (np.diff(rows.steps) == 1)
    weights, rho, nu = np.ones_like(table[..., :1, :]), np.zeros(1), 4
    shown = scattered(rows)
    for _ in range(8 if len(rows) > 100 else 25):
        whitened = table - rho * previous
        gram = (whitened[..., :-1, :] * weights) @ whitened.swapaxes(-1, -2)
        solved = np.linalg.solve(gram[..., :-1] + 1e-12 * np.eye(gram.shape[-2]), gram[..., -1:])
        contrast = np.concatenate([-solved, np.ones_like(solved[..., :1, :])], axis=-2).swapaxes(-1, -2)
        residuals, before = contrast @ table, contrast @ previous
        carried, size = (_mean((weights * before * other)[..., shown]) for other in (residuals, before))
        rho = (carried / (size + 1e-300)).clip(0, 0.95)
        squares = (residuals - rho * before) ** 2 + RESOLUTION**2 * _mean(use**2)
        variance = _mean((weights * squares)[..., shown]) / _mean(weights[..., shown])
        weights = nu / (nu + squares / variance)
    spread = np.log(variance * scatter[shown] ** 2).sum(axis=(-2, -1))
    return _Fit(((nu + 1) * np.log(weights).sum(axis=(-2, -1)) - spread) / 2, (solved / sizes)[..., 0])


def _mean(values: np.ndarray) -> np.ndarray:
    return values.mean(axis=-1, keepdims=True)


def _score(design: Design, rows: Rows) -> float:
    """The log likelihood less Schwarz's penalty for each column."""
    columns = design.columns(rows)
    if len(rows) < len(columns) + len(design.theta) + SPARE_ROWS or not independent(columns):
        return -np.inf
    fit = _robust_fit(columns, rows, design.scatter(rows))
    return float(fit.log_likelihood - len(columns) * np.log(len(rows)) / 2)


def _with_form(design: Design, rows: Rows, form: str) -> Design:
    """The form with the most evidence: its likelihood, averaged over balance points, less the penalty."""
    scatter = design.scatter(rows)
    flat = replace(design, shape=Shape(), theta=Shape.low)
    fit = _robust_fit(flat.columns(rows), rows, scatter)
    best = replace(flat, rough=fit.coefficients)
    if rows.temperature is None:
        return best
    most = -np.inf if form in _FORMS else fit.log_likelihood
    for sides in [_FORMS[form]] if form in _FORMS else _FORMS.values():
        trial = replace(design, shape=ChangePoints(sides, design.felt(rows)))
        if len(rows) >= len(design.fixed(rows)) + 2 * len(sides) + SPARE_ROWS:
            trial, evidence = _with_balance_points(trial, rows, scatter, must_rise=form not in _FORMS)
            if evidence > most:
                best, most = trial, evidence
    return best


def _with_balance_points(
    design: Design, rows: Rows, scatter: np.ndarray, must_rise: bool
) -> tuple[Design, float]:
    """The best balance points of the design's form, and the evidence for that form."""
    shape, theta = design.shape, None
    assert isinstance(shape, ChangePoints)
    for _ in ("coarse", "fine"):
        grid, weights = shape.grid(theta)
        fit = _robust_fit(design.columns(rows, grid), rows, scatter)
        # Heating whose slope is negative is cooling by another name.
        rising = (fit.coefficients[:, -shape.size :] > 0).any(axis=1) | (not must_rise)
        likelihood = np.where(rising, fit.log_likelihood, -np.inf)
        theta = grid[best := likelihood.argmax()]
    evidence = np.logaddexp.reduce(likelihood + weights) - shape.size * np.log(len(rows)) / 2
    return replace(design, theta=grid[best], rough=fit.coefficients[best]), evidence


def _best(design: Design, trials: list[Design], rows: Rows, gain: float = _DECISIVE) -> Design:
    """The best trial if it is clearly better than the design, or else the design."""
    scores = [_score(design, rows) + gain, *(_score(trial, rows) for trial in trials)]
    return [design, *trials][int(np.argmax(scores))]


def _with_averages(design: Design, rows: Rows) -> Design:
    """Multiply an x column by the bill's days where the data show that it is a mean, such as occupancy."""
    for name in rows.x if np.ptp(rows.lengths) else ():
        design = _best(design, [replace(design, averaged=design.averaged | {name})], rows)
    return design


def _with_weekdays(design: Design, rows: Rows) -> Design:
    """Monday to Friday share a level. Any day that clearly differs from its group gets one of its own."""

    def adding(name: str, members: tuple[int, ...]) -> Design:
        return replace(design, weekdays=(*design.weekdays, (name, members)))

    working = adding("working_day", (0, 1, 2, 3, 4))
    if "working_day" not in rows.x and np.isfinite(_score(working, rows)):
        design = working
    names = [name.lower() for name in calendar.day_name]
    while True:
        trials = [adding(name, (day,)) for day, name in enumerate(names) if name not in design.fixed(rows)]
        if (best := _best(design, trials, rows, _DECISIVE / 2)) is design:
            return design
        design = best


def _with_lag(design: Design, rows: Rows) -> Design:
    """Let a heavy building answer to recent days as well.

    With correlated residuals a slope is learnt mostly from day-to-day changes. Mass damps those, so without
    the lag the slope comes out too small for a change of season or a warmer year.
    """
    if not design.shape.size:
        return design
    lags = [(share, half_life) for share in (0.25, 0.5, 0.75, 1.0) for half_life in (1, 2, 4)]
    return _best(design, [replace(design, lag=lag) for lag in lags], rows)


def _with_growth(design: Design, rows: Rows) -> Design:
    """Let scatter grow with use where it clearly does, as a gas meter's is small in summer."""
    if len(rows) < _MANY_ROWS:
        return design
    level = design.level(rows)
    low, span = level.min(), np.ptp(level)
    if span <= RESOLUTION * np.abs(level).max():
        return design
    # Scatter grows in a straight line, to well beyond the baseline's range, or jumps once the plant runs.
    growths = [
        growth
        for ratio in (1.5, 2.5, 5, 12, 30, 100)
        for growth in (((low, low + 3 * span), (1, 3 * ratio - 2)), ((low, low + span / 20), (1, ratio)))
    ]
    return _best(design, [replace(design, growth=growth) for growth in growths], rows)
