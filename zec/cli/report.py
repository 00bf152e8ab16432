from pathlib import Path
from typing import Annotated

import typer


def command(
    run_dir: Annotated[Path, typer.Argument(help="The folder that `calibrate` or `validate` wrote.")],
    figures: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also save every figure into this folder.")
    ] = None,
    format: Annotated[str, typer.Option(metavar="png|svg", help="The figures' format.")] = "png",
) -> None:
    """Draw a run's report.html again, from its folder alone.

    Example: zec report runs/office --figures slides --format svg
    """
    from zec.commands.report import report

    print(f"Report:  {report(run_dir, figures=figures, format=format).report_file}")
    if figures is not None:
        print(f"Figures: {figures}")
