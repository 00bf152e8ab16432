"""Tables as people save them: headers, numbers, and the line of a bad cell."""

from datetime import date, datetime, time

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zec.errors import InputError
from zec.inputs import sheets
from zec.inputs.series import expand, read_series
from zec.inputs.table import read_table

ROWS = "2021-03-13 10:00,20.5,-1.25\n2021-03-13 11:00,21,3\n2021-03-13 12:00,19.75,4.5\n"
CLEAN = "time,Büro,Hall\n" + ROWS


@pytest.fixture
def saved(tmp_path):
    def save(content, name="file.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace(",", " | "),
        CLEAN.replace("-1.25", "−1.25").encode("utf-8-sig"),
        CLEAN.replace("-1.25", "(1.25)"),
        CLEAN.replace("20.5", '"20,5"'),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Site 12, north wing\nExported 2021-04-01\nStart,2021-03-13 10:00\nRows,3\n\n" + CLEAN,
        "Start,2021-03-13 10:00\nEnd,2021-03-13 12:00\n" + CLEAN,
        "time,Büro,Hall\n,°C,°C\n" + ROWS,
        ",Ground floor,\n" + CLEAN,
        '"TOA5","CR1000"\n"TIMESTAMP","Büro","Hall"\n"TS","Deg C","Deg C"\n"","Avg","Avg"\n' + ROWS,
        CLEAN + "Total,61.25,6.25\nEnd of report\n",
        CLEAN + CLEAN,
        CLEAN.replace("3\n", "3\nbattery changed\n"),
        "date time Büro Hall\n" + ROWS.replace(",", "   "),
        "time,Büro,Hall\n" + "".join(reversed(ROWS.splitlines(keepends=True))),
    ],
)
def test_every_spelling_gives_the_clean_result(saved, content):
    series = read_series(saved(content))
    assert series.to_dict("list") == {"Büro": [20.5, 21, 19.75], "Hall": [-1.25, 3, 4.5]}
    assert list(series.index.hour) == [10, 11, 12]


def test_the_long_tail_of_a_large_file_reads_the_same(saved, monkeypatch):
    monkeypatch.setattr(sheets, "_HEAD_BYTES", 75)
    for encoding in ("cp1252", "utf-8-sig", "utf-16"):
        assert read_series(saved(CLEAN.encode(encoding)))["Büro"].tolist() == [20.5, 21, 19.75]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("month,kWh\n1,7823\n2,7585\n", [7823, 7585]),
        ("Bills\nAccount,12345\n\nMonth,KWH\nMay,7823\nJune,7585\nJuly,12\nTotal,15420\n", [7823, 7585, 12]),
        ("month,cdd,kWh\n-,-,-\n1,3,7823\n2,4,7585\n3,5,1\n", [7823, 7585, 1]),
        ('month,cdd,kWh\n1,3.5,"7,823"\n2,4,"1,007,585.5"\n', [7823, 1007585.5]),
        ("month;cdd;kWh\n1;3,5;7.823\n2;4;7 585,5\n", [7823, 7585.5]),
        ("month,kWh\n1,7823\n   \n2,7585\n", [7823, 7585]),
        ("kWh\n7823\n7585\n", [7823, 7585]),
    ],
)
def test_a_table_needs_no_time(saved, content, expected):
    table = read_table(saved(content))
    assert table.numbers("kwh").tolist() == expected
    assert table.time_columns() == []


