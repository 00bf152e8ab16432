"""The EPW format: a file to a site and a table of rows, and back."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from zec.errors import InputError
from zec.files import decode, read_bytes

LIMIT_MB = 200
HOUR = pd.Timedelta(hours=1)

# The fields after the date and the source flags, each with the code that marks it as missing.
MISSING = {
    "dry_bulb": 99.9,
    "dew_point": 99.9,
    "humidity": 999,
    "pressure": 999999,
    "extraterrestrial_horizontal": 9999,
    "extraterrestrial_normal": 9999,
    "infrared": 9999,
    "ghi": 9999,
    "dni": 9999,
    "dhi": 9999,
    "global_illuminance": 999999,
    "direct_illuminance": 999999,
    "diffuse_illuminance": 999999,
    "zenith_luminance": 9999,
    "wind_direction": 999,
    "wind_speed": 999,
    "total_cover": 99,
    "opaque_cover": 99,
    "visibility": 9999,
    "ceiling": 99999,
    "observed": 9,
    "weather_codes": 999999999,
    "precipitable_water": 999,
    "aerosol": 0.999,
    "snow_depth": 999,
    "days_since_snow": 99,
    "albedo": 999,
    "rain": 999,
    "rain_hours": 99,
}
_DATE = ["year", "month", "day", "hour", "minute"]
_FIRST_ROW = re.compile(r'^[ "]*[\d.]+[ "]*([,;\t])[ "]*[\d.]+[ "]*\1', re.M)


@dataclass(frozen=True)
class Site:
    """Where the weather was taken, and the header lines that are passed on."""

    name: str
    latitude: float
    longitude: float
    utc_offset: float
    """Hours that the file's standard time is ahead of UTC."""
    altitude: float
    ground: str = "GROUND TEMPERATURES,0"
    comments: tuple[str, str] = ("", "")


def read_epw(path: Path) -> tuple[Site, pd.DataFrame]:
    """The site, and the rows in the file's order, indexed by line number, with NaN for what is missing."""
    content = read_bytes(path, LIMIT_MB)
    text = unicodedata.normalize("NFKC", decode(content, path)).lstrip("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    first_row = _FIRST_ROW.search(text)
    head = text[: first_row.start()] if first_row else text[:10_000]
    separator = first_row[1] if first_row else ","
    site = _site(path, head, separator)
    if not first_row:
        raise InputError(f"{path}: there are no weather rows below the header. Get the file again.")
    return site, _rows(path, text[first_row.start() :], separator, first_line=head.count("\n") + 1)


def _site(path: Path, head: str, separator: str) -> Site:
    lines: dict[str, list[str]] = {}
    for line in head.split("\n"):
        cells = [cell.strip() for cell in next(csv.reader([line[:50_000]], delimiter=separator), [])]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            lines.setdefault(cells[0].upper(), cells[1:])
    if "LOCATION" not in lines:
        raise InputError(
            f"{path}: this is not an EPW file, which starts with a LOCATION line. "
            "To make one from a weather station's table, run zec weather."
        )
    place = lines["LOCATION"]
    try:
        latitude, longitude, offset, altitude = (float(cell.replace(",", ".")) for cell in place[5:9])
    except ValueError:
        latitude = longitude = offset = altitude = np.nan
    if not (abs(latitude) <= 90 and abs(longitude) <= 180 and -12 <= offset <= 14 and -500 < altitude < 9000):
        raise InputError(
            f"{path}, LOCATION line: fields 7 to 10 must be latitude, longitude, time zone in hours and "
            f"altitude in m, but are '{', '.join(place[5:9])}'. Correct them."
        )
    ground = ",".join(cell.replace(",", ".") for cell in lines.get("GROUND TEMPERATURES") or ["0"])
    first, second = (",".join(lines.get(f"COMMENTS {number}", [])) for number in (1, 2))
    return Site(
        place[0], latitude, longitude, offset, altitude, f"GROUND TEMPERATURES,{ground}", (first, second)
    )


def _rows(path: Path, body: str, separator: str, first_line: int) -> pd.DataFrame:
    names = [*_DATE, "flags", *MISSING]
    body = body.replace("'", "").replace('"', "")
    if separator != ",":
        body = body.replace(",", ".").replace(separator, ",")
    # The added header lets rows have fewer fields than it, or more.
    table = pd.read_csv(
        io.StringIO(",".join(names) + "\n" + body),
        usecols=[name for name in names if name != "flags"],
        index_col=False,
        skip_blank_lines=False,
        low_memory=False,
    )
    table.index += first_line
    table = table.dropna(how="all")
    for name in table.select_dtypes(exclude="number"):
        table[name] = pd.to_numeric(table[name], errors="coerce")
    table = table.astype(float)
    table = table[table.notna().any(axis=1)]
    table["minute"] = table["minute"].fillna(0)
    _check_dates(path, table)
    values = table[list(MISSING)].to_numpy()
    known = np.isfinite(values) & (values < np.array(list(MISSING.values())))
    rows = pd.DataFrame(np.where(known, values, np.nan), table.index, list(MISSING))
    return pd.concat([table[_DATE].astype(int), rows], axis=1)


def _check_dates(path: Path, table: pd.DataFrame) -> None:
    limits = {"year": (0, 9999), "month": (1, 12), "day": (1, 31), "hour": (1, 24), "minute": (0, 60)}
    for name, (low, high) in limits.items():
        wrong = ~table[name].between(low, high) | (table[name] % 1 != 0)
        if wrong.any():
            raise InputError(
                f"{path}, line {wrong.idxmax()}: the {name} must be a whole number from {low} to {high}. "
                "A row starts with year, month, day, hour and minute. Correct it."
            )


def format_epw(site: Site, hours: pd.DataFrame) -> str:
    """An EPW of consecutive whole days, from a table indexed by the end of each hour."""
    starts = pd.DatetimeIndex(hours.index) - HOUR
    first, last = starts[0], starts[-1]
    name = re.sub(r'[\s,"]+', " ", site.name)
    header = [
        f"LOCATION,{name},-,-,zec,-,{site.latitude},{site.longitude},{site.utc_offset},{site.altitude}",
        "DESIGN CONDITIONS,0",
        "TYPICAL/EXTREME PERIODS,0",
        site.ground,
        # Without this Yes the engine skips 29 February.
        f"HOLIDAYS/DAYLIGHT SAVINGS,{'Yes' if starts.is_leap_year.any() else 'No'},0,0,0",
        *(f"COMMENTS {number},{' '.join(text.split())}" for number, text in enumerate(site.comments, 1)),
        f"DATA PERIODS,1,1,Data,{first.day_name()},{first:%m/%d/%Y},{last:%m/%d/%Y}",
    ]
    values = hours.reindex(columns=list(MISSING)).fillna(MISSING).to_numpy()
    dates = np.column_stack([starts.year, starts.month, starts.day, starts.hour + 1])
    row = "%d,%d,%d,%d,60,?," + ",".join("%09d" if name == "weather_codes" else "%.10g" for name in MISSING)
    return "\n".join([*header, *(row % tuple(cells) for cells in np.hstack([dates, values]).tolist()), ""])
