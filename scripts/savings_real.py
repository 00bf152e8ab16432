"""Savings on two real data sets, and how often zero is inside the interval where nothing was changed.

Usage: python scripts/savings_real.py FOLDER

FOLDER holds nmecr_daily.csv (time, eload, temp; from kW Engineering's R package nmecr) and
mosaic_utilities_monthly.csv (the table Utilities of the R package mosaicData).
"""

import sys
from pathlib import Path

import pandas as pd

import zec

COMMERCIAL = {"energy": "eload", "temperature": "temp"}


def show(label, total):
    print(f"  {label:<34}{total['mean']:>10,.0f} [{total['low']:,.0f}, {total['high']:,.0f}]", flush=True)


def retrofits(daily, bills):
    print("Commercial building, kWh")
    years = {"baseline_dates": ("2012-03-01", "2013-02-28"), "reporting_dates": ("2014-03-01", "2015-02-28")}
    for label, options in {
        "default": {},
        "--form gp": {"form": "gp"},
        "--independent --likelihood normal": {"independent": True, "likelihood": "normal"},
    }.items():
        result = zec.savings(daily, **COMMERCIAL, **years, **options)
        show(label, result.savings)
    show("least squares", result.ols["savings"])
    print("House, ccf of gas")
    result = zec.savings(bills, energy="ccf", temperature="temp", split="2005-07-27")
    show("default", result.savings)
    print(*(f"  {warning}" for warning in result.warnings), sep="\n")


def stretches(first, last, fitted, predicted, step):
    """Pairs of stretches of so many months that follow each other, between two days."""
    for start in pd.date_range(first, last, freq=f"{step}MS"):
        middle, end = (start + pd.DateOffset(months=months) for months in (fitted, fitted + predicted))
        day = pd.Timedelta(days=1)
        if end - day <= pd.Timestamp(last):
            yield {"baseline_dates": (start, middle - day), "reporting_dates": (middle, end - day)}


def count_zeros(label, meter, columns, pairs):
    ours = ols = total = 0
    for pair in pairs:
        result = zec.savings(meter, **columns, **pair)
        ours += result.savings["low"] <= 0 <= result.savings["high"]
        ols += result.ols["savings"]["low"] <= 0 <= result.ols["savings"]["high"]
        total += 1
    print(f"  {label}: {ours} of {total} (least squares: {ols})", flush=True)


def no_retrofit(daily, bills):
    print("Zero inside the interval, with no retrofit between the stretches")
    pairs = list(stretches("2012-03-01", "2013-02-28", 6, 3, 1))
    pairs += [dict(zip(pair, reversed(pair.values()), strict=True)) for pair in pairs]
    count_zeros("commercial, 6 months against the 3 beside them", daily, COMMERCIAL, pairs)
    furnaces = [("1999-12-01", "2005-06-30"), ("2005-08-01", "2010-04-30")]
    pairs = [pair for furnace in furnaces for pair in stretches(*furnace, 12, 12, 6)]
    for energy in ("ccf", "kwh"):
        columns = {"energy": energy, "temperature": "temp"}
        count_zeros(f"house, {energy}, a year against the next", bills, columns, pairs)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    files = Path(sys.argv[1], "nmecr_daily.csv"), Path(sys.argv[1], "mosaic_utilities_monthly.csv")
    retrofits(*files)
    no_retrofit(*files)
