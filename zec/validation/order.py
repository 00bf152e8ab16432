"""From the models' indices to their order."""

import numpy as np
import pandas as pd

from zec.validation.indices import AGREEMENT, INDICES, RECOMMENDED


def needed_for(rule: str) -> list[str]:
    """The indices that `order` reads."""
    return list(dict.fromkeys([*(RECOMMENDED if rule == AGREEMENT else [rule]), "RMSE"]))


def index_rank(figures: pd.DataFrame, name: str) -> pd.Series:
    """Each model's rank by one index, ties averaged. NaN where the index is undefined."""
    loss = pd.Series(INDICES[name].loss(figures[name].to_numpy()), figures.index)
    # An exact model has no AIC or RMSE_MAE, yet nothing beats it.
    return loss.mask(figures["RMSE"] == 0, -np.inf).rank()


def figure(figures: pd.DataFrame, rule: str) -> pd.Series:
    """Each model's value of an index, or its agreement: the mean rank over the recommended group."""
    if rule != AGREEMENT:
        return figures[rule]
    group = pd.DataFrame({name: index_rank(figures, name) for name in RECOMMENDED})
    last = figures["RMSE"].count()
    return group.dropna(axis=1, how="all").fillna(last).mean(axis=1).where(figures["RMSE"].notna())


def order(figures: pd.DataFrame, rule: str) -> pd.Index:
    """The rows' labels, best first, with ties as they came.

    Models for which the rule is undefined follow by RMSE. Failed models, which have none, go last.
    """
    rank = figure(figures, rule) if rule == AGREEMENT else index_rank(figures, rule)
    fallback = figures["RMSE"].where(rank.isna(), 0)
    return figures.index[np.lexsort((fallback, rank.fillna(np.inf)))]
