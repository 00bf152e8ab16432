"""The measurements before any calibration."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from zec.inputs.periods import Period
from zec.reporting.figures.axes import legend, time_axis
from zec.reporting.style import BLUE, GREEN, PALETTE, SHADE, new_figure, styled

_SHORTEST_GAP = pd.Timedelta(minutes=65)


@styled()
def measurements(
    temperatures: pd.DataFrame, free: pd.Series, calibration: Sequence[Period], checking: Period
) -> Figure:
    """Each zone's readings, shaded where `free` is false, under a strip of the periods.

    Times are shown on the clock of the readings' index, and the periods' days are taken on it too.
    """
    figure = new_figure(4.6, 11)
    strip, axes = figure.subplots(2, sharex=True, height_ratios=[1, 7])
    clock = temperatures.index.tz
    few = temperatures.shape[1] <= len(PALETTE)
    entries: list[tuple[Any, str]] = []
    for zone, readings in temperatures.items():
        look = {"linewidth": 0.8} if few else {"linewidth": 0.5, "color": BLUE, "alpha": 0.5}
        [line] = axes.plot(_broken_at_gaps(readings), **look)
        entries.append((line, str(zone)))
    if not few:
        entries = [(entries[0][0], f"{len(entries)} zones")]
    if not free.all():
        whole = axes.get_xaxis_transform()
        shade = axes.fill_between(free.index, ~free, step="pre", transform=whole, color=SHADE, lw=0, zorder=0)
        entries.append((shade, "HVAC may run"))

    def midnight(day: date) -> pd.Timestamp:
        return pd.Timestamp(day).tz_localize(clock, ambiguous=True, nonexistent="shift_forward")

    named = [(f"P{k}", period, 1, BLUE) for k, period in enumerate(calibration, 1)]
    for name, period, row, colour in [*named, ("", checking, 0, GREEN)]:
        start, first, end = map(midnight, (period.start, period.first, period.last + timedelta(days=1)))
        strip.fill_between([start, first], row - 0.15, row + 0.15, color=colour, alpha=0.3, lw=0)
        strip.fill_between([first, end], row - 0.4, row + 0.4, facecolor=colour, edgecolor="white", zorder=2)
        strip.text(first + (end - first) / 2, 1.5, name, ha="center", va="bottom", size=8)
    _name_rows(strip)
    entries.append((Patch(color=BLUE, alpha=0.3, lw=0), "Lead-in"))
    axes.set(ylabel="Room temperature (°C)", xmargin=0.005)
    strip.set(xmargin=0.005)
    time_axis(axes, clock)
    legend(figure, entries)
    return figure


def _broken_at_gaps(readings: pd.Series) -> pd.Series:
    """A zone's own readings, with one empty value in each gap, so that no line bridges it."""
    readings = readings.dropna()
    steps = readings.index.to_series().diff()
    after_gap = readings.index[steps > max(_SHORTEST_GAP, 3 * steps.median())]
    return pd.concat([readings, pd.Series(np.nan, after_gap - pd.Timedelta(seconds=1))]).sort_index()


def _name_rows(strip: Axes) -> None:
    strip.set(yticks=[0, 1], yticklabels=["Checking", "Calibration"], ylim=(-0.5, 1.5))
    strip.tick_params(length=0)
    strip.spines[:].set_visible(False)
    strip.grid(False)
