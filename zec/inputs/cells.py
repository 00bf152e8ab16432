"""Numbers as people and loggers write them."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from zec.inputs.names import plain
from zec.inputs.units import UNIT

MISSING = re.compile(
    r"|[-–—?*.]+|[+-]?(?:nan|inf|infinity|∞)|n/?a|n\.a\.|null|none|unknown|unavailable|#\D+0?!?"
)
FLAGS = {
    **dict.fromkeys(["on", "true", "yes", "ein", "wahr", "vrai", "verdadero", "marche"], 1.0),
    **dict.fromkeys(["off", "false", "no", "aus", "falsch", "faux", "falso", "arret"], 0.0),
}
_NUMBER = re.compile(
    r"(?P<open>\()?(?P<sign>[+-])? ?[€$£]? ?(?P<digits>\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|[\d.,]*\d[.,]?)"
    r"(?P<power>[eE][+-]?\d+)?(?P<minus>-)? ?(?P<unit>[^\d\s()][^()]*)?(?(open)\))"
)
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Parsed:
    """A column as numbers. Cells that are missing or unreadable are NaN."""

    values: np.ndarray
    unreadable: np.ndarray
    """The rows whose cell is neither a number nor a mark for a missing one."""
    units: pd.Categorical | None = None
    """Each cell's own unit, if any has one."""
    has_flags: bool = False


def match_number(cell: str) -> re.Match[str] | None:
    """The parts of a number, which may be followed by a unit."""
    text = unicodedata.normalize("NFKC", cell.replace("º", "°")).replace("−", "-").replace("–", "-")
    found = _NUMBER.fullmatch(text.strip().lstrip("'"))
    if not found or (found["unit"] and not UNIT.fullmatch(plain(found["unit"]))):
        return None
    return found


def decimal_marks(numbers: Iterable[re.Match[str] | None]) -> set[str]:
    """The marks that some number shows to be decimal. 1,234 and 1.234 show nothing."""
    shown = set()
    for number in filter(None, numbers):
        marks = re.findall("[.,]", number["digits"])
        if marks and marks.count(marks[-1]) == 1 and not _EITHER_WAY.fullmatch(number["digits"]):
            shown.add(marks[-1])
    return shown


def parse_numbers(cells: pd.Series, decimal: str | None, small: bool = False) -> Parsed:
    """Read a column. `decimal` is the file's mark, if known; `small` rules out thousands."""
    if cells.dtype.kind in "fiub":
        values = cells.to_numpy(dtype=float)
        infinite = np.isinf(values)
        return Parsed(np.where(infinite, np.nan, values) if infinite.any() else values, np.empty(0, int))
    codes, distinct = pd.factorize(cells)
    texts = [cell if isinstance(cell, str) else None for cell in distinct]
    numbers = [match_number(text) if text else None for text in texts]
    shown = decimal_marks(numbers)
    decimal = shown.pop() if len(shown) == 1 else None if shown else decimal
    # One slot more, which the code of an empty cell, -1, points to.
    values, bad = np.full(len(texts) + 1, np.nan), np.zeros(len(texts) + 1, bool)
    has_flags = False
    for slot, (cell, text, number) in enumerate(zip(distinct, texts, numbers, strict=True)):
        if text is None:
            values[slot] = float(cell)
        elif number:
            values[slot] = _value(number, decimal, small)
            bad[slot] = np.isnan(values[slot])
        elif (word := plain(text)) in FLAGS:
            values[slot], has_flags = FLAGS[word], True
        else:
            bad[slot] = not MISSING.fullmatch(word)
    values[np.isinf(values)] = np.nan
    named = pd.Categorical([number["unit"] if number else None for number in [*numbers, None]])
    return Parsed(
        values[codes], np.flatnonzero(bad[codes]), named[codes] if len(named.categories) else None, has_flags
    )


def _value(number: re.Match[str], decimal: str | None, small: bool) -> float:
    digits = re.sub("[ '’]", "", number["digits"])
    if _EITHER_WAY.fullmatch(digits):
        mark: str | None = digits[-4]
        if not small and decimal is None and mark == ",":
            return np.nan
        if not small and decimal not in (None, mark):
            mark = None
    else:
        mark = next(iter(decimal_marks([number])), None)
    whole, _, fraction = digits.rpartition(mark) if mark else (digits, "", "")
    if not re.fullmatch(r"\d*|\d{1,3}(?:[.,]\d{2,3})*[.,]\d{3}", whole):
        return np.nan
    size = float(f"{re.sub('[.,]', '', whole) or 0}.{fraction}{number['power'] or ''}")
    return -size if number["sign"] == "-" or number["open"] or number["minus"] else size


def why_unreadable(cell: str) -> str:
    """Cause and remedy for a cell that is no number."""
    if (number := match_number(cell)) and _EITHER_WAY.fullmatch(number["digits"]):
        return f"the comma in '{cell}' may mark decimals or thousands. Save the numbers as 1234.5."
    return f"'{cell[:60]}' is text in a column of numbers. Correct the cell or empty it."
