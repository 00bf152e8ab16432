"""The clock that a file names, and its stamps in UTC."""

import re
from datetime import datetime, timedelta, timezone, tzinfo

import numpy as np
import pandas as pd

from zec.errors import InputError
from zec.inputs.stamps import rows_by_code

# CST, IST and BST each stand for several clocks, so they count only where the user's time zone has them.
_HOURS = {
    **{"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2},
    **{"EEST": 3, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AKST": -9},
    **{"AKDT": -8, "HST": -10, "JST": 9, "KST": 9, "AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10},
    **{"AEDT": 11, "NZST": 12, "NZDT": 13, "SAST": 2},
}
_SUMMER_TIME = {
    **{"WEST": "Europe/Lisbon", "BST": "Europe/London", "CEST": "Europe/Paris", "MESZ": "Europe/Berlin"},
    **{"EEST": "Europe/Athens", "EDT": "America/New_York", "CDT": "America/Chicago", "MDT": "America/Denver"},
    **{"PDT": "America/Los_Angeles", "AEDT": "Australia/Sydney", "NZDT": "Pacific/Auckland"},
}
_QUARTER_US = 900_000_000
_HOUR = np.timedelta64(1, "h")


class ClockError(ValueError):
    """A stamp, at `position`, that the clock never showed."""

    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position


def user_clock(name: str) -> tzinfo:
    """The clock of an IANA name or of an offset such as UTC+1."""
    from zec.config.base import clock  # loads pydantic, which a plain file does without

    try:
        return clock(name)
    except ValueError as error:
        raise InputError(f"timezone: {error}") from None


def named_clock(text: str, local: tzinfo | None) -> tzinfo | None:
    """The clock that a header or the end of a stamp names: GMT-04:00, +0200, Europe/Paris, EDT, CET/CEST."""
    text = text.replace("−", "-")
    offset = re.search(r"(?:UTC|GMT|^|\()\s*([+-]\s*\d\d?(?::?\d\d)?)(?![\d.,])", text, re.I)
    place = re.search(
        r"\b(?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific)/[\w/-]+", text, re.I
    )
    for name in filter(None, [place and place[0].title(), offset and f"UTC{offset[1]}"]):
        try:
            return user_clock(name)
        except InputError:
            continue
    hours: dict[str, float] = dict(_HOURS)
    for moment in (datetime(2020, month, 15, tzinfo=local) for month in (1, 7) if local):
        hours[moment.tzname() or ""] = (moment.utcoffset() or timedelta()) / timedelta(hours=1)
    # In small letters only a last word counts, and not one that is also English.
    said = re.findall(r"(?<![A-Za-z])[A-Z]+(?![A-Za-z])", text)
    said = said or [word.upper() for word in re.findall(r"(?i)(?<![a-z])(?!wes?t)([a-z]+)(?:[)\]/]|$)", text)]
    known = [word for word in said if word in hours] or re.findall(r"(?<![A-Z])UTC(?![A-Z])", text.upper())
    if len(set(said) & {*hours, "CST", "BST"}) > 1 and "/" in text:
        return next((user_clock(_SUMMER_TIME[word]) for word in said if word in _SUMMER_TIME), local)
    if len(known) > 1 and re.search(r"\(.*\)", text):
        known = known[-1:]
    if not known or re.search(r"(?:UTC|GMT)\s*[+-]\s*\d", text, re.I):
        return None
    return timezone(timedelta(hours=hours[known[0]]), known[0])


def follows(named: tzinfo, local: tzinfo, naive: pd.DatetimeIndex) -> bool:
    """Whether stamps headed by a name such as CET in fact follow the local clock through a change."""
    if named.tzname(None) not in {datetime(2020, month, 15, tzinfo=local).tzname() for month in (1, 7)}:
        return False
    if len(naive) < 3 or local.utcoffset(None) is not None:
        return False
    aware = naive.tz_localize(local, ambiguous=np.ones(len(naive), bool), nonexistent="NaT")
    if aware.hasnans:
        return False
    true_steps = np.abs(np.diff(aware.tz_convert(None)))
    steps = np.abs(np.diff(naive))
    usual = np.median(steps[steps > np.timedelta64(0, "s")]) if naive[0] != naive[-1] else _HOUR
    skipped = (true_steps < steps) & (true_steps <= usual) & (steps > usual)
    twice = naive[naive.tz_localize(local, ambiguous="NaT").isna()]
    return bool(
        skipped.any()
        or (twice.has_duplicates and not naive.difference(twice).empty and naive.duplicated().mean() < 0.2)
    )


def to_utc(
    naive: pd.DatetimeIndex, zone: tzinfo, series: np.ndarray | None = None
) -> tuple[pd.DatetimeIndex, list[str]]:
    """Stamps in the file's order to UTC, and notes. `series` tells the sensors of a long table apart."""
    if zone.utcoffset(None) is not None:
        return naive.tz_localize(zone).tz_convert("UTC"), []
    utc = _where_certain(naive, zone)
    if not (rows := np.flatnonzero(np.isnat(utc))).size:
        return pd.DatetimeIndex(utc, tz="UTC"), []
    odd = naive[rows]
    skipped = odd.tz_localize(zone, ambiguous=np.ones(len(odd), bool), nonexistent="NaT").isna()
    _refuse_skipped(naive, rows[skipped], zone)
    first_pass, notes = np.ones(len(rows), bool), {}
    series = np.zeros(len(naive), int) if series is None else series
    by_series = [naive.to_numpy()[own] for own in rows_by_code(series)]
    nights = pd.DataFrame({"series": series[rows], "night": odd.round("D")})[~skipped]
    for (sensor, _), night in nights.groupby(["series", "night"]):
        own, times = by_series[sensor], odd.to_numpy()[night.index]
        way = -1 if (np.diff(own) < np.timedelta64(0, "s")).mean() > 0.5 else 1
        first_pass[night.index] = passes = _first_pass(times[::way], own.min() < times.min())[::way]
        if passes.all() and (own > times.max()).any() and own[own > times.max()].min() - times.max() <= _HOUR:
            day = odd[night.index[0]].date()
            notes[day] = (
                f"the clocks of {zone} went back on {day}, but the file repeats no hour. "
                "If the logger ignores daylight saving, name its clock with `timezone`, such as "
                f"{_offset_before(odd[night.index[0]], zone)}."
            )
    utc[rows] = odd.tz_localize(zone, ambiguous=first_pass, nonexistent="shift_forward").tz_convert(None)
    return pd.DatetimeIndex(utc, tz="UTC"), list(notes.values())


def _where_certain(naive: pd.DatetimeIndex, zone: tzinfo) -> np.ndarray:
    """UTC, and NaT for stamps that daylight saving skips or repeats."""
    # Clocks change on quarter hours, so close readings share one look-up.
    quarters = naive.as_unit("us").asi8 // _QUARTER_US
    first, last = quarters.min(), quarters.max()
    grid, places = (
        (np.arange(first, last + 1), quarters - first)
        if last - first < len(naive)
        else (quarters, slice(None))
    )
    local = (grid * _QUARTER_US).view("datetime64[us]")
    utc = pd.DatetimeIndex(local).tz_localize(zone, ambiguous="NaT", nonexistent="NaT").tz_convert(None)
    return naive.to_numpy() + (utc.to_numpy() - local)[places]


def _first_pass(times: np.ndarray, has_earlier: bool) -> np.ndarray:
    """Which stamps of the repeated hour were taken before the clocks went back."""
    if (back := np.flatnonzero(np.diff(times) < np.timedelta64(0, "s"))).size:
        return np.arange(len(times)) <= back[0]
    same = pd.Series(times).groupby(times)
    if (same.size() > 1).any():  # hourly readings, or a table sorted by its local stamps
        return (same.cumcount() < same.transform("size") / 2).to_numpy()
    return np.full(len(times), has_earlier)


def _refuse_skipped(naive: pd.DatetimeIndex, rows: np.ndarray, zone: tzinfo) -> None:
    for stamp in naive[rows].unique():
        after = stamp.tz_localize(zone, nonexistent="shift_forward").tz_localize(None)
        # Some loggers write the moment of the change by the old clock.
        if after - stamp != _HOUR or after in naive:
            raise ClockError(
                f"{stamp} does not exist in {zone}, whose clocks went forward that night, so the logger "
                f"keeps another clock. Name it with `timezone`, such as {_offset_before(stamp, zone)}.",
                int(rows[naive[rows] == stamp][0]),
            )


def _offset_before(change: pd.Timestamp, zone: tzinfo) -> str:
    offset = (change - pd.Timedelta(days=2)).tz_localize(zone).strftime("%z")
    return f"UTC{offset[:3]}:{offset[3:]}"
