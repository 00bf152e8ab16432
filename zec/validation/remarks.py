"""What a reader of the ranking must know about how it came about, in plain words."""

from collections.abc import Iterable, Sequence

import pandas as pd

from zec.validation.correlations import FEWEST_MODELS
from zec.validation.indices import AGREEMENT, INDICES, NEAR_ZERO, explain
from zec.validation.scoring import Scorer
from zec.validation.views import ROOM_TEMPERATURE


def remarks(scorer: Scorer, zones: Sequence[str], ranking: pd.DataFrame) -> list[str]:
    """One note for each thing out of the ordinary."""
    notes = [*_cold(scorer, zones), *_missing(scorer, zones), *_rule(scorer.settings.rank_by, ranking)]
    if failed := list(ranking["model"][ranking["RMSE"].isna()]):
        notes.append(f"These models failed to simulate and are ranked last: {_some(failed)}.")
    if ranking["RMSE"].count() < FEWEST_MODELS:
        notes.append(f"Correlations between indices need {FEWEST_MODELS} models or more, and are left empty.")
    return notes + _undefined(scorer, zones)


def _cold(scorer: Scorer, zones: Sequence[str]) -> Iterable[str]:
    pool = scorer.pool
    cold = [zones[zone] for zone, part in pool.parts.items() if pool.readings[part].min() < NEAR_ZERO]
    if cold:
        yield (
            f"Readings fall below {NEAR_ZERO:g} °C in {_some(cold)}. Near 0 °C, logNSE, MAPE and the other "
            "indices that divide by the temperature or take its logarithm are undefined or unstable. Their "
            "columns are still in °C: judge those zones by RMSE, MAE or the p-factor."
        )
    uses = {
        "the ranking": scorer.judges["all"].lift,
        "agreement, the correlations and the lists by index": scorer.mean.lift,
    }
    if lifted := [f"by {lift:.1f} K for {use}" for use, lift in uses.items() if lift]:
        yield (
            "To compare models rightly in the cold, measured and simulated temperatures were raised alike "
            f"until the coldest measured one stood at {ROOM_TEMPERATURE:g} °C: {', and '.join(lifted)}. "
            "No error changes by this."
        )


def _missing(scorer: Scorer, zones: Sequence[str]) -> Iterable[str]:
    if unscored := [name for zone, name in enumerate(zones) if zone not in scorer.pool.parts]:
        yield f"Not scored, for want of readings in free oscillation: {_some(unscored)}."
    if partial := int(scorer.mean.partial.sum()):
        yield (
            f"At {partial} of {len(scorer.mean.steps)} scored steps some zone has a gap or its HVAC on. "
            "There the measured and the simulated mean are both taken over the other zones."
        )


def _rule(rule: str, ranking: pd.DataFrame) -> Iterable[str]:
    lacking = ranking["ranked_on"].isna() & (ranking["zone_rmse"] > 0)
    if rule != AGREEMENT and lacking.any():
        if ranking["ranked_on"].isna().all():
            yield f"{rule} is undefined for every model, so the models are ranked by RMSE."
        else:
            names = _some(list(ranking["model"][lacking]))
            yield f"{rule} is undefined for {names}. They follow the other models, in order of RMSE."


def _undefined(scorer: Scorer, zones: Sequence[str]) -> list[str]:
    places: dict[str, list[str]] = {}
    for zone, reasons in scorer.undefined.items():
        for sentence in explain({name: reasons[name] for name in INDICES if name in reasons}):
            places.setdefault(sentence, []).append("the weighted mean" if zone is None else zones[zone])
    return [f"Empty cells for {_some(where)}. {sentence}" for sentence, where in places.items()]


def _some(names: Sequence[str], shown: int = 5) -> str:
    more = f" and {len(names) - shown} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + more
