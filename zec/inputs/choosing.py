"""Choose calibration and checking periods from what each day of a campaign offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from zec.inputs.periods import Period

LONGEST_CHECKING = 14
LONGEST_CALIBRATION = 7
MOST_CALIBRATIONS = 5
DAYS_PER_CALIBRATION = 6
CHECKING_SHARE = 0.4
"""The checking period's part of the free oscillation, in a campaign too short to give it two weeks."""
NEARLY = 0.95
"""Days that offer this share of the best are as good, and their place in the campaign decides."""


@dataclass(frozen=True, eq=False)
class Calendar:
    """Consecutive days. No temperature enters it, so the choice cannot favour days that fit well."""

    first: date
    held: np.ndarray
    """The days with weather and readings."""
    worth: np.ndarray
    """The share of each day's measured zones and hours that could be scored."""

    def within(self, spans: Sequence[tuple[date, date]]) -> np.ndarray:
        """The days of any of these spans."""
        days = self.first.toordinal() + np.arange(len(self.held))
        inside = np.zeros(len(days), bool)
        for first, last in spans:
            inside |= (days >= first.toordinal()) & (days <= last.toordinal())
        return inside

    def period(self, start: int, stop: int, lead_ins: np.ndarray) -> Period:
        """The days from start to before stop, less those at either end that offer little."""
        worth = self.worth[start:stop]
        useful = start + np.flatnonzero(worth > 0.15 * worth.max())
        first, last = (self.first + timedelta(days=int(day)) for day in useful[[0, -1]])
        return Period(first, last, int(lead_ins[useful[0]]))


def choose_checking(calendar: Calendar, lead_in: int, taken: Sequence[Period], share: float) -> Period | None:
    """The latest of the best stretches clear of `taken`. All but `share` is left for calibration."""
    lead_ins = _lead_ins(calendar.held, lead_in)
    clear = calendar.held & ~calendar.within([(period.start, period.last) for period in taken])
    lengths = np.arange(1, LONGEST_CHECKING + 1)
    for wanted in _wanted_lead_ins(calendar.held, lead_in):
        worth = np.where(clear & (lead_ins >= wanted), calendar.worth, np.nan)
        merit = np.array([_sums(worth, length)[: len(worth)] for length in lengths.tolist()])
        if share < 1:
            # The days just after it are lost too: they are the lead-in of whatever follows.
            total = np.concatenate([[0], np.nancumsum(worth)])
            starts = np.arange(len(worth))
            lost = total[np.minimum(starts + lengths[:, None] + wanted, len(worth))] - total[starts]
            merit = np.minimum(merit / share, (total[-1] - lost) / (1 - share))
        if merit.max() > 1e-9:
            stop, length = max(
                (start + row + 1, row + 1)
                for row, start in np.argwhere(merit >= NEARLY * merit.max()).tolist()
            )
            return calendar.period(stop - length, stop, lead_ins)
    return None


def choose_calibration(calendar: Calendar, lead_in: int, checking: Period) -> tuple[Period, ...]:
    """A few periods spread over the campaign. Neither they nor their lead-ins touch the checking period."""
    held = calendar.held & ~calendar.within([(checking.first, checking.last)])
    lead_ins = _lead_ins(held, lead_in)
    for wanted in _wanted_lead_ins(calendar.held, lead_in):
        worth = np.where(held & (lead_ins >= wanted), calendar.worth, np.nan)
        if (worth > 0).any():
            return tuple(calendar.period(start, stop, lead_ins) for start, stop in _spread(worth))
    return ()


def _spread(worth: np.ndarray) -> list[tuple[int, int]]:
    """Cut the campaign into parts that offer the same, and take the best days in the middle of each."""
    # The cube makes a few unheated days outweigh a season of short pauses.
    weight = np.cumsum(np.nan_to_num(worth / np.nanmax(worth)) ** 3)
    count = int(np.clip((worth > 0).sum() // DAYS_PER_CALIBRATION, 1, MOST_CALIBRATIONS))
    marks = np.searchsorted(weight, weight[-1] * np.arange(1, 2 * count) / (2 * count))
    edges = [0, *(marks[1::2] + 1), len(worth)]
    picks = []
    for low, high, middle in zip(edges, edges[1:], marks[::2], strict=False):
        if (best := _best_up_to(worth[low:high], LONGEST_CALIBRATION)) <= 0:
            continue
        for length in range(LONGEST_CALIBRATION, 0, -1):
            starts = low + np.flatnonzero(_sums(worth[low:high], length) >= NEARLY * best)
            if len(starts):
                start = int(starts[np.abs(starts + length // 2 - middle).argmin()])
                picks.append((best, start, start + length))
                break
    return [(start, stop) for best, start, stop in picks if best >= 0.4 * max(picks)[0]]


def _sums(worth: np.ndarray, length: int) -> np.ndarray:
    """What `length` days from each day on offer; 0 if one of them is barred (NaN)."""
    padded = np.append(worth, np.full(length, np.nan))
    return np.nan_to_num(np.convolve(padded, np.ones(length), "valid"))


def _best_up_to(worth: np.ndarray, longest: int) -> float:
    return max(_sums(worth, length).max() for length in range(1, longest + 1))


def _lead_ins(held: np.ndarray, longest: int) -> np.ndarray:
    """For each day, how many days just before it are held."""
    days = np.arange(len(held))
    last_break = np.maximum.accumulate(np.where(held, -1, days))
    return np.clip(days - last_break - 1, 0, longest)


def _wanted_lead_ins(held: np.ndarray, longest: int) -> range:
    """The lead-ins to try in turn. A short campaign spends at most a third of its days on one."""
    return range(int(np.clip(held.sum() // 3, 1, longest)), -1, -1)
