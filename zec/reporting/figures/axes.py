"""What several figures draw alike."""

from collections.abc import Sequence
from datetime import tzinfo
from typing import Any

from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure


def time_axis(axes: Axes, clock: tzinfo | None) -> None:
    locator = AutoDateLocator(tz=clock)
    axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator, tz=clock))


def legend(figure: Figure, entries: Sequence[tuple[Any, str]]) -> None:
    """Artists and their labels, below the figure."""
    longest = max(len(label) for _, label in entries)
    columns = max(1, min(len(entries), 125 // (longest + 8)))
    figure.legend(*zip(*entries, strict=True), loc="outside lower center", ncols=columns)
