"""Which column of a weather station's table holds what, and in which unit."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from zec.errors import InputError, suggestion

Units = dict[str, tuple[float, float]]
"""For each unit, the factor and the offset that lead to the EPW's. The first is assumed."""

_TEMPERATURE: Units = {"C": (1, 0), "F": (5 / 9, -160 / 9), "K": (1, -273.15)}
_SPEED: Units = {"m/s": (1, 0), "km/h": (1 / 3.6, 0), "mph": (0.44704, 0), "kn": (0.514444, 0)}
_FLUX: Units = {
    "W/m2": (1, 0),
    "kW/m2": (1000, 0),
    # Amounts are per row; `PER_ROW` turns them into a rate.
    "Wh/m2": (1, 0),
    "kWh/m2": (1000, 0),
    "kJ/m2": (1 / 3.6, 0),
    "MJ/m2": (1000 / 3.6, 0),
    "J/m2": (1 / 3600, 0),
    "J/cm2": (1e4 / 3600, 0),
}
PER_ROW = {"Wh/m2", "kWh/m2", "kJ/m2", "MJ/m2", "J/m2", "J/cm2", "mm", "in"}
_SPELLINGS = {
    "C": "celsius",
    "F": "fahrenheit",
    "K": "kelvin",
    "m/s": "ms|ms-1|m s-1|mps",
    "km/h": "kmh|kph|km/hr|km h",
    "kn": "kt|kts|knots?",
    "W/m2": "wm2|wm-2|w m-2",
    "%": "percent",
    "oktas": "okta|octas?",
    "in": "inch|inches",
}
_NOT_THE_MEAN = (
    r"max|(?<![\d ]{2})min\b|minimum|high|peak|gust|std|dev|flag|qual|indoor|inside|\b(hi|low|sd|qc)\b|^in\b"
)


@dataclass(frozen=True)
class Quantity:
    """One thing that a station measures."""

    epw_name: str
    names: tuple[str, ...]
    """Patterns for its column's name, the surest first."""
    units: Units = field(default_factory=dict)


QUANTITIES = {
    "temperature": Quantity(
        "dry_bulb",
        (
            r"dry ?bulb|(air|out\w*|ambient|ext\w*) ?temp|temp\w* (air|out|ext)|\b(t ?air|t2m|t ext|t out)\b",
            r"^(?!.*(dew|wet|soil|ground|panel|module|apparent|feel)).*\btemp|^ta?\b",
        ),
        _TEMPERATURE,
    ),
    "humidity": Quantity("humidity", (r"rel\w*\.? ?hum|\brh\b", r"^(?!.*(abs|spec|ratio)).*\bhum")),
    "dew_point": Quantity("dew_point", (r"dew|\btd\b",), _TEMPERATURE),
    "pressure": Quantity("pressure", (r"station press", r"^(?!.*vapo).*(pres|baro)")),
    "ghi": Quantity(
        "ghi",
        (r"\bghi\b|global", r"^(?!.*(dir|dif|long|infra|uv|net)).*(solar(?! (zen|az|el))|radia|short ?wave)"),
        _FLUX,
    ),
    "dni": Quantity("dni", (r"\bdni\b|(direct|beam) normal",), _FLUX),
    "dhi": Quantity("dhi", (r"\bdhi\b|diffus",), _FLUX),
    "infrared": Quantity("infrared", (r"^(?!.*(\bup|net)).*(infrared|long ?wave)",), _FLUX),
    "wind_speed": Quantity(
        "wind_speed", (r"wind ?(sp|vel)|\b(ws|wspd)\b", r"^wind\b(?! ?(dir|chill|run))"), _SPEED
    ),
    "wind_direction": Quantity("wind_direction", (r"wind ?dir|\b(wd|wdir)\b",)),
    # Stations give these two in too many ways to be taken unasked.
    "cloud": Quantity("total_cover", (), {"tenths": (1, 0), "%": (0.1, 0), "oktas": (1.25, 0)}),
    "rain": Quantity("rain", (), {"mm": (1, 0), "mm/h": (1, 0), "in": (25.4, 0)}),
}


def _words(name: str) -> str:
    return re.sub(r"[_\s]+", " ", name).replace("²", "2").replace("^", "").casefold()


def candidates(quantity: str, columns: Sequence[str]) -> list[str]:
    """The columns whose names say most surely that they hold the quantity."""
    for pattern in QUANTITIES[quantity].names:
        named = [column for column in columns if re.search(pattern, _words(column))]
        # What stands in brackets is a unit or a place, such as (in) or (10 min).
        means = [c for c in named if not re.search(_NOT_THE_MEAN, re.sub(r"[(\[].*", "", _words(c)))]
        if means:
            return means
    return []


def unit_of(path: Path, quantity: str, column: str, given: Mapping[str, str]) -> str | None:
    """The unit that the user gave, or else the one in the column's name."""
    units = QUANTITIES[quantity].units
    text = _words(given.get(quantity, column))
    # The longest first, so that mm/h is not taken for mm.
    for unit in sorted(units, key=len, reverse=True):
        spellings = "|".join(filter(None, [re.escape(unit.casefold()), _SPELLINGS.get(unit)]))
        if re.search(rf"(?:(?<![a-z/])|deg)({spellings})(?![a-z0-9/])", text):
            return unit
    if quantity in given:
        wrong = given[quantity]
        raise InputError(f"{path}: '{wrong}' in --unit is no unit of {quantity}. {suggestion(wrong, units)}")
    return None
