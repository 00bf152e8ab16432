"""Figures as files."""

import warnings
from io import BytesIO
from pathlib import Path

from matplotlib.figure import Figure

from zec.errors import InputError
from zec.files import write_atomically
from zec.reporting.figures import results
from zec.reporting.source import RunOrPath, opened
from zec.reporting.style import styled

FIGURES = (
    results.temperatures,
    results.zone_errors,
    results.hourly_errors,
    results.floor_plan,
    results.parameters,
    results.building,
    results.energy_against_index,
    results.correlations,
    results.demand,
    results.convergence,
)
_MARK = "Drawn by zec"
_METADATA: dict[str, dict[str, str | None]] = {
    "png": {"Software": _MARK},
    "svg": {"Creator": _MARK, "Date": None},
}


def save(figure: Figure, path: str | Path) -> Path:
    """Write a .png or an .svg, the same bytes each time. It replaces only a figure that zec saved."""
    path = Path(path)
    kind = _writable_format(path)
    content = BytesIO()
    with styled(), warnings.catch_warnings():
        if kind == "svg":  # Its viewer draws the text with its own fonts.
            warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(content, format=kind, dpi=150, metadata=_METADATA[kind])
    write_atomically(path, content.getvalue())
    return path


def save_all(run: RunOrPath, folder: str | Path, format: str = "png") -> list[Path]:
    """Save every figure of a run into a folder, each named after its function."""
    run = opened(run)
    paths = [Path(folder) / f"{figure.__name__}.{format.lower().lstrip('.')}" for figure in FIGURES]
    for path in paths:
        _writable_format(path)
    return [save(figure(run), path) for figure, path in zip(FIGURES, paths, strict=True)]


def _writable_format(path: Path) -> str:
    kind = path.suffix.lower().lstrip(".")
    if kind not in _METADATA:
        raise InputError(f"{path}: figures are not saved as '{kind}'. Choose png or svg.")
    if path.parent.is_file():
        raise InputError(f"{path.parent}: this is a file. Name a folder for the figures.")
    if path.exists() and (path.is_dir() or _MARK.encode() not in path.read_bytes()):
        raise InputError(f"{path}: zec did not draw this file, and leaves it alone. Name another place.")
    return kind
