"""What all sections of the config share."""

import re
from datetime import timedelta, timezone, tzinfo
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationInfo, model_validator

from zec.errors import suggestion


class Section(BaseModel):
    """Frozen settings that refuse an unknown key and offer the nearest known one."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given if isinstance(given, dict) else ():
            if key not in known:
                raise ValueError(f"unknown key '{key}'. {suggestion(str(key), known)}")
        return given


def clock(name: str) -> tzinfo:
    """The time zone of an IANA name or of a fixed offset such as UTC+1 or UTC-03:30."""
    if fixed := re.fullmatch(r"(?:UTC|GMT)\s*(?:([+-])\s*(\d\d?)(?::?([0-5]\d))?)?", name.strip(), re.I):
        offset = timedelta(hours=int(fixed[2] or 0), minutes=int(fixed[3] or 0))
        if offset <= timedelta(hours=14):
            return timezone(-offset if fixed[1] == "-" else offset)
    try:
        return ZoneInfo(name)
    except KeyError, ValueError, OSError:
        hint = suggestion(name, sorted(available_timezones()))
        raise ValueError(f"'{name}' is neither a time zone nor an offset such as UTC+1. {hint}") from None


def _known_clock(name: str) -> str:
    clock(name)
    return name


def _beside_config(path: Path, info: ValidationInfo) -> Path:
    return Path((info.context or {}).get("folder", "")) / path.expanduser()


def listed(given: Any) -> Any:
    """Let a single item stand for a list of one."""
    return given if isinstance(given, list | tuple) else [given]


ClockName = Annotated[str, AfterValidator(_known_clock)]
ConfigPath = Annotated[Path, AfterValidator(_beside_config)]
Paths = Annotated[tuple[ConfigPath, ...], BeforeValidator(listed, json_schema_input_type=str | list[str])]
Names = Annotated[tuple[str, ...], BeforeValidator(listed, json_schema_input_type=str | list[str])]
