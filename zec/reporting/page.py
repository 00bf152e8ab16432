"""Fill a template. The same input gives the same bytes, and users' text is never read as markup."""

import base64
import hashlib
import io
import math
import re
import warnings
from importlib.resources import files
from typing import TYPE_CHECKING, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

import zec
from zec.reporting.style import styled

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


def render(template: str, **context: object) -> str:
    """The page of a template in `templates/`, which extends `base.html`.

    Templates have the filters `figure | svg("what it shows")`, `number`, `fixed`, `percent` and `prose`.
    """
    environment = Environment(
        loader=PackageLoader("zec.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(svg=inline_svg, number=number, fixed=fixed, percent=percent, prose=prose)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment.get_template(template).render(version=zec.__version__, **context)


class Script(NamedTuple):
    code: Markup
    digest: str
    """Names it in the page's security policy, which lets no other script run."""


def script(*names: str) -> Script:
    """Files of `templates/` as a page's one script."""
    folder = files("zec.reporting") / "templates"
    code = "\n".join((folder / name).read_text(encoding="utf-8") for name in names)
    return Script(Markup(code), "sha256-" + base64.b64encode(hashlib.sha256(code.encode()).digest()).decode())


def inline_svg(figure: Figure, description: str) -> Markup:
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


def fixed(value: float | None, decimals: int = 2) -> str:
    """A number with this many decimals, or a dash."""
    if value is None or not math.isfinite(value):
        return "–"
    return f"{value:z,.{decimals}f}".replace("-", "−")


def percent(share: float | None, signed: bool = False) -> str:
    """Whole per cent. A share just short of all is never rounded up to 100%."""
    if share is None or not math.isfinite(share):
        return "–"
    if not signed and 0.99 < share < 1:
        return f"{math.floor(1000 * share) / 10:g}%"
    return f"{'+' if signed and share > 0.005 else ''}{fixed(100 * share, 0)}%"


def prose(text: str) -> Markup:
    """A message for the terminal, with the `settings` that it names set as code."""
    return Markup(re.sub(r"`([\w .:-]+)`", r"<code>\1</code>", str(escape(text))))
