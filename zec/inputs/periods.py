"""A period: whole days on the simulation's clock, and the lead-in before them."""

from dataclasses import dataclass
from datetime import date, timedelta

import pandas as pd


@dataclass(frozen=True)
class Period:
    """Both ends are inclusive."""

    first: date
    last: date
    lead_in: int
    """Days held at the measured temperatures before `first`."""

    @property
    def start(self) -> date:
        """The first simulated day."""
        return self.first - timedelta(days=self.lead_in)

    @property
    def days(self) -> int:
        """The length without the lead-in."""
        return (self.last - self.first).days + 1

    def step_ends(self, steps_per_hour: int) -> pd.DatetimeIndex:
        """The end of every step, from the start of the lead-in."""
        step = pd.Timedelta(minutes=60 // steps_per_hour)
        count = (self.lead_in + self.days) * 24 * steps_per_hour
        return pd.date_range(pd.Timestamp(self.start) + step, periods=count, freq=step)

    def __str__(self) -> str:
        return f"{self.first} to {self.last}"
