"""Which days each bill covers, however the file says it."""

import numpy as np
import pandas as pd
import pytest

from zec import InputError
from zec.metering.periods import between, matched, split_at
from zec.metering.reading import Columns, MeterReader


@pytest.fixture
def read(tmp_path):
    def read(text, reader=None):
        (tmp_path / "bills.csv").write_text(text.replace("|", "\n"))
        reader = reader or MeterReader(Columns("kwh"))
        return reader.read(tmp_path / "bills.csv", "baseline"), reader.notes

    return read


@pytest.mark.parametrize(
    ("text", "days"),
    [
        (
            "start,end,kwh|2024-01-15,2024-02-13,1|2024-02-14,2024-03-19,2|2024-03-20,2024-04-16,3",
            [30, 35, 28],
        ),
        ("From;To;kWh|15.01.2024;14.02.2024;1|14.02.2024;20.03.2024;2|20.03.2024;17.04.2024;3", [30, 35, 28]),
        ("date,billingDays,kwh|2024-04-16,28,3|2024-03-19,35,2|2024-02-13,30,1", [30, 35, 28]),
        ("month,day,year,days,kwh|2,13,2024,30,1|3,19,2024,35,2|4,16,2024,28,3", [30, 35, 28]),
        ("No. of days,degree days,kwh|30,5,1|35,6,2|28,7,3", [30, 35, 28]),
        ("month,kwh|2024-01,1|2024-02,2|2024-03,3", [31, 29, 31]),
        ("year,month,kwh|2024,Jan,1|2024,Feb,2|2024,Mar,3", [31, 29, 31]),
        ("date,kwh|01/02/2024,1|01/03/2024,2|01/04/2024,3", [29, 31, 30]),
        ("date,kwh|02/01/2024,1|03/01/2024,2|04/01/2024,3", [29, 31, 30]),
        ("date,kwh|2024-02-29,1|2024-03-31,2|2024-04-30,3", [29, 31, 30]),
        ("read date,kwh|2024-02-01,1|2024-03-01,2|2024-04-01,3", [31, 29, 31]),
        (
            "due date,bill date,kwh|2024-03-01,2024-02-13,1|2024-04-09,2024-03-19,2|2024-05-01,2024-04-15,3",
            [31, 35, 27],
        ),
        ("time,kwh|2024-03-30T00:00+01:00,1|2024-03-31T00:00+01:00,2|2024-04-01T00:00+02:00,3", [1, 1, 1]),
        ("start,end,kwh|45306,45335,1|45336,45370,2|45371,45398,3", [30, 35, 28]),
        ("month,kwh|1,1|2,2|3,3", [1, 1, 1]),
    ],
)
def test_lengths(read, text, days):
    rows, _ = read(text)
    assert rows.energy.tolist() == [1, 2, 3]
    assert rows.lengths.tolist() == days


@pytest.mark.parametrize(("kwh", "days"), [(310, 30), (590, 60)])
def test_a_long_step_is_a_long_bill_or_a_missing_one(read, kwh, days):
    rows, notes = read(
        f"date,kwh|2023-01-10,300|2023-02-09,300|2023-04-10,{kwh}|2023-05-10,300|2023-06-09,300"
    )
    assert rows.days.tolist() == [30, 30, days, 30, 30]
    assert ("line 4" in notes[0]) == (days == 30)


def test_a_false_date_and_a_missing_value_are_named_and_left_out(read):
    rows, notes = read("month,day,year,days,kwh|2,26,2010,30,1|3,28,2010,30,|4,27,2010,30,3|5,36,2010,29,4")
    assert rows.energy.tolist() == [1, 3]
    assert rows.steps.tolist() == [0, 2]
    assert "line 5: 'year 2010, month 5, day 36' is no real date" in notes[0]
    assert "missing value: line 3 (2010-03-28)" in notes[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "start,end,kwh|2024-01-01,2024-01-31,1|2024-01-22,2024-02-29,2",
            r"line 3 .* shares 10 days with line 2",
        ),
        (
            "date,days,kwh|2024-01-31,31,1|2024-02-29,29,2|2024-03-31,45,3",
            r"line 4 .* shares 14 days with line 3",
        ),
        ("date,kwh|2024-01-01,1|2024-01-02,2|2024-01-02,2", r"line 4 .* same date as line 3 .* overlap"),
        ("start,end,kwh|2024-01-01,2024-01-31,1|2024-03-01,2024-02-29,2", r"line 3 .* ends before it starts"),
        ("month,kwh|1,5|2,estimated|3,7|4,8", r"line 3, column 'kwh': 'estimated' is text"),
        ("days,kwh|30,5|0,6|31,7", r"line 3, column 'days': '0' is not a bill's number of days"),
        ("kwh,kwh|1,5|2,6|3,7", "'kwh' duplicated"),
        ("date,kwh|03/04/2024,5", "line 2: '03/04/2024' may have the day or the month first"),
    ],
)
def test_faults_are_named_by_row(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_reporting_file_follows_the_baseline(read):
    reader = MeterReader(Columns("kwh"))
    read("date,kwh|05/01/2024,1|13/02/2024,2|08/03/2024,3", reader)
    rows, _ = read("date,kwh|04/04/2024,1|03/05/2024,1", reader)
    assert rows.dates.astype(str).tolist() == ["2024-04-04", "2024-05-03"]
    assert rows.days.tolist() == [27, 29]


def test_temperatures_in_another_unit_or_marked_as_missing_are_refused(read):
    reader = MeterReader(Columns("kwh", temperature="temp"))
    read("temp (°C),kwh|5,1|9,2|12,3", reader)
    with pytest.raises(InputError, match="this is in °F, and the baseline in °C"):
        read("temp (°F),kwh|41,1|48,2|54,3", reader)
    with pytest.raises(InputError, match="line 3, column 'temp': -999 is no reading"):
        read("temp,kwh|5,1|-999,2|12,3", reader)


def test_hours_are_summed_to_whole_days():
    hours = pd.DataFrame(
        {"kwh": 2.0, "t": np.arange(60) % 24}, pd.date_range("2024-01-01", periods=60, freq="h")
    )
    reader = MeterReader(Columns("kwh", temperature="t"))
    rows = reader.read(hours, "baseline")
    assert (rows.daily, rows.energy.tolist(), rows.temperature.tolist()) == (True, [48, 48], [11.5, 11.5])
    assert "2024-01-03" in reader.notes[-1]
    with pytest.raises(InputError, match="this is power"):
        MeterReader(Columns("kW")).read(hours.rename(columns={"kwh": "kW"}), "baseline")


def test_periods(read):
    rows, notes = read("month,kwh|2024-01,1|2024-02,2|2024-03,3|2024-04,4")
    assert [part.energy.tolist() for part in split_at(rows, rows, "2024-03-01", notes)] == [[1, 2], [3, 4]]
    assert [part.energy.tolist() for part in split_at(rows, rows, "2024-03-10", notes)] == [[1, 2], [4]]
    assert "across the split: line 4" in notes[0]
    assert between(rows, ("2024-02-01", "2024-03-01"), "dates").energy.tolist() == [2, 3]
    with pytest.raises(InputError, match="without rows"):
        split_at(rows, rows, "2025-01-01", notes)
    daily, _ = read("date,kwh|2024-06-01,1|2024-06-02,2|2024-06-03,3")
    with pytest.raises(InputError, match="daily readings for both"):
        matched(rows, daily, notes)
