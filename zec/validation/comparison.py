"""The terms that the indices share, each worked out once and only when needed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

# Differences this small, relative to the values, are rounding and not information.
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Comparison:
    """One measured series against many simulated ones. Terms have one value, or one row, per model."""

    y: np.ndarray
    """Measured, (steps,), with no missing value."""
    s: np.ndarray
    """Simulated, (models, steps)."""
    follows: np.ndarray
    """(steps,): the step comes right after the one before it, with no gap between."""
    tolerance: float
    parameters: int

    @property
    def n(self) -> int:
        return len(self.y)

    @cached_property
    def y_mean(self) -> np.float64:
        return self.y[0] if is_constant(self.y) else self.y.mean()

    @cached_property
    def y_mean_is_zero(self) -> np.bool_:
        return abs(self.y_mean) <= _ROUNDING * abs(self.y).mean()

    @cached_property
    def y_swing(self) -> np.ndarray:
        return self.y - self.y_mean

    @cached_property
    def y_changes(self) -> np.ndarray:
        return np.diff(self.y)[self.follows[1:]]

    @cached_property
    def s_is_constant(self) -> np.ndarray:
        return is_constant(self.s)

    @cached_property
    def e(self) -> np.ndarray:
        return self.y - self.s

    @cached_property
    def absolute(self) -> np.ndarray:
        return abs(self.e)

    @cached_property
    def relative(self) -> np.ndarray:
        return self.e / self.y

    @cached_property
    def potential(self) -> np.ndarray:
        """Willmott's potential error, P."""
        return abs(self.s - self.y_mean) + abs(self.y_swing)

    @cached_property
    def sum(self) -> np.ndarray:
        return self.e.sum(-1)

    @cached_property
    def sum_absolute(self) -> np.ndarray:
        return self.absolute.sum(-1)

    @cached_property
    def sum_squared(self) -> np.ndarray:
        return squares(self.e)

    @cached_property
    def pearson(self) -> np.ndarray:
        return pearson(self.y, self.s)


def inside(misses: np.ndarray, tolerance: float) -> np.ndarray:
    """Which absolute errors lie in the band. One on its edge counts, whatever the rounding."""
    return misses <= tolerance + 1e-9


def squares(values: np.ndarray) -> np.ndarray:
    """Each row's sum of squares."""
    # Not a matrix product, whose rounding depends on the row's place: equal models must tie exactly.
    return (values * values).sum(-1)


def centred(values: np.ndarray) -> np.ndarray:
    return values - values.mean(-1, keepdims=True)


def is_constant(values: np.ndarray) -> np.ndarray:
    high, low = values.max(-1), values.min(-1)
    return high - low <= _ROUNDING * abs(high)


def pearson(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Pearson's correlation along the last axis."""
    first, second = centred(first), centred(second)
    return np.clip((first * second).sum(-1) / np.sqrt(squares(first) * squares(second)), -1, 1)


def ranks(values: np.ndarray) -> np.ndarray:
    """Ranks from 1 along the last axis, lowest first. Ties share their mean rank."""
    order = values.argsort(-1)
    ordered = np.take_along_axis(values, order, -1)
    opens_tie = np.ones(values.shape, bool)
    opens_tie[..., 1:] = ordered[..., 1:] != ordered[..., :-1]
    starts = np.flatnonzero(opens_tie)
    sizes = np.diff(starts, append=values.size)
    shared = np.repeat(starts % values.shape[-1] + (sizes + 1) / 2, sizes)
    result = np.empty(values.shape)
    np.put_along_axis(result, order, shared.reshape(values.shape), -1)
    return result
