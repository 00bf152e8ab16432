"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ConfigFile = Annotated[Path, typer.Argument(metavar="CONFIG", help="The calibration's YAML file.")]
RunDir = Annotated[Path, typer.Argument(help="The folder that `calibrate` wrote.")]
Jobs = Annotated[
    int | None, typer.Option(help="Simulations at a time. Default: every core that may be used.")
]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")]
