"""Fill a template. The same input gives the same bytes, and users' text is never read as markup."""

import hashlib
import io
import math
import re
import warnings
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

import zec
from zec.reporting.style import styled

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


def render(template: str, **context: object) -> str:
    """The page of a template in `templates/`, which extends `base.html`.

    Templates have two filters: `figure | svg("what it shows")` and `value | number(digits)`.
    """
    environment = Environment(
        loader=PackageLoader("zec.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(svg=inline_svg, number=number)
    return environment.get_template(template).render(version=zec.__version__, **context)


def inline_svg(figure: "Figure", description: str) -> Markup:
    """A figure as an <svg> element. The description is what a screen reader says."""
    buffer = io.StringIO()
    with styled(), warnings.catch_warnings():
        # The browser draws the text with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(buffer, format="svg", metadata=_NO_METADATA)
    drawing = buffer.getvalue().partition("<svg ")[2]
    # Matplotlib's style sheet would apply to the whole page; style.css holds its rule instead.
    drawing = re.sub(r"<style.*?</style>", "", drawing, flags=re.S)
    # Ids are shared by the page, so each figure gets its own. Only tags are touched, never text.
    prefix = "f" + hashlib.sha256((description + drawing).encode()).hexdigest()[:6]
    drawing = re.sub(
        r"<[^>]+>", lambda tag: re.sub(r'( id="|href="#|url\(#)', rf"\1{prefix}-", tag[0]), drawing
    )
    return Markup(f'<svg role="img" aria-label="{escape(description)}" {drawing}')


def number(value: float | None, digits: int = 3) -> str:
    """A number with thousands separators and at least this many significant digits, or a dash."""
    if value is None or not math.isfinite(value):
        return "–"
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value)))) if value else 0
    text = f"{value:,.{decimals}f}" if decimals <= 8 else f"{value:.{digits}g}"
    return text.replace("-", "−")
