"""The files of `--output`."""

from pathlib import Path

from zec.errors import InputError
from zec.files import write_atomically, write_csv
from zec.metering.result import Savings

REPORT = "report.html"
# Each file with a mark by which it is known as an earlier result, and not a file of the user's.
_MARKS = {
    REPORT: b"<title>Energy savings<",
    "savings.json": b'"expected_savings"',
    "savings.csv": b"accumulated_low",
}


def require_free(folder: Path, inputs: list[Path]) -> None:
    """Refuse a folder in which writing would replace anything but earlier results."""
    if any(place.exists() and not place.is_dir() for place in (folder, *folder.parents)):
        raise InputError(f"{folder}: a file is in the way of this folder. Choose another --output.")
    for name, mark in _MARKS.items():
        if not (path := folder / name).exists():
            continue
        is_input = any(given.exists() and path.samefile(given) for given in inputs)
        if is_input or not path.is_file() or mark not in path.read_bytes():
            raise InputError(f"{path}: this file of yours would be overwritten. Choose another --output.")


def write(result: Savings, folder: Path) -> None:
    """The report, the JSON summary and the table of reporting rows."""
    from zec.metering.report import report_page

    write_atomically(folder / REPORT, report_page(result))
    write_atomically(folder / "savings.json", result.to_json() + "\n")
    write_csv(folder / "savings.csv", result.rows)
