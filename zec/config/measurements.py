"""The `measurements` and `meters` sections."""

from datetime import date, datetime, time
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, TypeAdapter, field_validator, model_validator

from zec.config.base import ClockName, Names, Paths, Section, listed


class Exclusion(Section):
    """Readings to leave out. A date with no time stands for the whole day."""

    first: date | datetime = Field(alias="from")
    last: date | datetime = Field(alias="to")
    zones: Names = ()
    """Default: all zones."""

    @field_validator("first", "last", mode="before")
    @classmethod
    def _keep_midnight(cls, given: Any) -> Any:
        # pydantic would take "2017-03-26 00:00" for the date, which means the whole day.
        if isinstance(given, str) and ":" in given:
            return TypeAdapter(datetime).validate_python(given)
        return given

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        first, last = (
            when.replace(tzinfo=None) if isinstance(when, datetime) else datetime.combine(when, of_day)
            for when, of_day in ((self.first, time.min), (self.last, time.max))
        )
        if last < first:
            raise ValueError(f"`to` ({self.last}) is before `from` ({self.first}). Swap them.")
        return self


class Measurements(Section):
    """The measured room temperatures."""

    files: Paths = Field(min_length=1)
    """A file, a list or a glob; CSV or Excel."""
    zones: dict[str, Names] = Field(default_factory=dict)
    """Each zone's column, or several to average. Default: the columns named like zones."""
    timezone: ClockName | None = None
    """The loggers' clock, if it is not the building's and the file does not say."""
    stamp: Literal["instant", "start", "end"] = "instant"
    """With start or end, each value is the mean of the interval that its stamp opens or closes."""
    kind: Literal["air", "operative"] = "air"
    """What the sensors feel."""
    exclude: Annotated[
        tuple[Exclusion, ...], BeforeValidator(listed, json_schema_input_type=Exclusion | list[Exclusion])
    ] = ()
    """Times on the building's clock whose readings are not used."""
    dayfirst: bool | None = None
    """Whether 01/02 is the first of February, where the file leaves it open."""
    unit: Literal["C", "F"] | None = None
    """The unit, where the file does not name it."""

    @field_validator("unit", mode="before")
    @classmethod
    def _any_spelling(cls, given: Any) -> Any:
        return given.strip("°º ").upper() if isinstance(given, str) else given

    @field_validator("zones", mode="before")
    @classmethod
    def _none_listed(cls, given: Any) -> Any:
        return {} if given is None else given


class Meters(Section):
    """Heat meters: an independent check that the fit never uses."""

    files: Paths = Field(min_length=1)
    zones: dict[str, Names] = Field(min_length=1)
    """Each zone's column, or several to add up."""
    period: tuple[date, date]
    """The first and the last day to compare, on the building's clock."""
    unit: Literal["Wh", "kWh", "MWh"] = "kWh"
    """The unit, where the file does not name it."""
    stamp: Literal["start", "end"] = "end"
    """Whether a row holds the heat up to the next row, or since the row before."""
    cumulative: bool | None = None
    """Whether the values are a meter's running total, where they leave it open."""
    timezone: ClockName | None = None
    """The meters' clock, if it is not the building's and the file does not say."""
    dayfirst: bool | None = None
    """Whether 01/02 is the first of February, where the file leaves it open."""

    @field_validator("period")
    @classmethod
    def _in_order(cls, period: tuple[date, date]) -> tuple[date, date]:
        if period[1] < period[0]:
            raise ValueError(f"the last day, {period[1]}, is before the first. Swap them.")
        return period
