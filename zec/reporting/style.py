"""The look of every figure. Figures are made without pyplot, so no window or global state is involved.

Matplotlib loads on first use: the calibration report takes only the colours from here.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE = "#0072b2"
VERMILION = "#d55e00"
GREEN = "#009e73"
ORANGE = "#e69f00"
PURPLE = "#cc79a7"
SKY = "#56b4e9"
PALETTE = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY)
INK = "#1d2733"
GREY = "#66717e"
RULE = "#dfe3e8"
SHADE = "#e9ecf0"

PAGE_WIDTH_INCHES = 9.0

_SETTINGS: dict[str, Any] = {
    # Labels hold users' text, in which $ is a plain sign. Log axes therefore need a plain formatter.
    "text.parse_math": False,
    # Text stays text: the browser draws it, in any script, and it can be searched.
    "svg.fonttype": "none",
    "svg.hashsalt": "zec",
    "font.family": "sans-serif",
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 9.5,
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-5, 9),
    "grid.color": RULE,
    "grid.linewidth": 0.5,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "lines.linewidth": 1.4,
    "legend.frameon": False,
    "date.converter": "concise",
}


@contextmanager
def styled() -> Iterator[None]:
    """Draw in zec's style, whatever the user's matplotlibrc says. Use `with styled():` or `@styled()`."""
    import matplotlib.style

    with matplotlib.style.context(["default", _SETTINGS, {"axes.prop_cycle": f"cycler(color={PALETTE})"}]):
        yield


def new_figure(height: float, width: float = PAGE_WIDTH_INCHES) -> Figure:
    """An empty figure, sized in inches. Make it and draw on it inside `styled`."""
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")
