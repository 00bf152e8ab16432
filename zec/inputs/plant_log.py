"""A logged status, power or heat meter, to the spans in which the plant may have run."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from zec.config.campaign import Hvac
from zec.errors import InputError, suggestion
from zec.inputs.series import read_series
from zec.inputs.spans import HOUR_S, gaps
from zec.inputs.stamps import seconds

IDLE_SHARE = 0.04
"""A meter's silence means off once it proves less than this share of the plant's usual power."""
LONGEST_PAUSE_S = 18 * HOUR_S
"""A silence this long always means off, so that a daily tick of a creeping meter is a lone one."""
_KINDS = {
    "status": "samples of a status or power",
    "changes": "a row for each change of state",
    "energy": "heat per row",
    "counter": "a running total",
}
_ENERGY_UNIT = re.compile(r"(?<![a-z])([kmg]?wh|[kmg]j|k?btu)(?![a-z/])", re.I)


def read_log(
    hvac: Hvac, timezone: str, zones: Sequence[str]
) -> tuple[dict[str | None, np.ndarray], list[str]]:
    """The spans of each zone that has its own columns, under None those of the building, and notes."""
    table = read_series(hvac.file, timezone=hvac.timezone or timezone, dayfirst=hvac.dayfirst)
    owners = _columns(hvac, table, zones)
    until = seconds(table.index[-1:])[0]
    spans: dict[str, np.ndarray] = {}
    kinds: dict[str, list[str]] = {}
    for column in dict.fromkeys(column for columns in owners.values() for column in columns):
        known = table[column].dropna()
        if known.empty or len(table) < 2:
            raise InputError(f"{hvac.file[0]}: column '{column}' has too few values. Export the log again.")
        stamps, values = seconds(known.index), known.to_numpy(float)
        kind: str = hvac.kind
        if kind == "auto":
            name = f"{column} {table.attrs.get('units', {}).get(column, '')}"
            kind = _kind(np.diff(stamps), values, name, hvac.threshold)
        if kind == "changes":
            # A row with no value at all, such as "unavailable", ends the state before it.
            known = table[column][table[column].notna() | table.isna().all(axis=1)]
            on = ~(known.abs().to_numpy() <= hvac.threshold)
            spans[column], words = _spans(np.append(seconds(known.index), until), on), _KINDS[kind]
        else:
            spans[column], words = _sampled(stamps, values, kind, hvac)
        kinds.setdefault(words, []).append(column)
    notes = [f"HVAC: read as {kind}: {', '.join(columns)}." for kind, columns in kinds.items()]
    nothing = np.empty((0, 2))
    return {
        owner: np.vstack([nothing, *map(spans.__getitem__, names)]) for owner, names in owners.items()
    }, notes


def _columns(hvac: Hvac, table: pd.DataFrame, zones: Sequence[str]) -> dict[str | None, list[str]]:
    known = [str(column) for column in table.columns]
    by_folded = {zone.casefold(): zone for zone in zones}

    def matching(patterns: Sequence[str], key: str) -> list[str]:
        found = []
        for pattern in patterns:
            wanted = re.compile(".*".join(map(re.escape, pattern.strip().split("*"))), re.I)
            if not (matches := list(filter(wanted.fullmatch, known))):
                raise InputError(
                    f"{hvac.file[0]}: there is no column '{pattern}', which {key} names. "
                    + suggestion(pattern, known)
                )
            found += matches
        return found

    owners: dict[str | None, list[str]] = {}
    for zone, patterns in hvac.zones.items():
        if zone.casefold() not in by_folded:
            raise InputError(f"hvac.zones: the model has no zone '{zone}'. {suggestion(zone, zones)}")
        owners[by_folded[zone.casefold()]] = matching(patterns, f"hvac.zones.{zone}")
    if hvac.columns:
        owners[None] = matching(hvac.columns, "hvac.columns")
    if any(owners.values()):
        return owners
    if all(column.casefold() in by_folded for column in known):
        return {by_folded[column.casefold()]: [column] for column in known} | owners
    if len(known) == 1 or (table.isin([0, 1]) | table.isna()).all(axis=None):
        return {None: known} | owners
    raise InputError(
        f"{hvac.file[0]}: it is not clear which columns show the plant. Name them under hvac.columns, or for "
        f"each zone under hvac.zones. {suggestion('', known)}"
    )


def _sampled(stamps: np.ndarray, values: np.ndarray, kind: str, hvac: Hvac) -> tuple[np.ndarray, str]:
    """When a status, a power or a meter is on or unknown, and how it was read."""
    if len(stamps) < 2:
        return _spans(stamps, np.empty(0, bool)), _KINDS[kind]
    if kind == "counter":
        values = np.diff(values, prepend=values[0]).round(9)
    on = np.abs(values) > hvac.threshold
    pauses, words = np.empty((0, 2)), _KINDS[kind]
    if kind != "status" and (tick := _tick(values[on])):
        lone, pauses = _ticks(stamps, np.where(on, values, 0) / tick)
        on &= ~lone
        words += f" in ticks of {tick:g}"
    if kind == "counter":
        # An unchanged total proves the plant off, however long the log was silent.
        running = on[1:]
    else:
        sides = {"start": on[:-1], "end": on[1:], "instant": on[:-1] | on[1:]}
        running = sides[hvac.stamp] | gaps(stamps, 1.5, 15 * 60)
    return np.vstack([_spans(stamps, running), pauses]), words


def _spans(stamps: np.ndarray, running: np.ndarray) -> np.ndarray:
    """The running intervals between stamps, and all time before and after the log."""
    edges = np.concatenate([[-np.inf], stamps, [np.inf]])
    return np.column_stack([edges[:-1], edges[1:]])[np.concatenate([[True], running, [True]])]


def _kind(intervals: np.ndarray, values: np.ndarray, name: str, threshold: float) -> str:
    changes = np.diff(values)
    if (changes > 0).sum() >= max(3, 20 * (changes < 0).sum()):
        return "counter"
    off = np.abs(values) <= threshold
    stays_off, starts = (off[:-1] & off[1:]).sum(), (off[:-1] & ~off[1:]).sum()
    regular = len(intervals) > 2 and np.isclose(intervals, np.median(intervals), rtol=0.1).mean() > 0.9
    sampled = regular and (off[:-1] == off[1:]).any()
    if not sampled and not (stays_off >= max(starts, 1) and np.median(intervals[off[:-1]]) <= 3 * HOUR_S):
        return "changes"
    if _ENERGY_UNIT.search(name):
        return "energy"
    # With no unit to tell, a meter shows itself by counting to several ticks and flickering at one.
    tick = _tick(values[~off])
    flickers = (off[:-2] & np.isclose(values[1:-1], tick) & off[2:]).sum() if tick else 0
    return "energy" if flickers >= max(3, 0.1 * starts) and values.max() > 1.5 * tick else "status"


def _tick(amounts: np.ndarray) -> float:
    """The step in which a meter counts, or 0 if its amounts are not multiples of the smallest."""
    amounts = amounts[amounts > 0]
    if not len(amounts):
        return 0.0
    counts = amounts / amounts.min()
    return float(amounts.min()) if (np.abs(counts - counts.round()) < 0.01).mean() > 0.95 else 0.0


def _ticks(stamps: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows that are lone ticks, and the pauses between ticks that are too short to mean off."""
    rows = np.flatnonzero(counts > 0)
    silences = np.diff(stamps[rows], prepend=-np.inf, append=np.inf)
    # Ticks a second, as the median over all ticks counted.
    rates = counts[rows] / silences[:-1]
    order = np.argsort(rates)
    usual = rates[order][np.searchsorted(np.cumsum(counts[rows][order]), counts[rows].sum() / 2)]
    longest = min(1 / (IDLE_SHARE * usual), LONGEST_PAUSE_S) if usual else LONGEST_PAUSE_S
    longest = max(longest, 2.5 * np.median(np.diff(stamps)))
    short = silences <= longest
    lone = np.zeros(len(stamps), bool)
    lone[rows] = ~short[:-1] & ~short[1:] & (counts[rows] < 1.5)
    # A short silence at either end of the log proves nothing either.
    marks = np.concatenate([stamps[:1], stamps[(counts > 0) & ~lone], stamps[-1:]])
    return lone, np.column_stack([marks[:-1], marks[1:]])[np.diff(marks) <= longest]
