"""zec init"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    model: Annotated[Path, Argument(help="The building's IDF, HVAC and all.")],
    weather: Annotated[Path, Argument(help="An EPW of the measured dates.")],
    measurements: Annotated[
        list[Path], Argument(help="The loggers' files: CSV or Excel, a glob or a folder.")
    ],
    timezone: Annotated[str, Option(metavar="ZONE", help="The building's clock: Europe/Madrid, or UTC+1.")],
    output: Annotated[Path, Option(metavar="CONFIG", help="The file to write.")] = Path("config.yaml"),
    dayfirst: Annotated[
        bool | None,
        Option("--dayfirst/--monthfirst", help="Whether 01/02 is in February, if the files leave it open."),
    ] = None,
) -> None:
    """Write a commented config for your own building.

    Zones are matched to columns where the names allow. An existing file is never overwritten.

    Example: zec init office.idf site.epw loggers/*.csv --timezone Europe/Madrid
    """
    from zec.cli.printing import bullets, table
    from zec.commands.init import init

    zones = init(model, weather, measurements, timezone=timezone, output=output, dayfirst=dayfirst)
    matched = zones[zones["column"] != ""]
    print(f"Wrote {output}: {len(matched)} of {len(zones)} zones have a sensor.")
    if len(matched):
        print(table(matched))
    print(f"Before you run `zec check` on it:\n{bullets(zones.attrs['notes'])}", file=sys.stderr)
