from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from zec.config.campaign import Hvac
from zec.errors import InputError
from zec.inputs.hvac import load_plant, running
from zec.inputs.spans import stretches

STEP = pd.Timedelta(minutes=10)


def spans(hvac, first="2017-03-06", days=7, timezone="UTC", offset=0, zone=0, on=True):
    """When the plant runs (or with on=False rests), in the weather's standard time."""
    times = pd.date_range(first, periods=days * 144, freq=STEP) + STEP
    section = Hvac.model_validate(yaml.safe_load(hvac) if isinstance(hvac, str) else hvac)
    flags = running(section, timezone, timedelta(hours=offset), times, ["A", "B", "C"])[:, zone] == on
    return [f"{times[a] - STEP:%a %H:%M}-{times[b - 1]:%a %H:%M}" for a, b in stretches(flags)]


@pytest.mark.parametrize(
    "hours",
    [
        *['"07:00-18:00"', "7:00-18:00", "7-18", "7 to 18", "07.00 – 18.00", "7am - 6 PM", "0700-1800"],
        *["[7:00, 18:00]", "[7, 18]", "[[07:00, 18:00]]", "{from: 7:00, to: 18:00}", "[7-12, 12-18]"],
    ],
)
def test_hours_as_people_type_them(hours):
    assert spans(f"weekly: {{tuesday: {hours}}}") == ["Tue 07:00-Tue 18:00"]


@pytest.mark.parametrize(
    ("days", "expected"),
    [
        ("MON-fri", "Mon Tue Wed Thu Fri"),
        ("Sat,Sun", "Sat Sun"),
        ("Sun to Tues", "Mon Tue Sun"),
        ("Mo, We-Th", "Mon Wed Thu"),
        ("Weekends", "Sat Sun"),
        ("every day", "Mon Tue Wed Thu Fri Sat Sun"),
    ],
)
def test_days_as_people_type_them(days, expected):
    assert " ".join(span[:3] for span in spans({"weekly": {days: "8-9"}})) == expected


def test_overnight_and_split_ranges_and_days_off():
    plan = 'weekly: {Fri-Sun: "22:00-06:00", Sat: off, Wed: "8-9, 20:00-24:00"}'
    assert spans(plan) == [
        *["Mon 00:00-Mon 06:00", "Wed 08:00-Wed 09:00", "Wed 20:00-Thu 00:00"],
        *["Fri 22:00-Sat 06:00", "Sun 22:00-Mon 00:00"],
    ]


def test_a_step_is_free_only_if_the_plant_is_off_throughout():
    assert spans("weekly: {Mon: 07:05-17:51}") == ["Mon 07:00-Mon 18:00"]


@pytest.mark.parametrize(
    "days", ["[2017-03-07, 2017-03-08]", "[[2017-03-07, 2017-03-08]]", "2017-03-07 to 2017-03-08"]
)
def test_holidays(days):
    assert [span[:3] for span in spans(f"{{weekly: {{Mon-Thu: 7-18}}, holidays: {days}}}")] == ["Mon", "Thu"]


