"""zec savings"""

import os
import re
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from zec.errors import InputError

if TYPE_CHECKING:
    from zec.metering.result import Savings

_MOST_PRINTED_ROWS = 40
_Dates = tuple[str, str] | None


def command(
    files: Annotated[
        list[str],
        Argument(metavar="BASELINE [REPORTING]", help="CSV or Excel files of bills or of daily readings."),
    ],
    energy: Annotated[str, Option(metavar="COLUMN", help="Each row's use, in any unit.")],
    x: Annotated[
        list[str] | None, Option("--x", metavar="COLUMN...", help="What drives use: degree days, production.")
    ] = None,
    temperature: Annotated[
        str | None, Option(metavar="COLUMN", help="Mean outdoor temperature, °C or °F.")
    ] = None,
    split: Annotated[
        str | None, Option(metavar="DATE", help="Divide one file: the reporting period starts on this day.")
    ] = None,
    baseline_dates: Annotated[
        _Dates, Option(metavar="FIRST LAST", help="Use only these baseline rows.")
    ] = None,
    reporting_dates: Annotated[
        _Dates, Option(metavar="FIRST LAST", help="Use only these reporting rows.")
    ] = None,
    exceeds: Annotated[
        list[float] | None, Option(metavar="AMOUNT", help="Give the probability of saving more than this.")
    ] = None,
    form: Annotated[
        str, Option(metavar="NAME", help="Temperature's effect: auto, heating, cooling, both or gp.")
    ] = "auto",
    likelihood: Annotated[
        str, Option(metavar="NAME", help="student, which resists outliers, or normal.")
    ] = "student",
    priors: Annotated[
        str, Option(metavar="NAME", help="scaled to the data, or the paper's: paper.")
    ] = "scaled",
    independent: Annotated[bool, Option("--independent", help="Ignore the residuals' correlation.")] = False,
    date: Annotated[str | None, Option(metavar="COLUMN", help="The dates. Default: found.")] = None,
    days: Annotated[str | None, Option(metavar="COLUMN", help="Each bill's days. Default: found.")] = None,
    dayfirst: Annotated[
        bool | None, Option("--dayfirst/--monthfirst", help="How to read 01/02, where a file leaves it open.")
    ] = None,
    draws: Annotated[
        int | None, Option(metavar="N", help="Draws per chain. Default: until converged.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Seed of the four chains.")] = 0,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    output: Annotated[Path | None, Option(metavar="DIR", help="Write a report and tables here.")] = None,
) -> None:
    """Estimate what a retrofit saved from meter data, with 95% intervals.

    Fits the baseline, predicts what the reporting period would have used, and subtracts what it did use.

    Example: zec savings before.csv after.csv --energy kwh --temperature temp --output savings
    """
    from zec.commands.savings import savings
    from zec.metering.output import REPORT

    # In `--x A B`, the parser hands B over as one more argument.
    paths = [word for word in files if _is_path(word)][:2] if x else files
    columns = [*(x or []), *(word for word in files if word not in paths)]
    if not 1 <= len(paths) <= 2:
        raise InputError(
            f"Expected a baseline file and a reporting file, not: {' '.join(files)}. Check the paths."
        )
    choices: dict[str, Any] = {
        "form": form.lower(),
        "likelihood": likelihood.lower(),
        "priors": priors.lower(),
    }
    result = savings(
        paths[0],
        paths[1] if len(paths) == 2 else None,
        energy,
        columns,
        temperature,
        split=split,
        baseline_dates=baseline_dates,
        reporting_dates=reporting_dates,
        date=date,
        days=days,
        dayfirst=dayfirst,
        independent=independent,
        exceeds=exceeds or (),
        draws=draws,
        seed=seed,
        output=output,
        **choices,
    )
    for warning in result.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    print(result.to_json() if as_json else _summary(result))
    if output:
        print(f"\nReport: {output / REPORT}", file=sys.stderr if as_json else sys.stdout)


def _is_path(word: str) -> bool:
    return bool(re.search(r"(?i)\.(csv|tsv|txt|xls[xm]?|ods)$", word)) or (
        os.path.exists(word) and not os.path.isdir(word)
    )


def _summary(result: Savings) -> str:
    import pandas as pd

    from zec.cli.printing import table

    totals = {
        "savings": result.savings,
        "expected savings (the line alone)": result.expected_savings,
        "ordinary least squares": pd.Series(result.ols["savings"]),
    }
    model, fit = result.model, result.fit
    rows = result.rows.filter(
        ["row", "date", "measured", "baseline", "savings", "savings_low", "savings_high"]
    )
    parts = [
        f"Savings in '{model['energy']}' over {len(rows)} reporting row{'s' * (len(rows) > 1)}: "
        f"{result.fraction:.1%} of the adjusted baseline",
        table(pd.DataFrame(totals).T.rename_axis("total, 95% interval").reset_index()),
        "\n".join(
            f"Probability of saving more than {amount:,.10g}: {result.probability_above(amount):.1%}"
            for amount in result.exceeds
        ),
        textwrap.fill(model["description"], 110),
        f"Baseline of {len(result.baseline)} rows: CV(RMSE) {fit['cv_rmse']:.1%}, NMBE {fit['nmbe']:.2%}, "
        f"R² {fit['r_squared']:.3f}",
        table(result.parameters.round({"ess": 0}).reset_index()),
        table(rows) if len(rows) <= _MOST_PRINTED_ROWS else "For each row's savings, add --json or --output.",
    ]
    return "\n\n".join(parts)