@pytest.mark.parametrize("row", range(5))
@pytest.mark.parametrize("cell", ["about 70", "estimated"])
def test_text_among_numbers_is_named_by_its_line(saved, row, cell):
    rows = [f"{n + 1},{cell if n == row else 100 + n}" for n in range(5)]
    with pytest.raises(InputError, match=f"line {row + 4}, column 'kwh': '{cell}' is text"):
        read_table(saved("Bills\n\nmonth,kwh\n" + "\n".join(rows))).numbers("KWH")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows of data"),
        ("time,T\n", "no rows of data"),
        ("time,T\n2021-03-13 10:00,20,5\n2021-03-13 11:00,21,5\n", "line 2: .*more numbers than the header"),
        ('time,A\n2021-03-13 10:00,"1,234"\n2021-03-13 11:00,"1,250"\n', "decimals or thousands"),
        (CLEAN.replace("-13 11", "-36 11"), "line 3: '2021-03-36 11:00' is no real date"),
        (CLEAN.replace("2021-03-13 10:00", ""), "line 2: the row has no date"),
        (CLEAN.replace("2021-03-13 10:00", "noon"), "line 2: 'noon'"),
        (CLEAN.replace("2021-03-13 11:00", ""), "line 3: the row has no date"),
        (CLEAN.replace(",21,", ',"21,'), "quotation mark is never closed"),
        (CLEAN.replace(",21,", ",2l.5,"), "line 3, column 'Büro': '2l.5' is text"),
        ("month,day,year,kwh\n4,28,2010,9\n5,36,2010,8\n", "line 3: 'year 2010, month 5, day 36'"),
        ("Date/Time,T\n 01/01  01:00:00,20\n 01/01  02:00:00,21\n", "no column holds dates with a year"),
        ("Date Time Office 1 Hall\n2021-03-13 10:00 20 21\n", "which name belongs"),
        (b"PK\x03\x04 cut short", "cannot be opened"),
        ("a," * 6000 + "\n" + "1," * 6000, "more than 5000 columns"),
    ],
)
def test_a_fault_is_named(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_series(saved(content))


def test_states_are_numbers_and_words_are_gaps(saved):
    rows = ["on,20", "OFF,OFFLINE", "unavailable,#N/A", "true,21"]
    text = "time,pump,T\n" + "".join(f"2021-03-13 1{n}:00,{row}\n" for n, row in enumerate(rows))
    np.testing.assert_equal(
        read_series(saved(text)).to_numpy().T, [[1, 0, np.nan, 1], [20, np.nan, np.nan, 21]]
    )


@pytest.mark.parametrize(
    ("header", "row", "columns"),
    [
        ("entity_id,state,last_changed", "{room},{value},{time}", ["A", "B"]),
        ("time,wo,Wert", "{time},{room},{value}", ["A", "B"]),
        ("time,room,temp,rh", "{time},{room},{value},50", ["A temp", "A rh", "B temp", "B rh"]),
        ("time,sensor id,value,quality", "{time},10{number},{value},good", ["100", "101"]),
        ("id,time,room,variable,value", "{line},{time},{room},T,{value}", ["A T", "B T"]),
    ],
)
def test_a_long_table_is_pivoted(saved, header, row, columns):
    rows = [
        row.format(time=f"2021-03-13 1{n // 2}:00", room="AB"[n % 2], number=n % 2, value=20.5 + n, line=n)
        for n in range(8)
    ]
    series = read_series(saved("\n".join([header, *rows])))
    assert list(series) == columns
    assert series[columns[0]].tolist() == [20.5, 22.5, 24.5, 26.5]


@pytest.mark.parametrize(
    ("header", "rows", "expected"),
    [
        ("time,where,T", ["{t}:00,A,20", "{t}:07,B,30"], {"A": 20, "B": 30}),
        ("time,status,T", ["{t}:00,ok,20", "{t}:07,estimated,20"], {"T": 20}),
        ("time,entity_id,state", ["{t}:00,a,20", "{t}:01,b,on", "{t}:02,c,heat"], {"a": 20, "b": 1}),
        ("Lab,Time,Celsius", ["{n},{t}:00,20"], {"Celsius": 20}),
        ("time,F,Temp A,Temp K", ["{t}:00,20,21,22"], {"F": 20, "Temp A": 21, "Temp K": 22}),
        ("time,Temp_C,Temp_F", ["{t}:00,20,68"], {"Temp_C": 20, "Temp_F": 20}),
    ],
)
def test_each_column_gets_its_role(saved, header, rows, expected):
    lines = [row.format(t=f"2021-03-13 1{n}", n=n) for n in range(6) for row in rows]
    assert read_series(saved("\n".join([header, *lines])), celsius=True).mean().to_dict() == expected


def test_sensors_in_one_column_with_no_name_are_refused(saved):
    rows = "".join(f"2021-03-13 1{n // 2}:00,{20 + n % 2}\n" for n in range(10))
    with pytest.raises(InputError, match="several different values"):
        read_series(saved("time,T\n" + rows))


def test_loggers_side_by_side_keep_their_own_stamps(saved):
    text = "Time,A,Time,B\n2021-03-13 10:00,20,2021-03-14 10:05,15\n2021-03-13 11:00,21,2021-03-14 11:05,16\n"
    series = read_series(saved(text + ",,2021-03-14 12:05,17\n"))
    assert list(series["B"].dropna().index.strftime("%d %H:%M")) == ["14 10:05", "14 11:05", "14 12:05"]
    assert series["A"].dropna().tolist() == [20, 21]


def test_a_workbook_gives_every_sheet_of_readings(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Exported", datetime(2021, 4, 1)])
    for room, first in (("Hall", 20), ("Attic", 10)):
        sheet = book.create_sheet(room)
        sheet.append(["A title"])
        sheet.append(["Date", "Time", "Temp", "Empty"])
        for hour in range(3):
            sheet.append([date(2021, 3, 2), time(hour, 30), first + hour if hour else f"{first},5"])
    book.save(tmp_path / "book.xlsx")
    series = read_series(tmp_path / "book.xlsx")
    assert series.to_dict("list") == {"Hall: Temp": [20.5, 21, 22], "Attic: Temp": [10.5, 11, 12]}
    assert series.index[1] == pd.Timestamp("2021-03-02 01:30")
    assert read_table(tmp_path / "book.xlsx").line(0) == 3


def test_globs_and_folders_are_expanded(tmp_path):
    folder = tmp_path / "site [1]"
    folder.mkdir()
    for name in ("b.csv", "a.csv", "~$a.csv", "photo.jpg"):
        (folder / name).touch()
    assert (
        expand([folder / "*.csv", folder / "a.csv"]) == expand(folder) == [folder / "a.csv", folder / "b.csv"]
    )
    with pytest.raises(InputError, match="no file matches"):
        expand(folder / "*.xlsx")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    values=st.lists(st.integers(-4000, 4000), min_size=2, max_size=8),
    style=st.sampled_from([",.", ";,", ";.", "\t,", "\t.", "|."]),
    unit=st.sampled_from(["", " °C"]),
    quote=st.sampled_from(["", '"']),
)
def test_numbers_come_back_as_written(tmp_path_factory, values, style, unit, quote):
    rows = [
        (f"2021-03-13 1{n}:00", f"{v / 100:g}{unit}".replace(".", style[1])) for n, v in enumerate(values)
    ]
    path = tmp_path_factory.getbasetemp() / "numbers.csv"
    lines = [style[0].join(f"{quote}{cell}{quote}" for cell in row) for row in [("time", "A"), *rows]]
    path.write_text("\n".join(lines), encoding="utf-8")
    assert read_series(path)["A"].tolist() == pytest.approx([value / 100 for value in values])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    edits=st.lists(
        st.tuples(st.integers(0, 99), st.integers(0, 30), st.text('0.,;:"-\n\t x/T\0', max_size=3)),
        max_size=4,
    )
)
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, edits):
    text = CLEAN
    for start, length, new in edits:
        text = text[:start] + new + text[start + length :]
    path = tmp_path_factory.getbasetemp() / "damaged.csv"
    path.write_text(text, encoding="utf-8")
    try:
        index = read_series(path, timezone="Europe/Madrid").index
    except InputError as error:
        assert str(path) in str(error)
    else:
        assert index.is_unique and index.is_monotonic_increasing
