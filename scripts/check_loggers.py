"""Check that every logger file in a folder reads as the folder's expected.csv says.

    python scripts/check_loggers.py FOLDER

expected.csv has the columns file, column, timezone_in_file, first_time, first_value_c, last_time,
last_value_c and valid_rows. Its times are those written in the file.
"""

import argparse
import csv
import re
import sys
from pathlib import Path

from zec.config.base import clock
from zec.config.measurements import Measurements
from zec.errors import InputError
from zec.inputs.measurements import read_measurements

# A clock that no file uses, so that a reader which overlooks the file's own clock fails.
BUILDING_CLOCK = "UTC+11"


def differences(folder: Path, expected: dict[str, str]) -> list[str]:
    """How the readings of one column differ from its row of expected.csv."""
    settings = Measurements.model_validate(
        {"files": folder / expected["file"], "zones": {"Room": expected["column"]}}
    )
    try:
        readings = read_measurements(settings, BUILDING_CLOCK, ["Room"]).as_read["Room"]
    except InputError as error:
        return [str(error)]
    stated = re.search(r"UTC[-+\d:]*", expected["timezone_in_file"])
    times = readings.index.tz_convert(clock(stated[0] if stated else BUILDING_CLOCK)).strftime(
        "%Y-%m-%d %H:%M:%S"
    )
    exact = {"first_time": times[0], "last_time": times[-1], "valid_rows": str(len(readings))}
    close = {"first_value_c": readings.iloc[0], "last_value_c": readings.iloc[-1]}
    wrong = {key: got for key, got in exact.items() if got != expected[key]}
    wrong |= {key: got for key, got in close.items() if abs(got - float(expected[key])) > 0.001}
    return [f"{key} is {got}, not {expected[key]}" for key, got in wrong.items()]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    with (folder / "expected.csv").open(encoding="utf-8", newline="") as file:
        results = [(row, differences(folder, row)) for row in csv.DictReader(file)]
    for row, wrong in results:
        print(f"{row['file']:34} {row['column'][:30]:30} {'; '.join(wrong) or 'as expected'}")
    return int(any(wrong for _, wrong in results))


if __name__ == "__main__":
    sys.exit(main())
