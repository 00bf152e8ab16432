"""The `weather`, `hvac` and `periods` sections."""

from datetime import date
from typing import Literal

from pydantic import Field

from zec.config.base import Paths, Section


class WeatherFiles(Section):
    """The weather of the measured dates."""

    file: Paths
    year: int | None = None
    """Vouches that a file dated otherwise holds this year's weather."""


class Hvac(Section):
    """When heating or cooling may run. All other times are free oscillation."""

    weekly: dict[str, str] = Field(default_factory=dict)
    holidays: tuple[date, ...] = ()
    file: Paths = ()


class Periods(Section):
    """The days to calibrate on and to check on. End dates are inclusive."""

    calibration: Literal["auto"] | tuple[tuple[date, date], ...] = "auto"
    checking: Literal["auto"] | tuple[date, date] = "auto"
    lead_in: int = Field(default=4, ge=1, le=30)
    """Days held at the measured temperatures before each period."""
