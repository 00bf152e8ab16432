import html
import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from conftest import FORMULA_ZONE, MARKUP_ZONE
from hypothesis import given, settings
from hypothesis import strategies as st
from synthetic_run import BAD_HOUR, ERROR_STEP, synthetic_run

import zec
from zec.reporting import calibration, changes, plan, tables
from zec.reporting.charts import spans
from zec.reporting.checking import Checking
from zec.reporting.page import fixed, percent, prose
from zec.store.run import Run

SCRIPT_ZONE = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def three_zones(tmp_path_factory):
    return synthetic_run(tmp_path_factory.mktemp("run"), ["101", SCRIPT_ZONE, "C", "Loft"], unmeasured=1)


@pytest.fixture
def folder(three_zones, tmp_path):
    return shutil.copytree(three_zones.path, tmp_path / "copy")


def page_of(folder):
    return zec.report(folder).report_file.read_text(encoding="utf-8")


def words(page):
    body = re.sub(r"<(script|style).*?</\1>", "", page, flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())


def chart_data(page):
    return json.loads(re.search(r'id="charts">(.*?)</script>', page)[1])


def test_a_calibration_ends_with_a_report_that_opens_on_the_answer(calibrated):
    page = calibrated.report_file.read_text(encoding="utf-8")
    answer = words(page.partition('id="fit"')[0])
    verdict, summary = calibrated.results["verdict"], calibrated.results["summary"]
    for said in (verdict["headline"], verdict["advice"], calibrated.best):
        assert said in answer
    assert f"{summary['uncalibrated']['zone_rmse']:.2f} K before calibration" in answer
    assert re.findall('<section id="(.*?)"', page) == ["answer", "fit", "errors", "changes", "models", "data"]
    for shown in (MARKUP_ZONE, FORMULA_ZONE, *calibrated.manifest["inputs"].values()):
        assert shown in words(page)
    assert "<img" not in page


def test_the_result_files_alone_give_the_same_bytes_anywhere(calibrated, tmp_path):
    only_results = shutil.ignore_patterns("cache", "inputs", "models", "draws", "validations", "report.html")
    moved = shutil.copytree(calibrated.path, tmp_path / "moved", ignore=only_results)
    assert zec.report(str(moved)).report_file.read_bytes() == calibrated.report_file.read_bytes()


def test_a_validation_has_its_own_report(calibrated, tmp_path):
    copy = shutil.copytree(calibrated.path, tmp_path / "run")
    text = words(zec.validate(copy, rank_by="agreement", quiet=True).report_file.read_text(encoding="utf-8"))
    assert "Validation of office.idf" in text
    assert "ranked by agreement" in text


def test_the_drawn_errors_are_those_that_were_ranked(calibrated):
    _, before, after = Checking(calibrated).chart().panels[1].series
    for series, model in ((before, "uncalibrated"), (after, "best")):
        rmse = np.sqrt(np.nanmean(series.y**2))
        assert rmse == pytest.approx(calibrated.results["summary"][model]["rmse"], abs=1e-3)


def test_errors_by_hour_follow_the_building_s_clock_through_its_change(three_zones):
    errors = Checking(three_zones).hourly_errors
    assert list(errors.index) == ["C", SCRIPT_ZONE, "101"]
    expected = ERROR_STEP * np.array([[3], [2], [1]]) + (np.arange(24) == BAD_HOUR)
    np.testing.assert_allclose(errors, expected, atol=2e-3)


def test_the_mean_does_not_jump_where_a_zone_has_a_gap(three_zones):
    measured = Checking(three_zones).chart().panels[0].series[1].y
    assert np.abs(np.diff(measured)).max() < 0.06


def test_stretches_left_out_are_shown_on_the_building_s_clock(three_zones):
    assert three_zones.left_out["first"][0] == "2017-10-24T02:30:00Z"
    cells = [column.texts[0] for column in tables.left_out(three_zones)]
    assert cells == ["101", "2017-10-24 04:30", "2017-10-24 17:40", "13.2 h", "stuck at 19 °C"]


def test_identified_parameters_lead_by_how_far_they_moved(three_zones):
    genes = changes.parameters(three_zones)
    assert list(genes["name"]) == ["Layer 2", "Layer 0", "Layer 3", "Layer 1"]
    assert list(genes["status"]) == ["yes", "yes", "no: on a bound", "no"]
    assert genes["value_at"][0] == pytest.approx((0.3 - 0.1) / (1.5 - 0.1))
    assert genes["unit"][0] == "W/m·K"


def test_users_text_stays_text(folder):
    page = page_of(folder)
    assert SCRIPT_ZONE in words(page)
    assert page.count("</script>") == 2
    assert "<img" not in page
    assert prose("<b> `hvac`") == "&lt;b&gt; <code>hvac</code>"


