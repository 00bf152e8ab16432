from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from zec.cli.options import ConfigFile


def command(
    config: ConfigFile,
    truth: Annotated[
        Path | None, typer.Option(help="A YAML list of {object, name, field, value}. Other genes are drawn.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Draws the true values, the offsets and the noise.")] = 0,
    noise: Annotated[float, typer.Option(help="The sensors' noise, K (standard deviation).")] = 0,
    rounding: Annotated[float, typer.Option(help="The loggers' resolution, K.")] = 0,
    offsets: Annotated[float, typer.Option(help="Each sensor's constant error, K (standard deviation).")] = 0,
    interval: Annotated[
        int | None, typer.Option(help="Minutes between readings. Default: every step.")
    ] = None,
    span: Annotated[
        tuple[datetime, datetime] | None,
        typer.Option(metavar="START END", formats=["%Y-%m-%d"], help="Default: all the config's periods."),
    ] = None,
    output: Annotated[Path | None, typer.Option(help="Default: the config's measurement file.")] = None,
) -> None:
    """Make synthetic measurements from known parameter values.

    Example: zec synthesize config.yaml --seed 1 --noise 0.05 --rounding 0.1
    """
    from zec.commands.synthesize import synthesize

    made = synthesize(
        config,
        truth=truth,
        seed=seed,
        noise=noise,
        rounding=rounding,
        offsets=offsets,
        interval=interval,
        span=(span[0].date(), span[1].date()) if span else None,
        output=output,
    )
    for meaning, file in zip(("Measurements", "True values", "True model"), made.files, strict=True):
        print(f"{meaning}: {file}")
