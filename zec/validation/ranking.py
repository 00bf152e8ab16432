"""Rank the kept models by their free-floating temperatures on the checking period."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from zec.errors import InputError
from zec.validation.correlations import TOP, correlate, shared_with_energy, top_models
from zec.validation.indices import AGREEMENT, INDICES
from zec.validation.order import figure, order
from zec.validation.remarks import remarks
from zec.validation.scoring import HALVES, Scorer

if TYPE_CHECKING:
    from zec.config.settings import Validation

UNCALIBRATED = "uncalibrated"
# Models are scored in batches of about this many values: enough to vectorise, few enough to stay small.
_BATCH_VALUES = 1_000_000


class Trial(NamedTuple):
    """A model's runs on the checking period. NaN stands for a run that failed."""

    model: str
    temperature: np.ndarray
    """Free-floating, (steps, zones), °C."""
    energy_kwh: float


@dataclass(frozen=True)
class Ranking:
    """The result tables. Only the fields that say so hold the uncalibrated model."""

    ranking: pd.DataFrame
    """Best first: model, energy_kwh, energy_rank, the indices of the weighted mean, then ranked_on (the
    figure that ordered the rows), zone_rmse, worst_zone_rmse and agreement."""
    zones: pd.DataFrame
    correlations: pd.DataFrame
    by_index: pd.DataFrame
    """The first 20 models by each index, by agreement and by energy, always on the weighted mean."""
    uncalibrated: pd.Series
    uncalibrated_zones: pd.DataFrame
    summary: dict[str, Any]


def rank_models(
    runs: Iterable[Trial],
    measured: np.ndarray,
    scored: np.ndarray,
    weights: np.ndarray,
    zones: Sequence[str],
    settings: Validation,
    parameters: int,
) -> Ranking:
    """Rank `runs`, the first of which is the uncalibrated model.

    `measured` and `scored` are (steps, zones) on the whole, even grid of steps; `weights` are volumes.
    """
    measured = np.asarray(measured, float)
    scored = np.asarray(scored, bool) & np.isfinite(measured)
    if scored.any(1).sum() < 2:
        raise InputError(
            "The checking period has no free oscillation with readings, so models cannot be scored. "
            "Choose days on which heating and cooling are off for some hours, or check `hvac`."
        )
    weights = np.asarray(weights, float)
    if not (weights > 0).all():
        raise ValueError(f"every zone needs a positive volume, not {weights}")
    scorer = Scorer(measured, scored, weights, settings, parameters)
    everyone, tables, zone_table = _score_all(runs, scorer, scored, zones)

    sums = [tables[f"{half} sums"] for half in HALVES]
    errors = scorer.errors(sums[0] + sums[1])
    # Row 0, the uncalibrated model, is scored like the others but does not compete.
    models = everyone[1:].assign(energy_rank=everyone["energy_kwh"][1:].rank(method="first").astype("Int64"))
    judged, on_mean, p_factors = (tables[name][1:] for name in ("all figures", "mean figures", "p_factors"))
    best_first = order(judged, settings.rank_by)
    rows = everyone.join([models["energy_rank"], tables["mean"]]).assign(
        ranked_on=figure(
            judged if settings.rank_by == AGREEMENT else tables["all figures"], settings.rank_by
        ),
        zone_rmse=errors["zone_rmse"],
        worst_zone_rmse=errors["worst_zone_rmse"],
        agreement=figure(on_mean, AGREEMENT),
    )
    by_index = top_models(on_mean, p_factors, models)
    names = everyone["model"]

    # Each half is scored on the model that the other half chose.
    chosen = [order(tables[f"{half} figures"][1:], settings.rank_by)[0] for half in HALVES]
    crossed = scorer.errors(pd.DataFrame([sums[0].loc[chosen[1]] + sums[1].loc[chosen[0]]]))
    described = errors.assign(energy_kwh=everyone["energy_kwh"])
    summary = {
        "rank_by": settings.rank_by,
        "over": settings.over,
        "tolerance": settings.tolerance,
        "models": len(models),
        "failed": list(models["model"][judged["RMSE"].isna()]),
        "scored_steps": len(scorer.mean.steps),
        "best": {"model": names[best_first[0]], **_numbers(described.loc[best_first[0]])},
        "uncalibrated": {"model": names[0], **_numbers(described.loc[0])},
        "fair": {"models": list(names[chosen]), "split_step": scorer.split, **_numbers(crossed.iloc[0])},
        "chosen_by": {rule: names[order(on_mean, rule)[0]] for rule in ("logNSE", "ZEC_index")},
        "top": min(TOP, int(judged["RMSE"].count())),
        "in_energy_top": shared_with_energy(by_index),
        "notes": remarks(scorer, zones, rows.loc[best_first]),
    }
    return Ranking(
        ranking=rows.loc[best_first].reset_index(drop=True),
        zones=zone_table.loc[best_first].reset_index(drop=True),
        correlations=correlate(on_mean, p_factors, models["energy_kwh"]),
        by_index=by_index,
        uncalibrated=rows.loc[0].rename(UNCALIBRATED),
        uncalibrated_zones=zone_table.loc[[0]].reset_index(drop=True),
        summary=summary,
    )


def _score_all(
    runs: Iterable[Trial], scorer: Scorer, scored: np.ndarray, zones: Sequence[str]
) -> tuple[pd.DataFrame, dict[str, pd.DataFrame], pd.DataFrame]:
    """The names and energies, the scorer's tables and the zones' indices, all labelled by place in `runs`."""
    listed: list[tuple[str, float]] = []
    simulated: list[int] = []

    def temperatures() -> Iterator[np.ndarray]:
        for row, trial in enumerate(runs):
            listed.append((trial.model, float(trial.energy_kwh)))
            temperature = np.array(trial.temperature, float, order="C")
            if np.isfinite(temperature[scored]).all():
                simulated.append(row)
                yield temperature

    batches = defaultdict(list)
    stream = temperatures()
    while batch := list(islice(stream, max(1, _BATCH_VALUES // scored.size))):
        for name, table in scorer.tables(batch).items():
            batches[name].append(table)
    if not any(simulated):
        raise InputError(
            "No model could be simulated on the checking period, so there is nothing to rank. "
            "Check that the models run with this period's weather."
        )
    everyone = pd.DataFrame(listed, columns=["model", "energy_kwh"])
    by_zone = pd.concat(batches.pop("zones"))
    by_zone.index = pd.MultiIndex.from_product([simulated, list(scorer.pool.parts)])
    by_zone = by_zone.reindex(pd.MultiIndex.from_product([everyone.index, range(len(zones))])).droplevel(1)
    by_zone = by_zone.assign(model=everyone["model"], zone=list(zones) * len(everyone))
    tables = {
        name: pd.concat(parts).set_axis(simulated).reindex(everyone.index) for name, parts in batches.items()
    }
    return everyone, tables, by_zone[["model", "zone", *INDICES]]


def _numbers(row: pd.Series) -> dict[str, float | None]:
    return {name: float(value) if np.isfinite(value) else None for name, value in row.items()}
