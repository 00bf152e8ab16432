"""Mend in hourly weather what the engine would misread in silence, and mark what cannot be mended."""

from pathlib import Path

import numpy as np
import pandas as pd

from zec.errors import InputError
from zec.inputs.epw import HOUR, Site
from zec.inputs.spans import HOUR_S
from zec.inputs.stamps import seconds

LONGEST_FILL_HOURS = 3
NEEDED = {
    "dry_bulb": "air temperature",
    "humidity": "humidity",
    "wind_speed": "wind speed",
    "dni": "direct radiation",
    "dhi": "diffuse radiation",
}
"""What a run cannot do without, besides infrared radiation or sky cover."""
POSSIBLE = {
    "dry_bulb": (-90, 60),
    "dew_point": (-90, 40),
    "humidity": (0, 110),
    "infrared": (40, 700),
    "ghi": (-50, 1500),
    "dni": (-50, 1500),
    "dhi": (-50, 1500),
    "wind_direction": (0, 360),
    "wind_speed": (0, 40),
    "total_cover": (0, 10),
    "opaque_cover": (0, 10),
    "rain": (0, 900),
}
_RADIATION = ["ghi", "dni", "dhi"]
_MAGNUS = 17.625, 243.04

Mends = dict[str, pd.DatetimeIndex]
"""What was done, and to which hours."""


def standard_pressure(altitude: float) -> float:
    """Pa, in the standard atmosphere."""
    return 101325 * (1 - 2.25577e-5 * altitude) ** 5.2559


def mend_units(path: Path, site: Site, hours: pd.DataFrame) -> Mends:
    """Bring one file's hours to the EPW's units, in place, and blank what is impossible."""
    _refuse_foreign_units(path, hours)
    mends: Mends = {}

    def change(name: str, where: pd.Series | bool, value: pd.Series | float, what: str) -> None:
        where = hours[name].notna() & where
        if where.any():
            hours[name] = hours[name].mask(where, value)
            mends[what] = pd.DatetimeIndex(hours.index[where])

    ratio = hours["pressure"] / standard_pressure(site.altitude)
    for unit, factor in {"hPa": 100, "kPa": 1000}.items():
        fits = (ratio * factor).between(0.6, 1.7)
        change("pressure", fits, hours["pressure"] * factor, f"pressure was in {unit} and is now in Pa")
    change("pressure", ~hours["pressure"].between(31000, 120000), np.nan, "impossible pressure was dropped")
    if 0 < hours["humidity"].max() <= 1.1:
        change("humidity", True, hours["humidity"] * 100, "humidity was a fraction and is now in percent")
    # An opaque cover that stays low is no fraction where the total cover is in tenths.
    cover = hours[["total_cover", "opaque_cover"]]
    for name in cover if cover.max().max() <= 1 and (cover % 1 > 0).any(axis=None) else ():
        change(name, True, hours[name] * 10, "sky cover was a fraction and is now in tenths")
    # Rows that lack a field have the next one's missing code here, and the engine would let it pour.
    if (code := hours["rain"] == 99).sum() >= 24:
        change("rain", code, np.nan, "a rainfall of 99 mm is a missing-value code and was dropped")

    for name, (low, high) in POSSIBLE.items():
        words = NEEDED.get(name, name.replace("_", " ").replace("ghi", "global radiation"))
        change(name, ~hours[name].between(low, high), np.nan, f"impossible {words} was dropped")
    hours[_RADIATION] = hours[_RADIATION].clip(lower=0)

    temperature = hours["dry_bulb"]
    unchanged = temperature.groupby(temperature.diff().ne(0).cumsum()).transform("size")
    change(
        "dry_bulb", (unchanged >= 48) & (unchanged < len(hours)), np.nan, "a stuck temperature was dropped"
    )
    by_day = hours[_RADIATION].groupby((hours.index - HOUR).normalize()).transform("sum")
    dark = (by_day.sum(axis=1) == 0) & (abs(site.latitude) < 62)
    unsplit = (by_day["dni"] + by_day["dhi"] == 0) & (by_day["ghi"] > 0)
    for name in _RADIATION:
        blank = dark | (unsplit & (name != "ghi"))
        change(name, blank, np.nan, "radiation of zero all day was taken as missing")
    return mends


def _refuse_foreign_units(path: Path, hours: pd.DataFrame) -> None:
    """A wrong unit spoils every row, also those whose values happen to be possible."""
    radiation = hours[_RADIATION].max(axis=1)
    signs = {
        "temperatures are too high for °C": ((hours["dry_bulb"] > 60) | (hours["dew_point"] > 40)).mean()
        > 0.02,
        "radiation is too high for Wh/m²": (radiation > 1500).mean() > 0.02,
        "radiation is too low for Wh/m²": 0 < radiation.max() < 5 and len(hours) > 24 * 7,
        "wind speeds are too high for m/s": (hours["wind_speed"] > 40).mean() > 0.02,
    }
    for sign, found in signs.items():
        if found:
            raise InputError(f"{path}: the {sign}. Check the units, and convert the values.")


