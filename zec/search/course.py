"""A period as the search sees it: set-points for the measured zones, and the objective on their loads."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from zec.search.smoothing import fill_gaps, smooth

if TYPE_CHECKING:
    from zec.inputs.campaign import Window

NETTING_HOURS = 4


@dataclass(frozen=True, eq=False)
class Course:
    """Arrays are (steps, measured zones). `setpoints` and `held` cover the lead-in; the rest follow it."""

    window: Window
    steps_per_hour: int
    setpoints: np.ndarray
    held: np.ndarray
    """Where even a free-floating run holds the zone: the lead-in, and while the plant may run."""
    measured: np.ndarray
    scored: np.ndarray
    observed: np.ndarray
    """The scored steps that have a reading of their own."""
    netting: int
    """Steps over which heating and cooling cancel."""

    @classmethod
    def of(cls, window: Window, columns: list[int], steps_per_hour: int, denoise: bool) -> Self:
        """The course of the zones in these columns of a window."""
        temperature, free = window.temperature[:, columns], window.free[:, columns]
        lead = window.period.lead_in * 24 * steps_per_hour
        gap = np.isnan(temperature)
        setpoints = temperature
        if denoise:
            smoothed = [smooth(*window.readings[z], window.free[:, z], steps_per_hour) for z in columns]
            setpoints = np.where(gap | np.isnan(np.transpose(smoothed)), temperature, np.transpose(smoothed))
        held = ~free
        held[:lead] |= ~gap[:lead]
        scored = window.scored[lead:, columns]
        return cls(
            window,
            steps_per_hour,
            fill_gaps(setpoints),
            held,
            temperature[lead:],
            scored,
            scored & window.observed[lead:, columns],
            NETTING_HOURS * steps_per_hour if denoise else 1,
        )

    @property
    def lead(self) -> int:
        return len(self.setpoints) - len(self.measured)

    @cached_property
    def followed(self) -> np.ndarray:
        """Where a zero-energy run holds the zone: everywhere but in gaps in free oscillation."""
        followed = self.held.copy()
        followed[self.lead :] |= ~np.isnan(self.measured)
        return followed

    def less(self, offsets: np.ndarray) -> Self:
        """The course with each sensor's offset taken off."""
        return replace(self, setpoints=self.setpoints - offsets, measured=self.measured - offsets)

    def along(self, temperature: np.ndarray) -> Self:
        """The course on which a zero-energy run follows these temperatures after the lead-in."""
        return replace(
            self, setpoints=np.vstack([self.setpoints[: self.lead], temperature]), measured=temperature
        )

    def holding(self, stretches: np.ndarray) -> Self:
        """The course with these steps treated as if the plant ran."""
        held = self.held.copy()
        held[self.lead :] |= stretches & ~np.isnan(self.measured)
        return replace(self, held=held, scored=self.scored & ~stretches, observed=self.observed & ~stretches)

    @cached_property
    def coarse(self) -> Self:
        """The course at about two steps an hour: good enough for sensitivities, at half the cost."""
        steps = next((n for n in (2, 3) if self.steps_per_hour % n == 0), self.steps_per_hour)
        stride = self.steps_per_hour // steps
        setpoints, measured = (series[stride - 1 :: stride] for series in (self.setpoints, self.measured))
        held, scored, observed = (
            mask.reshape(-1, stride, mask.shape[1]).max(axis=1)
            for mask in (self.held, self.scored, self.observed)
        )
        return type(self)(self.window, steps, setpoints, held, measured, scored, observed, 1)

    def net(self, load: np.ndarray) -> np.ndarray:
        """Signed kWh of free oscillation, (..., blocks, zones), from W in (..., steps, zones)."""
        energy = np.where(self.scored, load, 0).astype(float) / (1000 * self.steps_per_hour)
        return np.add.reduceat(energy, np.arange(0, len(self.scored), self.netting), axis=-2)

    def energy(self, load: np.ndarray) -> float:
        """The objective: heating plus cooling in free oscillation, kWh."""
        return float(np.abs(self.net(load)).sum())
