"""Units as headers and cells spell them, and which columns hold a room's temperature."""

import re

import numpy as np

from zec.inputs.names import plain, words

_DEGREES = r"(?:°|\ufffd|a°|deg(?:rees?|\.)?|grad)[ _]*"
_SCALE = re.compile(
    rf"(?:°|\ufffd|(?<![a-z]){_DEGREES})\s*([cfk])(?![a-z/])|(?<![a-z])(celsius|fahrenheit|kelvin)"
    r"|[(\[]\s*[o*]?([cfk])\s*[)\]]|^([cfk])$|\b(?:temp|temperature)[ _,]*([cfk])$"
)
_UNIT = (
    rf"{_DEGREES}[cfk]?|[cfk]|celsius|fahrenheit|kelvin|% ?(?:rh|hr|rf)?|[kmg]?(?:wh?|j)(?:/m\^?2)?|[hk]?pa"
    r"|m?bar|m/s|km/h|mph|ppm|lu?x|m?v|mm|m3(?:/h)?|l/s|therms?|ccf|k?btu|days?|eur|usd|[€$£]"
)
UNIT = re.compile(_UNIT)
_UNIT_CELL = re.compile(rf"[(\[].*[)\]]|{_UNIT}|units?|-")
_TEMPERATURE = re.compile(r"\b(t|ta|tair|temp|temperat\w+|\w+temp(?:erat\w+)?|tmp)\b")
_OTHER = re.compile(
    r"\b(rh|hum|humid\w*|humed\w*|umid\w*|\w*feucht\w*|dew\w*|taupunkt|rosee|rocio|wet ?bulb|heat index"
    r"|set ?point|sollwert|consigne|co 2|ppm|lux|volts?|voltage|vdc|batt|battery|rssi|pressure|k?wh)\b"
)


def is_unit(cell: str) -> bool:
    """Whether a cell holds a unit and nothing else."""
    return bool(_UNIT_CELL.fullmatch(plain(cell)))


def scale(text: str) -> str | None:
    """C, F or K, if the text names a unit of temperature."""
    found = _SCALE.search(plain(text))
    return next(filter(None, found.groups()))[0].upper() if found else None


def unit_in(name: str) -> str:
    """The unit that a column's name holds, or nothing."""
    if len(name.strip()) > 1 and (found := scale(name)):  # a room may be called F
        return f"°{found}"
    bracketed = re.findall(r"[(\[]\s*([^()\[\]]+?)\s*[)\]]", name)
    return next((part for part in bracketed if UNIT.fullmatch(plain(part))), "%" if "%" in name else "")


def without_unit(name: str) -> str:
    """A column's name less its unit and the logger's serial number."""
    bare = re.sub(r"\(?\s*(?:lgr|sen) s/n.*", "", plain(name))
    return re.sub(rf"[(\[]\s*(?:{_UNIT})\s*[)\]]|(?:°|(?<![a-z]){_DEGREES})\s*[cfk]\b", " ", bare).strip(
        " ,_"
    )


def without_quantity(name: str) -> str:
    """The words that say where a temperature was measured: 'office 1' of 'Office 1 air temp (°C)'."""
    bare = re.sub(r"^sensor\.|:zone (?:mean air|air|operative) temperature.*", "", without_unit(name))
    return " ".join(_TEMPERATURE.sub("", re.sub(r"\b(?:air|indoor) (?=temp)", "", words(bare))).split())


def is_temperature(name: str, unit: str) -> bool | None:
    """Whether a column holds the temperature of a room. None if neither name nor unit tells."""
    said = words(name)
    others = list(_OTHER.finditer(said))
    # In 'temperature_humidity_sensor_temperature' the last word decides.
    last_word = bool(others) and bool(re.search(r"humidity .*temperature$", said))
    if (others and not last_word) or (unit and not scale(unit) and UNIT.fullmatch(plain(unit))):
        return False
    return True if scale(unit) or _TEMPERATURE.search(said) else None


def to_celsius(values: np.ndarray, unit: str | None) -> np.ndarray:
    """Temperatures in C, F or K as °C."""
    if unit == "F":
        return (values - 32) / 1.8
    return values - 273.15 if unit == "K" else values
