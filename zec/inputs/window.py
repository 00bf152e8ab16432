"""One period's readings and HVAC status, on the steps of the simulation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from zec.inputs.periods import Period
from zec.inputs.spans import HOUR_S, gaps
from zec.inputs.stamps import seconds

SHORTEST_GAP_S = 65 * 60.0
LONGEST_BRIDGE_S = 6.1 * HOUR_S
GAP_INTERVALS = 2.5
SETTLING_HOURS = 12
"""Left unscored at the start of a run that has no lead-in."""

Trace = tuple[np.ndarray, np.ndarray]
"""A zone's stamps and temperatures."""


@dataclass(frozen=True, eq=False)
class Window:
    """Arrays of (steps, all zones), from the start of the lead-in to the end of the period."""

    period: Period
    times: pd.DatetimeIndex
    """The end of each step, in the weather's standard time."""
    temperature: np.ndarray
    """°C at the end of each step; NaN in gaps and in zones with no sensor."""
    observed: np.ndarray
    """The step ends nearest to a real reading."""
    free: np.ndarray
    """Heating and cooling are off during the whole step."""
    scored: np.ndarray
    """Free, measured, after the lead-in, and at least an hour after the plant stopped or a gap ended."""
    readings: list[Trace]
    """For each zone, hours since the start and °C of the usable readings in and just around the window."""


def build_window(period: Period, steps_per_hour: int, traces: Sequence[Trace], running: np.ndarray) -> Window:
    """Put traces, stamped in seconds of standard time, on the period's steps."""
    times = period.step_ends(steps_per_hour)
    step = HOUR_S / steps_per_hour
    origin = seconds(times[:1])[0] - step
    temperature = np.full(running.shape, np.nan)
    observed = np.zeros(running.shape, bool)
    readings = []
    for zone, (stamps, values) in enumerate(traces):
        low, high = np.searchsorted(
            stamps, [origin - LONGEST_BRIDGE_S, origin + len(times) * step + LONGEST_BRIDGE_S]
        )
        since = stamps[low:high] - origin
        readings.append((since / HOUR_S, values[low:high].copy()))
        if high > low:
            temperature[:, zone], observed[:, zone] = on_steps(since, values[low:high], step, len(times))

    blocked = np.cumsum(running | np.isnan(temperature), axis=0)
    scored = np.zeros(running.shape, bool)
    hour_and_step = steps_per_hour + 1
    scored[hour_and_step:] = blocked[hour_and_step:] == blocked[:-hour_and_step]
    scored[: max(24 * period.lead_in, SETTLING_HOURS) * steps_per_hour] = False
    return Window(period, times, temperature, observed, ~running, scored, readings)


def on_steps(
    stamps: np.ndarray, values: np.ndarray, step: float, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Values at the ends of `count` steps from time 0, NaN in gaps, and which ends are nearest a reading."""
    ends = step * np.arange(1, count + 1)
    nearest = np.floor(stamps / step + 0.5)
    firsts = np.flatnonzero(np.diff(nearest, prepend=-np.inf))
    sizes = np.diff(firsts, append=len(stamps))
    # Each group's mean stands at its own mean time, so that lopsided groups move nothing in time.
    temperature = np.interp(
        ends, np.add.reduceat(stamps, firsts) / sizes, np.add.reduceat(values, firsts) / sizes
    )

    broken = gaps(stamps, GAP_INTERVALS, SHORTEST_GAP_S) | (np.diff(stamps) > LONGEST_BRIDGE_S)
    bridged = np.concatenate([[False], ~broken, [False]])
    covered = bridged[np.searchsorted(stamps, ends, "left")] | bridged[np.searchsorted(stamps, ends, "right")]
    return np.where(covered, temperature, np.nan), covered & np.isin(np.arange(1, count + 1), nearest[firsts])
