"""Reading users' files, and writing ours so that nothing is lost or misread."""

import logging
import os
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from zec.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def read_bytes(path: Path, limit_mb: int) -> bytes:
    """A user's file, refused by name if it is missing, unreadable or too large."""
    try:
        if path.stat().st_size > limit_mb * 1e6:
            raise InputError(f"{path}: the file is larger than {limit_mb} MB. Split it or shorten it.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error


def decode(content: bytes, path: Path) -> str:
    """The text of a file, in whatever encoding it was saved."""
    from bs4 import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True  # its warning would stand before our error
    found = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
    if found.contains_replacement_characters and found.unicode_markup:
        raise InputError(f"{path}: this is not a text file. Save it as UTF-8 text.")
    return found.unicode_markup or ""


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write a whole file or none of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def csv_text(table: pd.DataFrame) -> str:
    """A table without its index. Text that a spreadsheet would run gets a leading apostrophe."""

    def as_text(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell

    safe = table.copy()
    for column in table.select_dtypes(exclude=["number", "bool", "datetime", "datetimetz"]):
        safe[column] = table[column].map(as_text)
    return safe.rename(columns=as_text).to_csv(index=False, lineterminator="\n")


def write_csv(path: Path, table: pd.DataFrame) -> None:
    write_atomically(path, csv_text(table))


def read_csv(path: Path, text_columns: Collection[str]) -> pd.DataFrame:
    """A table that `csv_text` wrote. A zone named 101 or NA stays text."""
    import pandas as pd

    table = pd.read_csv(path, dtype=dict.fromkeys(text_columns, str), keep_default_na=False, na_values=[""])
    for column in table.columns.intersection(text_columns):
        table[column] = table[column].str.removeprefix("'")
    return table.rename(columns=lambda name: name.removeprefix("'"))
