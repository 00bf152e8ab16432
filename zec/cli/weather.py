"""`zec weather`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from zec.errors import InputError


def command(
    station_file: Annotated[
        Path, typer.Argument(help="The station's table: CSV or Excel, or a quoted glob.")
    ],
    latitude: Annotated[float, typer.Option(help="Degrees north; south is negative.")],
    longitude: Annotated[float, typer.Option(help="Degrees east; west is negative.")],
    altitude: Annotated[float, typer.Option("--altitude", "--elevation", help="Metres above sea level.")] = 0,
    timezone: Annotated[
        str | None,
        typer.Option(help="The table's clock, such as Europe/Madrid or UTC-7, if it does not say."),
    ] = None,
    output: Annotated[Path | None, typer.Option(help="The new EPW. Default: named like the table.")] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="QUANTITY=NAME",
            help="A column that its header hides, or a constant. Quantities: temperature, humidity, "
            "dew_point, pressure, ghi, dni, dhi, infrared, wind_speed, wind_direction, cloud, rain.",
        ),
    ] = None,
    unit: Annotated[
        list[str] | None,
        typer.Option(metavar="QUANTITY=UNIT", help="A unit that the header lacks, such as wind_speed=km/h."),
    ] = None,
    stamp: Annotated[
        str,
        typer.Option(
            metavar="instant|start|end",
            help="With start or end, each row is the mean of the interval that its stamp opens or closes.",
        ),
    ] = "instant",
    dayfirst: Annotated[
        bool | None,
        typer.Option("--dayfirst/--monthfirst", help="How to read 01/02, if the table leaves it open."),
    ] = None,
    utc_offset: Annotated[
        float | None,
        typer.Option(help="The EPW's standard time, in hours. Default: from --timezone, or the longitude."),
    ] = None,
) -> None:
    """Turn a weather station's table into an EPW.

    It needs temperature, humidity or dew point, wind speed and global radiation. The rest is derived.

    Example: zec weather station.csv --latitude 42.8 --longitude -1.65 --altitude 450 --timezone Europe/Madrid
    """
    from zec.commands.weather import weather

    kind: Any = stamp.casefold()
    hours = weather(
        station_file,
        latitude=latitude,
        longitude=longitude,
        altitude=altitude,
        timezone=timezone,
        output=output,
        columns=_pairs("--column", column),
        units=_pairs("--unit", unit),
        stamp=kind,
        dayfirst=dayfirst,
        utc_offset=utc_offset,
    )
    print(*hours.attrs["notes"], sep="\n", file=sys.stderr)
    print(f"Wrote {hours.attrs['output']}: {hours.attrs['days']}, in UTC{hours.attrs['utc_offset']:+g}.")


def _pairs(option: str, items: list[str] | None) -> dict[str, str]:
    pairs = {}
    for item in items or ():
        quantity, _, value = item.partition("=")
        if not value.strip():
            raise InputError(
                f"{option} {item}: write a quantity, = and its value, as in {option} wind_speed=…."
            )
        pairs[quantity.strip().casefold().replace("-", "_")] = value.strip()
    return pairs
