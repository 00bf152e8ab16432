"""The report in a real Chromium. Run with `pytest tests/browser`."""

import shutil

import pytest
from conftest import FORMULA_ZONE, MARKUP_ZONE
from playwright.sync_api import expect, sync_playwright
from synthetic_run import synthetic_run

import zec

SCRIPT_ZONE = "</script><img src=x onerror=alert(1)>"
# Chromium's own traffic is switched off, so that only the page could ask for anything.
FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "These tests need Chromium on the PATH. On Debian: apt-get install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*FLAGS.split(), "--disable-sync"])


@pytest.fixture
def visit(browser):
    """Opens a run's report. The test fails if the page logs, throws, shows a dialog or asks for anything."""
    page = browser.new_page(viewport={"width": 1280, "height": 1200}, timezone_id="Asia/Tokyo")
    complaints, requests, opened = [], [], []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda happened: complaints.append(str(happened)))
    page.on("request", lambda request: requests.append(request.url))

    def visit(run):
        opened.append(run.report_file.as_uri())
        page.goto(opened[-1])
        return page

    yield visit
    images = page.locator("img").count()
    page.close()
    assert (complaints, requests, images) == ([], opened, 0)


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    folder = tmp_path_factory.mktemp("many")
    return zec.report(synthetic_run(folder, ["A", SCRIPT_ZONE, "C"], models=40, genes=30, failed=2))


def point_at(page, chart, share):
    """Move the mouse to a share of a chart's x axis."""
    plot = page.locator(f"#{chart} .drawing")
    plot.scroll_into_view_if_needed()
    box = plot.bounding_box()
    left, right, width = page.evaluate("[LEFT, RIGHT, WIDTH]")
    page.mouse.move(box["x"] + box["width"] * (left + share * (right - left)) / width, box["y"] + 90)
    return page.locator(f"#{chart} .tip")


def first_cells(page, table):
    return page.locator(f"#{table} tbody tr:visible td:first-child").all_inner_texts()


def test_the_zone_picker_shows_each_zone_s_own_values(visit, calibrated):
    page = visit(calibrated)
    for zone in (MARKUP_ZONE, FORMULA_ZONE):
        page.locator("#temperatures select").select_option(label=zone)
        first = calibrated.temperatures.set_index("zone").loc[zone].iloc[0]
        shown = point_at(page, "temperatures", 0).inner_text()
        assert "Fri 24 Mar 00:15" in shown
        assert float(shown.split("Measured: ")[1].split()[0]) == pytest.approx(first["measured"], abs=0.006)


def test_a_room_of_the_plan_picks_its_zone(visit, many):
    page = visit(many)
    page.locator('[data-zone="2"]').last.click()
    expect(page.locator("#temperatures select")).to_have_value(SCRIPT_ZONE)


def test_dragging_zooms_and_the_zoom_outlasts_a_change_of_zone(visit, many):
    page = visit(many)
    point_at(page, "temperatures", 6.01 / 8)
    page.mouse.down()
    point_at(page, "temperatures", 6.5 / 8)
    page.mouse.up()
    page.locator("#temperatures select").select_option(label="C")
    for share in (0, 1):
        expect(point_at(page, "temperatures", share)).to_contain_text("Sun 29 Oct")
    page.locator("#temperatures").get_by_text("Show all").click()
    expect(point_at(page, "temperatures", 0)).to_contain_text("Mon 23 Oct 00:10")
    # Eight days of 24 hours end an hour early, as the clocks went back.
    expect(point_at(page, "temperatures", 1)).to_contain_text("Mon 30 Oct 23:00")


def test_the_ranking_sorts_best_first_and_failed_models_last(visit, many):
    page, ran = visit(many), many.ranking.dropna(subset="RMSE")
    assert first_cells(page, "ranking") == [*ran["model"][:10], "uncalibrated"]
    page.get_by_role("button", name="Energy (kWh)").click()
    assert first_cells(page, "ranking")[:10] == list(ran.sort_values("energy_kwh")["model"][:10])

    page.get_by_label("Show every index").check()
    page.locator("#ranking .unfold").click()
    heading, failed = (
        page.get_by_role("button", name="rNSE", exact=True),
        ["P1_M19 (failed)", "P1_M20 (failed)"],
    )
    best_first = [*ran.sort_values("rNSE", ascending=False)["model"], "uncalibrated"]
    for order in (best_first, best_first[::-1]):
        heading.click()
        assert first_cells(page, "ranking") == [*order, *failed]


def test_every_index_is_drawn_even_where_it_is_undefined(visit, tmp_path):
    page = visit(zec.report(synthetic_run(tmp_path, ["Barn"], days=2, mean=0.5, own_model=SCRIPT_ZONE)))
    picker = page.locator("#energy select")
    dots = {}
    for index in picker.locator("option").all_inner_texts():
        picker.select_option(label=index)
        dots[index] = page.locator("#energy .drawing .dots").count()
    assert (len(dots), dots["RMSE"], dots["logNSE"]) == (35, 3, 0)


def test_print_holds_every_parameter_and_fits_the_page(visit, many):
    page = visit(many)
    assert len(first_cells(page, "parameters")) == 20
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 670, "height": 1000})
    assert len(first_cells(page, "parameters")) == 30
    assert page.evaluate("document.documentElement.scrollWidth") <= 670
