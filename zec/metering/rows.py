"""Bills or daily meter readings, as the baseline model sees them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

DAY = np.timedelta64(1, "D")
MONTH_DAYS = 365.25 / 12
_MOST_NAMED = 8


@dataclass(frozen=True)
class Rows:
    """One period's rows in time order. What the file does not give is None."""

    source: str
    places: np.ndarray
    """Where each row stands in its source, such as "line 7"."""
    energy: np.ndarray
    x: dict[str, np.ndarray]
    temperature: np.ndarray | None = None
    days: np.ndarray | None = None
    first: np.ndarray | None = None
    """The first day of each row, as datetime64[D]. Rows that have it also have `days`."""
    dates: np.ndarray | None = None
    """The date by which the user knows each row: the day itself, or the date on the bill."""

    def __len__(self) -> int:
        return len(self.energy)

    def take(self, which: np.ndarray) -> Rows:
        """The rows that a mask or a list of positions picks."""
        held = {field.name: getattr(self, field.name) for field in fields(self)}
        picked: dict[str, Any] = {name: a[which] for name, a in held.items() if isinstance(a, np.ndarray)}
        return replace(self, x={name: column[which] for name, column in self.x.items()}, **picked)

    @property
    def lengths(self) -> np.ndarray:
        """Each row's days, or 1 if they are not known."""
        return np.ones(len(self)) if self.days is None else self.days

    @property
    def daily(self) -> bool:
        return self.first is not None and bool((self.lengths == 1).all())

    @property
    def weekdays(self) -> np.ndarray:
        """0 for Monday to 6 for Sunday."""
        assert self.first is not None
        return (self.first.astype(int) + 3) % 7  # day 0, 1 January 1970, was a Thursday

    @property
    def steps(self) -> np.ndarray:
        """Each row's place in time, in rows of the usual length, so that a missing row leaves a gap."""
        if self.first is None:
            return np.arange(len(self))
        missing = (np.diff(self.first).astype(int) - self.lengths[:-1]) / np.median(self.lengths)
        return np.cumsum([0, *(1 + np.round(missing).clip(0))]).astype(int)

    def name(self, row: int | np.integer) -> str:
        """A row as messages name it."""
        return str(self.places[row]) if self.dates is None else f"{self.places[row]} ({self.dates[row]})"

    def listed(self, details: Sequence[str] | None = None) -> str:
        """The names of the first few rows, each with its detail."""
        names = [
            self.name(row) + (details[row] if details else "") for row in range(min(len(self), _MOST_NAMED))
        ]
        return ", ".join(names) + (f" and {len(self) - len(names)} more" if len(self) > len(names) else "")
