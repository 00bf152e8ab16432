"""What the calibration changed: the parameters, and the building's figures."""

import re

import numpy as np
import pandas as pd

from zec.store.run import Run

QUANTITIES = {
    "heat_transfer_coefficient": "Heat transfer coefficient",
    "time_constant": "Time constant",
    "heating_demand": "Heating demand",
    "cooling_demand": "Cooling demand",
}
IDENTIFIED, ON_BOUND, OPEN = "yes", "no: on a bound", "no"
PLACED = ("range_low", "range_high", "start", "value", "low", "high")


def parameters(run: Run) -> pd.DataFrame:
    """The genes that the data identified and then the others, each by how far it moved within its range.

    `status` says which, in words. `NAME_at` places a value between 0 and 1, on a scale that holds the range
    and the start.
    """
    genes = run.parameters.astype(dict.fromkeys(PLACED, float))
    left, right = genes[list(PLACED)].min(axis=1), genes[list(PLACED)].max(axis=1)
    for column in PLACED:
        genes[f"{column}_at"] = (genes[column] - left) / (right - left).where(right > left, 1)
    group = np.select([genes["on_bound"], genes["identified"]], [1, 0], 2)
    genes["status"] = np.array([IDENTIFIED, ON_BOUND, OPEN])[group]
    genes["unit"] = genes["unit"].fillna("").map(_written)
    moved = (genes["value_at"] - genes["start_at"]).abs().fillna(0)
    return genes.iloc[np.lexsort((-moved, group))].reset_index(drop=True)


def building(run: Run) -> pd.DataFrame:
    """The building's figures by name, with a `label` in words."""
    table = run.building.set_index("quantity")
    return table.assign(label=[QUANTITIES.get(name, name) for name in table.index])


def _written(unit: str) -> str:
    """EnergyPlus's W/m2-K as W/m²·K."""
    unit = re.sub(r"(?<=m)[23]", lambda power: "²" if power[0] == "2" else "³", unit)
    return "" if unit == "dimensionless" else re.sub(r"\bhr\b", "h", unit).replace("-", "·")
