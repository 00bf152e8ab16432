"""What several figures draw alike."""

from collections.abc import Sequence
from datetime import tzinfo
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from zec.reporting.charts import SHADED_LABEL, Chart, Series, spans
from zec.reporting.style import SHADE, new_figure, styled

_LOOKS: dict[str, dict[str, Any]] = {
    "line": {"linewidth": 1.1},
    "dashed": {"linestyle": "--"},
    "dotted": {"linestyle": ":"},
    "dots": {"linestyle": "", "marker": "o", "markersize": 4.5, "markeredgewidth": 0, "alpha": 0.75},
    "ring": {"linestyle": "", "marker": "o", "markersize": 9, "fillstyle": "none"},
}


@styled()
def draw(chart: Chart, title: str = "") -> Figure:
    heights = [panel.height for panel in chart.panels]
    figure = new_figure(sum(heights) + 1)
    column = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    times = None if chart.times is None else chart.times.tz_convert(None).to_numpy()
    entries: dict[str, Artist] = {}
    for axes, panel in zip(column, chart.panels, strict=True):
        entries |= {series.label: _series(axes, series, times) for series in panel.series}
        axes.set_title(panel.title)
        if panel.log:
            axes.set_yscale("log")
            _plain_logarithms(axes.yaxis)
        if times is not None:
            axes.set_xlim(times[0], times[-1])
            step = times[1] - times[0]
            for start, end in spans(chart.shaded) if chart.shaded is not None else ():
                shade = axes.axvspan(times[start] - step, times[end - 1], color=SHADE, lw=0, zorder=0)
                entries[SHADED_LABEL] = shade
    column[-1].set_xlabel(chart.x_label)
    if chart.times is not None:
        time_axis(column[-1], chart.times.tz)
    elif chart.log_x:
        column[-1].set_xscale("log")
        _plain_logarithms(column[-1].xaxis)
    if title:
        figure.suptitle(title, weight="bold")
    if entries:
        legend(figure, [(artist, label) for label, artist in entries.items()])
    return figure


def _series(axes: Axes, series: Series, times: Any) -> Artist:
    x, y = times if series.x is None else series.x, series.y
    if series.look == "band":
        return axes.fill_between(
            x, y - series.spread, y + series.spread, color=series.colour, alpha=0.28, lw=0
        )
    return axes.plot(x, y, color=series.colour, **_LOOKS[series.look])[0]


def _plain_logarithms(axis: Axis) -> None:
    axis.set_major_locator(
        LogLocator(subs=(1, 2, 5) if np.ptp(np.log10(axis.get_data_interval())) < 3 else (1,))
    )
    axis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_formatter=NullFormatter())


def time_axis(axes: Axes, clock: tzinfo | None) -> None:
    locator = AutoDateLocator(tz=clock)
    axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator, tz=clock))


def legend(figure: Figure, entries: Sequence[tuple[Any, str]]) -> None:
    """Artists and their labels, below the figure."""
    longest = max(len(label) for _, label in entries)
    columns = max(1, min(len(entries), 125 // (longest + 8)))
    figure.legend(*zip(*entries, strict=True), loc="outside lower center", ncols=columns)
