"""From loggers' files to each zone's usable readings, and the heat meters."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from zec.config.measurements import Measurements, Meters
from zec.errors import InputError
from zec.inputs.measurements import read_measurements
from zec.inputs.meters import read_meters

ZONES = ["Büro 1", "HALL"]
START = pd.Timestamp("2021-01-04", tz="UTC")  # a Monday


def stamps(count, minutes=10, start=START):
    return pd.date_range(start, periods=count, freq=f"{minutes}min", name="time")


def write(path, columns, index=None, title=""):
    table = pd.DataFrame(columns)
    table.index = stamps(len(table)) if index is None else index
    path.write_text(title + table.to_csv(), encoding="utf-8")
    return path


def read(files, running=None, **keys):
    return read_measurements(Measurements(files=files, **keys), "Europe/Madrid", ZONES, running)


def office_hours(times):
    return np.asarray((times.day_of_week < 5) & (times.hour >= 7) & (times.hour < 18))


def plant(times):
    return np.tile(office_hours(times)[:, None], 2)


def room(minutes=10, days=21, hours=30.0, set_point=21.0, on=office_hours, seed=0):
    """Synthetic air temperature: walls that lag the weather, and air that a thermostat holds at once."""
    times = stamps(days * 1440 // minutes, minutes)
    day = np.arange(len(times)) * minutes / 1440
    outside = 12 + 5 * np.sin(2 * np.pi * (day - 0.4)) + 3 * np.sin(day / 2 + seed)
    wall, air = 18.0, []
    for running, weather in zip(on(times), outside, strict=True):
        wall += ((set_point if running else weather) - wall) * minutes / 60 / hours
        air.append(set_point if running else wall + (weather - wall) * 2 / hours)
    return pd.Series(air, times)


def sensed(air, noise, step, seed=0):
    return ((air + np.random.default_rng(seed).normal(0, noise, len(air))) / step).round() * step


@pytest.mark.parametrize(
    "name", ["BURO 1", "büro_1", "Buro1 [°C]", "T_Büro 1", "Büro 1 Air Temperature (deg C)"]
)
def test_columns_named_like_zones_are_found(tmp_path, name):
    file = write(tmp_path / "a.csv", {"Büro 1 RH (%)": [50, 51], "Büro 11": [1, 2], name: [20, 21]})
    assert read(file).as_read.to_dict("list") == {"Büro 1": [20, 21]}


@pytest.mark.parametrize(
    ("zones", "title"),
    [
        ({}, ""),
        ({"hall": "hall_2021-01*"}, ""),
        ({"hall": "Corridor"}, "Plot Title: Corridor\n"),
        ({"hall": "Hall: temp"}, ""),
    ],
)
def test_a_logger_is_named_by_its_file_or_title_and_joined(tmp_path, zones, title):
    def logger(name, values, first, title=""):
        columns = {"RH, %": 50, "Temp, °C": values, "DewPt, °C": 9}
        write(tmp_path / name, columns, stamps(9)[first : first + len(values)], title)

    logger("hall_2021-01-04.csv", [20, 21, 22], 0, title)
    logger("hall_2021-01-05.csv", [22, 23], 2, title)
    logger("kitchen.csv", [5, 6, 7, 8], 0)
    assert read(tmp_path / "*.csv", zones=zones).usable.to_dict("list") == {"HALL": [20, 21, 22, 23]}
    with pytest.raises(InputError, match=r"fits several sensors.*'kitchen\.csv: Temp, °C'"):
        read(tmp_path / "*.csv", zones={"hall": "Temp"})


@pytest.mark.parametrize(
    ("columns", "keys"),
    [
        ({"Hall (°F)": [68, 77]}, {"unit": "C"}),
        ({"Hall": ["68 °F", "25 °C"]}, {}),
        ({"Hall": [68, 77], "Unit": ["F", "F"]}, {}),
        ({"Hall [K]": [293.15, 298.15]}, {}),
        ({"Hall": [68, 77]}, {"unit": "°f"}),
    ],
)
def test_units_become_celsius(tmp_path, columns, keys):
    assert read(write(tmp_path / "a.csv", columns), **keys).as_read["HALL"].tolist() == pytest.approx(
        [20, 25]
    )


@pytest.mark.parametrize(
    ("columns", "zones", "message"),
    [
        ({"Hall": [68, 77]}, {}, "too warm for °C.*measurements.unit"),
        ({"RH (%)": [40, 41]}, {"Hall": "RH"}, "its unit is %"),
        ({"T1": [20, 21]}, {}, "no column is named like a zone"),
        ({"Sensor A": [20, 21]}, {"Hall": "Sensor B"}, "Did you mean 'Sensor A'"),
        ({"T1": [20, 21]}, {"Hal": "T1"}, "no zone 'Hal'. Did you mean 'HALL'"),
    ],
)
def test_what_is_in_doubt_is_refused(tmp_path, columns, zones, message):
    with pytest.raises(InputError, match=message):
        read(write(tmp_path / "a.csv", columns), zones=zones)


def test_exclusions_are_on_the_buildings_clock(tmp_path):
    file = write(tmp_path / "a.csv", dict.fromkeys(ZONES, np.linspace(18, 22, 96)), stamps(96, 60))
    exclude = [
        {"from": "2021-01-05", "to": "2021-01-05", "zones": "hall"},
        {"from": "2021-01-06 22:00", "to": "2021-01-07 00:00"},
    ]
    readings = read(file, exclude=exclude)
    assert readings.as_read.notna().all(axis=None)
    assert list(np.flatnonzero(readings.usable["HALL"].isna())) == [*range(23, 47), 69, 70, 71]
    assert list(np.flatnonzero(readings.usable["Büro 1"].isna())) == [69, 70, 71]
    with pytest.raises(ValidationError, match="Swap them"):
        read(file, exclude={"from": "2021-01-06", "to": "2021-01-05"})


@pytest.mark.parametrize(("stamp", "shift"), [("start", 30), ("end", -30), ("instant", 0)])
def test_interval_means_move_to_their_middle(tmp_path, stamp, shift):
    index = stamps(12, 60).delete([5, 6])
    readings = read(write(tmp_path / "a.csv", {"Hall": np.linspace(20, 21, 10)}, index), stamp=stamp)
    assert list(readings.as_read.index) == list(index)
    assert list(readings.usable.index) == list(index + pd.Timedelta(minutes=shift))


def test_the_mean_of_sensors_has_no_step_when_one_drops_out(tmp_path):
    def truth(index):
        return 20 + np.sin((index - START) / pd.Timedelta(hours=4))

    one, other = stamps(400), stamps(260, 15, START + pd.Timedelta(minutes=4)).delete(slice(80, 150))
    write(tmp_path / "one.csv", {"Temp": truth(one) + 1}, one)
    write(tmp_path / "other.csv", {"Temp": truth(other) - 1}, other)
    mean = read(tmp_path, zones={"Hall": ["one", "other"]}).usable["HALL"]
    assert len(mean) == len(one) + len(other)
    np.testing.assert_allclose(mean, truth(mean.index), atol=0.005)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    minutes=st.sampled_from([5, 10, 30, 60]),
    hours=st.sampled_from([8.0, 30.0, 300.0]),
    noise=st.sampled_from([0, 0, 0.02, 0.15]),
    step=st.sampled_from([1e-6, 0.01, 0.1, 0.5]),
    offset=st.sampled_from([0, 0.137]),
    knows_plant=st.booleans(),
    seed=st.integers(0, 9),
)
def test_sound_readings_come_through_unchanged(
    tmp_path_factory, minutes, hours, noise, step, offset, knows_plant, seed
):
    air = room(minutes, hours=hours, seed=seed)
    columns = {
        zone: sensed(air + offset * n, noise, step, seed + n).round(6) for n, zone in enumerate(ZONES, 1)
    }
    file = write(tmp_path_factory.getbasetemp() / "sound.csv", columns, air.index)
    readings = read(file, plant if knows_plant else None)
    assert readings.left_out == []
    np.testing.assert_allclose(readings.usable, pd.DataFrame(columns), rtol=1e-12)


@pytest.mark.parametrize(
    "on",
    [
        lambda times: times.day < 15,
        lambda times: (times.day > 8) & (times.day < 20),
        lambda times: times.hour == 7,
    ],
)
def test_a_thermostat_may_hold_for_weeks_or_one_reading(tmp_path, on):
    air = room(60, on=on)
    assert read(write(tmp_path / "a.csv", dict.fromkeys(ZONES, air), air.index)).left_out == []


@pytest.mark.parametrize(("noise", "step"), [(0, 1e-6), (0, 0.1), (0.15, 0.1), (0.15, 0.5)])
@pytest.mark.parametrize("frozen_at", ["2021-01-09 03:00", "2021-01-08 12:00"])
def test_a_stuck_sensor_is_left_out(tmp_path, noise, step, frozen_at):
    air = sensed(room(), noise, step)
    first = pd.Timestamp(frozen_at, tz="UTC")
    last = first + pd.Timedelta(days=5)
    air[first:last] = air[first]
    readings = read(write(tmp_path / "a.csv", {"Hall": air}, air.index), plant)
    [stuck] = readings.left_out
    assert "stuck at" in stuck.reason
    assert abs(stuck.first - first) <= pd.Timedelta(hours=6) and abs(stuck.last - last) <= pd.Timedelta(
        hours=6
    )
    assert readings.usable["HALL"][stuck.first : stuck.last].isna().all()


def test_a_sensor_that_never_moves_is_left_out(tmp_path):
    air = room(60)
    readings = read(write(tmp_path / "a.csv", {"Büro 1": air, "Hall": 21.0}, air.index))
    assert [(out.zone, out.reason) for out in readings.left_out] == [("HALL", "stuck at 21 °C throughout")]


@pytest.mark.parametrize("minutes", [5, 60])
def test_spikes_and_impossible_values_are_left_out(tmp_path, minutes):
    air = sensed(room(minutes), 0.15, 0.1)
    air.iloc[[50, 52, 130, 300]] += [6, 6, -4, 9]
    air.iloc[[70, 71, 200]] = [85, 85, -999]
    air.iloc[240:250] = 0
    readings = read(write(tmp_path / "a.csv", {"Hall": air}, air.index))
    expected = [50, 52, 70, 71, 130, 200, *range(240, 250), 300]
    assert list(np.flatnonzero(readings.usable["HALL"].isna())) == expected


def test_padding_is_left_out_and_the_reading_it_copies_is_kept(tmp_path):
    rooms = {zone: sensed(room(60, seed=n), 0.05, 0.001, n).to_numpy() for n, zone in enumerate(ZONES)}
    padded = {zone: np.pad(values, (200, 3), "edge") for zone, values in rooms.items()}
    readings = read(write(tmp_path / "a.csv", padded, stamps(707, 60)))
    np.testing.assert_allclose(readings.usable.dropna(), pd.DataFrame(rooms))
    assert all(out.reason.startswith("padding") for out in readings.left_out)


def metered(file, column, **keys):
    keys = {"files": file, "zones": {"hall": column}, "period": ("2021-01-05", "2021-01-06")} | keys
    return read_meters(Meters(**keys), "Europe/Madrid", ZONES).to_dict()


def test_meters_give_the_heat_of_the_period(tmp_path):
    heat = np.where(
        (np.arange(96) >= 24) & (np.arange(96) < 72), 2.0, 5.0
    )  # rows 24 to 71 close the period's hours
    columns = {"plain": heat, "A [Wh]": heat * 1000, "total": 500 + heat.cumsum(), "power (W)": heat * 1000}
    file = write(tmp_path / "a.csv", columns, stamps(96, 60))
    for column in columns:
        assert metered(file, column) == {"HALL": pytest.approx(96)}
    assert metered(file, ["plain", "a"]) == {"HALL": pytest.approx(192)}
    assert metered(file, "plain", stamp="start") == {"HALL": pytest.approx(99)}


def test_meters_must_cover_the_period(tmp_path):
    file = write(tmp_path / "a.csv", {"heat": np.ones(84)}, stamps(96, 60).delete(slice(30, 42)))
    with pytest.raises(InputError, match="cover 75%"):
        metered(file, "heat")
    with pytest.raises(InputError, match="cover 0%"):
        metered(file, "heat", period=("2021-02-01", "2021-02-02"))
