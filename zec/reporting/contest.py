"""What compares the models: energy against an index, accumulated demand and the searches' progress."""

import math
from itertools import cycle, product
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from zec.reporting.charts import Chart, Panel, Series
from zec.reporting.checking import local_times, time_label
from zec.reporting.style import BLUE, GREEN, GREY, INK, ORANGE, PALETTE, PURPLE, VERMILION
from zec.store.run import Run
from zec.validation.indices import AGREEMENT, INDICES
from zec.validation.ranking import UNCALIBRATED

_LOOKS: tuple[Literal["line", "dashed", "dotted"], ...] = ("line", "dashed", "dotted")
_LOG_RATIO = 10


def index_title(name: str) -> str:
    """An index in words, and which of its values is best."""
    if name == AGREEMENT:
        return "Mean rank over the recommended indices; lowest is best"
    index = INDICES[name]
    best = f"nearest to {index.optimum:g}" if index.direction == "nearest" else index.direction
    return f"{index.title}; {best} is best"


def decimals(values: ArrayLike, name: str = "") -> int:
    """Enough to tell the models apart, also where an index crowds towards its optimum."""
    optimum = INDICES[name].optimum if name in INDICES else None
    distances = abs(np.asarray(values, float) - (optimum or 0))
    distances = np.sort(distances[(distances > 0) & np.isfinite(distances)])
    if not distances.size:
        return 2
    near = distances[len(distances) // 10]
    return min(max(2 - math.floor(math.log10(near)), 0), 3 if name == "p_factor" else 7)


def energy_against(run: Run, index: str) -> Chart:
    """A dot for each model that has both figures."""
    ranking = run.ranking
    names = ranking["model"].to_numpy()
    energy, values = (ranking[column].to_numpy(float) for column in ("energy_kwh", index))
    known = np.isfinite(energy) & np.isfinite(values)
    periods = {model["model"]: model["period"] for model in run.calibration["models"]}
    fitted = np.array([name in periods for name in names])
    single = np.array([isinstance(periods.get(name), int) for name in names])
    kinds: list[tuple[str, str, Literal["dots", "ring"], np.ndarray]] = [
        ("Fitted to one period", ORANGE, "dots", single),
        ("Fitted to all periods", BLUE, "dots", fitted & ~single),
        ("Added to the folder", GREY, "dots", ~fitted),
        (f"Chosen: {run.best}", INK, "ring", names == run.best),
    ]
    series = [
        Series(label, colour, values[rows], energy[rows], look, names=list(names[rows]))
        for label, colour, look, kind in kinds
        if (rows := kind & known).any()
    ]
    panel = Panel(f"{index}: {index_title(index)}", series, 2.9, decimals(values, index))
    return Chart([panel], "Energy on the checking period (kWh)", log_x=_spans_decades(energy[known]))


def correlations(run: Run) -> pd.DataFrame:
    """The indices, from the one that follows the p-factor most closely. The p-factor itself goes last."""
    table = run.correlations
    return table.iloc[np.lexsort((-table["max_correlation"], table["index"] == "p_factor"))]


def demand(run: Run) -> Chart:
    """Accumulated heating and cooling: the chosen model, the paper's two choices and the uncalibrated."""
    rules = run.results["summary"]["chosen_by"]
    models = dict(list(run.demand.groupby("model", sort=False)))
    others = cycle(zip((GREEN, PURPLE), _LOOKS[1:], strict=True))
    looks = {}
    for name in models:
        roles = ["chosen"] * (name == run.best) + [
            f"best {rule} of the mean" for rule in rules if rules[rule] == name
        ]
        if name == UNCALIBRATED:
            looks[name] = ("Uncalibrated", VERMILION, _LOOKS[0])
        else:
            colour, look = (BLUE, _LOOKS[0]) if name == run.best else next(others)
            looks[name] = (f"{name} ({', '.join(roles)})", colour, look)
    panels = [
        Panel(
            f"Accumulated {kind} (kWh)",
            [
                Series(label, colour, models[name][f"{kind}_kwh"].to_numpy(float), look=look)
                for name, (label, colour, look) in looks.items()
            ],
            1.6,
            decimals=1,
        )
        for kind in ("heating", "cooling")
    ]
    return Chart(panels, time_label(run), local_times(run, next(iter(models.values()))["time"], "demand.csv"))


def convergence(run: Run) -> Chart:
    """Each calibration period's lowest energy so far, by the simulations spent."""
    series = []
    for (k, period), (look, colour) in zip(
        enumerate(run.calibration["periods"], 1), cycle(product(_LOOKS, PALETTE))
    ):
        if period["convergence"]:
            spent, energy = np.array(period["convergence"], float).T
            series.append(Series(f"P{k}", colour, energy, spent, look))
    energies = np.concatenate([[], *(one.y for one in series)])
    digits = decimals([one.y.min() for one in series]) + 1
    log = _spans_decades(energies.round(digits))
    return Chart([Panel("Lowest energy so far (kWh)", series, 2.3, digits, log)], "Simulations")


def _spans_decades(values: np.ndarray) -> bool:
    return bool(len(values) and values.min() > 0 and values.max() > _LOG_RATIO * values.min())
