"""The `weather`, `hvac` and `periods` sections."""

import re
from datetime import date, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from zec.config.base import ClockName, Names, Paths, Section, listed
from zec.config.weekly import checked_plan

MOST_PERIODS = 200
_ISO_DATE = r"\d{4}-\d\d?-\d\d?"


def _day(given: Any) -> date:
    if isinstance(given, datetime):
        raise ValueError(f"'{given}' has a time, but only whole days count here. Write {given:%Y-%m-%d}.")
    if isinstance(given, date):
        day = given
    elif isinstance(given, str) and re.fullmatch(_ISO_DATE, given.strip()):
        year, month, number = map(int, given.split("-"))
        day = date(year, month, number)
    else:
        raise ValueError(f"'{given}' is not a date. Write it as year-month-day, such as 2017-04-14.")
    if not 1900 <= day.year <= 2200:
        raise ValueError(f"the year of {day} is out of range. Write it as in 2017-04-14.")
    return day


def _two_ends(given: Any) -> Any:
    """A first and a last day from [a, b], {from: a, to: b}, 'a to b' or one date."""
    if isinstance(given, dict) and set(given) == {"from", "to"}:
        given = [given["from"], given["to"]]
    elif isinstance(given, str) and (both := re.fullmatch(rf"\s*({_ISO_DATE})\D+({_ISO_DATE})\s*", given)):
        given = both.groups()
    ends = listed(given)
    if len(ends) not in (1, 2):
        raise ValueError("give a first and a last day, as in [2017-04-01, 2017-04-14].")
    return _day(ends[0]), _day(ends[-1])


def _in_order(span: tuple[date, date]) -> tuple[date, date]:
    if span[0] > span[1]:
        raise ValueError(f"{span[0]} to {span[1]} ends before it starts. Put the first day first.")
    return span


Span = Annotated[tuple[date, date], AfterValidator(_in_order)]


class WeatherFiles(Section):
    """The weather of the measured dates."""

    file: Paths = Field(min_length=1)
    """An EPW, a list or a glob."""
    year: int | None = Field(default=None, ge=1900, le=2200)
    """Vouches that a file dated otherwise holds the weather that starts in this year."""


class Hvac(Section):
    """When heating or cooling may run. All other times are free oscillation."""

    weekly: Annotated[
        dict[str, str], BeforeValidator(checked_plan, json_schema_input_type=dict[str, str | bool | list])
    ] = Field(default_factory=dict)
    """Days and their hours on the building's clock, such as {Mon-Fri: "07:00-18:00"}."""
    holidays: tuple[
        Annotated[Span, BeforeValidator(_two_ends, json_schema_input_type=date | Span | dict[str, date])], ...
    ] = ()
    """Days, or [first, last] ranges of days, on which the weekly plan does not run."""
    file: Paths = ()
    """A logged status, power or heat meter: a file, a list or a glob; CSV or Excel."""
    columns: Names = ()
    """The log's columns for the whole building; * matches any text. The plant runs when any is on."""
    zones: dict[str, Names] = Field(default_factory=dict)
    """Each zone's own columns, or [] for a zone with no plant."""
    kind: Literal["auto", "status", "changes", "energy", "counter"] = "auto"
    """status: samples of a state or power. changes: a row for each switch. energy: a meter's heat per row.
    counter: a meter's running total."""
    stamp: Literal["instant", "start", "end"] = "instant"
    """With start or end, each row covers just the interval that its stamp opens or closes."""
    threshold: float = Field(default=0, ge=0)
    """Values up to this, such as a stand-by power, count as off."""
    timezone: ClockName | None = None
    """The log's clock, if it is not the building's and the file does not say."""
    dayfirst: bool | None = None
    """Whether 01/02 is the first of February, where the file leaves it open."""

    @field_validator("holidays", mode="before")
    @classmethod
    def _one_or_many(cls, given: Any) -> Any:
        return () if given is None else listed(given)

    @model_validator(mode="after")
    def _says_when(self) -> Self:
        if not self.weekly and not self.file:
            raise ValueError("give a weekly plan or a file. For a building with no plant, write hvac: never.")
        if self.holidays and not self.weekly:
            raise ValueError(
                "holidays interrupt a weekly plan, and there is none. Remove them or add weekly."
            )
        if not self.file and (self.columns or self.zones or self.threshold or self.timezone):
            raise ValueError("columns, zones, threshold and timezone describe a log. Name it under file.")
        return self


class Periods(Section):
    """The days to calibrate on and to check on. End dates are inclusive."""

    calibration: Literal["auto"] | tuple[tuple[date, date], ...] = "auto"
    checking: Literal["auto"] | tuple[date, date] = "auto"
    lead_in: int = Field(default=4, ge=1, le=30)
    """Days held at the measured temperatures before each period."""

    @field_validator("calibration", "checking", mode="before")
    @classmethod
    def _spans(cls, given: Any, info: ValidationInfo) -> Any:
        if given is None or str(given).casefold() == "auto":
            return "auto"
        items = listed(given)
        if len(items) == 2 and not any(isinstance(item, list | tuple | dict) for item in items):
            items = items if all(" to " in str(item) for item in items) else [items]
        if len(items) > MOST_PERIODS:
            raise ValueError(f"there are more than {MOST_PERIODS} periods. Keep the most telling ones.")
        spans = [_in_order(_two_ends(item)) for item in items]
        if info.field_name == "checking" and len(spans) != 1:
            raise ValueError("there is one checking period. Give its first and last day.")
        return spans[0] if info.field_name == "checking" else spans
