"""The report's figures. Each takes a run or its folder."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure

from zec.errors import InputError
from zec.reporting import changes, contest, plan, scales
from zec.reporting.checking import Checking, time_label
from zec.reporting.figures.axes import draw, legend
from zec.reporting.page import number
from zec.reporting.source import RunOrPath, opened
from zec.reporting.style import BLUE, GREY, INK, ORANGE, RULE, SKY, VERMILION, new_figure, styled
from zec.validation.indices import ranking_rule

_ROW_INCHES = 0.23
_LONGEST_NAME = 60
_PLAN_POINTS = 7.5


def temperatures(run: RunOrPath, zone: str | None = None) -> Figure:
    """Measured, uncalibrated and calibrated temperatures of a zone, or of the building's weighted mean."""
    return draw(Checking(opened(run)).chart(zone), "Whole building" if zone is None else zone)


@styled()
def zone_errors(run: RunOrPath) -> Figure:
    """Each zone's RMSE before and after calibration, the worst first."""
    errors = Checking(opened(run)).zone_errors
    figure, axes = _rows(errors.index)
    _pairs(axes, {"Uncalibrated": errors["before"], "Calibrated": errors["after"]}, (VERMILION, BLUE))
    axes.set(xlabel="Error on the checking period (RMSE, K)")
    return figure


@styled()
def hourly_errors(run: RunOrPath) -> Figure:
    """The chosen model's bias by zone and hour of the day."""
    checking = Checking(opened(run))
    errors = checking.hourly_errors
    figure, axes = _rows(errors.index)
    colours = _colour_bar(figure, scales.signed(checking.tolerance), "Measured minus simulated (K)")
    cells = np.arange(25), np.arange(len(errors) + 1) - 0.5
    axes.pcolormesh(*cells, errors, **colours, edgecolor="white", lw=0.5)
    axes.set(xlabel=time_label(checking.run), xticks=range(0, 25, 3))
    axes.xaxis.set_major_formatter("{x:.0f}:00")
    axes.grid(False)
    return figure


@styled()
def floor_plan(run: RunOrPath) -> Figure:
    """The storeys that have a sensor, with each zone coloured by its error."""
    checking = Checking(opened(run))
    plans = plan.plans(checking)
    if not plans:
        figure = new_figure(1)
        figure.text(0.5, 0.5, "The measured zones have no floors to draw.", ha="center")
        return figure
    west, south, width, depth = plans[0].box
    across = plan.across(plans)
    down, inches_per_metre = math.ceil(len(plans) / across), min(8.4 / across / width, 3.6 / depth)
    figure = new_figure(down * (depth * inches_per_metre + 0.35) + 0.8)
    for at, storey in enumerate(plans, 1):
        axes = figure.add_subplot(down, across, at, aspect="equal")
        axes.set(xlim=(west, west + width), ylim=(south, south + depth))
        axes.set_title(storey.title, loc="center")
        axes.set_axis_off()
        for room in storey.rooms:
            for floor in room.floors:
                axes.fill(*floor.T, facecolor=room.colour, edgecolor=GREY, lw=0.7)
            x, y, turned, lines = room.label(_PLAN_POINTS / 72 / inches_per_metre)
            axes.text(
                x, y, "\n".join(lines), ha="center", va="center", rotation=90 * turned, size=_PLAN_POINTS
            )
    _colour_bar(figure, scales.sizes(checking.tolerance), "Error (RMSE, K)")
    return figure


@styled()
def parameters(run: RunOrPath) -> Figure:
    """Each parameter's start, value and 90% interval within the range searched."""
    genes = changes.parameters(opened(run))
    units = (" (" + genes["unit"] + ")").where(genes["unit"] != "", "")
    figure, axes = _rows(genes["label"] + units)
    axes.hlines(genes.index, genes["range_low_at"], genes["range_high_at"], color=GREY, lw=0.6)
    known = genes["status"] == changes.IDENTIFIED
    intervals = [
        (axes.hlines(some.index, some["low_at"], some["high_at"], color=colour, lw=7), label)
        for some, colour, label in [
            (genes[known], SKY, "90% interval, identified"),
            (genes[~known], RULE, "90% interval, not identified"),
        ]
        if len(some)
    ]
    [start] = axes.plot(genes["start_at"], genes.index, "o", color=VERMILION, fillstyle="none")
    [value] = axes.plot(genes["value_at"], genes.index, "o", color=INK, markersize=4)
    moves = [f"{number(a)} → {number(b)}" for a, b in zip(genes["start"], genes["value"], strict=True)]
    axes.secondary_yaxis("right").set_yticks(genes.index, moves)
    axes.set(xticks=[], xlabel="Place in the range searched")
    axes.grid(False)
    legend(figure, [(start, "Before"), (value, "After"), *intervals])
    return figure


