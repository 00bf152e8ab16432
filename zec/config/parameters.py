"""The `parameters` section."""

from typing import Literal

from zec.config.base import Section

Family = Literal["auto", "window_opening", "solar_gain", "internal_gains"]


class Parameter(Section):
    """A numeric IDF field to calibrate. A name with * gives one gene per match."""

    object: str
    name: str = "*"
    field: str
    range: tuple[float, float] | None = None
    values: tuple[float, ...] | None = None
    scale: tuple[float, float] | None = None


Parameters = tuple[Parameter | Family, ...]
