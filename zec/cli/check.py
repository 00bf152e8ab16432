import sys
from pathlib import Path
from typing import Annotated

import typer

from zec.cli.options import ConfigFile
from zec.cli.printing import bullets, table

_ROWS = 40


def command(
    config: ConfigFile,
    export: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Write every reading as understood.")
    ] = None,
    rig: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write each period's zero-energy run for a stock EnergyPlus."),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Draw the measurements and the periods.")
    ] = None,
) -> None:
    """Read every input, simulate the uncalibrated model and list all problems.

    Example: zec check config.yaml --plot periods.png
    """
    from zec.commands.check import check

    found = check(config, export=export, rig=rig, plot=plot)
    parts = {
        "Periods": found.periods,
        f"Genes ({len(found.genes)})": found.genes,
        "Readings left out (UTC)": found.left_out,
        "The uncalibrated model's error on the checking period, K": found.errors,
    }
    for title, frame in parts.items():
        if len(frame):
            more = f"\n… and {len(frame) - _ROWS} more" if len(frame) > _ROWS else ""
            print(f"{title}\n{table(frame.head(_ROWS))}{more}\n")
    if found.notes:
        print(f"Notes\n{bullets(found.notes)}\n")
    for problem in found.problems:
        print(f"Error: {problem}", file=sys.stderr)
    if found.problems:
        raise typer.Exit(2)
    print(f"No problems. Expected run time: about {max(1, round(found.expected_minutes or 0))} min.")
