"""Small synthetic weather files, readings and configs for the tests of the inputs."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd

from zec.config.settings import Config
from zec.inputs.campaign import load_campaign

HEADER = """LOCATION,Testville,-,-,synthetic,0,40.0,{longitude},{offset},100
DESIGN CONDITIONS,0
TYPICAL/EXTREME PERIODS,0
GROUND TEMPERATURES,1,.5,,,,5,5,6,8,11,14,16,17,15,12,9,6
HOLIDAYS/DAYLIGHT SAVINGS,No,0,0,0
COMMENTS 1,synthetic
COMMENTS 2,
DATA PERIODS,1,1,Data,Sunday,1/1,12/31
"""
OFFICE = {"weekly": {"Mon-Fri": "07:00-18:00"}}


def weather_rows(first, last):
    """EPW fields by position, indexed by the start of each hour. It is 10 °C plus a tenth of the hour."""
    starts = pd.date_range(first, f"{last} 23:00", freq="h")
    sun = np.sin(np.pi * (starts.hour.to_numpy() - 6.5) / 10).clip(0).round(3)
    fields = [
        starts.year,
        starts.month,
        starts.day,
        starts.hour + 1,
        0,
        "?",
        10 + (starts.hour + 1) / 10,
        5,
        65,
    ]
    fields += [100000, 9999, 9999, 310, 300 * sun, 400 * sun, 100 * sun, 0, 0, 0, 0, 200, 2.5]
    fields += [starts.day % 7, starts.day % 5, 20, 77777, 9, 999999999, 0, 0, 0, 88, 999, 0, 1]
    return pd.DataFrame(dict(enumerate(fields)), starts).astype(dict.fromkeys(range(6, 35), float))


def write_epw(path, rows, offset=1.0, longitude=None):
    header = HEADER.format(offset=offset, longitude=15 * offset if longitude is None else longitude)
    Path(path).write_text(header + rows.to_csv(header=False, index=False, float_format="%.10g"))
    return Path(path)


def ramp(first, last, every="10min", zones=("A",)):
    """Readings in UTC that rise by 0.001 K an hour, so that a value tells its own time."""
    times = pd.date_range(first, last, freq=every, tz="UTC")
    return pd.DataFrame(dict.fromkeys(zones, at(times.tz_localize(None))), times)


def at(utc):
    return 20 + (pd.to_datetime(utc) - pd.Timestamp("2017-01-01")) / pd.Timedelta(hours=1000)


def campaign(epw, readings, hvac=OFFICE, timezone="UTC+1", zones=("A", "B"), steps=6, only=False, **periods):
    given = {"model": "m.idf", "measurements": "m.csv", "weather": epw, "timezone": timezone}
    config = Config.model_validate({**given, "hvac": hvac, "periods": periods})
    return load_campaign(config, zones, steps, readings=SimpleNamespace(usable=readings), checking_only=only)