@styled()
def building(run: RunOrPath) -> Figure:
    """The heat transfer coefficient, time constant and demand, before and after, with 90% intervals."""
    table = changes.building(opened(run))
    figure = new_figure(2.8)
    for axes, (_, row) in zip(figure.subplots(1, len(table)), table.iterrows(), strict=True):
        values = [row["before"], row["after"]]
        axes.bar([0, 1], values, color=[VERMILION, BLUE], width=0.6)
        axes.plot([1, 1], [row["low"], row["high"]], "_-", color=INK, markersize=10)
        axes.set_xticks([0, 1], [f"Before\n{number(values[0])}", f"After\n{number(values[1])}"])
        axes.set(title=row["label"], ylabel=row["unit"], ylim=(0, None if any(values) else 1))
        axes.grid(False, axis="x")
    return figure


def energy_against_index(run: RunOrPath, index: str | None = None) -> Figure:
    """Every model's energy against an index, by default the one that ranked them."""
    run = opened(run)
    try:
        name = ranking_rule(index or run.results["summary"]["rank_by"])
    except ValueError as error:
        raise InputError(f"index: {error}") from None
    return draw(contest.energy_against(run, name))


@styled()
def correlations(run: RunOrPath) -> Figure:
    """Each index's rank correlation with the p-factor and with the energy."""
    table = contest.correlations(opened(run))
    figure, axes = _rows(table["index"])
    bars = {"With the p-factor": table["max_correlation"], "With energy": table["energy_correlation"]}
    _pairs(axes, bars, (BLUE, ORANGE))
    axes.set(xlabel="Rank correlation over all models", xlim=(0, 1))
    return figure


def demand(run: RunOrPath) -> Figure:
    """Accumulated heating and cooling at the measured temperatures."""
    return draw(contest.demand(opened(run)))


def convergence(run: RunOrPath) -> Figure:
    """Each calibration period's lowest energy by the simulations spent."""
    return draw(contest.convergence(opened(run)))


def _rows(names: pd.Index | pd.Series) -> tuple[Figure, Axes]:
    """Axes with a row for each name, from the top down."""
    figure = new_figure(1.4 + _ROW_INCHES * len(names))
    axes = figure.subplots()
    axes.set_yticks(range(len(names)), [plan.shortened(name, _LONGEST_NAME) for name in names], color=INK)
    axes.set_ylim(len(names) - 0.5, -0.5)
    return figure, axes


def _pairs(axes: Axes, bars: dict[str, pd.Series], colours: tuple[str, str]) -> None:
    entries = [
        (axes.barh(np.arange(len(values)) + shift, values, 0.38, color=colour), label)
        for (label, values), colour, shift in zip(bars.items(), colours, (-0.19, 0.19), strict=True)
    ]
    axes.grid(False, axis="y")
    assert isinstance(axes.figure, Figure)
    legend(axes.figure, entries)


def _colour_bar(figure: Figure, scale: scales.Scale, label: str) -> dict[str, Any]:
    """Add the scale's key, and return what colours a plot by it."""
    norm = BoundaryNorm(scale.edges, len(scale.colours), extend="both")
    colours: dict[str, Any] = {"norm": norm, "cmap": ListedColormap(scale.colours)}
    share = 0.14 / figure.get_figheight()
    figure.colorbar(
        ScalarMappable(**colours),
        ax=figure.axes,
        location="bottom",
        label=label,
        format="%g",
        shrink=0.5,
        aspect=28,
        pad=share,
    )
    return colours
