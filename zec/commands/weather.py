"""`zec weather`: a weather station's table to an EPW."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import pandas as pd

from zec.config.base import clock
from zec.errors import InputError
from zec.files import write_atomically
from zec.inputs.epw import Site, format_epw
from zec.inputs.series import read_series
from zec.inputs.spans import days_between, describe_days, standard_offset
from zec.inputs.station import station_weather
from zec.inputs.weather import hour_ends


def weather(
    station_file: str | Path,
    *,
    latitude: float,
    longitude: float,
    altitude: float = 0,
    timezone: str | None = None,
    output: str | Path | None = None,
    columns: Mapping[str, str | float] | None = None,
    units: Mapping[str, str] | None = None,
    stamp: Literal["instant", "start", "end"] = "instant",
    dayfirst: bool | None = None,
    utc_offset: float | None = None,
) -> pd.DataFrame:
    """Write an EPW of the table's whole days, and return its rows by the end of each hour.

    `timezone` is the table's clock and `utc_offset` the EPW's. `columns` and `units` are keyed by quantity,
    and needed only where the headers leave them open. The result's `attrs` hold `output` and `notes`.
    """
    path = Path(station_file)
    target = Path(output) if output else Path(f"{path.stem.replace('*', '') or 'weather'}.epw")
    if target.exists():
        raise InputError(f"{target}: this file exists. Remove it, or choose another name with --output.")
    for option, value, low, high in [
        ("latitude", latitude, -90, 90),
        ("longitude", longitude, -180, 180),
        ("altitude", altitude, -450, 8900),
        ("utc-offset", utc_offset or 0, -12, 14),
    ]:
        if not low <= value <= high:
            raise InputError(f"--{option}: {value:g} is impossible. Give a number from {low} to {high}.")
    if stamp not in ("instant", "start", "end"):
        raise InputError(f"--stamp: '{stamp}' is unknown. Choose from: instant, start, end.")
    try:
        clock(timezone or "UTC")
    except ValueError as error:
        raise InputError(f"--timezone: {error}") from None

    table = read_series(path, timezone=timezone, dayfirst=dayfirst)
    if pd.DatetimeIndex(table.index).tz is None:
        raise InputError(f"{path}: the table does not say which clock it keeps. Give it with --timezone.")
    if utc_offset is None:
        # Stations log in UTC all over the world, so UTC says nothing of the site's own time.
        local = timezone and timezone.strip().upper() not in ("UTC", "GMT")
        utc_offset = standard_offset(str(timezone), table.index[-1].year) if local else round(longitude / 15)
    credit = f"Made by zec weather from {path.name}"
    site = Site(path.stem, latitude, longitude, utc_offset, altitude, comments=(credit, ""))
    made = station_weather(path, table, site, columns or {}, units or {}, stamp)

    days = sorted(made.days)
    hours = made.hours.loc[hour_ends(days)]
    write_atomically(target, format_epw(site, hours))
    notes = made.notes
    if skipped := set(days_between(days[0], days[-1])) - made.days:
        notes.append(
            f"Weather: left out for their gaps: {describe_days(skipped)}. zec will not use these days."
        )
    result = hours.dropna(axis=1, how="all").rename_axis("time")
    result.attrs = {"output": target, "notes": notes, "days": describe_days(days), "utc_offset": utc_offset}
    return result
