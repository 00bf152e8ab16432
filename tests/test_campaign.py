from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from campaign_inputs import at, campaign, ramp, weather_rows, write_epw
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from zec.errors import InputError
from zec.inputs.choosing import Calendar, choose_calibration, choose_checking
from zec.inputs.periods import Period

WEEKEND = {"calibration": [["2017-03-17", "2017-03-19"]], "checking": ["2017-04-01", "2017-04-14"]}


@pytest.fixture(scope="module")
def epw(tmp_path_factory):
    return write_epw(
        tmp_path_factory.mktemp("weather") / "site.epw", weather_rows("2016-12-01", "2017-11-30")
    )


@pytest.fixture
def spring():
    return ramp("2017-03-01", "2017-04-30")


def first_window(*arguments, **keys):
    loaded = campaign(*arguments, **(WEEKEND | keys))
    return loaded.window(loaded.calibration[0])


def test_readings_at_the_step_ends_come_through_unchanged(epw, spring):
    spring["A"] += np.random.default_rng(0).normal(size=len(spring))
    window = first_window(epw, spring)
    assert (window.times[0], window.times[-1]) == (
        pd.Timestamp("2017-03-13 00:10"),
        pd.Timestamp("2017-03-20"),
    )
    assert (window.temperature[:, 0] == spring["A"]["2017-03-12 23:10":"2017-03-19 23:00"]).all()
    assert window.observed[:, 0].all()
    assert np.isnan(window.temperature[:, 1]).all() and not window.scored[:, 1].any()


@pytest.mark.parametrize(("every", "observed"), [("1min", 1), ("5min", 1), ("7min", 1), ("1h", 1 / 6)])
def test_other_intervals_are_not_moved_in_time(epw, every, observed):
    window = first_window(epw, ramp("2017-03-01", "2017-04-30", every))
    assert window.temperature[:, 0] == pytest.approx(at(window.times - pd.Timedelta(hours=1)), abs=1e-9)
    assert window.observed[:, 0].mean() == pytest.approx(observed)


def test_finer_readings_are_averaged(epw):
    readings = ramp("2017-03-01", "2017-04-30", "1min")
    readings["A"] = np.random.default_rng(0).normal(20, 0.1, len(readings))
    assert first_window(epw, readings).temperature[:, 0].std() < 0.035


@pytest.mark.parametrize(
    ("first", "last", "offset"),
    [
        ("2017-03-25", "2017-03-27", 1),
        ("2017-10-28", "2017-10-30", 1.5),
        ("2020-02-28", "2020-03-01", -5),
        ("2016-12-31", "2017-01-01", 1),
    ],
)
def test_readings_never_shift_with_the_calendar(tmp_path, first, last, offset):
    before, after = (date.fromisoformat(first) + timedelta(days=days) for days in (-6, 9))
    epw = write_epw(tmp_path / "site.epw", weather_rows(before, after), offset)
    loaded = campaign(
        epw, ramp(before, after), "never", "Europe/Madrid", calibration=[], checking=[first, last]
    )
    window = loaded.window(loaded.checking)
    assert window.temperature[:, 0] == pytest.approx(at(window.times - pd.Timedelta(hours=offset)), abs=1e-9)
    assert window.scored.sum() == 144 * loaded.checking.days
    assert any("schedules" in note for note in loaded.notes) == (offset != 1)


def test_scoring_starts_an_hour_after_the_plant_stops_or_a_gap_ends(epw, spring):
    spring.loc["2017-03-18 09:10":"2017-03-18 11:50", "A"] = np.nan
    window = first_window(epw, spring)
    scored = pd.Series(window.scored[:, 0], window.times)
    edges = scored.index[scored != scored.shift(fill_value=False)].strftime("%a %H:%M").tolist()
    assert edges == ["Fri 00:10", "Fri 07:10", "Fri 19:10", "Sat 10:10", "Sat 14:00"]
    assert np.isnan(window.temperature[:, 0]).sum() == 17
    assert window.free[:6].all()


