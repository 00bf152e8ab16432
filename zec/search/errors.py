"""How much hourly temperature errors can tell, given that they come in runs, and which of them are events."""

from collections.abc import Sequence

import numpy as np

from zec.search.steps import robust_scale

_LEAST_ERROR_KELVIN = 0.01
"""Even exact readings differ from the true model by what the lead-in leaves over."""
_BLOCK_HOURS = (1, 6, 24)
_POOLED_BLOCKS = 8
"""A zone's own blocks are blended with this many of the building's average."""
_PHYSICS_KELVIN, _HABIT_HOURS = 0.1, 14 * 24
"""A day's mean error beyond so many kelvin comes from habits, and these last for so many hours."""
_EVENT_KELVIN = 0.4


def _scales(errors: Sequence[np.ndarray]) -> np.ndarray:
    """Each zone's usual error, K: never much below the building's, so that one easy zone cannot rule."""
    joined = np.vstack(errors)
    overall = robust_scale(joined[~np.isnan(joined)])
    own = np.array([robust_scale(zone[~np.isnan(zone)]) for zone in joined.T])
    return np.maximum(own, max(0.7 * overall, _LEAST_ERROR_KELVIN))


def weights(errors: Sequence[np.ndarray]) -> list[np.ndarray]:
    """The weight, 1/K², of each hour's error. Each period's errors are (hours, zones), NaN if not scored.

    The weight is the inverse of the long-run variance: an error that lasts a day counts once, not 24 times.
    A large one is the occupants' doing, and counts once in a fortnight. Outliers count for less still.
    """
    scales = _scales(errors)
    trimmed = [np.clip(error, -3 * scales, 3 * scales) for error in errors]
    variance = np.full(len(scales), _LEAST_ERROR_KELVIN**2)
    for hours in _BLOCK_HOURS:
        sums = np.vstack([_block_sums(np.nan_to_num(error), hours) for error in trimmed])
        counts = np.vstack([_block_sums(~np.isnan(error) * 1.0, hours) for error in trimmed])
        pooled = (sums**2).sum() / max(counts.sum(), 1)
        borrowed = _POOLED_BLOCKS * hours
        of_blocks = ((sums**2).sum(axis=0) + borrowed * pooled) / (counts.sum(axis=0) + borrowed)
        variance = np.maximum(variance, of_blocks)
    habits = of_blocks / hours - _PHYSICS_KELVIN**2
    variance = np.maximum(variance, habits * min(_HABIT_HOURS, max(map(len, errors)) / 2))
    return [np.nan_to_num(1 / variance / np.maximum(1, (error / (3 * scales)) ** 2)) for error in errors]


def _block_sums(series: np.ndarray, hours: int) -> np.ndarray:
    return np.add.reduceat(series, np.arange(0, len(series), hours), axis=0)


def events(errors: Sequence[np.ndarray]) -> list[np.ndarray]:
    """The hours, with one on either side, in which a zone is far further off than it usually is."""
    limit = np.maximum(5 * _scales(errors), _EVENT_KELVIN)
    found = []
    for error in errors:
        far = np.abs(np.nan_to_num(error)) > limit
        widened = far.copy()
        widened[1:] |= far[:-1]
        widened[:-1] |= far[1:]
        found.append(widened)
    return found


def hourly(series: np.ndarray, counted: np.ndarray, steps_per_hour: int) -> np.ndarray:
    """Each hour's mean of the counted steps, (hours, zones). NaN where none is."""
    shape = (-1, steps_per_hour, series.shape[1])
    counts = counted.reshape(shape).sum(axis=1)
    return np.where(counted, series, 0).reshape(shape).sum(axis=1) / np.where(counts, counts, np.nan)
