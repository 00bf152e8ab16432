"""The figures of the savings report."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from zec.metering.result import Savings
from zec.reporting.style import BLUE, GREEN, GREY, INK, VERMILION, new_figure, styled

_FEW_ROWS = 40


@styled()
def savings_distribution(result: Savings) -> Figure:
    figure = new_figure(2.5)
    axes = figure.subplots()
    _distribution(axes, result.draws.to_numpy(), result.savings, GREEN)
    height = axes.get_ylim()[1]
    for level, (label, total, colour) in enumerate(
        [("Ordinary least squares", result.ols["savings"], GREY), ("Savings", result.savings, GREEN)]
    ):
        y = height * (1.03 + 0.1 * level)
        axes.plot(
            [total[end] for end in ("low", "mean", "high")],
            [y] * 3,
            "o-",
            markevery=[1],
            color=colour,
            label=label,
        )
    axes.set(xlabel=f"Total savings ({result.model['energy']})", ylim=(0, height * 1.22))
    _legend(figure, axes)
    return figure


@styled()
def adjusted_baseline(result: Savings) -> Figure:
    figure = new_figure(3.1)
    axes, rows = figure.subplots(), result.rows
    time = _time_axis(axes, rows, result.model["energy"])
    _band(axes, time, rows, "baseline", BLUE, "Adjusted baseline")
    axes.plot(time, rows["measured"], "o-", color=INK, label="Measured", linewidth=0.7, markersize=_dot(rows))
    _ring(axes, time, rows["measured"], rows["outside_baseline"], "Outside the baseline's range")
    _legend(figure, axes)
    return figure


@styled()
def accumulated_savings(result: Savings) -> Figure:
    figure = new_figure(2.8)
    axes = figure.subplots()
    time = _time_axis(axes, result.rows, result.model["energy"])
    _band(axes, time, result.rows, "accumulated", GREEN, "Accumulated savings")
    axes.axhline(0, color=GREY, linewidth=0.8)
    _legend(figure, axes)
    return figure


@styled()
def predictive_check(result: Savings) -> Figure:
    """The baseline against the model, in time and against its first driver."""
    rows, energy = result.baseline, result.model["energy"]
    drivers = list(rows.filter(regex="^(temperature$|x_)"))
    figure = new_figure(5.6 if drivers else 3.1)
    axes = figure.subplots(2 if drivers else 1, squeeze=False)[:, 0]
    time = _time_axis(axes[0], rows, energy)
    _band(axes[0], time, rows, "fitted", BLUE, "Model")
    _measured(axes[0], time, rows)
    _legend(figure, axes[0])
    if drivers:
        days = rows.get("days", pd.Series(1))
        if per_day := days.max() > 1:
            amounts = list(rows.filter(regex="^(fitted|measured)"))
            rows = rows.assign(**rows[amounts].div(days, axis=0))
        rows = rows.sort_values(drivers[0])
        if len(drivers) == 1 and "working_day" not in result.parameters.index:
            _band(axes[1], rows[drivers[0]], rows, "fitted", BLUE, "Model")
        else:
            axes[1].plot(
                rows[drivers[0]], rows["fitted"], "o", color=BLUE, markersize=_dot(rows) + 1, alpha=0.5
            )
        _measured(axes[1], rows[drivers[0]], rows)
        _amounts(axes[1], f"{energy} per day" if per_day else energy)
        axes[1].set_xlabel(result.model["temperature"] or drivers[0].removeprefix("x_"))
    return figure


@styled()
def posteriors(result: Savings) -> Figure:
    names = list(result.posterior)
    lines = math.ceil(len(names) / 4)
    figure = new_figure(1.55 * lines)
    for place, name in enumerate(names, 1):
        axes = figure.add_subplot(lines, 4, place, title=name)
        draws = result.posterior[name].to_numpy()
        _distribution(axes, draws, result.parameters.loc[name], BLUE)
        axes.xaxis.set_major_locator(MaxNLocator(3))
    return figure


def _distribution(axes: Axes, draws: np.ndarray, summary: pd.Series, colour: str) -> None:
    """A histogram that is darker inside the interval."""
    low, high = summary["low"], summary["high"]
    edges = np.linspace(low - (high - low) / 3, high + (high - low) / 3, 41)
    density = np.histogram(draws, edges, density=True)[0]
    inside = np.abs(edges[1:] + edges[:-1] - low - high) < high - low
    axes.stairs(density, edges, fill=True, color=colour, alpha=0.25)
    axes.stairs(density * inside, edges, fill=True, color=colour, alpha=0.5)
    axes.xaxis.set_major_formatter(FuncFormatter(_tick))
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)


def _band(axes: Axes, x: pd.Series, rows: pd.DataFrame, column: str, colour: str, label: str) -> None:
    low, high = rows[f"{column}_low"], rows[f"{column}_high"]
    axes.plot(x, rows[column], "o-" if len(rows) == 1 else "-", color=colour, label=label, linewidth=1.1)
    if len(rows) == 1:
        axes.vlines(x, low, high, color=colour, alpha=0.2, linewidth=16, label="95% interval")
    else:
        axes.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0, label="95% interval")


def _measured(axes: Axes, x: pd.Series, rows: pd.DataFrame) -> None:
    axes.plot(x, rows["measured"], "o", color=INK, markersize=_dot(rows), label="Measured")
    _ring(axes, x, rows["measured"], rows["outlier"], "Outlier")


def _ring(axes: Axes, x: pd.Series, y: pd.Series, which: pd.Series, label: str) -> None:
    if which.any():
        axes.plot(x[which], y[which], "o", color=VERMILION, fillstyle="none", markersize=9, label=label)


def _time_axis(axes: Axes, rows: pd.DataFrame, energy: str) -> pd.Series:
    _amounts(axes, energy)
    if "date" in rows and len(rows) > 1:
        return rows["date"]
    axes.set_xlabel("Row")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return pd.Series(np.arange(1, len(rows) + 1))


def _amounts(axes: Axes, label: str) -> None:
    axes.set_ylabel(label)
    axes.yaxis.set_major_formatter(FuncFormatter(_tick))


def _tick(value: float, _: object) -> str:
    return f"{round(value, 12) + 0:,.10g}".replace("-", "−")


def _dot(rows: pd.DataFrame) -> float:
    return 4.5 if len(rows) <= _FEW_ROWS else 1.8


def _legend(figure: Figure, axes: Axes) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper left", ncols=4)
