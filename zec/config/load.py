"""Read a YAML file into validated settings, with errors that name the key and its line."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from zec.config.settings import Config
from zec.errors import InputError
from zec.files import decode, read_bytes


class _Loader(yaml.SafeLoader):
    """Refuses a key given twice, which YAML would settle in silence, and names an impossible date."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(None, None, f"'{key.value}' is given twice", key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except ValueError as error:
            raise yaml.MarkedYAMLError(None, None, f"'{node.value}': {error}", node.start_mark) from None


def read_yaml(path: Path) -> Any:
    """The contents of a user's YAML file."""
    text = decode(read_bytes(path, limit_mb=5), path)
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(
            f"{path}{line}: {error.problem}. Mend this line: indent with spaces, "
            "and put text that holds * or : in quotes."
        ) from None
    except yaml.YAMLError as error:
        raise InputError(f"{path}: this is not a YAML file ({error}).") from None


def validated[Settings](kind: type[Settings], given: Any, path: Path) -> Settings:
    """`given` as settings of `kind`, with paths taken from the folder of the file at `path`."""
    try:
        return TypeAdapter(kind).validate_python(given, context={"folder": path.parent})
    except ValidationError as error:
        raise InputError("\n".join(f"{path}: {fault}" for fault in _faults(error.errors(), given))) from None


def load_config(path: str | Path, output: Path | None = None) -> Config:
    """A calibration's settings, from its YAML file. `output` replaces the file's own."""
    path = Path(path)
    given = read_yaml(path)
    if not isinstance(given, dict):
        raise InputError(f"{path}: this is not a config. Start one with `zec init` or `zec example`.")
    config = validated(Config, given, path)
    return config.model_copy(update={"output": output or config.output or path.parent / "runs" / path.stem})


def _faults(errors: Sequence[ErrorDetails], given: Any) -> list[str]:
    """One line for each wrong place. Of a key's several allowed forms, only the nearest one speaks."""
    by_place: dict[str, ErrorDetails] = {}
    for error in sorted(errors, key=lambda error: error["type"] != "value_error"):
        by_place.setdefault(_place(error, given), error)
    faults = []
    for place, error in by_place.items():
        inside = any(other.startswith((f"{place}.", f"{place}[")) for other in by_place)
        if inside and error["type"] != "value_error":
            continue
        if error["type"] == "missing":
            cause = "is missing. Add it."
        elif error["type"] == "value_error":
            cause = error["msg"].removeprefix("Value error, ")
        else:
            wording = error["msg"].replace("Input should", "should").replace("valid tuple", "list")
            cause = f"{wording}, not {error['input']!r:.60}."
        faults.append(f"{place}: {cause}" if place else cause)
    return faults


def _place(error: ErrorDetails, given: Any) -> str:
    """The keys that lead to an error, without the names that pydantic gives to alternatives."""
    place = ""
    for step in error["loc"]:
        if isinstance(given, dict) and step in given:
            place, given = f"{place}.{step}", given[step]
        elif isinstance(given, list) and isinstance(step, int) and step < len(given):
            place, given = f"{place}[{step}]", given[step]
        elif error["type"] == "missing" and step == error["loc"][-1]:
            place = f"{place}.{step}" if isinstance(step, str) else f"{place}[{step}]"
    return place.lstrip(".")
