"""Stamps, the order of day and month, and clocks."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zec.errors import InputError
from zec.inputs.series import read_series


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(stamps, header="time", **options):
        path = tmp_path_factory.getbasetemp() / "stamps.csv"
        rows = "".join(f"{stamp};{n}.5\n" for n, stamp in enumerate(stamps))
        path.write_text(f"{header};T\n{rows}", encoding="utf-8")
        return read_series(path, **options)["T"]

    return read


@pytest.mark.parametrize(
    ("header", "stamp"),
    [
        *(
            ("time", stamp)
            for stamp in [
                "2020-02-29T13:05:00.000",
                "2020/2/29 13:05",
                "29.02.2020 13.05",
                "29/02/20 1:05 pm",
                "2/29/2020, 1:05:00\u202fPM",
                "29-Feb-20 13:05",
                "29 février 2020 13h05",
                "Saturday, February 29th, 2020 1:05 p.m.",
                "Sat Feb 29 13:05:00 2020",
                "2020年2月29日 13:05",
                "20200229T130500",
                "202002291305",
                "43890.54513889",
            ]
        ),
        ("Date;Time", "29/02/2020;13:05"),
        ("Time;Date", "1:05 PM;2020-02-29 00:00:00"),
        ("Date;Time", "20200229;1305"),
        ("Date;Time;AM/PM", "2020-02-29;01:05;PM"),
        ("Year;DOY;hhmm", "2020;60;1305"),
        ("year;month;day;hour;minute", "2020;Feb;29;13;5"),
    ],
)
def test_spellings_of_one_moment(read, header, stamp):
    assert list(read([stamp], header).index) == [pd.Timestamp("2020-02-29 13:05")]


def test_a_column_may_change_its_spelling(read):
    stamps = ["2021-03-02 10:00", "13/03/2021 11:00", "04/03/2021 12:00", "2021-03-14T12:00:00Z"]
    times = read(stamps, timezone="UTC+1").index
    assert list(times.strftime("%m-%d %H")) == ["03-02 09", "03-04 11", "03-13 10", "03-14 12"]


def test_midnight_and_noon(read):
    stamps = ["2021-03-13", "2021-03-13 12:30 AM", "2021-03-13 12:30 PM", "2021-03-13 24:00"]
    assert list(read(stamps).index.strftime("%d %H:%M")) == ["13 00:00", "13 00:30", "13 12:30", "14 00:00"]


@pytest.mark.parametrize(
    ("header", "stamp", "utc"),
    [
        ("time", "2021-07-13 12:00", "10:00"),
        ("time", "2021-07-13T12:00:00Z", "12:00"),
        ("time", "2021-07-13T12:00:00-03:30", "15:30"),
        ("time", "2021-07-13 12:00 +0100", "11:00"),
        ("time", "13-Jul-21 12:00:00 PM EDT", "16:00"),
        ("timestamp", "1626177600", "12:00"),
        ("timestamp", "1626177600000", "12:00"),
        ("Date Time, GMT-04:00", "2021-07-13 12:00", "16:00"),
        ("Time West", "2021-07-13 12:00", "10:00"),
        ("date-time (edt)", "2021-07-13 12:00", "16:00"),
        ("time_utc", "2021-07-13 12:00", "12:00"),
        ("Time (CET)", "2021-07-13 12:00", "11:00"),
        ("Date-Time (CST/CDT)", "2021-07-13 12:00", "17:00"),
        ("Time (America/New_York)", "2021-07-13 12:00", "16:00"),
        ("Time zone: UTC+9\ntime", "2021-07-13 12:00", "03:00"),
        ("local;UTC", "2021-07-13 19:00;2021-07-13 12:00", "12:00"),
        ("time;timezone", "2021-07-13 12:00;Europe/London", "11:00"),
    ],
)
def test_the_files_own_clock_wins(read, header, stamp, utc):
    assert read([stamp], header, timezone="Europe/Madrid").index[0] == pd.Timestamp(f"2021-07-13 {utc}Z")


@pytest.mark.parametrize(
    "stamps", [["01/02/2021 10:00", "01/02/2021 11:00"], ["01/02/21", "02/02/21", "03/02/21"]]
)
def test_day_and_month_are_never_guessed(read, stamps):
    with pytest.raises(InputError, match=r"line 2: .* may be 1 February or 2 January.*dayfirst"):
        read(stamps)
    assert read(stamps, dayfirst=True).index[0].month == 2
    assert read(stamps, dayfirst=False).index[0].month == 1


def test_a_date_in_the_other_order_is_an_error(read):
    with pytest.raises(InputError, match="line 4: '02/15/2021'"):
        read(["13/02/2021", "14/02/2021", "02/15/2021"])


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    start=st.one_of(
        st.sampled_from(["2021-03-27", "2021-10-30", "2021-11-06", "2021-04-03", "2020-02-28", "2021-12-31"]),
        st.dates(pd.Timestamp("2015").date(), pd.Timestamp("2026").date()).map(str),
    ),
    minutes=st.sampled_from([7, 10, 30, 60]),
    zone=st.sampled_from(["Europe/Madrid", "America/New_York", "Australia/Sydney"]),
    form=st.sampled_from(["%Y-%m-%d %H:%M", "%d/%m/%Y %H:%M", "%m/%d/%y %I:%M %p", "%Y-%m-%dT%H:%M%z"]),
    way=st.sampled_from([1, -1]),
)
def test_local_stamps_come_back_as_the_same_moments(read, start, minutes, zone, form, way):
    moments = pd.date_range(start, periods=3000 // minutes, freq=f"{minutes}min", tz="UTC")
    series = read(moments.tz_convert(zone).strftime(form)[::way], timezone=zone)
    assert list(series.index) == list(moments)
    assert series.tolist()[::way] == list(np.arange(len(moments)) + 0.5)


@pytest.mark.parametrize("header", ["time", "Time (CET)"])
@pytest.mark.parametrize("start", ["2021-03-27 20:00", "2021-10-30 20:00"])
def test_a_table_sorted_by_local_time_keeps_both_passes(read, header, start):
    moments = pd.date_range(start, periods=40, freq="20min", tz="UTC")
    stamps = sorted(moments.tz_convert("Europe/Paris").strftime("%Y-%m-%d %H:%M"))
    assert list(read(stamps, header, timezone="Europe/Paris").index) == list(moments)


def test_each_sensor_of_a_long_table_passes_the_repeated_hour(tmp_path):
    moments = pd.date_range("2021-10-30 22:00", periods=12, freq="30min", tz="UTC")
    stamps = moments.tz_convert("Europe/Paris").strftime("%Y-%m-%d %H:%M")
    rows = [f"{stamp};{room};{n}" for n, stamp in enumerate(stamps) for room in "AB"]
    (tmp_path / "long.csv").write_text("\n".join(["time;room;value", *rows]))
    series = read_series(tmp_path / "long.csv", timezone="Europe/Paris")
    assert list(series.index) == list(moments)
    assert series["A"].tolist() == series["B"].tolist() == list(range(12))


def test_a_logger_that_ignores_daylight_saving_is_refused(read):
    stamps = pd.date_range("2021-03-28", periods=6, freq="h").astype(str)
    with pytest.raises(InputError, match=r"line 4: .*does not exist in Europe/Paris.*UTC\+01:00"):
        read(stamps, timezone="Europe/Paris")
    assert len(read(stamps, timezone="UTC+1")) == 6


def test_an_abbreviation_of_several_clocks_needs_the_time_zone(read):
    with pytest.raises(InputError, match="'CST' does not settle the clock"):
        read(["2021-01-13 12:00 CST"])
    assert read(["2021-01-13 12:00 CST"], timezone="America/Chicago").index[0].hour == 18
    assert read(["2021-01-13 12:00 CST"], timezone="Asia/Shanghai").index[0].hour == 4
