import sys
from pathlib import Path
from typing import Annotated

import typer

from zec.cli.options import Jobs, Quiet
from zec.cli.printing import closing, table


def command(
    configs: Annotated[list[Path], typer.Argument(metavar="CONFIG...", help="One YAML file, or several.")],
    jobs: Jobs = None,
    output: Annotated[
        Path | None, typer.Option(help="The run folder. With several configs, the folder that holds theirs.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Simulate on this Dask cluster.")
    ] = None,
    quiet: Quiet = False,
) -> None:
    """Calibrate a model and write its report.

    Run again, it resumes. After an edit it redoes only what the edit touches.

    Example: zec calibrate config.yaml
    """
    from zec.commands.calibrate import calibrate, calibrate_all

    if len(configs) == 1:
        print(closing(calibrate(configs[0], jobs=jobs, output=output, scheduler=scheduler, quiet=quiet)))
        return
    summary = calibrate_all(configs, jobs=jobs, output=output, scheduler=scheduler, quiet=quiet)
    for message in summary["message"].dropna():
        print(f"Error: {message}", file=sys.stderr)
    print(table(summary.drop(columns="message")))
    if statuses := set(summary["status"]) - {"done"}:
        raise typer.Exit(1 if "failed" in statuses else 2)