def test_the_plan_follows_the_buildings_clock_through_both_changes():
    def madrid(hours, first, offset=1):
        return spans({"weekly": {"daily": hours}}, first, 2, "Europe/Madrid", offset)

    assert madrid("7-18", "2017-03-25") == ["Sat 07:00-Sat 18:00", "Sun 06:00-Sun 17:00"]
    assert madrid("7-18", "2017-10-28") == ["Sat 06:00-Sat 17:00", "Sun 07:00-Sun 18:00"]
    assert madrid("7-18", "2017-10-28", offset=1.5) == ["Sat 06:30-Sat 17:30", "Sun 07:30-Sun 18:30"]
    assert madrid("02:00-02:30", "2017-10-28")[1] == "Sun 01:00-Sun 02:30"


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.integers(0, 143),
    st.integers(1, 143),
    st.dates(pd.Timestamp("2015").date(), pd.Timestamp("2025").date()),
)
def test_a_daily_plan_matches_the_wall_clock(start, length, day):
    def clock(step):
        return f"{step % 144 // 6}:{step % 6}0"

    times = pd.date_range(day, periods=288, freq=STEP) + STEP
    wall = (times - STEP + pd.Timedelta(hours=5)).tz_localize("UTC").tz_convert("America/New_York")
    expected = (wall.hour * 6 + wall.minute // 10 - start) % 144 < length
    hvac = Hvac(weekly={"daily": f"{clock(start)}-{clock(start + length)}"})
    found = running(hvac, "America/New_York", timedelta(hours=-5), times, ["A"])[:, 0]
    # Only a time that the change skips or repeats may add up to an hour.
    assert found[expected].all() and (found != expected).sum() <= 6 * (wall[0].dst() != wall[-1].dst())


@pytest.mark.parametrize(
    ("hvac", "cause"),
    [
        ("weekly: {Mon-Fry: 7-18}", "names no days"),
        ("weekly: {S: 7-18}", "names no days"),
        ("weekly: {Mon: 7:00}", "'07:00' is no range"),
        ("weekly: {Mon: [0730, 1200]}", "Quote it"),
        ("weekly: {Mon: 7-25}", "no range"),
        ("weekly: {Mon: 7-7}", "starts when it ends"),
        ("weekly: {Sat,Sun: 7-18}", "'Sat' has no hours"),
        ("{weekly: {Mon: 7-18}, holidays: [14/04/2017]}", "not a date"),
        ("{weekly: {Mon: 7-18}, holidays: [[2017-04-14, 2017-04-01]]}", "ends before it starts"),
        ("holidays: [2017-04-14]", "give a weekly plan or a file"),
    ],
)
def test_a_wrong_plan_is_refused(hvac, cause):
    with pytest.raises(ValidationError, match=cause):
        Hvac.model_validate(yaml.safe_load(hvac))


def test_settings_survive_being_stored():
    hvac = Hvac.model_validate(
        yaml.safe_load("{weekly: {Mon: [7:00, 18:00], Tue: on}, holidays: 2017-04-14}")
    )
    assert Hvac.model_validate_json(hvac.model_dump_json()) == hvac


@pytest.fixture
def log(tmp_path):
    def write(table, **keys):
        table.rename_axis("time").to_csv(tmp_path / "plant.csv")
        return {"file": tmp_path / "plant.csv", **keys}

    return write


def samples(on=1, off=0, name="Boiler"):
    """Three days at ten minutes, on from 07:00 to 17:50."""
    times = pd.date_range("2017-03-06", "2017-03-09", freq=STEP)
    return pd.DataFrame({name: np.where((times.hour >= 7) & (times.hour < 18), on, off)}, times)


@pytest.mark.parametrize(
    ("table", "keys", "expected"),
    [
        (samples(), {}, "Mon 06:50-Mon 18:00"),
        (samples("ON", "off"), {"stamp": "start"}, "Mon 07:00-Mon 18:00"),
        (samples(-3.2, 0.04), {"stamp": "end", "threshold": 0.1}, "Mon 06:50-Mon 17:50"),
        (samples(), {"timezone": "UTC-2"}, "Mon 08:50-Mon 20:00"),
        (samples(0.37).cumsum() + 5000, {}, "Mon 06:50-Mon 17:50"),
    ],
)
def test_a_sampled_log(log, table, keys, expected):
    assert expected in spans(log(table, **keys), days=3)


def test_unknown_status_is_never_free(log):
    table = samples(0).astype(float).drop(pd.date_range("2017-03-07 01:00", "2017-03-07 05:00", freq=STEP))
    table.loc["2017-03-08 12:00"] = np.nan
    assert spans(log(table), "2017-03-05", 5) == [
        *["Sun 00:00-Mon 00:00", "Tue 00:50-Tue 05:10", "Wed 11:50-Wed 12:10", "Thu 00:00-Fri 00:00"]
    ]


@pytest.mark.parametrize("stop", [18, 19])
def test_a_log_of_changes_holds_each_state(log, stop):
    times = [f"2017-03-{day:02} {hour:02}:00" for day in (6, 7, 8) for hour in (7, stop)]
    table = pd.DataFrame({"Boiler": ["on", "off"] * 3}, times)
    assert spans(log(table), on=False) == [f"Mon {stop}:00-Tue 07:00", f"Tue {stop}:00-Wed 07:00"]


def test_a_state_ends_where_the_log_says_unavailable(log):
    rows = {
        "06 07:02": "on",
        "06 18:00": "off",
        "06 22:00": "unavailable",
        "07 03:00": "off",
        "07 07:00": "on",
    }
    table = pd.DataFrame({"Boiler": list(rows.values())}, [f"2017-03-{time}" for time in rows])
    assert spans(log(table), on=False) == ["Mon 18:00-Mon 22:00", "Tue 03:00-Tue 07:00"]


@pytest.mark.parametrize("name", ["Heat [Wh]", "Heat"])
@pytest.mark.parametrize("total", [False, True])
def test_a_coarse_meter_is_on_between_ticks_and_off_at_a_lone_one(log, name, total):
    heat = pd.Series(0, pd.date_range("2017-03-06", "2017-03-13", freq="h"), name=name)
    heat.iloc[:24] = [2, 0, 1, 0, 0, 1, 0, 3, 2, 0, 1, 0, 0, 0, 1, 1, 0, 2, 0, 0, 1, 0, 1, 2]
    heat[["2017-03-08 05:00", "2017-03-09 06:00"]] = 1
    heat["2017-03-11 12:00"] = 4
    table = (1000 * (heat.cumsum() if total else heat)).to_frame()
    assert spans(log(table, stamp="end"), on=False) == ["Mon 23:00-Sat 11:00", "Sat 12:00-Mon 00:00"]


def test_a_lone_hour_of_a_status_is_on(log):
    status = pd.DataFrame({"Boiler": 0}, pd.date_range("2017-03-06", "2017-03-13", freq="h"))
    status.loc[["2017-03-07 05:00", "2017-03-09 05:00", "2017-03-11 05:00"]] = 1
    assert len(spans(log(status))) == 3


def test_each_zone_follows_its_own_columns(log):
    table = samples(name="Fan [1]").assign(Valve=0, Temperature=21.5)
    hvac = log(table, zones={"a": "fan [*", "B": ["Valve"]})
    assert [len(spans(hvac, days=3, zone=zone)) for zone in range(3)] == [3, 0, 3]
    with pytest.raises(InputError, match="HVAC status of C"):
        load_plant(Hvac(**hvac), "UTC", ["A", "B", "C"]).require(["A", "C"])
    assert spans(log(table, columns="Fan*", zones={"C": []}), zone=2) == []
    assert [len(spans(log(samples(name="b").assign(A=0)), days=3, zone=zone)) for zone in range(2)] == [0, 3]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({}, "not clear which columns"),
        ({"columns": "Boiller"}, "Did you mean 'Boiler'"),
        ({"zones": {"Hall": "Boiler"}}, "no zone 'Hall'"),
    ],
)
def test_an_unclear_log_is_refused(log, keys, cause):
    with pytest.raises(InputError, match=cause):
        spans(log(samples().assign(Temperature=21.5), **keys))
