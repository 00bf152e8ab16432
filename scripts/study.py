"""The paper's study, 16 periods of 20 models, on the synthetic 25-zone office.

    python scripts/study.py FOLDER [--cases exact noisy genetic]

`exact` and `noisy` use the guided search. `genetic` is the plain algorithm on exact measurements, with a
small budget and no joint fit. Prints the paper's Tables 7 and 11, and where the CPU went.
"""

import argparse
from pathlib import Path

import pandas as pd
import yaml
from synthetic import ROOT, timed, write_config

import zec
from zec.commands.calibrate import calibrate_in
from zec.engine.pool import Pool
from zec.store.run import Run

SEED = 21
CASES = {
    "exact": ({}, {}),
    "noisy": ({"noise": 0.05, "rounding": 0.1}, {}),
    "genetic": ({}, {"method": "genetic", "budget": 40, "joint": False}),
}
TABLE_7 = ["MAE", "MAPE", "CV_RMSE", "NSE", "cp", "rNSE", "logNSE", "rd", "ZEC_index", "R2", "NMBE", "Emax"]


def closeness(run: Run) -> str:
    """How often the chosen model is near the readings, on the weighted mean and in its worst zone."""
    steps = run.temperatures.query("scored == 1").eval("error = measured - calibrated")
    errors = steps.pivot(index="time", columns="zone", values="error")
    volumes = pd.Series({zone["name"]: zone["volume"] for zone in run.results["zones"]})
    mean = (errors * volumes).sum(axis=1) / volumes.sum()
    near = (mean.abs() <= 0.05).mean(), (mean.abs() <= 0.2).mean(), (errors.abs() <= 0.2).mean().min()
    return "the mean is within 0.05 K {:.1%} and within 0.2 K {:.1%}; the worst zone {:.1%}".format(*near)


def main(folder: Path, cases: list[str]) -> None:
    validation = yaml.safe_load((ROOT / "configs/study.yaml").read_text())["validation"]
    for case in cases:
        noise, search = CASES[case]
        config = write_config(folder, case, search=search, validation=validation)
        if not config.with_suffix(".csv").exists():
            zec.synthesize(config, seed=SEED, **noise)
        with timed() as cost, Pool() as pool:
            run = calibrate_in(pool, config, None, quiet=False)
        with timed() as drawing:
            zec.report(run.path)
        print(f"\n{case}: {run.manifest['simulations']}\n{run.best}: {closeness(run)}")
        share = pool.engine_seconds / cost.cpu
        print(f"{cost.wall:.0f} s on the clock, {cost.cpu:.0f} s of CPU, {share:.1%} in the engine")
        print(f"report: {run.report_file.stat().st_size / 1e6:.1f} MB, {drawing.cpu:.1f} s of CPU")
        print(run.correlations.set_index("index").loc[TABLE_7].round(4).to_string())
        print(run.by_index.query("index == 'logNSE'").round(4).to_string(index=False))
        print(
            "of each index's first 20, among the first 20 by energy:",
            run.results["summary"]["in_energy_top"],
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    main(**vars(parser.parse_args()))
