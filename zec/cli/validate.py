from pathlib import Path
from typing import Annotated

import typer

from zec.cli.options import Jobs, Quiet, RunDir
from zec.cli.printing import closing


def command(
    run_dir: RunDir,
    checking: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="START END", help="Another checking period, ends included."),
    ] = None,
    measurements: Annotated[
        Path | None, typer.Option(help="Other measurements, with the same columns.")
    ] = None,
    weather: Annotated[Path | None, typer.Option(help="Another EPW.")] = None,
    rank_by: Annotated[str | None, typer.Option(metavar="INDEX", help="Any index, or agreement.")] = None,
    over: Annotated[
        str | None, typer.Option(metavar="mean|zones", help="What the index is taken on.")
    ] = None,
    jobs: Jobs = None,
    output: Annotated[Path | None, typer.Option(help="Default: the next folder under validations/.")] = None,
    quiet: Quiet = False,
) -> None:
    """Rank every IDF in a run's models/ again, with no search.

    Example: zec validate runs/office --checking 2017-05-01 2017-05-14 --rank-by agreement
    """
    from zec.commands.validate import validate

    changes = {"measurements": measurements, "weather": weather, "output": output}
    print(
        closing(
            validate(
                run_dir, checking=checking, rank_by=rank_by, over=over, jobs=jobs, quiet=quiet, **changes
            )
        )
    )
