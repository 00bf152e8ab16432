from pathlib import Path
from typing import Annotated

import typer

from zec.cli.options import Jobs, Quiet, RunDir
from zec.cli.printing import table


def command(
    run_dir: RunDir,
    changes: Annotated[Path, typer.Argument(help="A YAML list of changes, written like `parameters`.")],
    weather: Annotated[Path | None, typer.Option(help="A year's EPW. Default: the calibration's.")] = None,
    heating: Annotated[
        float | None, typer.Option(help="Heating set-point, °C. Default: the model's.")
    ] = None,
    cooling: Annotated[
        float | None, typer.Option(help="Cooling set-point, °C. Default: the model's.")
    ] = None,
    draws: Annotated[int, typer.Option(help="Models behind the interval, up to 16.")] = 8,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    jobs: Jobs = None,
    quiet: Quiet = False,
) -> None:
    """The yearly demand that a change would save, with its 90% interval.

    Example: zec retrofit runs/office roof.yaml --weather typical.epw
    """
    from zec.commands.retrofit import retrofit

    saved = retrofit(
        run_dir,
        changes,
        weather=weather,
        heating=heating,
        cooling=cooling,
        draws=draws,
        jobs=jobs,
        quiet=quiet,
    )
    print(saved.to_json(orient="index", indent=1) if as_json else table(saved.reset_index()))