def fill_gaps(site: Site, hours: pd.DataFrame) -> Mends:
    """Derive missing values from the others, and bridge short gaps, in place."""
    mends: Mends = {}
    stamps = seconds(hours.index)

    def fill(name: str, values: pd.Series | float, what: str) -> None:
        filled = hours[name].fillna(values)
        where = pd.DatetimeIndex(hours.index[hours[name].isna() & filled.notna()])
        if len(where):
            hours[name] = filled
            mends[what] = where.union(mends.get(what, where))

    def bridge(name: str, longest: int = LONGEST_FILL_HOURS) -> pd.Series:
        return pd.Series(bridged(stamps, hours[name].to_numpy(), (longest + 1) * HOUR_S), hours.index)

    short = f"gaps of up to {LONGEST_FILL_HOURS} hours were interpolated"
    has_rows = hours.notna().any(axis=1)
    if (hours["dni"].isna() | hours["dhi"].isna()).any() and hours[_RADIATION].notna().any(axis=None):
        from zec.inputs.sun import complete_radiation

        for name, values in complete_radiation(site, hours).items():
            fill(str(name), values, "missing radiation was derived from the rest and the sun's position")
    fill("dry_bulb", bridge("dry_bulb"), short)
    b, c = _MAGNUS
    saturated = b * hours["dry_bulb"] / (c + hours["dry_bulb"])
    vapour = np.log(hours["humidity"].clip(1, 100) / 100) + saturated
    fill("dew_point", (c * vapour / (b - vapour)).round(2), "the dew point was derived from the humidity")
    humidity = 100 * np.exp(b * hours["dew_point"] / (c + hours["dew_point"]) - saturated)
    fill("humidity", humidity.clip(upper=100).round(1), "the humidity was derived from the dew point")
    for name in ("dew_point", "humidity", "pressure", "wind_speed", *_RADIATION):
        fill(name, bridge(name), short)
    fill("pressure", round(standard_pressure(site.altitude)), "the pressure was derived from the altitude")
    direction = hours["wind_direction"].ffill().bfill().fillna(180)
    fill("wind_direction", direction, "a missing wind direction is the last one known, or else south")

    # The engine works out missing infrared radiation from the opaque cover, so that is all it needs.
    fill("infrared", bridge("infrared"), short)
    blind = hours["infrared"].isna()
    fill("opaque_cover", hours["total_cover"][blind], "the sky's temperature comes from the total sky cover")
    fill("opaque_cover", bridge("opaque_cover")[blind], short)
    if (blind & hours["opaque_cover"].isna() & has_rows).any():
        from zec.inputs.sun import cloud_cover

        by_day = cloud_cover(site, hours)
        cover = pd.Series(bridged(stamps, by_day.to_numpy(), 48 * HOUR_S), hours.index)
        cover = cover.ffill(limit=24).bfill(limit=24).round(1)
        fill(
            "opaque_cover", cover[blind], "the sky's temperature comes from cloud estimated from the sunshine"
        )
    hours["total_cover"] = hours["total_cover"].fillna(hours["opaque_cover"])
    return mends


def bridged(stamps: np.ndarray, values: np.ndarray, longest_s: float) -> np.ndarray:
    """Values with each gap interpolated, if the known values around it are at most `longest_s` apart."""
    known = ~np.isnan(values)
    if known.all() or not known.any():
        return values
    widths = np.diff(stamps[known], prepend=-np.inf, append=np.inf)
    short = widths[np.searchsorted(stamps[known], stamps)] <= longest_s
    return np.where(~known & short, np.interp(stamps, stamps[known], values[known]).round(2), values)


def lacking(hours: pd.DataFrame) -> pd.DataFrame:
    """For each hour, which of the things that a run needs are missing."""
    lacks = hours[list(NEEDED)].isna().rename(columns=NEEDED)
    lacks["infrared radiation or sky cover"] = hours["infrared"].isna() & hours["opaque_cover"].isna()
    return lacks


def doubts(path: Path, site: Site, hours: pd.DataFrame) -> list[str]:
    """What looks wrong but has no sure mend. Sunshine far from the site's daytime is refused."""
    found = []
    sunshine = hours["ghi"].fillna(hours["dni"] + hours["dhi"]).fillna(0).to_numpy()
    days = (sunshine > 0).sum() / 12
    # The sunshine's mean time of day, taken on a circle, against the site's mean solar noon.
    middles = pd.DatetimeIndex(hours.index).hour.to_numpy() - 0.5
    from_noon = middles - (12 + site.utc_offset - site.longitude / 15)
    late = np.angle(np.sum(sunshine * np.exp(2j * np.pi * from_noon / 24))) * 24 / (2 * np.pi)
    words = (
        f"the sunshine peaks {abs(late):.1f} hours {'after' if late > 0 else 'before'} solar noon at "
        f"longitude {site.longitude:g} in time zone {site.utc_offset:+g}. "
        "Check the time zone, and that longitudes west of Greenwich are negative."
    )
    if abs(late) > (2.5 if days >= 5 else 4):
        raise InputError(f"{path}: {words}")
    if abs(late) > 0.75 and days >= 20:
        found.append(words)
    cover = hours["total_cover"]
    if len(hours) >= 24 * 7 and cover.notna().all() and cover.nunique() == 1:
        found.append("the sky cover never changes. Unless infrared was measured, all nights get a like sky.")
    return found
