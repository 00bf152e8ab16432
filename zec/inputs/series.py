"""Time series from any number of files, as one wide table."""

import glob
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from zec.errors import InputError
from zec.inputs.channels import SAME_WITHIN, Channel, once_per_stamp, read_channels
from zec.inputs.names import plain
from zec.inputs.stamps import seconds
from zec.inputs.units import scale, to_celsius

FILE_LIMIT = 10_000
CELL_LIMIT = 1_000_000_000
_TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".dat", ".xls", ".xlsx", ".xlsm", ".xlsb", ".ods"}

Paths = str | Path | Sequence[str | Path]


def expand(paths: Paths) -> list[Path]:
    """The files that paths, globs and folders stand for, each once."""
    files: dict[Path, Path] = {}
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        if path.is_dir():
            found = [file for file in path.iterdir() if file.suffix.lower() in _TABLE_SUFFIXES]
        elif path.exists() or not glob.has_magic(str(path)):
            files.setdefault(path.resolve(), path)
            continue
        else:
            # Brackets in the name of a folder that exists are no pattern.
            root = next(folder for folder in path.parents if folder.is_dir())
            found = [
                root / name for name in glob.glob(str(path.relative_to(root)), root_dir=root, recursive=True)
            ]
        # Excel keeps a lock file, ~$name, beside an open workbook.
        found = sorted(file for file in found if file.is_file() and not file.name.startswith(("~$", ".")))
        if not found:
            raise InputError(f"{path}: no file matches. Check the path.")
        for file in found:
            files.setdefault(file.resolve(), file)
    if len(files) > FILE_LIMIT:
        raise InputError(f"{paths}: more than {FILE_LIMIT} files match. Name fewer, or join them.")
    return list(files.values())


def read_all(paths: Paths, timezone: str | None, dayfirst: bool | None) -> list[Channel]:
    """The channels of every file."""
    channels = [channel for path in expand(paths) for channel in read_channels(path, timezone, dayfirst)]
    clocked = {channel.values.index.tz is not None: channel.path for channel in channels}
    if len(clocked) > 1:
        raise InputError(
            f"{clocked[False]}: the file names no clock, but {clocked[True]} does. Name it with `timezone`."
        )
    return channels


def in_celsius(channel: Channel, assumed: str | None = None) -> Channel:
    """A channel in °C if its own unit, or else the assumed one, is a temperature's."""
    unit = scale(channel.unit) or assumed
    if unit in (None, "C"):
        return channel
    values = channel.values
    return replace(channel, values=pd.Series(to_celsius(values.to_numpy(), unit), values.index), unit="°C")


def agree(pieces: Sequence[pd.Series]) -> bool:
    """Whether series are the same where they overlap, as two downloads of one logger are."""
    if len(pieces) == 1:
        return True
    pieces = sorted((own for piece in pieces if len(own := piece.dropna())), key=lambda own: own.index[0])
    for place, later in enumerate(pieces):
        for earlier in (own for own in pieces[:place] if own.index[-1] >= later.index[0]):
            shared = later[: earlier.index[-1]]
            apart = np.abs(np.interp(seconds(shared.index), seconds(earlier.index), earlier) - shared)
            inside = len(earlier[later.index[0] : later.index[-1]])
            if min(len(shared), inside) > min(2, len(later) - 1) and np.mean(apart > SAME_WITHIN) > 0.1:
                return False
    return True


def join(parts: Sequence[Channel]) -> pd.Series:
    """One sensor from consecutive files."""
    pieces = [part.checked() for part in parts]
    return pieces[0] if len(pieces) == 1 else once_per_stamp(pd.concat(pieces))[0]


def side_by_side(columns: dict[str, pd.Series], keep_empty: bool = False) -> pd.DataFrame:
    """Series on the union of their stamps, by default without the rows that hold nothing."""
    index = next(iter(columns.values())).index
    if not all(own.index.is_(index) or own.index.equals(index) for own in columns.values()):
        indexes = [own.index for own in columns.values()]
        index = indexes[0].append(indexes[1:]).unique().sort_values()
    if len(index) * len(columns) > CELL_LIMIT:
        raise InputError(
            f"{len(columns)} sensors at {len(index)} different stamps are more than {CELL_LIMIT:,} cells. "
            "Export a shorter time, or round the stamps to minutes."
        )
    arrays = {
        name: (own if len(own) == len(index) else own.reindex(index)).to_numpy()
        for name, own in columns.items()
    }
    empty = np.arange(len(index))
    for values in arrays.values():
        empty = empty[np.isnan(values[empty])]
    table = pd.DataFrame(arrays, index.rename("time"), copy=False)
    return table.drop(index[empty]) if empty.size and not keep_empty else table


def read_series(
    paths: Paths, *, timezone: str | None = None, dayfirst: bool | None = None, celsius: bool = False
) -> pd.DataFrame:
    """Float columns on a sorted, unique index: UTC if the file or `timezone` gives the clock, else naive.

    Columns of one name in consecutive files are joined; those of different sensors become 'file: name'.
    Values keep their unit, given in `attrs["units"]` where the file names it; `celsius` converts °F and K.
    """
    by_name: dict[str, list[Channel]] = {}
    for channel in read_all(paths, timezone, dayfirst):
        if channel.problem or channel.values.notna().any():
            by_name.setdefault(plain(channel.name), []).append(in_celsius(channel) if celsius else channel)
    columns, units = {}, {}
    for parts in by_name.values():
        one_unit = len({scale(part.unit) or plain(part.unit) for part in parts if part.unit}) <= 1
        if one_unit and agree([part.values for part in parts]):
            columns[parts[0].name], units[parts[0].name] = join(parts), max(part.unit for part in parts)
            continue
        for part in parts:
            name = f"{origin(part, parts)}: {part.name}"
            columns[name], units[name] = part.checked(), part.unit
    table = side_by_side(columns, keep_empty=True)
    table.attrs["units"] = {name: unit for name, unit in units.items() if unit}
    return table


def origin(channel: Channel, among: Sequence[Channel]) -> str:
    """The shortest name of a channel's file or sheet that none of these namesakes shares."""
    others = [other for other in among if (other.path, other.titles) != (channel.path, channel.titles)]
    if any(other.path == channel.path for other in others) and channel.titles:
        alone = all(other.path == channel.path for other in others)
        return channel.titles[0] if alone else f"{channel.path.name}: {channel.titles[0]}"
    if any(other.path.name == channel.path.name for other in others):
        return f"{channel.path.parent.name}/{channel.path.name}"
    return channel.path.name
