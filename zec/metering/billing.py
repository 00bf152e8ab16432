"""Work out which days each row covers, from whatever dates and day counts the file gives."""

from dataclasses import replace

import numpy as np

from zec.errors import InputError
from zec.metering.rows import DAY, MONTH_DAYS, Rows

# A bill's date can lag its reading, so bills that are placed by a date and a day count may seem to overlap.
_SLACK_DAYS = 3
_MONTH = np.timedelta64(1, "M")


def place_in_time(
    rows: Rows, starts: np.ndarray | None, marks: str, earlier: Rows | None, notes: list[str]
) -> Rows:
    """Rows in date order, with `first` and `days` filled in. `earlier` is the baseline, if read already."""
    assert rows.dates is not None
    dates, steps = rows.dates, np.diff(rows.dates).astype(int)
    _refuse_overlap(rows, (steps == 0) * 1, "has the same date as")
    if starts is not None:
        return _between_dates(rows, starts)
    if rows.days is not None:
        days = np.round(rows.days).astype(int)
        opens = marks == "start" or (not marks and np.sum(steps == days[:-1]) > np.sum(steps == days[1:]))
        first = dates if opens else dates - (days - 1) * DAY
        _refuse_overlap(rows, _shared_days(first, days), slack=_SLACK_DAYS)
        return replace(rows, first=first)
    usual = np.median(steps) if len(steps) > 2 or (len(steps) and not earlier) else MONTH_DAYS
    if earlier and len(steps) <= 2:
        usual = np.median(earlier.lengths)
    if usual < 4:
        return replace(rows, first=dates, days=np.ones(len(rows)))
    months, span = dates.astype("datetime64[M]"), round(usual / MONTH_DAYS)
    opening, closing = (dates == months).all(), (dates + DAY == months + _MONTH).all()
    if span and (opening or closing):
        first_month = months if opening and marks != "end" else months + (int(closing) - span) * _MONTH
        first, after = first_month.astype(dates.dtype), (first_month + span * _MONTH).astype(dates.dtype)
        _refuse_overlap(rows, _shared_days(first, (after - first).astype(int)))
        return replace(rows, first=first, days=(after - first).astype(float))
    return _from_steps(rows, round(usual), marks == "start", earlier, notes)


def _between_dates(rows: Rows, starts: np.ndarray) -> Rows:
    assert rows.dates is not None
    days = (rows.dates - starts).astype(int)
    if (backwards := np.flatnonzero(days < 0)).size:
        raise InputError(
            f"{rows.source}, {rows.name(backwards[0])}: the bill ends before it starts, on "
            f"{starts[backwards[0]]}. Correct its dates."
        )
    # The day of a reading is often written on both bills that it separates.
    between = (starts[1:] - rows.dates[:-1]).astype(int)
    inclusive = np.sum(between == 1) >= np.sum(between == 0) or not days.all()
    _refuse_overlap(rows, (1 - between) * (between < 0) if inclusive else -between)
    return replace(rows, first=starts, days=days + float(inclusive) if rows.days is None else rows.days)


def _from_steps(rows: Rows, usual: int, opens: bool, earlier: Rows | None, notes: list[str]) -> Rows:
    """Each bill runs from one date to the next, except where its use shows that a bill is missing."""
    assert rows.dates is not None
    steps = np.diff(rows.dates).astype(int)
    lead = (rows.dates[0] - earlier.dates[-1]).astype(int) if earlier and earlier.dates is not None else 0
    follows_on = not opens and 0.7 * usual < lead < 1.3 * usual
    days = np.append(steps, usual) if opens else np.append(lead if follows_on else usual, steps)
    guessed = [] if follows_on else [len(rows) - 1 if opens else 0]
    for row in np.flatnonzero(days > 1.6 * usual):
        beside = [near for near in (row - 1, row + 1) if 0 <= near < len(rows)]
        if not rows.energy[row] > np.mean(rows.energy[beside] / days[beside]) * np.sqrt(days[row] * usual):
            days[row] = usual
            guessed.append(int(row))
    if guessed and set(steps) != {usual}:
        notes.append(
            f"{rows.source}: the dates do not give the length of {rows.take(np.sort(guessed)).listed()}, "
            f"which is taken as {usual} days. Add a column of days to be exact."
        )
    return replace(
        rows, first=rows.dates if opens else rows.dates - (days - 1) * DAY, days=days.astype(float)
    )


def _shared_days(first: np.ndarray, days: np.ndarray) -> np.ndarray:
    return days[:-1] - np.diff(first).astype(int)


def _refuse_overlap(rows: Rows, shared: np.ndarray, cause: str = "", slack: int = 0) -> None:
    if (found := np.flatnonzero(shared > slack)).size:
        row = found[0]
        cause = cause or f"shares {shared[row]} day{'s' * int(shared[row] > 1)} with"
        raise InputError(
            f"{rows.source}, {rows.name(row + 1)}: this row {cause} {rows.name(row)}, so the two overlap and "
            "their energy would count twice. Correct the dates, or delete one of the rows."
        )
