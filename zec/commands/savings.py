"""Savings from meter data, with Bayesian intervals."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import pandas as pd
from threadpoolctl import threadpool_limits

from zec.errors import InputError, suggestion
from zec.metering import output as results
from zec.metering.baseline import Form, Likelihood, Priors, Settings
from zec.metering.estimate import estimate
from zec.metering.periods import Day, between, matched, split_at
from zec.metering.reading import Columns, Meter, MeterReader
from zec.metering.result import Savings

_MOST_COLUMNS = 40
_DRAWS = range(10, 100_001)


def savings(
    baseline: Meter,
    reporting: Meter | None = None,
    energy: str = "",
    x: str | Sequence[str] = (),
    temperature: str | None = None,
    *,
    split: Day | None = None,
    baseline_dates: tuple[Day, Day] | None = None,
    reporting_dates: tuple[Day, Day] | None = None,
    date: str | None = None,
    days: str | None = None,
    dayfirst: bool | None = None,
    form: Form = "auto",
    likelihood: Likelihood = "student",
    priors: Priors = "scaled",
    independent: bool = False,
    exceeds: float | Sequence[float] = (),
    draws: int | None = None,
    seed: int = 0,
    output: str | Path | None = None,
) -> Savings:
    """What the reporting rows saved against a model of the baseline rows.

    `baseline` and `reporting` are CSV or Excel files, or DataFrames, of bills or daily readings. One of them
    serves for both periods if `split`, or `baseline_dates` and `reporting_dates`, divide it. The other
    arguments are the options of `zec savings`. With `output`, a report and tables are written to that folder.
    """
    columns = Columns(energy, (x,) if isinstance(x, str) else tuple(x or ()), temperature, date, days)
    settings = Settings(form, likelihood, priors, independent, draws, seed)
    amounts = [exceeds] if isinstance(exceeds, int | float) else list(exceeds)
    _check_options(columns, settings, amounts)
    if reporting is None and not (split or (baseline_dates and reporting_dates)):
        raise InputError(
            "There is no reporting period. Give a second file, or divide the one with --split DATE "
            "or with --baseline-dates and --reporting-dates."
        )
    if output is not None:
        files = [Path(meter) for meter in (baseline, reporting) if not isinstance(meter, pd.DataFrame | None)]
        results.require_free(Path(output), files)

    reader = MeterReader(columns, dayfirst)
    before = reader.read(baseline, "baseline")
    after = before if reporting is None else reader.read(reporting, "reporting")
    before, after = (
        between(before, baseline_dates, "--baseline-dates"),
        between(after, reporting_dates, "--reporting-dates"),
    )
    if split:
        before, after = split_at(before, after, split, reader.notes)
    before, after = matched(before, after, reader.notes)
    # The matrices are tiny, so threads only get in each other's way.
    with threadpool_limits(1):
        result = estimate(
            before, after, energy, temperature, settings, amounts, list(dict.fromkeys(reader.notes))
        )
    if output is not None:
        results.write(result, Path(output))
    return result


def _check_options(columns: Columns, settings: Settings, amounts: list[float]) -> None:
    for option, kind in (("form", Form), ("likelihood", Likelihood), ("priors", Priors)):
        if (given := getattr(settings, option)) not in get_args(kind):
            raise InputError(f"--{option}: '{given}' is not known. {suggestion(str(given), get_args(kind))}")
    faults = {
        "Name the column of energy use with --energy.": not columns.energy,
        "--form describes the effect of temperature. Name its column with --temperature.": (
            settings.form != "auto" and not columns.temperature
        ),
        "The paper's priors are for a straight line. Leave out --priors paper or --temperature.": (
            settings.priors == "paper" and columns.temperature
        ),
        "--x: 'intercept' is the name of the base load. Rename that column.": "intercept" in columns.x,
        f"--x: the limit is {_MOST_COLUMNS} columns. Give fewer.": len(columns.x) > _MOST_COLUMNS,
        f"--draws must be from {_DRAWS[0]} to {_DRAWS[-1]:,}.": settings.draws is not None
        and settings.draws not in _DRAWS,
        "--seed must be 0 or more.": settings.seed < 0,
        "--exceeds must be a number.": not all(map(math.isfinite, amounts)),
    }
    for message, found in faults.items():
        if found:
            raise InputError(message)
