"""Copies of a run's inputs, and the config that points to them, so that the folder stands alone."""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import BaseModel

import zec
from zec.config.load import validated
from zec.config.settings import Config
from zec.engine.simulation import engine_version
from zec.errors import InputError
from zec.inputs.series import expand
from zec.store.run import MANIFEST, Run, damaged

MODEL_FILES = "inputs/files"


def describe(
    config: Config, model_files: Mapping[str, bytes], kind: str
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """A run's manifest, and the contents of its inputs by their place in the folder."""
    contents = {f"{MODEL_FILES}/{name}": content for name, content in model_files.items()}
    places: dict[Path, str] = {}

    def stored(path: Path) -> str:
        if path.resolve() not in places:
            # Names are kept, as a logger's file may be matched to its zone by name.
            folders = ("inputs", *(f"inputs/{number}" for number in range(2, len(places) + 3)))
            taken = {place.casefold() for place in (*contents, MODEL_FILES)}
            place = next(p for folder in folders if (p := f"{folder}/{path.name}").casefold() not in taken)
            places[path.resolve()], contents[place] = place, path.read_bytes()
        return places[path.resolve()]

    def resolved(value: Any, plain: Any) -> Any:
        if isinstance(value, Path):
            return stored(value)
        if isinstance(value, tuple) and value and isinstance(value[0], Path):
            return [stored(path) for path in expand(value)]
        if isinstance(value, BaseModel):
            return {key: resolved(getattr(value, key, None), item) for key, item in plain.items()}
        return plain

    settings = resolved(config, config.model_dump(mode="json", exclude={"output"}, exclude_none=True))
    if kind == "calibration" and config.output:
        for path in places:
            if path.is_relative_to(config.output.resolve()):
                raise InputError(
                    f"{path}: this input lies inside the output folder. Copy it out, or name another output."
                )
    manifest = {
        "kind": kind,
        "versions": {"zec": zec.__version__, "energyplus": engine_version()},
        "inputs": {place: sha256(content).hexdigest() for place, content in contents.items()},
        "config": settings,
    }
    return manifest | {"fingerprint": sha256(json.dumps(manifest).encode()).hexdigest()}, contents


def _stored_config(folder: Path, manifest: Mapping[str, Any]) -> Config:
    """The config of a stored run, once its copies of the inputs are known to be unchanged."""
    for place, digest in manifest["inputs"].items():
        try:
            if sha256((folder / place).read_bytes()).hexdigest() != digest:
                raise damaged(folder / place, "it has changed since the calibration")
        except OSError as error:
            raise damaged(folder / place, error) from None
    return validated(Config, manifest["config"], folder / MANIFEST)


def open_calibration(folder: Path) -> tuple[Run, Config]:
    """A finished calibration and its config."""
    run = Run(folder)
    if run.manifest["kind"] != "calibration":
        raise InputError(f"{folder}: this folder holds a validation. Name the calibration's own folder.")
    return run, _stored_config(folder, run.manifest)
