"""The files that a model's schedules, tables and windows read."""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from zec.files import read_bytes
from zec.model.text import Field, Record, new_record

_LIMIT_MB = 500
_FILE_FIELDS = {
    "Schedule:File": "File Name",
    "Schedule:File:Shading": "File Name",
    "Construction:WindowDataFile": "File Name",
    "Table:IndependentVariable": "External File Name",
    "Table:Lookup": "External File Name",
}


@dataclass
class Linked:
    records: list[Record] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    missing: dict[str, list[Record]] = field(default_factory=dict)

    def faults(self, except_schedules: bool) -> list[str]:
        """A message for each missing file."""
        return [
            f"{readers[0].label}{f' and {len(readers) - 1} more read' if readers[1:] else ' reads'} "
            f"'{written}', which is not there. Put '{PureWindowsPath(written).name}' in the model's folder."
            for written, readers in self.missing.items()
            if not (except_schedules and all(reader.kind == "Schedule:File" for reader in readers))
        ]


def link_files(records: list[Record], model_folder: Path, files_folder: Path | None) -> Linked:
    """Read the files, and point the records at plain names. A schedule whose file is missing becomes 0."""
    linked = Linked()
    for record in records:
        key = _FILE_FIELDS.get(record.kind)
        written = key and (record[key] or ("Window5DataFile.dat" if "Window" in record.kind else ""))
        if key and written:
            name = _plain_name(written)
            if name not in linked.files and (found := _find(written, name, model_folder, files_folder)):
                linked.files[name] = read_bytes(found, _LIMIT_MB)
            if name in linked.files:
                record = record.with_fields({key: Field(name)})
            else:
                linked.missing.setdefault(written, []).append(record)
                record = new_record("Schedule:Constant", record.name, "", "0")
        linked.records.append(record)
    return linked


def _plain_name(written: str) -> str:
    """A name that is safe in any folder, and differs for files of one name in different folders."""
    digest = hashlib.sha256(written.encode()).hexdigest()[:8]
    return f"{digest}-{re.sub(r'[^A-Za-z0-9.]+', '_', PureWindowsPath(written).name)[-80:]}"


def _find(written: str, name: str, model_folder: Path, files_folder: Path | None) -> Path | None:
    """A model often comes from another machine, so ever shorter tails of the path are tried beside it."""
    parts = PureWindowsPath(written.strip('"')).parts
    tails = [Path(*parts[first:]) for first in range(1, len(parts))]
    stored = [files_folder / name] if files_folder else []
    beside = [model_folder / written.strip('"').replace("\\", "/"), *(model_folder / tail for tail in tails)]
    # Windows ignores letter case.
    alike = (
        path
        for path in sorted(model_folder.iterdir())
        if [path.name.lower()] == [p.lower() for p in parts[-1:]]
    )
    return next((path for group in (stored, beside, alike) for path in group if path.is_file()), None)
