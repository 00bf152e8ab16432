"""What each column of a table is for: readings, row numbers, units, or the sensor's name in a long table."""

import re

import numpy as np
import pandas as pd

from zec.errors import InputError
from zec.inputs.names import plain, words
from zec.inputs.stamps import seconds
from zec.inputs.table import Table
from zec.inputs.time_columns import Source
from zec.inputs.timeline import read_times
from zec.inputs.units import is_unit

_KEY = re.compile(
    r"((entity|sensor|device|logger|zone|room|space|point|channel|tag|meter|node|location|variable|series"
    r"|statistic) ?)+(id|name|no|number)?"
    r"|id|name|parameter|quantity|metric|field|measurement|raum|piece|capteur|sonde|zona|sala"
)
VALUE_NAME = re.compile(
    r"(present |mean )?(value|val|state|reading|wert|messwert|valeur|valor|valore|waarde)"
)
_UNIT = re.compile(r"units?( of measurement)?|uom|einheit|unite|unidad")
_REMARK = re.compile(r"status|state|quality|flag|note|comment|remark|event|mode|alarm|weather|direction|day")
COUNTER_NAME = re.compile(r"|no|nr|n|id|index|record|row|column 1")
_SERIES_LIMIT = 5000


def holds_numbers(table: Table, name: str) -> bool:
    if VALUE_NAME.fullmatch(words(name)) or table.about[name].kind == "number":
        return True
    parsed = table.parsed(name)
    return bool(np.count_nonzero(~np.isnan(parsed.values)) >= parsed.unreadable.size)


def counts_rows(table: Table, name: str, source: Source) -> bool:
    """Whether a column numbers the rows. Some loggers put their own name above it."""
    if table.about[name].kind != "number" or table.about[name].unit:
        return False
    values = table.parsed(name).values[:300]
    is_named = bool(COUNTER_NAME.fullmatch(words(name)))
    is_ahead = (
        name == table.columns[0]
        and table.columns[1] in source.values()
        and values[0] in (0, 1)
        and len(values) > 3
    )
    counts = bool(values[0] % 1 == 0 and (np.abs(np.diff(values)) == 1).all())
    return words(name).startswith("unnamed") or (counts and (is_named or is_ahead))


def is_named_key(table: Table, name: str) -> bool:
    if not _KEY.fullmatch(words(name)) or table.about[name].kind == "blank":
        return False
    cells = table.cells(name)
    if cells.isna().mean() > 0.5 or (len(cells) > 1 and cells.head(20_000).is_unique and words(name) == "id"):
        return False
    if table.about[name].kind == "text":
        return True
    # A column of numbers headed 'Room' may as well hold that room's readings.
    others = [other for other in table.columns if other != name and table.about[other].kind == "number"]
    values = table.parsed(name).values
    identifies = re.search(r"(id|no|number)$", words(name)) or any(
        VALUE_NAME.fullmatch(words(other)) or words(other).startswith("temp") for other in others
    )
    return bool(others and identifies and (values == np.round(values)).all())


def is_unit_column(table: Table, name: str) -> bool:
    if table.about[name].kind != "text":
        return False
    said = {str(cell) for cell in table.cells(name).head(300).dropna()}
    return bool(_UNIT.match(words(name))) or (
        bool(said) and all(is_unit(cell) and len(cell) > 1 for cell in said)
    )


def unnamed_keys(table: Table, source: Source, texts: list[str]) -> list[str]:
    """The text columns that tell sensors apart: those that explain why stamps repeat or start over."""
    if not texts:
        return []
    stamps = pd.DataFrame({name: table.cells(name) for name in source.values()})
    keys: list[str] = []
    for name in sorted(texts, key=lambda name: table.cells(name).nunique()):
        repeats = stamps.duplicated().sum()
        with_key = stamps.assign(**{name: table.cells(name)})
        few = table.cells(name).nunique() * 2 <= len(table)
        if few and repeats > 0.2 * len(table) and with_key.duplicated().sum() < 0.9 * repeats:
            stamps = with_key
            keys.append(name)
    return sorted(keys, key=table.columns.index)


def interleaved(table: Table, source: Source, texts: list[str], rows: np.ndarray) -> list[str]:
    """A text column whose few values take turns at uneven stamps, as loggers with their own clocks do."""
    for name in texts:
        codes = table.distinct(name)[0][rows]
        if _REMARK.search(words(name)) or codes.min() < 0 or not 1 <= codes.max() < len(rows) / 4:
            continue
        times = seconds(read_times(table, source, "UTC", True, rows)[0])
        order = np.argsort(times)
        steps = np.diff(times[order])
        is_even = np.mean(steps == np.median(steps)) > 0.9
        if np.mean(np.diff(codes[order]) != 0) > 0.3 and (
            not is_even or any(VALUE_NAME.fullmatch(words(other)) for other in table.columns)
        ):
            return [name]
    return []


def sensors_of(table: Table, keys: list[str], rows: np.ndarray) -> tuple[np.ndarray, list[tuple[str, ...]]]:
    """Each row's sensor, and each sensor's keys."""
    series, labels = np.zeros(len(rows), np.int64), [tuple[str, ...]()]
    for key in keys:
        codes, texts = table.distinct(key)
        spellings = {plain(text): text for text in reversed(texts)}
        same, names = pd.factorize(np.array([spellings[plain(text)] for text in texts], dtype=object))
        series, pairs = pd.factorize(series * len(names) + same[codes[rows]])
        labels = [(*labels[pair // len(names)], names[pair % len(names)]) for pair in pairs]
        if len(labels) > _SERIES_LIMIT:
            raise InputError(f"{table.place(column=key)}: more than {_SERIES_LIMIT} sensors. Export fewer.")
    return series.astype(np.int16), labels
