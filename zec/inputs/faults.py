"""Readings that cannot be a room's temperature: impossible values, stuck sensors, padding and spikes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

POSSIBLE = (-45.0, 70.0)
"""°C. Wide enough for an unheated shed or an attic, and short of the codes that loggers write for faults."""
_SET_POINTS = (4.0, 35.0)
_HOUR = 3600.0
_SHORTEST_HOURS = 6

FreeShare = Callable[[float, float], float]
"""The share of the time between two moments, in seconds since 1970, in which the plant is off."""


@dataclass(frozen=True)
class Fault:
    """The readings from `start` up to, but without, `stop`."""

    start: int
    stop: int
    reason: str


def runs(mask: np.ndarray) -> list[tuple[int, int]]:
    """The start and stop of each stretch of true values."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


def impossible(times: np.ndarray, values: np.ndarray) -> list[Fault]:
    """Values that no room reaches."""
    if POSSIBLE[0] <= values.min() and values.max() <= POSSIBLE[1]:
        return []
    outside = (values < POSSIBLE[0]) | (values > POSSIBLE[1])
    return [
        Fault(start, stop, f"impossible reading of {values[start]:g} °C") for start, stop in runs(outside)
    ]


def _sample(values: np.ndarray) -> np.ndarray:
    """Enough of a long series to describe it."""
    return values[:: max(1, len(values) // 5000)]


def is_round(value: float) -> bool:
    """Whether someone would set a thermostat to this, in °C or °F."""
    off = min(abs(value * 2 - round(value * 2)) / 2, abs(value * 1.8 - round(value * 1.8)) / 1.8)
    return off < 0.006 and _SET_POINTS[0] <= value <= _SET_POINTS[1]


def stuck(times: np.ndarray, values: np.ndarray, free: FreeShare | None = None) -> list[Fault]:
    """Stretches of one value that neither rounding nor a thermostat explains."""
    repeats = np.flatnonzero(values[1:] == values[:-1])
    if not repeats.size:
        return []
    breaks = np.flatnonzero(np.diff(repeats) > 1)
    firsts, lasts = repeats[np.append(0, breaks + 1)], repeats[np.append(breaks, -1)] + 1
    if not np.any((times[lasts] - times[firsts] >= _SHORTEST_HOURS * _HOUR) & (lasts - firsts >= 5)):
        return []
    if firsts[0] == 0 and lasts[0] == len(values) - 1:
        whole_day = times[-1] - times[0] >= 24 * _HOUR
        return [Fault(0, len(values), f"stuck at {values[0]:g} °C throughout")] if whole_day else []
    levels = _Levels(times, values)
    long = np.flatnonzero((levels.hours >= levels.least_hours) & (levels.stops - levels.starts >= 6))
    return [fault for run in long if (fault := levels.fault(int(run), free))]


class _Levels:
    """A series as runs of one value each, and what is usual for its sensor."""

    def __init__(self, times: np.ndarray, values: np.ndarray) -> None:
        self.times = times
        self.starts, self.stops = _constant_runs(values)
        self.levels = values[self.starts]
        self.hours = (times[self.stops - 1] - times[self.starts]) / _HOUR
        changes = np.diff(self.levels)
        self.jumps = np.abs(changes)
        self.resolution = float(np.diff(np.unique(self.levels)).min())
        self.usual_jump = min(float(np.quantile(self.jumps, 0.99)), 2.0)
        self.plateaus = self.levels[self.hours >= 3]
        self.durations = np.sort(self.hours)
        # A sensor that changes at most readings, up as often as down, shows its noise under a thermostat too.
        self.is_noisy = bool(
            len(changes) > 20
            and np.mean(np.diff(np.sign(changes)) != 0) > 0.5
            and np.mean(self.stops - self.starts == 1) > 0.4
            and len(self.plateaus) <= 3 + 0.002 * len(changes)
            and self.resolution < 0.24
        )
        by_rounding = 12 if self.resolution < 0.02 else 24 if self.resolution < 0.24 else 72
        self.least_hours = _SHORTEST_HOURS if self.is_noisy else by_rounding

    def fault(self, run: int, free: FreeShare | None) -> Fault | None:
        """The fault, if a run lasts too long to be real."""
        start, stop, value = int(self.starts[run]), int(self.stops[run]), float(self.levels[run])
        usual_hours = self.durations[int(0.9 * (len(self.durations) - 2))]
        limit = max(self.least_hours, 6 * usual_hours)
        edges = self.jumps[max(run - 1, 0) : run + 1]
        if not self.is_noisy and edges.max() < 1.5 * self.resolution:
            # Rounding enters and leaves a value by one step, and then has other long runs too.
            next_longest = self.durations[-2] if self.hours[run] == self.durations[-1] else self.durations[-1]
            limit = float(np.clip(4 * next_longest, limit, 3 * limit))
        recurs = _SET_POINTS[0] <= value <= _SET_POINTS[1] and np.count_nonzero(self.plateaus == value) > 1
        first, last = self.times[start], self.times[stop - 1]
        ends_with_plant = bool(free and free(first + _HOUR, last - _HOUR) == 0 < free(last, last + 2 * _HOUR))
        held = not self.is_noisy and (is_round(value) or recurs or ends_with_plant)
        hours = self.hours[run]
        if held and hours >= limit:
            hours *= free(first, last) if free else 0.0
        if hours < limit:
            return None
        # The value that a logger froze on, or that padding copies, was once a real reading.
        real = int(edges[0] <= self.usual_jump)
        why = " while heating and cooling are said to be off" if held else ""
        if run == 0:
            return Fault(0, stop - real, f"padding, or stuck at {value:g} °C{why}")
        what = "padding, or stuck" if stop == len(self.times) else "stuck"
        return Fault(start + real, stop, f"{what} at {value:g} °C{why}")


def _constant_runs(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    starts = np.append(0, np.flatnonzero(values[1:] != values[:-1]) + 1)
    return starts, np.append(starts[1:], len(values))


def dropouts(times: np.ndarray, values: np.ndarray) -> list[Fault]:
    """One value, such as 0, that is entered and left by a leap that no room makes."""
    if _SET_POINTS[0] <= values.min() and values.max() <= _SET_POINTS[1]:
        return []
    starts, stops = _constant_runs(values)
    level = values[starts]
    leaps = np.concatenate([[True], np.abs(np.diff(level)) > 10, [True]])
    odd = ((level < _SET_POINTS[0]) | (level > _SET_POINTS[1])) & (np.abs(level - np.median(level)) > 5)
    return [
        Fault(int(starts[run]), int(stops[run]), f"impossible leap to {level[run]:g} °C")
        for run in np.flatnonzero(leaps[:-1] & leaps[1:] & odd)
    ]


def padding(sensors: Sequence[np.ndarray]) -> tuple[int, int]:
    """How many rows at the start and at the end of a table merely repeat their neighbour in every sensor."""

    def repeats(columns: Sequence[np.ndarray]) -> int:
        if len(columns) < 2 or len(columns[0]) < 3 or any(own[0] != own[1] for own in columns):
            return 0
        count = min(int(np.argmax(own != own[0])) or len(own) for own in columns) - 1
        rest = [own[count:] for own in columns]
        if len(rest[0]) < 24 or all(is_round(own[0]) for own in columns):
            return 0
        same = np.array([own[1:] == own[:-1] for own in rest])
        all_same = np.asarray(same.all(axis=0))
        inside = len(all_same) - int(np.argmin(all_same[::-1]))  # without the padding at the other end
        by_chance = np.prod((same[:, :inside].sum(axis=1) + 1) / inside)
        return count if by_chance ** min(count, 3) < 1e-5 and not all_same[:inside].any() else 0

    lead = repeats(sensors)
    return lead, repeats([own[lead:][::-1] for own in sensors])


def spikes(times: np.ndarray, values: np.ndarray) -> list[Fault]:
    """Up to three readings that leap away from both neighbours while those agree."""
    steps = np.diff(values)
    if len(values) < 5 or not (leaps := np.flatnonzero(np.abs(steps) > 1.0)).size:
        return []
    # The second difference of white noise has a median size of 1.65 standard deviations.
    noise = float(np.median(np.abs(_sample(np.diff(steps))))) / 1.65
    found: dict[int, Fault] = {}
    for width in (3, 2, 1):
        before = leaps[leaps + width + 1 < len(values)]
        after = before + width + 1
        hours = (times[after] - times[before]) / _HOUR
        inner = np.array([values[before + 1 + offset] for offset in range(width)])
        low, high = np.minimum(values[before], values[after]), np.maximum(values[before], values[after])
        size = np.maximum(inner.min(axis=0) - high, low - inner.max(axis=0))
        # A room can do more between readings that lie far apart.
        least = np.maximum(1.0 + 0.75 * hours, 8 * noise) * (1 if width == 1 else 2)
        isolated = (size > least) & (high - low < 0.5 * size) & ((width == 1) | (hours <= 0.7))
        # A room that the plant has just driven up or down may overshoot.
        isolated &= (before == 0) | (steps[before - 1] * np.sign(steps[before]) < size)
        for first, excess in zip((before[isolated] + 1).tolist(), size[isolated], strict=True):
            found.setdefault(first, Fault(first, first + width, f"spike of {excess:.1f} K"))
    ordered = [found[first] for first in sorted(found)]
    return _one_off(_outermost(ordered, values), times, steps)


def _outermost(faults: list[Fault], values: np.ndarray) -> list[Fault]:
    """A sound reading between two spikes looks like one too: keep those far from the usual level."""
    kept: list[Fault] = []
    for fault in faults:
        if kept and fault.start <= kept[-1].stop:
            level = np.median(values[max(fault.start - 10, 0) : fault.stop + 10])
            if abs(values[fault.start] - level) < 0.5 * abs(values[kept[-1].start] - level):
                continue
        kept.append(fault)
    return kept


def _one_off(faults: list[Fault], times: np.ndarray, steps: np.ndarray) -> list[Fault]:
    """Less the pulses that come at one time on most days, as from a short run of the plant or the sun."""
    starts = np.array([fault.start for fault in faults], dtype=int)
    slot = np.rint(times[starts] % 86400 / 60).astype(int) * 2 + (steps[starts - 1] > 0)
    kept = np.ones(len(faults), bool)
    for value in np.flatnonzero(np.bincount(slot) >= 3):
        same = slot == value
        kept[same] = np.median(np.diff(times[starts[same]])) > 1.5 * 86400
    return [fault for fault, keep in zip(faults, kept, strict=True) if keep]
