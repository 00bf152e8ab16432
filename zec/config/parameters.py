"""The `parameters` section."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from zec.config.base import Section
from zec.errors import suggestion

Family = Literal["auto", "window_opening", "solar_gain", "internal_gains"]


def _pair(given: Any) -> Any:
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise ValueError("give the lowest and the highest value, such as [0.5, 2]")
    return given


def _ascending(bounds: tuple[float, float]) -> tuple[float, float]:
    low, high = bounds
    if low > high:
        raise ValueError(f"[{low:g}, {high:g}] is reversed, so it is empty. Write [{high:g}, {low:g}]")
    if low == high:
        raise ValueError(f"[{low:g}, {high:g}] is empty. Widen it, or set the value in the model itself")
    return bounds


Bounds = Annotated[tuple[float, float], BeforeValidator(_pair), AfterValidator(_ascending)]


class Selector(Section):
    """Objects of the model, picked by class and name in any letter case."""

    object: str = Field(min_length=1)
    """The IDF class, such as Material."""
    name: str = Field(default="*", min_length=1)
    """The object's name; * stands for any text."""

    def require_one_of(self, *keys: str) -> None:
        given = [key for key in keys if getattr(self, key) is not None]
        if len(given) != 1:
            found = f"it has {' and '.join(given)}" if given else "it has none"
            raise ValueError(f"give exactly one of {', '.join(keys[:-1])} or {keys[-1]}; {found}")


class Parameter(Selector):
    """A numeric IDF field to calibrate. A name with * gives one gene per match."""

    field: str = Field(min_length=1)
    range: Bounds | None = None
    """The lowest and the highest value."""
    values: tuple[float, ...] | None = None
    """The only values allowed."""
    scale: Bounds | None = None
    """The bounds of one factor on the model's own values, for all matches."""

    @field_validator("values")
    @classmethod
    def _a_choice(cls, values: tuple[float, ...] | None) -> tuple[float, ...] | None:
        if values is not None and len(set(values)) < 2:
            raise ValueError("list at least two different values, or set the value in the model itself")
        return values and tuple(sorted(set(values)))

    @field_validator("scale")
    @classmethod
    def _keeps_the_sign(cls, scale: tuple[float, float] | None) -> tuple[float, float] | None:
        if scale is not None and scale[0] < 0:
            raise ValueError("a factor cannot be negative. For 20% either way, write [0.8, 1.2]")
        return scale

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        self.require_one_of("range", "values", "scale")
        return self


def _entry(given: Any) -> Any:
    """Decide which kind of entry this is, so that a mistake gets one message, not one for each kind."""
    if isinstance(given, dict | Parameter):
        return Parameter.model_validate(given)
    family = "_".join(str(given).lower().replace("-", " ").split())
    if family not in get_args(Family):
        raise ValueError(
            f"'{given}' is neither {{object, name, field, range}} nor a family of genes. "
            + suggestion(family, get_args(Family))
        )
    return family


def _not_empty(entries: tuple[Any, ...]) -> tuple[Any, ...]:
    if not entries:
        raise ValueError("the list is empty, so there is nothing to calibrate. Write `parameters: auto`")
    return entries


Parameters = Annotated[
    tuple[Annotated[Parameter | Family, BeforeValidator(_entry)], ...], AfterValidator(_not_empty)
]
