"""From the two periods' rows to the savings."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from zec.metering import checks
from zec.metering.baseline import Baseline, Settings
from zec.metering.diagnostics import hdi
from zec.metering.ols import goodness, least_squares
from zec.metering.result import Savings
from zec.metering.rows import Rows
from zec.metering.sampler import CHAINS


def estimate(
    baseline: Rows,
    reporting: Rows,
    energy: str,
    temperature: str | None,
    settings: Settings,
    exceeds: Sequence[float] = (),
    warnings: Sequence[str] = (),
) -> Savings:
    """Fit the baseline and subtract the reporting rows from what it predicts for them."""
    checks.require_fit_for_baseline(baseline, energy, temperature, settings)
    model = Baseline(baseline, reporting, settings)
    draws = model.pick(int(np.clip(2_000_000 / len(reporting), 2_000, 200_000)))
    expected = model.line(reporting, draws) - reporting.energy[:, None]
    saved = expected + model.noise(reporting, draws)
    # The noise's mean is known exactly, which the mean of its heavy-tailed draws would only blur.
    mean = expected.mean(axis=1) + model.recurring(reporting)
    accumulated = saved.cumsum(axis=0)
    outside, extrapolated = checks.outside_baseline(model, reporting, temperature)

    rows = _describe_rows(reporting)
    low, high = hdi(saved)
    _add_interval(rows, "baseline", *(values + reporting.energy for values in (mean, low, high)))
    _add_interval(rows, "savings", mean, low, high)
    _add_interval(rows, "accumulated", mean.cumsum(), *hdi(accumulated))
    parameters = len(model.design.columns(baseline)) + len(model.design.theta)
    return Savings(
        savings=_summary(mean.sum(), accumulated[-1]),
        expected_savings=_summary(expected.mean(axis=1).sum(), expected.sum(axis=0)),
        parameters=model.parameters,
        rows=rows.assign(outside_baseline=outside),
        baseline=_predictive_check(model),
        fit=pd.Series(goodness(baseline.energy, model.fitted, parameters)),
        ols=least_squares(model.design, baseline, reporting),
        posterior=model.posterior,
        draws=pd.Series(accumulated[-1], name="savings", copy=True),
        model=_describe_model(model, reporting, energy, temperature),
        warnings=[*warnings, *checks.outlier_warnings(model), *extrapolated],
        exceeds=tuple(sorted({0.0, *map(float, exceeds)})),
    )


def _summary(mean: float, draws: np.ndarray) -> pd.Series:
    return pd.Series([mean, *map(float, hdi(draws))], index=["mean", "low", "high"])


def _add_interval(
    table: pd.DataFrame, name: str, mean: np.ndarray, low: np.ndarray, high: np.ndarray
) -> None:
    table[name], table[f"{name}_low"], table[f"{name}_high"] = mean, low, high


def _describe_rows(rows: Rows) -> pd.DataFrame:
    columns = {"row": rows.places, "date": rows.dates, "days": rows.days, "temperature": rows.temperature}
    columns |= {f"x_{name}": column for name, column in rows.x.items()} | {"measured": rows.energy}
    return pd.DataFrame({name: column for name, column in columns.items() if column is not None})


def _predictive_check(model: Baseline) -> pd.DataFrame:
    """The baseline's own rows beside what the model would expect of them."""
    table, draws = _describe_rows(model.rows), model.pick(2_000 if len(model.rows) > 100 else 10_000)
    low, high = hdi(model.line(model.rows, draws) + model.noise(model.rows, draws))
    _add_interval(table, "fitted", model.fitted, low, high)
    return table.assign(outlier=model.outlying)


def _describe_model(model: Baseline, reporting: Rows, energy: str, temperature: str | None) -> dict[str, Any]:
    design, settings, rows = model.design, model.settings, model.rows
    terms = ["base load" if rows.days is None else "base load per day"]
    terms += [f"'{name}' × days" if name in design.averaged else f"'{name}'" for name in rows.x]
    terms += ["working days"] if design.weekdays else []
    if settings.form == "gp":
        terms.append(f"a Gaussian process in '{temperature}'")
    elif model.shape.size:
        terms.append(f"{model.shape.name} against '{temperature}'")
    correlation = ("independent", "correlated from row to row", "correlated over days and weeks")
    errors = "Student-t" if settings.likelihood == "student" else "Normal"
    sentences = [f"The model: '{energy}' = {' + '.join(terms)}."]
    if rows.days is None:
        sentences.append("Rows are taken as equally long.")
    if temperature is not None and not model.shape.size:
        sentences.append(f"It shows no dependence on '{temperature}'.")
    if design.lag:
        share, half_life = design.lag
        sentences.append(
            f"Temperature acts with a lag: {share:.0%} of it fades with a half-life of {half_life} d."
        )
    growth = ", and grow with use" if design.growth else ""
    sentences.append(f"Residuals are {errors} and {correlation[model.memory.size]}{growth}.")
    return {
        "energy": energy,
        "temperature": temperature,
        "form": model.shape.name,
        "likelihood": settings.likelihood,
        "priors": settings.priors,
        "chains": CHAINS,
        "draws": len(model.draws.sigma),
        "seed": settings.seed,
        "baseline": _describe_period(rows),
        "reporting": _describe_period(reporting),
        "description": " ".join(sentences),
    }


def _describe_period(rows: Rows) -> dict[str, Any]:
    first, last = (None, None) if rows.dates is None else map(str, rows.dates[[0, -1]])
    return {"source": rows.source, "rows": len(rows), "first": first, "last": last}
