"""Set-points from noisy readings.

Following noise costs energy in proportion to heat capacity, so a search on raw readings sheds mass.
"""

from itertools import pairwise

import numpy as np

ROUGHNESS = 0.004
"""How fast a room's rate of warming wanders, K²/h³. The smoothing depends only on its fourth root."""
_SETTLING_HOURS = 0.4
_EXACT_KELVIN = 0.004


def noise_level(readings: np.ndarray, stretch: np.ndarray) -> float:
    """The standard deviation of a sensor's noise and rounding, K. `stretch` counts the plant's switches."""
    # Third differences hold next to none of a room's own course, but for the largest: sun, doors, lights.
    jumps = np.sort(np.abs(np.diff(readings, 3))[stretch[3:] == stretch[:-3]])
    if len(jumps) < 5:
        return 0.0
    calm = jumps[: int(0.8 * len(jumps))]
    # 0.662 is the root mean square of the inner 80% of a standard normal.
    noise = np.sqrt(np.mean(calm**2) / 20) / 0.662
    levels = np.diff(np.unique(readings.round(6)))
    rounding = np.median(levels) if len(levels) > 2 and len(levels) < len(readings) / 3 else 0.0
    return float(max(noise, rounding / np.sqrt(12)))


def smooth(hours: np.ndarray, readings: np.ndarray, free: np.ndarray, steps_per_hour: int) -> np.ndarray:
    """A smoothing spline through one zone's readings, at the end of each step, between switches of the plant.

    NaN where there are too few readings, and everywhere if they are free of noise.
    """
    result = np.full(len(free), np.nan)
    position = hours * steps_per_hour
    switches = [0, *(np.flatnonzero(np.diff(free)) + 1).tolist(), len(free)]
    noise = noise_level(readings, np.searchsorted(switches, position - 1e-6))
    if noise < _EXACT_KELVIN:
        return result
    for first, end in pairwise(switches):
        # Floating goes on from the last held reading, but the plant may start with a jump.
        opens = first - 1e-6 if free[first] else first + 1 - 1e-6
        inside = (position >= opens) & (position <= end + 1e-6)
        if inside.sum() >= 2 and end - first >= 2 and np.ptp(position[inside]) > 0.5:
            nodes = position[inside] - first
            result[first:end] = _spline(nodes, readings[inside], end - first, noise, steps_per_hour)[1:]
    return result


def _spline(
    position: np.ndarray, readings: np.ndarray, steps: int, noise: float, steps_per_hour: int
) -> np.ndarray:
    """Whittaker's smoother on the nodes 0 to `steps`, slack at the start, where the air settles quickly."""
    from scipy.linalg import solveh_banded

    left = np.clip(np.floor(position), 0, steps - 1).astype(int)
    share = position - left
    bands, right_side = np.zeros((3, steps + 1)), np.zeros(steps + 1)
    for node, weight in ((left, 1 - share), (left + 1, share)):
        np.add.at(bands[0], node, weight**2)
        np.add.at(right_side, node, weight * readings)
    np.add.at(bands[1], left, share * (1 - share))
    since_switch = np.arange(steps - 1) / steps_per_hour
    roughness = ROUGHNESS * (1 + 1e4 * np.exp(-since_switch / (_SETTLING_HOURS / 2)))
    stiffness = noise**2 * steps_per_hour**3 / roughness
    curvature = (1, -2, 1)
    for band in range(3):
        for k in range(3 - band):
            bands[band, k : k + steps - 1] += stiffness * curvature[k] * curvature[k + band]
    return solveh_banded(bands, right_side, lower=True)


def fill_gaps(temperature: np.ndarray) -> np.ndarray:
    """Set-points for the gaps, (steps, zones): a zone keeps its distance from those with readings."""
    known = ~np.isnan(temperature)
    steps = np.arange(len(temperature))
    some = known.any(axis=1)
    common = np.interp(steps, steps[some], np.nanmean(temperature[some], axis=1))
    filled = temperature.copy()
    for zone in np.flatnonzero(~known.all(axis=0)):
        at = known[:, zone]
        distance = np.interp(steps, steps[at], (temperature[:, zone] - common)[at]) if at.any() else 0
        filled[~at, zone] = (common + distance)[~at]
    return filled
