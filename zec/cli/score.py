"""zec score"""

import json
import math
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    measured: Annotated[Path, Argument(help="CSV or Excel file: time stamps and measured values, °C.")],
    simulated: Annotated[Path, Argument(help="The same, simulated.")],
    tolerance: Annotated[float, Option(metavar="K", help="The p-factor's band.")] = 0.5,
    parameters: Annotated[int, Option(metavar="D", help="Number of parameters, for AIC and BIC.")] = 3,
    measured_column: Annotated[str | None, Option(metavar="NAME", help="If MEASURED has several.")] = None,
    simulated_column: Annotated[str | None, Option(metavar="NAME", help="If SIMULATED has several.")] = None,
    timezone: Annotated[
        str | None, Option(metavar="ZONE", help="The clock of stamps that name none.")
    ] = None,
    simulated_timezone: Annotated[
        str | None, Option(metavar="ZONE", help="If SIMULATED keeps another clock, such as standard time.")
    ] = None,
    dayfirst: Annotated[
        bool | None,
        Option("--dayfirst/--monthfirst", help="How to read 01/02, where a file leaves it open."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object, null where undefined.")] = False,
) -> None:
    """Print every index for two time series, matched by time stamp.

    Error is measured minus simulated. No EnergyPlus run is needed.

    Example: zec score logger.csv model.csv --tolerance 0.2
    """
    from zec.commands.score import score
    from zec.validation.indices import INDICES

    scores = score(
        measured,
        simulated,
        tolerance=tolerance,
        parameters=parameters,
        measured_column=measured_column,
        simulated_column=simulated_column,
        timezone=timezone,
        simulated_timezone=simulated_timezone,
        dayfirst=dayfirst,
    )
    values = {name: None if math.isnan(value) else value for name, value in scores.items()}
    if as_json:
        print(json.dumps(values, indent=2))
    else:
        print(
            f"{scores.attrs['steps']} time stamps compared\n\n{'index':<10}{'value':>12}  {'best':<9} meaning"
        )
        for name, value in values.items():
            index = INDICES[name]
            best = "lowest" if index.optimum is None else f"{index.optimum:g}"
            print(
                f"{name:<10}{'undefined' if value is None else f'{value:.5g}':>12}  {best:<9} {index.title}"
            )
    for note in scores.attrs["notes"]:
        print(note, file=sys.stderr)
