"""The report's tables, as columns of text with the keys that they sort by."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from markupsafe import Markup, escape

from zec.reporting import changes, contest, scales
from zec.reporting.checking import Checking, local_times
from zec.reporting.page import fixed, number, percent
from zec.store.run import Run
from zec.validation.indices import AGREEMENT, INDICES

MOST_STRETCHES = 300
_ENDS = (("From", "first"), ("To", "last"))
_LEADING_INDICES = ("RMSE", "MBE", "p_factor")


@dataclass(frozen=True)
class Column:
    title: str
    texts: Sequence[str]
    keys: Sequence[float] | None = None
    """The first click puts the lowest first. With none, the column sorts by its text."""
    style: str = ""
    hint: str = ""

    def cells(self) -> list[str]:
        style = f' class="{self.style}"' if self.style else ""
        keys = [""] * len(self.texts) if self.keys is None else [_key(value) for value in self.keys]
        return [f"<td{style}{key}>{escape(text)}</td>" for text, key in zip(self.texts, keys, strict=True)]


def rows(columns: Sequence[Column]) -> list[Markup]:
    return [Markup("".join(cells)) for cells in zip(*(column.cells() for column in columns), strict=True)]


def _key(value: float) -> str:
    return f' data-key="{value:.12g}"' if math.isfinite(value) else ' data-key=""'


def _words(title: str, texts: Iterable[str]) -> Column:
    return Column(title, list(texts), style="text")


def _numbers(title: str, values: Iterable[float], decimals: int | None = None, style: str = "") -> Column:
    """With no `decimals`, three significant digits."""
    keys = [float(value) for value in values]
    return Column(title, [number(v) if decimals is None else fixed(v, decimals) for v in keys], keys, style)


def _between(title: str, low: pd.Series, high: pd.Series) -> Column:
    def text(a: float, b: float) -> str:
        digits = next((digits for digits in range(3, 7) if number(a, digits) != number(b, digits)), None)
        return f"{number(a, digits)} to {number(b, digits)}" if digits else number(a)

    return Column(title, list(map(text, low, high, strict=True)), list(low), "whole")


def _change(title: str, before: pd.Series, after: pd.Series) -> Column:
    shares = (after / before.where(before > 0) - 1).astype(float)
    return Column(title, [percent(share, signed=True) for share in shares], list(shares))


def zones(checking: Checking) -> list[Column]:
    errors, scale = checking.zone_errors, scales.signed(checking.tolerance)
    cell = '<i style="background:{}" title="{:02d}:00 to {:02d}:00: {}"></i>'
    strips = [
        "".join(
            cell.format(scale.colour(e), h, h + 1, "not scored" if math.isnan(e) else f"{fixed(e, 2)} K")
            for h, e in enumerate(hours)
        )
        for hours in checking.hourly_errors.to_numpy()
    ]
    hours = "".join(f"<span>{hour}:00</span>" for hour in range(0, 24, 6))
    return [
        _words("Zone", errors.index),
        _numbers("Error before (K)", errors["before"], 2),
        _numbers("Error after (K)", errors["after"], 2, "key"),
        _numbers("Bias (K)", errors["bias"], 2),
        Column(
            f"Within ±{checking.tolerance:g} K", list(map(percent, errors["within"])), list(errors["within"])
        ),
        _numbers("Sensor offset (K)", errors["offset"], 2),
        Column(
            Markup(f'Bias by hour of the day<span class="hours">{hours}</span>'),
            [Markup(f'<span class="hours">{strip}</span>') for strip in strips],
            list(-checking.hourly_errors.abs().max(axis=1)),
            "text picture",
        ),
    ]


def building(run: Run) -> list[Column]:
    table = changes.building(run)
    interval = [_between("90% interval", table["low"], table["high"])] if table["low"].notna().any() else []
    return [
        _words("Whole building", table["label"] + " (" + table["unit"] + ")"),
        _numbers("Before", table["before"]),
        _numbers("After", table["after"], style="key"),
        *interval,
        _change("Change", table["before"], table["after"]),
    ]


def meters(run: Run) -> list[Column]:
    table = run.meters.set_index("zone").astype(float)
    if len(table) > 1:
        table = pd.concat([table.sum(skipna=False).to_frame("All metered zones").T, table])
    return [
        _words("Heating (kWh)", table.index),
        _numbers("Metered", table["metered_kwh"]),
        _numbers("Uncalibrated", table["before_kwh"]),
        _change("against the meter", table["metered_kwh"], table["before_kwh"]),
        _numbers("Calibrated", table["after_kwh"], style="key"),
        _change("against the meter", table["metered_kwh"], table["after_kwh"]),
    ]


def parameters(run: Run) -> list[Column]:
    genes = changes.parameters(run)
    names = [
        Markup('<span title="{} | {} | {}">{}</span>').format(gene.object, gene.name, gene.field, gene.label)
        + (Markup(' <span class="note whole">({})</span>').format(gene.unit) if gene.unit else "")
        + (Markup("<small>Trades off with: {}</small>").format(others) if isinstance(others, str) else "")
        for gene, others in zip(genes.itertuples(), genes["trades_off_with"], strict=True)
    ]
    moved = genes["value_at"] - genes["start_at"]
    return [
        _words("Parameter", names),
        _numbers("Before", genes["start"]),
        _numbers("After", genes["value"], style="key"),
        _between("90% interval", genes["low"], genes["high"]),
        Column("Range searched", [_bar(gene) for _, gene in genes.iterrows()], list(-moved.abs()), "text"),
        _words("Identified", genes["status"]),
    ]


def _bar(gene: pd.Series) -> Markup:
    """A gene's range with its interval, start and value, between the range's two ends in figures."""
    at = {name: f"{100 * gene[f'{name}_at']:.1f}%" for name in changes.PLACED}
    marks = [
        f'<line class="range" x1="{at["range_low"]}" x2="{at["range_high"]}" y1="8" y2="8"/>',
        f'<line class="interval" x1="{at["low"]}" x2="{at["high"]}" y1="8" y2="8"/>',
        f'<circle class="start" cx="{at["start"]}" cy="8" r="4"/>',
        f'<circle class="value" cx="{at["value"]}" cy="8" r="3"/>',
    ]
    low, high = (f"{gene[end]:.4g}" if gene[end] < 1e3 else number(gene[end]) for end in changes.PLACED[:2])
    drawing = "".join(mark for mark in marks if "nan%" not in mark)
    kind = "bar" if gene["status"] == changes.IDENTIFIED else "bar open"
    return Markup(f'<span class="{kind}"><span>{low}</span><svg>{drawing}</svg><span>{high}</span></span>')


def ranking(run: Run) -> list[Column]:
    """The ranking, with the uncalibrated model in its last row. Most indices are marked as `more`."""
    summary, count = run.results["summary"], len(run.ranking)
    table = pd.concat([run.ranking, run.uncalibrated.head(1)], ignore_index=True)

    def index(name: str, source: str, title: str, style: str) -> Column:
        values = table[source].to_numpy(float)
        digits = contest.decimals(run.ranking[source], name)
        keys = INDICES[name].loss(values) if name in INDICES else values
        return Column(title, [fixed(v, digits) for v in values], list(keys), style, contest.index_title(name))

    rule, failed = summary["rank_by"], set(summary["failed"])
    others = [name for name in (*INDICES, AGREEMENT) if name not in _LEADING_INDICES]
    return [
        _words("Model", [f"{name} (failed)" if name in failed else name for name in table["model"]]),
        _numbers("Rank", [*range(1, count + 1), np.nan], 0),
        index(rule, "ranked_on", f"Ranked on: {rule} of the {summary['over']}", "key"),
        index("RMSE", "zone_rmse", "Room error (K)", ""),
        index("RMSE", "worst_zone_rmse", "Worst room (K)", ""),
        _numbers("Energy (kWh)", table["energy_kwh"]),
        _numbers("Energy rank", table["energy_rank"], 0),
        *(index(name, name, name, "") for name in _LEADING_INDICES),
        *(index(name, name, name, "more") for name in others),
    ]


def correlations(run: Run) -> list[Column]:
    table = contest.correlations(run)
    summary, names = run.results["summary"], table["index"]
    first = run.by_index[run.by_index["rank"] == 1].set_index("index").reindex(names)
    return [
        _words(
            "Index", [Markup('{} <span class="note">{}</span>').format(n, INDICES[n].title) for n in names]
        ),
        _numbers("With p‑factor", table["max_correlation"], 3),
        _numbers("at tolerance (K)", table["tolerance"], 2),
        _numbers("With energy", table["energy_correlation"], 3),
        _numbers(f"Top {summary['top']} shared with energy", names.map(summary["in_energy_top"]), 0),
        _words("First model", first["model"].fillna("–")),
        _numbers("Its energy rank", first["energy_rank"], 0),
    ]


def periods(run: Run) -> list[Column]:
    searched = run.calibration["periods"]
    table = pd.DataFrame([*searched, run.results["checking"]])
    ends = [period["convergence"][-1] if period["convergence"] else [np.nan] * 2 for period in searched]
    spent, energy = np.array([*ends, [np.nan] * 2]).T
    return [
        _words("Period", [*(f"Calibration P{k}" for k in range(1, len(searched) + 1)), "Checking"]),
        _words("First day", table["first"]),
        _words("Last day", table["last"]),
        _numbers("Lead-in (days)", table["lead_in"], 0),
        _numbers("Hours scored", table["scored_hours"], 0),
        _numbers("Simulations", spent, 0),
        _numbers("Lowest energy (kWh)", energy),
    ]


def left_out(run: Run) -> list[Column]:
    """The longest stretches of readings that were not used."""
    first, last = (local_times(run, run.left_out[end], "left_out.csv") for end in ("first", "last"))
    table = run.left_out.assign(first=first, last=last, hours=(last - first).total_seconds() / 3600)
    table = table.sort_values(["hours", "first"], ascending=[False, True]).head(MOST_STRETCHES)
    lengths = [f"{fixed(hours, 1)} h" if hours else "one reading" for hours in table["hours"]]
    return [
        _words("Zone", table["zone"]),
        *(_words(title, table[end].dt.strftime("%Y-%m-%d %H:%M")) for title, end in _ENDS),
        Column("Length", lengths, list(table["hours"])),
        _words("Why", table["reason"]),
    ]


def inputs(run: Run) -> list[Column]:
    digests = run.manifest["inputs"]
    return [
        _words("File", [place.removeprefix("inputs/") for place in digests]),
        Column("SHA-256", list(digests.values()), style="text digest"),
    ]
