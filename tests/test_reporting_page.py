import re

import pytest

from zec.reporting.page import inline_svg, number, render
from zec.reporting.style import new_figure, styled


@styled()
def line_figure(label):
    figure = new_figure(2)
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], "o-")
    axes.set(title=label, xticks=[0], xticklabels=[label])
    return figure


def test_users_text_is_neither_markup_nor_mathtext():
    svg = inline_svg(line_figure(r'<b>$\frac$ 室 id="a"'), '"><b>')
    assert "<b>" not in svg
    assert svg.count(r'&lt;b&gt;$\frac$ 室 id="a"') == 2


def test_a_figure_is_drawn_the_same_each_time_and_shares_no_id():
    first, again, other = (inline_svg(line_figure(label), "A line") for label in "aab")
    assert first == again
    ids = set(re.findall(r' id="(.*?)"', first))
    assert not ids & set(re.findall(r' id="(.*?)"', other))
    assert set(re.findall(r'(?:href="#|url\(#)([\w-]+)', first)) <= ids


def test_the_page_holds_its_own_style():
    page = render("base.html")
    assert "@media print" in page
    assert "<link" not in page


@pytest.mark.parametrize(
    ("value", "text"),
    [(404271.4, "404,271"), (7.703, "7.70"), (-0.01234, "−0.0123"), (0, "0"), (float("nan"), "–")],
)
def test_numbers(value, text):
    assert number(value) == text
