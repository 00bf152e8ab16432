"""Can the answer be trusted? Calibrates synthetic buildings from poor sensors, and compares with the truth.

    python scripts/trust.py FOLDER [--buildings 12] [--first-seed 200] [--keep 20] [--cases plain hourly ...]

The buildings have five zones, two plans and three climates. Each has four periods, 0.15 K of noise, 0.1 K of
rounding and offsets of 0.2 K. Three genes are traps: one has no effect, and two count only by their product.
"""

import argparse
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyenergyplus
import yaml
from offices import angled_plan, compact_plan, office
from synthetic import ROOT, judge, write_config

import zec
from zec.inputs.weather import redated
from zec.store.run import Run

CLIMATES = {"Chicago": "UTC-6", "San.Francisco": "UTC-8", "Golden": "UTC-7"}
PERIODS = {
    "calibration": [
        [f"2017-{month}-{day}", f"2017-{month}-{day + 2}"] for month in ("02", "03") for day in (10, 24)
    ],
    "checking": ["2017-04-01", "2017-04-07"],
}
NO_EFFECT = {"object": "Material", "name": "Gravel", "field": "Visible Absorptance", "range": [0.3, 0.9]}
PRODUCT = {"object": "Material", "name": "Concrete", "field": "Specific Heat", "range": [650, 1250]}
TRAPS = [("Gravel", "Visible Absorptance"), ("Concrete", "Specific Heat"), ("Concrete", "Density")]
FIRST_SEED = 200
CASES = ("plain", "hourly", "window", "gains")
# A window of one room, open on a Saturday afternoon of the second period.
OPEN_WINDOW = """
Schedule:Compact, Open, Any number, Through: 2/24, For: AllDays, Until: 24:00, 0, Through: 2/25, For: AllDays,
  Until: 13:00, 0, Until: 17:00, 1, Until: 24:00, 0, Through: 12/31, For: AllDays, Until: 24:00, 0;
ZoneVentilation:DesignFlowRate, Open window, S1, Open, AirChanges/Hour, , , , 5;
"""


def building(folder: Path, seed: int, case: str, keep: int) -> tuple[Path, Path, Path]:
    """Write one building's inputs. Returns its config, its true model and its weather."""
    folder = folder / f"{case}_{seed}"
    folder.mkdir(parents=True, exist_ok=True)
    place, timezone = list(CLIMATES.items())[seed % 3]
    weather = folder / "weather.epw"
    weather.write_text(redated(next(Path(pyenergyplus.__path__[0]).rglob(f"*{place}*.epw")), 2017))
    own = office((compact_plan, angled_plan)[seed % 2]())
    real = {"window": own + OPEN_WINDOW, "gains": _scale_gains(own, (0.7, 1.3)[seed // 2 % 2])}.get(case, own)
    genes = [*yaml.safe_load((ROOT / "configs/study.yaml").read_text())["parameters"], NO_EFFECT, PRODUCT]
    shared = {"weather": "weather.epw", "timezone": timezone, "periods": PERIODS, "parameters": genes}
    for name, text in (("own", own), ("real", real)):
        (folder / f"{name}.idf").write_text(text)
        write_config(
            folder, name, model=f"{name}.idf", measurements="loggers.csv", search={"keep": keep}, **shared
        )
    if not (folder / "loggers.csv").exists():
        interval = 60 if case == "hourly" else 10
        zec.synthesize(
            folder / "real.yaml", seed=seed, noise=0.15, rounding=0.1, offsets=0.2, interval=interval
        )
    return folder / "own.yaml", folder / "loggers_truth.idf", weather


def _scale_gains(model: str, factor: float) -> str:
    pattern = r"[\d.]+(?=, +!- (?:Watts|People) per Floor Area)"
    return re.sub(pattern, lambda number: f"{float(number[0]) * factor:g}", model)


def compare(run: Run, truth: Path, weather: Path) -> tuple[dict[str, float], pd.DataFrame]:
    genes = run.parameters.assign(truth=pd.read_csv(truth.with_suffix(".csv"))["value"])
    genes["inside"] = genes["truth"].between(genes["low"], genes["high"])
    genes["width"] = (genes["high"] - genes["low"]) / (genes["range_high"] - genes["range_low"])
    genes["trap"] = [pair in TRAPS for pair in zip(genes["name"], genes["field"], strict=True)]
    # What the same run would have chosen by the weighted mean.
    by_mean = run.path / "models" / f"{run.results['summary']['chosen_by']['logNSE']}.idf"
    on_mean = {f"{name} (mean)": value for name, value in judge(by_mean, truth, weather).items()}
    counts = run.manifest["simulations"]
    row = {
        "best": run.best,
        **judge(run.best_idf, truth, weather),
        **on_mean,
        "inside": genes["inside"].mean(),
    }
    return row | {"search": counts["search"], "joint": counts["joint"]}, genes


def summary(rows: pd.DataFrame, genes: pd.DataFrame) -> dict[str, float]:
    figures = {}
    for rule in ("", " (mean)"):
        heating = rows[f"heating, %{rule}"].abs()
        figures[f"heating, median %{rule}"], figures[f"heating, worst %{rule}"] = (
            heating.median(),
            heating.max(),
        )
        figures[f"zone RMSE, median K{rule}"] = rows[f"zone RMSE, K{rule}"].median()
    return figures | {
        "truths inside the intervals, %": 100 * genes["inside"].mean(),
        "genes identified, %": 100 * genes["identified"].mean(),
        "median width of the identified, % of range": 100 * np.median(genes["width"][genes["identified"]]),
        "median width of all, % of range": 100 * genes["width"].median(),
        "traps called identified": (genes["trap"] & genes["identified"]).sum(),
    }


def main(folder: Path, buildings: int, first_seed: int, keep: int, cases: list[str]) -> None:
    table = {}
    for case in cases:
        rows, genes = [], []
        for seed in range(first_seed, first_seed + buildings):
            config, truth, weather = building(folder, seed, case, keep)
            row, compared = compare(zec.calibrate(config, quiet=True), truth, weather)
            print(
                case,
                seed,
                {key: round(v, 3) if isinstance(v, float) else v for key, v in row.items()},
                flush=True,
            )
            rows.append(row)
            genes.append(compared)
        table[case] = summary(pd.DataFrame(rows), pd.concat(genes))
    print(pd.DataFrame(table).round(3).to_string())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--buildings", type=int, default=12)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    parser.add_argument("--keep", type=int, default=20)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
    main(**vars(parser.parse_args()))
