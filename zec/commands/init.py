"""A first config for the user's own building."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import yaml

from zec.config.campaign import WeatherFiles
from zec.errors import InputError
from zec.inputs.clocks import user_clock
from zec.inputs.matching import Catalogue, like_zones, quantity
from zec.inputs.measurements import as_temperature
from zec.inputs.series import expand, read_all
from zec.inputs.weather import load_weather
from zec.model.building import load_building

_TEMPLATE = """\
# Paths are relative to this file. Run `zec check` on it, then `zec calibrate`.
model: {model}
weather: {weather}  # must hold the measured dates: a typical year will not do
timezone: {timezone}  # the building's clock

measurements:
  files: {files}
{zones}
  # timezone: UTC   # if the loggers' clock is not the building's and the files do not say
  # stamp: end      # or start, if each value is the mean of an interval
  # unit: F         # if the files name no unit
  {dayfirst}

# CHECK THIS: it is a usual office plan, not your building's. List every hour in which heating or cooling
# may run, since all other hours are taken as free oscillation. For a building with neither: `hvac: never`.
hvac:
  weekly: {{Mon-Fri: "07:00-18:00"}}
  # holidays: [2024-12-25]
  # file: plant.csv   # a logged status or power, in place of the plan

periods: auto     # the stretches of free oscillation to calibrate on and to check on
parameters: auto  # genes and ranges from the model itself
"""
_PLAN_NOTE = "`hvac` is a usual office plan, Mon-Fri 07:00-18:00. Check it: a wrong plan gives a wrong model."


def init(
    model: str | Path,
    weather: str | Path,
    measurements: str | Path | Sequence[str | Path],
    *,
    timezone: str,
    output: str | Path = "config.yaml",
    dayfirst: bool | None = None,
) -> pd.DataFrame:
    """Write a commented config, and return each `zone` with its `column`, which is empty if none fits.

    No file is overwritten. The result's `attrs` hold `output`, and as `notes` what is left to do.
    """
    target = Path(output)
    if target.exists() or target.is_symlink():
        raise InputError(f"{target}: this file exists. Remove it, or choose another name with --output.")
    user_clock(timezone)
    sources = [
        Path(path) for path in ([measurements] if isinstance(measurements, str | Path) else measurements)
    ]
    if not sources:
        raise InputError("No file of measurements is given. Name at least one.")
    zones = [zone.name for zone in load_building(Path(model)).zones]
    notes = [_PLAN_NOTE, *_weather_notes(Path(weather))]
    try:
        catalogue = Catalogue(read_all(sources, timezone, dayfirst))
    except InputError as error:
        # If a key of the config would mend it, the names of the columns can still be had.
        catalogue = Catalogue(read_all(sources, "UTC", True if dayfirst is None else dayfirst))
        notes.append(str(error))
    matched = _match(catalogue, zones)
    notes += _reading_notes(catalogue, matched)

    folder = target.parent.resolve()
    files = [_quoted(_relative(path, folder)) for path in sources]
    text = _TEMPLATE.format(
        model=_quoted(_relative(Path(model), folder)),
        weather=_quoted(_relative(Path(weather), folder)),
        timezone=_quoted(timezone),
        files=files[0] if len(files) == 1 else "".join(f"\n    - {file}" for file in files),
        zones="\n".join(_zone_lines(catalogue, zones, matched)),
        dayfirst="# dayfirst: true  # if 01/02 is 1 February and the files leave it open"
        if dayfirst is None
        else f"dayfirst: {str(dayfirst).lower()}",
    )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with target.open("x", encoding="utf-8") as file:
            file.write(text.replace("files: \n", "files:\n"))
    except OSError as error:
        raise InputError(
            f"{target}: cannot be written ({error.strerror}). Choose another --output."
        ) from error
    result = pd.DataFrame({"zone": zones, "column": [matched.get(zone, "") for zone in zones]})
    result.attrs = {"output": target, "notes": notes}
    return result


def _weather_notes(path: Path) -> list[str]:
    files = expand(path)
    if not files[0].is_file():
        raise InputError(f"{path}: there is no such file. Check the path.")
    try:
        load_weather(WeatherFiles(file=(path,)))
    except InputError as error:
        return [str(error)]
    return []


def _short_name(zone: str) -> str:
    """A zone's name less what modelling tools put around it: 'Block1:Kitchen', 'Thermal Zone: Kitchen'."""
    last = zone.rsplit(":", 1)[-1]
    bare = re.sub(
        r"(?i)^\s*thermal[ _]?zone[ _]+|[ _]+(thermal[ _]?zone|zone|zn)\s*$|_[0-9a-f]{8}$", "", last
    )
    # A small number is as likely a logger's channel as a room.
    return zone if re.fullmatch(r"\W*\d{0,2}\W*", bare) else bare.strip()


def _match(catalogue: Catalogue, zones: Sequence[str]) -> dict[str, str]:
    """For each zone, a name for the one sensor that is named like it and like no other zone."""
    found = like_zones(catalogue, zones)
    short = {zone: _short_name(zone) for zone in zones}
    names = [name.casefold() for name in short.values()]
    by_short = like_zones(catalogue, list(dict.fromkeys([*short.values(), *zones])))
    for zone, name in short.items():
        if zone not in found and name in by_short and names.count(name.casefold()) == 1:
            found[zone] = by_short[name]
    matched = {}
    for zone, channels in found.items():
        spellings = (channels[0].name, short[zone], zone, catalogue.address(channels[0]))
        if spelling := next((name for name in spellings if catalogue.named(name) == channels), None):
            matched[zone] = spelling
    return {zone: matched[zone] for zone in zones if zone in matched and catalogue.is_one_sensor(found[zone])}


def _reading_notes(catalogue: Catalogue, matched: dict[str, str]) -> list[str]:
    if not matched:
        return ["No column is named like a zone. Give each zone's column under `measurements.zones`."]
    try:
        for name in matched.values():
            for channel in catalogue.named(name):
                as_temperature(channel, None)
    except InputError as error:
        return [str(error)]
    return []


def _zone_lines(catalogue: Catalogue, zones: Sequence[str], matched: dict[str, str]) -> list[str]:
    lines = ["  zones:  # zone: column, or a list of columns to average"]
    lines += [f"    {_quoted(zone)}: {_quoted(name)}" for zone, name in matched.items()]
    if unmatched := [zone for zone in zones if zone not in matched]:
        lines.append("    # Zones with no sensor so far:")
        lines += [f"    # {_quoted(zone)}:" for zone in unmatched]
    used = {channel for name in matched.values() for channel in catalogue.named(name)}
    spare = [
        channel for channel in catalogue.channels if channel not in used and quantity(channel) is not False
    ]
    if spare := [channel for channel in spare if channel.values.notna().any()]:
        lines.append("    # Columns not used so far:")
        lines += [f"    #   {_quoted(name)}" for name in dict.fromkeys(map(catalogue.address, spare))]
    return lines


def _relative(path: Path, folder: Path) -> str:
    """A path from the config's folder, or the whole path where the two share no more than the root."""
    whole = path.parent.resolve() / path.name
    if whole.parts[:2] != folder.parts[:2]:
        return whole.as_posix()
    relative = Path(os.path.relpath(whole, folder)).as_posix()
    return whole.as_posix() if relative.startswith("~") else relative


def _quoted(text: str) -> str:
    """Text on one line that YAML reads back as the same text."""
    if re.fullmatch(r"[\w./][\w./+-]*( [\w./+-]+)*", text) and yaml.safe_load(text) == text:
        return text
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=float("inf")).strip()
