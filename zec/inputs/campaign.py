"""Readings, weather, HVAC status and periods, together on the simulation's clock."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from zec.config.settings import Config
from zec.inputs.hvac import Plant, load_plant
from zec.inputs.periods import Period
from zec.inputs.spans import HOUR_S, seconds
from zec.inputs.weather import Weather, load_weather
from zec.inputs.window import Trace, Window, build_window

if TYPE_CHECKING:
    from zec.inputs.measurements import Readings

__all__ = ["Campaign", "Window", "load_campaign"]


@dataclass(frozen=True, eq=False)
class Campaign:
    """The simulation's clock is the weather's standard time. Step k ends at midnight + (k+1) steps."""

    zones: tuple[str, ...]
    measured: tuple[str, ...]
    steps_per_hour: int
    weather: Weather
    readings: "Readings"
    plant: Plant
    calibration: tuple[Period, ...]
    checking: Period
    notes: list[str]

    @cached_property
    def _traces(self) -> list[Trace]:
        usable = self.readings.usable.reindex(columns=list(self.zones))
        stamps = seconds(usable.index) + self.weather.utc_offset.total_seconds()
        columns = usable.to_numpy(float).T
        return [(stamps[~np.isnan(values)], values[~np.isnan(values)]) for values in columns]

    def window(self, period: Period, shift_hours: int = 0) -> Window:
        running = self.plant.running(self.weather.utc_offset, period.step_ends(self.steps_per_hour))
        traces = [(stamps + shift_hours * HOUR_S, values) for stamps, values in self._traces]
        return build_window(period, self.steps_per_hour, traces, running)


def load_campaign(
    config: Config,
    zones: Sequence[str],
    steps_per_hour: int,
    *,
    readings: "Readings | None" = None,
    checking_only: bool = False,
) -> Campaign:
    if readings is None:
        from zec.inputs.measurements import read_measurements

        readings = read_measurements(config.measurements, config.timezone, zones)
    weather = load_weather(config.weather)
    periods = config.periods
    assert periods.calibration != "auto" and periods.checking != "auto"
    calibration = (
        () if checking_only else tuple(Period(*span, periods.lead_in) for span in periods.calibration)
    )
    return Campaign(
        tuple(zones),
        tuple(zone for zone in zones if zone in readings.usable),
        steps_per_hour,
        weather,
        readings,
        load_plant(config.hvac, config.timezone, zones),
        calibration,
        Period(*periods.checking, periods.lead_in),
        [],
    )
