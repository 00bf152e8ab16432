"""Cut the baseline and the reporting period out of the rows, and see that they belong together."""

from dataclasses import replace
from datetime import date

import numpy as np

from zec.errors import InputError
from zec.metering.rows import DAY, Rows

Day = str | date


def as_day(given: Day, option: str) -> np.datetime64:
    try:
        return np.datetime64(date.fromisoformat(str(given)[:10]))
    except ValueError:
        raise InputError(f"{option}: '{given}' is not a date. Write it as 2024-01-31.") from None


def between(rows: Rows, ends: tuple[Day, Day] | None, option: str) -> Rows:
    """The rows dated from the first to the last day, both included."""
    if ends is None:
        return rows
    dates, (first, last) = _dates(rows, option), (as_day(end, option) for end in ends)
    return _kept(rows, (dates >= first) & (dates <= last), f"{option} {first} {last}")


def split_at(baseline: Rows, reporting: Rows, day: Day, notes: list[str]) -> tuple[Rows, Rows]:
    """The rows that end before the day, and those that start on it or later."""
    split = as_day(day, "--split")
    for rows in (baseline, reporting):
        _dates(rows, "--split")
    assert baseline.first is not None and reporting.first is not None
    before = baseline.first + np.round(baseline.lengths).astype(int) * DAY <= split
    if (across := ~before & (baseline.first < split)).any():
        notes.append(
            f"{baseline.source}: left out for lying across the split: {baseline.take(across).listed()}."
        )
    option = f"--split {split}"
    return _kept(baseline, before, option), _kept(reporting, reporting.first >= split, option)


def matched(baseline: Rows, reporting: Rows, notes: list[str]) -> tuple[Rows, Rows]:
    """The two periods with the same knowledge of their rows' lengths."""
    if baseline.dates is not None and reporting.dates is not None:
        shared = np.isin(reporting.dates, baseline.dates)
        if shared.any():
            notes.append(
                f"{reporting.source}: the baseline holds the same dates: {reporting.take(shared).listed()}."
            )
    # Days given as an x column have a slope of their own, so the base load must not count them again.
    if any(np.array_equal(column, baseline.lengths) for column in baseline.x.values()):
        return replace(baseline, days=None, first=None), replace(reporting, days=None, first=None)
    if (baseline.days is None) != (reporting.days is None) or (baseline.daily and reporting.first is None):
        lacking, other = (baseline, reporting) if baseline.days is None else (reporting, baseline)
        raise InputError(
            f"{lacking.source}: the rows have no dates or numbers of days, though those of "
            f"{other.source} do. Add a column of dates or of days."
        )
    usual = [np.median(rows.lengths) for rows in (baseline, reporting)]
    if (usual[0] == 1) != (usual[1] == 1) or (baseline.daily and not reporting.daily):
        raise InputError(
            f"{reporting.source}: its rows are about {usual[1]:.0f} days long and the baseline's "
            f"{usual[0]:.0f}. Give daily readings for both periods, or bills for both."
        )
    return baseline, reporting


def _dates(rows: Rows, option: str) -> np.ndarray:
    if rows.dates is None:
        raise InputError(
            f"{rows.source}: {option} needs dates, and no column holds any. Name one with --date."
        )
    return rows.dates


def _kept(rows: Rows, which: np.ndarray, option: str) -> Rows:
    if not which.any():
        raise InputError(
            f"{rows.source}: {option} leaves a period without rows. They run from {rows.name(0)} to "
            f"{rows.name(-1)}. Choose dates inside that."
        )
    return rows.take(which)
