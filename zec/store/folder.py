"""Writing a run folder: one run at a time, whole files only, and nothing of an earlier run lost."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock, Timeout

from zec.errors import InputError
from zec.files import csv_text, write_atomically
from zec.store.run import (
    BEST,
    CALIBRATION,
    FORMAT,
    MANIFEST,
    REPORT,
    RESULTS,
    Run,
    StoredTable,
    read_manifest,
)

_LOCK = ".lock"
_TABLES = [name for name, member in vars(Run).items() if isinstance(member, StoredTable)]
# The manifest goes last, so that a move that was cut short is taken up again.
_RESULTS = (
    "inputs",
    "models",
    "draws",
    "validations",
    BEST,
    REPORT,
    CALIBRATION,
    RESULTS,
    *(f"{name}.csv" for name in _TABLES),
    MANIFEST,
)


def refuse_foreign(path: Path) -> None:
    """Refuse a place that holds anything but a calibration of ours."""
    if path.exists() and not path.is_dir():
        raise InputError(f"{path}: this is a file. Name a new folder as the output.")
    if (path / MANIFEST).exists() and b'"zec"' in (path / MANIFEST).read_bytes():
        if read_manifest(path)["kind"] == "calibration":
            return
    elif not _contents(path) - {"previous", "cache"} and (not _contents(path) or (path / _LOCK).exists()):
        return
    raise InputError(f"{path}: this folder holds other files. Name a new or empty folder as the output.")


def _contents(path: Path) -> set[str]:
    names = {entry.name for entry in path.iterdir()} if path.is_dir() else set()
    return {name for name in names if name not in (_LOCK, ".DS_Store") and not name.endswith(".partial")}


class Folder:
    """The files of a calibration, or the result files of a validation."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._finished = False

    @property
    def cache(self) -> Path:
        return self.path / "cache"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system frees the lock when its process ends, however it ends."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.path / _LOCK).acquire(timeout=0)
        except Timeout:
            raise InputError(
                f"{self.path}: another zec is using this folder. Wait for it, or name another."
            ) from None
        except (PermissionError, NotADirectoryError) as error:
            raise InputError(
                f"{self.path}: cannot be written ({error.strerror}). Use another folder."
            ) from None
        with lock:
            for partial in self.path.rglob(".*.partial"):
                partial.unlink()
            yield

    def claim(self, manifest: Mapping[str, Any]) -> None:
        """Mark a new folder as ours."""
        if not (self.path / MANIFEST).exists():
            self.write_manifest(manifest, complete=False)

    def begin(self, manifest: Mapping[str, Any], inputs: Mapping[str, bytes]) -> Path | None:
        """Store the inputs. Results of other inputs or settings move to a new folder, which is returned."""
        stored, moved = read_manifest(self.path), None
        if stored["fingerprint"] != manifest["fingerprint"]:
            moved = self._set_aside()
            self.write_manifest(manifest, complete=False)
        else:
            self._finished = stored["complete"]
        for name, content in inputs.items():
            self._write(name, content)
        return moved

    def _set_aside(self) -> Path | None:
        numbered = (self.path / "previous" / str(number) for number in count(1))
        target = next(folder for folder in numbered if not (folder / MANIFEST).exists())
        if not target.exists() and not any((self.path / name).exists() for name in _RESULTS[:-1]):
            return None
        target.mkdir(parents=True, exist_ok=True)
        for name in _RESULTS:
            if (self.path / name).exists():
                os.replace(self.path / name, target / name)
        return target

    def _write(self, name: str, content: str | bytes) -> Path:
        # A finished run is only completed: the user may have worked on its files since.
        if not (self._finished and (self.path / name).exists()):
            write_atomically(self.path / name, content)
        return self.path / name

    def write_manifest(self, manifest: Mapping[str, Any], complete: bool) -> None:
        self._write(MANIFEST, _json({"format": FORMAT, "complete": complete, **manifest}))

    def write_model(self, name: str, content: bytes) -> Path:
        return self._write(f"models/{name}.idf", content)

    def write_draw(self, number: int, content: bytes) -> Path:
        return self._write(f"draws/D{number:02d}.idf", content)

    def write_results(
        self,
        calibration: Mapping[str, Any],
        results: Mapping[str, Any],
        tables: Mapping[str, pd.DataFrame],
        best: bytes,
    ) -> None:
        for name in _TABLES:
            self._write(f"{name}.csv", csv_text(tables[name]))
        self._write(BEST, best)
        self._write(CALIBRATION, _json(calibration))
        self._write(RESULTS, _json(results))

    def model_files(self) -> list[Path]:
        return self._idfs("models")

    def draw_files(self) -> list[Path]:
        return self._idfs("draws")

    def _idfs(self, folder: str) -> list[Path]:
        files = (self.path / folder).glob("*")
        return sorted(
            file for file in files if file.suffix.lower() == ".idf" and not file.name.startswith(".")
        )

    def for_validation(self, output: Path | None) -> Folder:
        """The next free folder under `validations/`, or the user's, which must be empty."""
        if output is None:
            numbered = (self.path / "validations" / str(number) for number in count(1))
            return Folder(next(folder for folder in numbered if not _contents(folder)))
        if output.is_file() or _contents(output):
            raise InputError(
                f"{output}: this place holds other files. Name a new or empty folder with --output."
            )
        return Folder(output)


def _json(content: Mapping[str, Any]) -> str:
    return json.dumps(content, indent=1, ensure_ascii=False, default=str) + "\n"
