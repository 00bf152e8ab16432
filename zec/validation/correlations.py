"""The paper's analysis of the indices themselves: which of them agree with the p-factor and the energy."""

import numpy as np
import pandas as pd

from zec.validation.comparison import pearson, ranks
from zec.validation.indices import AGREEMENT, INDICES
from zec.validation.order import figure, index_rank, order

TOLERANCES = np.arange(1, 41) / 20
"""The paper's λ, from 0.05 to 2 K."""
FEWEST_MODELS = 3
"""Two models always correlate perfectly."""
TOP = 20
ENERGY = "energy"
_RANKS_SHOWN = ("MAPE", "rNSE", "logNSE", "rd")
_BANDS_SHOWN = (0.2, 1.0)


def correlate(figures: pd.DataFrame, p_factors: pd.DataFrame, energy: pd.Series) -> pd.DataFrame:
    """Tables 7 and 8: each index's strongest rank correlation with p-factor(λ), and that with the energy.

    Each argument has a row per model; `p_factors` has a column per λ. Correlations are absolute values.
    """
    rows = []
    for name in INDICES:
        values = figures[name].to_numpy()
        by_band = _strength(values, p_factors.to_numpy().T)
        peak, band = np.nan, np.nan
        if not np.isnan(by_band).all():
            peak = np.nanmax(by_band)
            band = p_factors.columns[np.argmax(by_band >= peak - 1e-12)]
        rows.append((name, peak, band, _strength(values, energy.to_numpy()[None])[0]))
    return pd.DataFrame(rows, columns=["index", "max_correlation", "tolerance", "energy_correlation"])


def _strength(values: np.ndarray, others: np.ndarray) -> np.ndarray:
    """|Spearman| with each row of `others`, over the models that have both. NaN if one does not vary."""
    both = np.isfinite(values) & np.isfinite(others).all(0)
    if both.sum() < FEWEST_MODELS:
        return np.full(len(others), np.nan)
    with np.errstate(invalid="ignore"):
        return abs(pearson(ranks(values[both]), ranks(others[:, both])))


def top_models(figures: pd.DataFrame, p_factors: pd.DataFrame, models: pd.DataFrame) -> pd.DataFrame:
    """Tables 9 to 12: the first models by each index, by agreement and by energy, one row each.

    `models` holds `model`, `energy_kwh` and `energy_rank`. No model is listed under an index that it lacks.
    """
    beside = pd.DataFrame(
        {"energy_rank": models["energy_rank"], "p_factor": figures["p_factor"]}
        | {f"p_factor_{band:g}": p_factors[band] for band in _BANDS_SHOWN}
        | {f"{name}_rank": index_rank(figures, name) for name in _RANKS_SHOWN}
    )
    lists = {ENERGY: models["energy_kwh"].dropna().sort_values(kind="stable")}
    for rule in (*INDICES, AGREEMENT):
        values = figure(figures, rule)[order(figures, rule)]
        lists[rule] = values[values.notna() | (figures["RMSE"][values.index] == 0)]
    listed = pd.concat({rule: values.head(TOP) for rule, values in lists.items()}, names=["index", "row"])
    table = listed.rename("value").reset_index()
    table.insert(1, "rank", table.groupby("index").cumcount() + 1)
    table.insert(2, "model", table["row"].map(models["model"]))
    return table.join(beside, on="row").drop(columns="row")


def shared_with_energy(top: pd.DataFrame) -> dict[str, int]:
    """How many of each index's first models are also among the first by energy."""
    listed = top[top["index"] != ENERGY]
    counts = (listed["energy_rank"] <= TOP).groupby(listed["index"], sort=False).sum()
    return {name: int(count) for name, count in counts.items()}
