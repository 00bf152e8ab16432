"""What a modeller wants to know of a model: its heat transfer coefficient, time constant and demand."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
import pandas as pd

INDOORS, OUTDOORS = (20.0, 10.0), 0.0
"""The step test's temperatures, °C: low enough that no window opens and no shade closes."""
QUANTITIES = {
    "heat_transfer_coefficient": "W/K",
    "time_constant": "h",
    "heating_demand": "kWh",
    "cooling_demand": "kWh",
}


def step_response(load: np.ndarray | None) -> tuple[float, float]:
    """The heat transfer coefficient, W/K, and the time constant, h, from a step test's hourly loads.

    The later weeks less the first leave the step's own response, as schedules repeat and gains cancel.
    What it settles to is the coefficient; what it takes beyond that is the heat that the building stores.
    """
    if load is None:
        return np.nan, np.nan
    weeks = load.sum(axis=1).reshape(3, -1)
    response = (weeks[1:] - weeks[0]).ravel() / (INDOORS[1] - INDOORS[0])
    coefficient = response[-7 * 24 :].mean()
    return float(coefficient), float((response - coefficient).sum() / coefficient)


def demand(load: np.ndarray | None, steps_per_hour: int) -> tuple[float, float]:
    """Heating and cooling, kWh, from signed loads in W."""
    if load is None:
        return np.nan, np.nan
    heating, cooling = (np.maximum(sign * load, 0).sum() / steps_per_hour / 1000 for sign in (1, -1))
    return float(heating), float(cooling)


def interval(
    value: np.ndarray, draws: Sequence[Sequence[float]] | np.ndarray, level: float = 0.9
) -> np.ndarray:
    """The low and high ends for each quantity, from its value in a few drawn models. They hold `value`."""
    drawn = pd.DataFrame(draws, columns=range(len(value)), dtype=float)
    count = drawn.count().where(drawn.count() > 2)
    z = NormalDist().inv_cdf((1 + level) / 2)
    # Student's quantile by its first-order expansion, for a new draw rather than for the mean.
    half = (z + (z**3 + z) / (4 * (count - 1))) * drawn.std() * np.sqrt(1 + 1 / count)
    return np.array([np.minimum(drawn.mean() - half, value), np.maximum(drawn.mean() + half, value)])


def table(figures: Sequence[Sequence[float]]) -> pd.DataFrame:
    """From the four quantities of the uncalibrated model, of the chosen one and then of each draw."""
    before, after, *draws = figures
    low, high = interval(np.array(after), draws).clip(min=0)
    columns = {"unit": QUANTITIES.values(), "before": before, "after": after, "low": low, "high": high}
    return pd.DataFrame({"quantity": QUANTITIES.keys(), **columns})
