"""The `measurements` and `meters` sections."""

from datetime import date, datetime
from typing import Literal

from pydantic import Field

from zec.config.base import ClockName, Names, Paths, Section


class Exclusion(Section):
    """Readings to leave out. A date with no time stands for the whole day."""

    first: date | datetime = Field(alias="from")
    last: date | datetime = Field(alias="to")
    zones: Names = ()
    """Default: all zones."""


class Measurements(Section):
    """The measured room temperatures."""

    files: Paths
    """A file, a list or a glob; CSV or Excel."""
    zones: dict[str, Names] = Field(default_factory=dict)
    """Each zone's column, or several to average. Default: the columns named like zones."""
    timezone: ClockName | None = None
    """The loggers' clock, if it is not the building's and the file does not say."""
    stamp: Literal["instant", "start", "end"] = "instant"
    """With start or end, each value is the mean of the interval that its stamp opens or closes."""
    kind: Literal["air", "operative"] = "air"
    """What the sensors feel."""
    exclude: tuple[Exclusion, ...] = ()
    dayfirst: bool | None = None
    """Whether 01/02 is the first of February, where the file leaves it open."""
    unit: Literal["C", "F"] | None = None
    """The unit, where the file does not name it."""


class Meters(Section):
    """Heat meters: an independent check that the fit never uses."""

    files: Paths
    zones: dict[str, Names]
    """Each zone's column, or several to add up: the heat delivered since the row before."""
    period: tuple[date, date]
    unit: Literal["Wh", "kWh"] = "kWh"
    timezone: ClockName | None = None
    dayfirst: bool | None = None