def test_a_logger_that_changes_its_pace_has_no_gap(epw):
    readings = pd.concat(
        [ramp("2017-03-01", "2017-03-18", "2min")[:-1], ramp("2017-03-18", "2017-04-30", "2h")]
    )
    assert not np.isnan(first_window(epw, readings).temperature[:, 0]).any()


def test_a_shift_moves_the_readings_later_but_not_the_plant(epw, spring):
    loaded = campaign(epw, spring, **WEEKEND)
    plain, shifted = (loaded.window(loaded.calibration[0], hours) for hours in (0, 2))
    assert (shifted.temperature[12:, 0] == plain.temperature[:-12, 0]).all()
    assert (shifted.free == plain.free).all()


def assert_same(one, other):
    for name in ("temperature", "observed", "free", "scored"):
        np.testing.assert_array_equal(getattr(one, name), getattr(other, name))
    np.testing.assert_array_equal(one.readings[0], other.readings[0])


def test_adding_a_period_leaves_the_others_alone(epw, spring):
    more = [*WEEKEND["calibration"], ["2017-03-20", "2017-03-22"], ["2017-03-10", "2017-03-16"]]
    assert_same(first_window(epw, spring), first_window(epw, spring, calibration=more))


def test_a_calibration_window_holds_nothing_of_the_checking_period(epw, spring):
    periods = {"calibration": [["2017-04-01", "2017-04-02"]], "checking": ["2017-04-03", "2017-04-09"]}
    changed = spring.copy()
    changed[pd.Timestamp("2017-04-03", tz="Europe/Madrid").tz_convert("UTC") :] += 5
    assert_same(*(first_window(epw, data, timezone="Europe/Madrid", **periods) for data in (spring, changed)))


@pytest.mark.parametrize(("first", "lead_in"), [("2017-03-03", 2), ("2017-03-01", 0)])
def test_a_lead_in_shrinks_to_the_data(epw, spring, first, lead_in):
    loaded = campaign(epw, spring, "never", calibration=[[first, first]], checking=WEEKEND["checking"])
    assert loaded.calibration[0].lead_in == lead_in and "lead-in" in loaded.notes[0]
    assert loaded.window(loaded.calibration[0]).scored.sum() == (144 if lead_in else 72)


def test_a_lead_in_shrinks_to_the_weather(epw):
    loaded = campaign(
        epw, ramp("2016-11-01", "2016-12-20"), calibration=[], checking=["2016-12-02", "2016-12-04"]
    )
    assert loaded.checking == Period(date(2016, 12, 2), date(2016, 12, 4), 1)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (
            {"calibration": [["2017-02-27", "2017-03-02"]]},
            "readings, which run from 2017-03-01 to 2017-04-30",
        ),
        ({"checking": ["2017-03-19", "2017-03-25"]}, "overlaps the calibration period 2017-03-17 to"),
        ({"hvac": {"weekly": {"daily": "0-24"}}}, "2017-03-17 to 2017-03-19 has no free oscillation"),
        ({"calibration": [["2017-03-24", "2017-03-24"]]}, "falls in a gap"),
        ({"calibration": "auto", "hvac": {"weekly": {"daily": "0-23"}}}, "never known to be off"),
        (
            {"calibration": "auto", "checking": ["2017-03-01", "2017-04-30"]},
            "no days are left for a calibration",
        ),
    ],
)
def test_unusable_periods_are_refused(epw, spring, keys, cause):
    spring.loc["2017-03-23":"2017-03-25"] = np.nan
    with pytest.raises(InputError, match=cause):
        campaign(epw, spring, **(WEEKEND | keys))


def test_a_reversed_period_is_refused(epw, spring):
    with pytest.raises(ValidationError, match="2017-03-19 to 2017-03-17 ends before it starts"):
        campaign(epw, spring, calibration=[["2017-03-19", "2017-03-17"]])


