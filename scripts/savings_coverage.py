"""How often the 95% interval holds the true savings of synthetic buildings.

Usage: python scripts/savings_coverage.py [--buildings 200] [--kind monthly|daily]

Each building is made day by day, with a year of baseline and a year after a retrofit. It has heating,
cooling or both, and perhaps a weekly pattern, thermal lag, heavy tails and scatter that grows with use.
Its true savings are what it would have used, scatter included, less what it did use.
"""

import argparse
import time

import numpy as np
import pandas as pd

import zec

DAYS = 800


def correlated(surprises, rho):
    """A first-order autoregressive series with the variance of its surprises."""
    series = surprises.copy()
    for step in range(1, len(series)):
        series[step] = rho * series[step - 1] + np.sqrt(1 - rho**2) * surprises[step]
    return series


def scatter(rng, use, rho, size):
    surprises = rng.normal(size=len(use)) if rng.random() < 0.5 else rng.standard_t(5, len(use)) * 0.6**0.5
    return correlated(surprises, rho) * size * (use if rng.random() < 0.5 else use.mean())


def building(rng):
    """Each day's temperature and expected use."""
    dates = pd.date_range(pd.Timestamp("2021-01-01") + pd.Timedelta(days=rng.integers(365)), periods=DAYS)
    season = -np.cos(2 * np.pi * (dates.day_of_year.to_numpy() - 20) / 365)
    outdoor = rng.uniform(11, 17) + rng.uniform(8, 13) * season + 3 * correlated(rng.normal(size=DAYS), 0.7)
    lag = rng.choice([0, 0.5])
    felt = (1 - lag) * outdoor + lag * pd.Series(outdoor).ewm(halflife=1.5).mean().to_numpy()
    heats, cools = [(1, 0), (0, 1), (1, 1)][rng.integers(3)]
    use = (
        1
        + heats * rng.uniform(0.03, 0.2) * (rng.uniform(11, 16) - felt).clip(0)
        + cools * rng.uniform(0.03, 0.2) * (felt - rng.uniform(16, 20)).clip(0)
        + rng.choice([0, rng.uniform(0.1, 0.6)]) * (dates.day_of_week < 5)
    )
    return pd.DataFrame({"date": dates, "temp": outdoor, "kwh": use * 10 ** rng.uniform(1, 4)})


def periods(kind, rng):
    """The baseline, the reporting period and the true savings."""
    table = building(rng)
    if kind == "monthly":
        bill = np.repeat(np.arange(24), rng.integers(27, 34, 24))
        summary = {"date": ("date", "last"), "days": ("date", "size"), "temp": ("temp", "mean")}
        table = table[: len(bill)].groupby(bill).agg(**summary, kwh=("kwh", "sum"))
        rho, size, year = rng.uniform(0, 0.4), rng.uniform(0.02, 0.08), 12
    else:
        rho, size, year = rng.uniform(0.3, 0.9), rng.uniform(0.03, 0.12), 365
    expected = table["kwh"].to_numpy()
    saved = rng.uniform(0, 0.3) * expected[-year:]
    table["kwh"] = expected + scatter(rng, expected, rho, size)
    return table[:year], table[-year:].assign(kwh=table["kwh"][-year:] - saved), saved.sum()


def trial(kind, number):
    baseline, reporting, truth = periods(kind, np.random.default_rng([number, kind == "daily"]))
    try:
        result = zec.savings(baseline, reporting, "kwh", temperature="temp", seed=number)
    except zec.InputError as error:
        print(f"{kind} building {number}: {error}")
        return {"refused": True, "held": False}
    ours, ols = result.savings, result.ols["savings"]
    return {
        "refused": False,
        "held": ours["low"] <= truth <= ours["high"],
        "ols_held": ols["low"] <= truth <= ols["high"],
        "width": (ours["high"] - ours["low"]) / (ols["high"] - ols["low"]),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--buildings", type=int, default=200)
    parser.add_argument("--kind", choices=["monthly", "daily"])
    options = parser.parse_args()
    for kind in [options.kind] if options.kind else ["monthly", "daily"]:
        start = time.process_time()
        trials = pd.DataFrame([trial(kind, number) for number in range(options.buildings)])
        print(
            f"{kind}: the interval holds the truth in {trials['held'].sum()} of {len(trials)} buildings "
            f"({trials['held'].mean():.1%}; {trials['refused'].sum()} refused, which count as misses), "
            f"that of least squares in {trials['ols_held'].sum() / len(trials):.1%}. "
            f"It is {trials['width'].median():.1f} times as wide. "
            f"{(time.process_time() - start) / len(trials):.1f} s of CPU per building.",
            flush=True,
        )


if __name__ == "__main__":
    main()
