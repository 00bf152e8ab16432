from datetime import date
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import zec
from zec.cli import app
from zec.config.campaign import WeatherFiles
from zec.errors import InputError
from zec.inputs.station_columns import candidates, unit_of
from zec.inputs.weather import load_weather

TYPICAL = files("pyenergyplus") / "data/weather/USA_IL_Chicago-OHare.Intl.AP.725300_TMY3.epw"
CHICAGO = {"latitude": 41.98, "longitude": -87.92, "altitude": 201, "timezone": "UTC-6"}


@pytest.fixture(scope="module")
def truth():
    return load_weather(WeatherFiles(file=TYPICAL, year=2017)).hours["2017-03-08 01:00":"2017-03-18 00:00"]


@pytest.fixture
def table(truth):
    """A station that logs each hour's radiation at its end, and the rest as it is then."""
    names = {
        "dry_bulb": "Air temp (°C)",
        "humidity": "RH",
        "wind_speed": "Wind speed",
        "ghi": "Solar radiation",
    }
    return truth[list(names)].rename(columns=names).rename_axis("Time")


@pytest.fixture
def convert(tmp_path):
    def run(table, **options):
        (tmp_path / "site.epw").unlink(missing_ok=True)
        table.to_csv(tmp_path / "station.csv")
        return zec.weather(tmp_path / "station.csv", output=tmp_path / "site.epw", **(CHICAGO | options))

    return run


def test_four_columns_give_whole_weather(tmp_path, convert, table, truth):
    convert(table, stamp="end")
    weather = load_weather(WeatherFiles(file=tmp_path / "site.epw"))
    assert len(weather.days) == 10 and weather.notes == []
    assert (weather.hours["ghi"] == truth["ghi"]).all()
    assert weather.hours["dni"].sum() == pytest.approx(truth["dni"].sum(), rel=0.2)
    assert weather.hours["dhi"].sum() == pytest.approx(truth["dhi"].sum(), rel=0.2)
    assert (weather.hours["dew_point"] - truth["dew_point"]).abs().mean() < 1.2
    assert weather.hours["pressure"].mean() == pytest.approx(truth["pressure"].mean(), rel=0.01)


def test_instant_values_stay_at_their_hour(convert, table, truth):
    assert (convert(table)["dry_bulb"] == truth["dry_bulb"]).all()


def test_start_stamps_and_daylight_saving_give_the_same_weather(convert, table):
    expected = convert(table, stamp="end")
    local = (table.index + pd.Timedelta(hours=5)).tz_localize("UTC").tz_convert("America/Chicago")
    found = convert(table.set_axis(local.tz_localize(None)), stamp="start", timezone="America/Chicago")
    pd.testing.assert_frame_equal(found, expected)
    assert convert(table.set_axis(local), stamp="start", timezone=None).equals(expected)


def test_units_come_from_the_header_or_an_option(convert, table, truth):
    expected = convert(table, stamp="end")
    other = table * [1.8, 1, 3.6, 0.36] + [32, 0, 0, 0]
    other.columns = ["Outdoor Temperature (°F)", "Humidity %", "FF", "Global [J/cm²]"]
    other["Barometer"] = truth["pressure"] / 3386.39
    found = convert(other, stamp="end", columns={"wind_speed": "ff"}, units={"wind_speed": "kph"})
    for name in ("dry_bulb", "wind_speed", "ghi"):
        assert found[name].to_numpy() == pytest.approx(expected[name].to_numpy(), abs=0.011)
    assert found["pressure"].mean() == pytest.approx(truth["pressure"].mean(), abs=20)


def test_minute_data_is_averaged_and_wind_turns_through_north(convert):
    times = pd.date_range("2017-06-01", "2017-06-01 23:59", freq="min", name="Time")
    odd = np.arange(1440) % 2
    sun = np.where(times.hour.isin([11, 12]), 400 + 200 * odd, -2)
    columns = {"Temp": 20, "Dew point": 10, "WS": 2, "WD": 350 * odd + 10 * (1 - odd), "GHI": sun}
    table = pd.DataFrame(columns, times)
    table.loc["2017-06-01 03:00", "Temp"] = -7999
    hours = convert(table, stamp="start")
    assert (hours["dry_bulb"] == 20).all() and hours["wind_direction"].isin([0, 1, 359]).all()
    assert hours["ghi"].iloc[10:14].tolist() == [0, 500, 500, 0]


def test_short_gaps_are_bridged_and_days_with_long_ones_left_out(tmp_path, convert, table):
    table.loc["2017-03-10 02:00":"2017-03-10 04:00", "RH"] = np.nan
    hours = convert(table.drop(table["2017-03-14 06:00":"2017-03-14 15:00"].index))
    assert "gaps: 2017-03-14." in hours.attrs["notes"][-1]
    days = load_weather(WeatherFiles(file=tmp_path / "site.epw")).days
    assert len(days) == 9 and date(2017, 3, 14) not in days


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (lambda t: t.drop(columns="Wind speed"), {}, "no column seems to hold wind_speed"),
        (lambda t: t.assign(**{"Air temp 2": 5.0}), {}, "several columns seem to hold temperature"),
        (lambda t: t * [1, 1, 1, 3600], {}, "--unit ghi=UNIT"),
        (lambda t: t, {"timezone": None}, "--timezone"),
        (lambda t: t, {"timezone": "UTC"}, "solar noon"),
        (lambda t: t, {"latitude": 120}, "--latitude"),
        (lambda t: t, {"units": {"temperature": "R"}}, "no unit"),
        (lambda t: t, {"columns": {"ghi": "Sun"}}, "no column of numbers 'Sun'"),
        (lambda t: t[5:20], {}, "no day is whole"),
    ],
)
def test_what_is_unclear_is_refused_and_nothing_written(tmp_path, convert, table, change, options, cause):
    with pytest.raises(InputError, match=cause):
        convert(change(table), **options)
    assert not (tmp_path / "site.epw").exists()


@pytest.mark.parametrize(
    ("quantity", "expected", "unit"),
    [
        ("temperature", "Temp Out degF", "F"),
        ("humidity", "Out Hum", None),
        ("wind_speed", "Avg Wind Speed @ 3m [km/h]", "km/h"),
        ("ghi", "Solar Rad. (kW/m^2)", "kW/m2"),
    ],
)
def test_columns_are_known_by_their_names(quantity, expected, unit):
    others = ["Hi Temp", "In Temp", "In Hum", "Soil temp", "Peak Wind Speed", "Wind chill", "Hi Solar Rad."]
    assert candidates(quantity, [*others, expected]) == [expected]
    assert unit_of("station.csv", quantity, expected, {}) == unit


def test_the_command_writes_once_and_never_overwrites(tmp_path, table):
    table.drop(columns="Wind speed").to_csv(tmp_path / "station.csv")
    options = [word for key, value in CHICAGO.items() for word in (f"--{key}", str(value))]
    arguments = ["weather", str(tmp_path / "station.csv"), *options, "--column", "wind-speed=2.5"]
    arguments += ["--output", str(tmp_path / "site.epw")]
    assert "2017-03-08 to 2017-03-17, in UTC-6" in CliRunner().invoke(app, arguments).stdout
    assert (load_weather(WeatherFiles(file=tmp_path / "site.epw")).hours["wind_speed"] == 2.5).all()
    assert "exists" in str(CliRunner().invoke(app, arguments).exception)