@pytest.mark.parametrize("periods", [{}, {"checking": ["2018-03-10", "2018-03-12"]}])
def test_weather_of_other_dates_is_refused(epw, periods):
    with pytest.raises(InputError, match=r"site\.epw: no weather for 2018-03"):
        campaign(epw, ramp("2018-03-01", "2018-03-30"), **periods)


@pytest.mark.parametrize("checking", ["auto", WEEKEND["checking"]])
def test_checking_alone_needs_no_other_days(epw, checking):
    readings = ramp("2017-03-27 23:00", "2017-04-14 23:00")
    loaded = campaign(epw, readings, only=True, **(WEEKEND | {"checking": checking}))
    assert loaded.calibration == () and loaded.checking == Period(date(2017, 4, 1), date(2017, 4, 14), 4)


@pytest.mark.parametrize("hvac", ["never", {"weekly": {"Mon-Fri": "7-18"}}])
def test_automatic_periods_spread_over_a_long_campaign(epw, hvac):
    loaded = campaign(epw, ramp("2017-01-01", "2017-06-30 23:00", "1h"), hvac)
    assert loaded.checking.days == 14 and loaded.checking.last == date(2017, 6, 30)
    assert [period.first.month for period in loaded.calibration] == [1, 2, 3, 4, 5]
    assert {(period.days, period.lead_in) for period in loaded.calibration} == {(7, 4)}


def test_automatic_periods_find_the_unheated_stretches(epw):
    hvac = {
        "weekly": {"daily": "3-24"},
        "holidays": [["2017-02-10", "2017-02-24"], ["2017-05-01", "2017-05-30"]],
    }
    loaded = campaign(epw, ramp("2017-01-01", "2017-06-30", "1h"), hvac)
    periods = [*loaded.calibration, loaded.checking]
    assert {period.first.month for period in periods} == {2, 5}
    assert all(loaded.window(period).scored.sum() > 0.8 * 144 * period.days for period in periods)


def test_an_automatic_checking_period_avoids_explicit_ones_and_their_lead_ins(epw, spring):
    loaded = campaign(epw, spring, calibration=[["2017-04-25", "2017-04-29"]])
    assert loaded.checking.days == 14 and loaded.checking.last < date(2017, 4, 21)


@pytest.mark.parametrize("days", [2, 3, 5, 7, 10, 14, 28])
def test_a_short_campaign_is_shared_out(epw, days):
    loaded = campaign(
        epw, ramp("2017-03-05 23:00", pd.Timestamp("2017-03-05 23:00") + pd.Timedelta(days=days))
    )
    assert loaded.calibration and loaded.calibration[-1].last < loaded.checking.first
    assert min(period.lead_in for period in loaded.calibration) >= min(days // 3, 4)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.tuples(st.sampled_from([np.nan, 0, 0.1, 0.5, 1]), st.integers(1, 12)), min_size=1, max_size=12
    )
)
def test_automatic_periods_are_always_sound(runs):
    worth = np.repeat(*zip(*runs, strict=True))
    calendar = Calendar(date(2020, 2, 1), ~np.isnan(worth), np.nan_to_num(worth))
    checking = choose_checking(calendar, 4, (), 0.4)
    calibration = choose_calibration(calendar, 4, checking) if checking else ()
    assert bool(calibration) == ((worth > 0).sum() > 1)
    if not calibration:
        return
    proper = sum(calendar.within([(p.first, p.last)]).astype(int) for p in (*calibration, checking))
    assert proper.max() == 1 and len(calibration) <= 5 and checking.days <= 14
    for period in (*calibration, checking):
        simulated = calendar.within([(period.start, period.last)])
        assert simulated.sum() == period.days + period.lead_in and calendar.held[simulated].all()
        assert period == checking or period.last < checking.first or period.start > checking.last
