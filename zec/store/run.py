"""A finished calibration or validation, read from its folder."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from zec.errors import InputError
from zec.files import read_csv

FORMAT = 1
MANIFEST, CALIBRATION, RESULTS, BEST, REPORT = (
    "run.json",
    "calibration.json",
    "results.json",
    "best.idf",
    "report.html",
)
_TEXT_COLUMNS = ("model", "zone", "object", "name", "field", "label", "unit", "period", "reason", "index")


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise damaged(path, error) from None
    if not isinstance(content, dict):
        raise damaged(path, "not a JSON object")
    return _Entries(path, content)


class _Entries(dict[str, Any]):
    """A stored file's entries. One that is missing means damage, not a fault of the code."""

    def __init__(self, path: Path, content: dict[str, Any]) -> None:
        super().__init__(content)
        self.path = path

    def __missing__(self, key: str) -> Any:
        raise damaged(self.path, f"'{key}' is missing")


def damaged(path: Path, cause: object) -> InputError:
    return InputError(
        f"{path}: this file of the run folder is missing or damaged ({getattr(cause, 'strerror', cause)}). "
        "Restore it from a copy, or calibrate into a new folder."
    )


def read_manifest(folder: Path) -> dict[str, Any]:
    """`run.json`, refused unless this version can read the folder."""
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(
            f"{folder}: this is not a run folder, as it has no {MANIFEST}. Name a calibration's output."
        )
    manifest = read_json(path)
    if type(manifest["format"]) is not int or manifest["format"] < 1:
        raise damaged(path, "its format is no version number")
    if manifest["format"] > FORMAT:
        raise InputError(
            f"{path}: its format is {manifest['format']}, and this zec reads up to {FORMAT}. Upgrade zec."
        )
    return manifest


class StoredTable:
    """A CSV file of the folder, named like its attribute of `Run` and read when first used."""

    def __init__(self, meaning: str) -> None:
        self.__doc__ = meaning

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, run: Run | None, owner: type) -> Any:
        if run is None:
            return self
        path = run.path / f"{self.name}.csv"
        try:
            table = vars(run)[self.name] = read_csv(path, _TEXT_COLUMNS)
        except (OSError, ValueError) as error:
            raise damaged(path, error) from None
        return table


class Run:
    """The results in a folder. Each table is a DataFrame, read when first used."""

    ranking = StoredTable("Every model's energy and indices on the checking period, best first.")
    zones = StoredTable("The indices of each model in each zone.")
    models = StoredTable("Every kept model's energy on its own periods, and its values.")
    parameters = StoredTable("The chosen model's genes, with their 90% intervals.")
    offsets = StoredTable("Each sensor's estimated offset.")
    correlations = StoredTable("How each index correlates with the p-factor and with energy.")
    by_index = StoredTable("The first models by each index, beside their energy rank.")
    uncalibrated = StoredTable("The user's own model's indices: the weighted mean, then each zone.")
    building = StoredTable("Heat transfer coefficient, time constant and demand, before and after.")
    temperatures = StoredTable("The checking period, by step and zone, measured and simulated.")
    demand = StoredTable("Accumulated heating and cooling at the measured temperatures, by hour.")
    left_out = StoredTable("Readings that were not used, and why.")
    meters = StoredTable("Heating demand against the heat meters. Empty if there are none.")

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.manifest = read_manifest(self.path)
        if not self.manifest["complete"]:
            raise InputError(
                f"{self.path}: this calibration did not finish. Run `zec calibrate` again to resume it."
            )

    @cached_property
    def calibration(self) -> dict[str, Any]:
        """What the calibration periods gave: genes, models, offsets, trade-offs and convergence."""
        return read_json(self.path / CALIBRATION)

    @cached_property
    def results(self) -> dict[str, Any]:
        """What the checking period gave: the summary of the ranking, the verdict and notes."""
        return read_json(self.path / RESULTS)

    @property
    def best(self) -> str:
        """The chosen model's name."""
        return self.results["summary"]["best"]["model"]

    @property
    def best_idf(self) -> Path:
        return self.path / BEST

    @property
    def report_file(self) -> Path:
        return self.path / REPORT

    @property
    def leaders(self) -> pd.DataFrame:
        """The five best models and the uncalibrated one."""
        columns = ["model", "energy_kwh", "RMSE", "zone_rmse", "logNSE", "rNSE", "rd", "p_factor"]
        return pd.concat([self.ranking.head(5), self.uncalibrated.head(1)], ignore_index=True)[columns]

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r}): {self.results['verdict']['headline']}"

    def _repr_html_(self) -> str:
        from html import escape

        table = self.leaders.to_html(index=False, float_format="{:.3f}".format)
        return f"<p><b>{escape(self.results['verdict']['headline'])}</b></p>{table}"