@pytest.mark.parametrize("place", ["/home/ann/My Site/", "C:\\Users\\ann\\My Site\\", "../ann/"])
def test_notes_name_files_without_their_folders(folder, place):
    results = json.loads((folder / "results.json").read_bytes())
    results["notes"] = [f"{place}loggers.csv: column 'a/b' holds no readings."]
    (folder / "results.json").write_text(json.dumps(results))
    assert "Notes loggers.csv: column 'a/b' holds" in words(page_of(folder))


def test_one_cold_zone_and_one_model_that_the_user_added(tmp_path):
    synthetic_run(tmp_path, ["Barn"], models=1, genes=1, days=2, mean=0.5, own_model="<b>mine", joint=False)
    page = page_of(tmp_path)
    for said in (
        "<b>mine was not fitted by zec",
        "have no intervals",
        "1 of 1 zone measured · 1 model compared",
    ):
        assert said in words(page)
    assert "How the indices agree" not in page
    assert not re.search(r"\b(nan|inf)\b", page.partition("<script")[0], re.I)


def test_many_models_storeys_failures_and_meters(tmp_path):
    zones = [f"Block 1:Room {k}" for k in range(45)]
    run = synthetic_run(tmp_path, zones, models=60, days=2, unmeasured=20, failed=2, meters=True)
    text = words(page_of(tmp_path))
    assert "P2_M20 (failed)" in text
    assert "2 models failed to simulate" in text
    assert "All metered zones 400 300 −25% 420 +5%" in text
    ground, first = plan.plans(Checking(run))
    assert (ground.title, first.title) == ("Floor at 0 m", "Floor at 3.2 m")
    assert [room.words == "no sensor" for room in first.rooms] == [False] * 5 + [True] * 15


def test_zones_with_no_floor_leave_the_plan_out(folder):
    results = json.loads((folder / "results.json").read_bytes())
    results["zones"] = [zone | {"floors": []} for zone in results["zones"]]
    (folder / "results.json").write_text(json.dumps(results))
    assert "Floor plan:" not in page_of(folder)


def test_a_label_lies_inside_a_u_shaped_room():
    outline = np.array([[0, 0], [9, 0], [9, 8], [6, 8], [6, 1], [2, 1], [2, 8], [0, 8]], float)
    x, y, _, lines = plan.Room("Hall", "Hall", [outline], "", "0.10 K").label(0.3)
    assert (x, y, lines) == (7.5, 4, ["Hall", "0.10 K"])


def test_past_the_limit_only_the_zones_charts_skip_steps(folder, monkeypatch):
    monkeypatch.setattr(calibration, "_MOST_POINTS", 1200)
    page = page_of(folder)
    assert [chart["times"]["step"] for chart in chart_data(page)["charts"]["temperatures"]] == [
        10,
        30,
        30,
        30,
    ]
    assert "every 30 minutes" in page


@pytest.mark.parametrize(
    ("file", "spoil"),
    [
        ("ranking.csv", lambda text: text.replace(",", ";")),
        ("temperatures.csv", lambda text: text[: text.rindex("\n", 0, -1)]),
        ("temperatures.csv", lambda text: text.replace("2017-10-23T", "23/10/2017 ")),
        ("building.csv", lambda text: text.replace("400", "four hundred")),
        ("demand.csv", lambda text: text.partition("\n")[0]),
    ],
)
def test_a_damaged_table_is_named_and_the_old_report_stays(folder, file, spoil):
    (folder / "report.html").write_text("old")
    (folder / file).write_text(spoil((folder / file).read_text()))
    with pytest.raises(zec.InputError, match=f"{file}: .*damaged"):
        zec.report(folder)
    assert (folder / "report.html").read_text() == "old"


def test_the_command_loads_neither_matplotlib_nor_the_engine(folder):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "zec", "report", folder], capture_output=True, text=True
    )
    assert done.stdout.split() == ["Report:", str(Run(folder).report_file)]
    assert not re.search("matplotlib|pyenergyplus|scipy|eppy", done.stderr)


def test_figures_in_words():
    assert [fixed(-0.001), fixed(-1234.5, 1), fixed(None)] == ["0.00", "−1,234.5", "–"]
    assert [percent(0.9996), percent(1), percent(-0.1, signed=True)] == ["99.9%", "100%", "−10%"]


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.booleans(), min_size=1))
def test_spans_cover_exactly_what_is_marked(marked):
    covered = [k for start, end in spans(np.array(marked)) for k in range(start, end)]
    assert covered == list(pd.RangeIndex(len(marked))[marked])


def test_labels_drop_the_words_that_all_long_names_share(tmp_path):
    run = synthetic_run(tmp_path, ["Block1:Gym_ZN_1", "Block1:Garage_ZN_1"], days=2)
    assert [room.tag for room in plan.plans(Checking(run))[0].rooms] == ["Gym", "Garage"]
