"""How close one period of the 25-zone office, with 83 genes, comes to a known truth under default settings.

python scripts/accuracy.py FOLDER [--seeds 14 15 16]
"""

import argparse
from pathlib import Path

import pandas as pd
from synthetic import ONE_PERIOD, judge, write_config

import zec

PERIODS = ONE_PERIOD | {"checking": ["2017-04-01", "2017-04-07"]}
SENSORS = {"exact": {}, "noisy": {"noise": 0.05, "rounding": 0.1}}


def main(folder: Path, seeds: list[int]) -> None:
    rows = []
    for sensors, noise in SENSORS.items():
        for seed in seeds:
            config = write_config(folder, f"{sensors}_{seed}", periods=PERIODS)
            if not config.with_suffix(".csv").exists():
                zec.synthesize(config, seed=seed, **noise)
            truth = folder / f"{config.stem}_truth.idf"
            run = zec.calibrate(config, quiet=True)
            values = run.models.set_index("model").iloc[:, 3:]
            errors = (values / pd.read_csv(truth.with_suffix(".csv"))["value"].to_numpy() - 1).abs()
            counts = {key: run.manifest["simulations"][key] for key in ("search", "joint")}
            for role, model in (("best.idf", run.best), ("the search's best", "P1_M1")):
                figures = judge(run.path / "models" / f"{model}.idf", truth)
                figures["genes within 10%, %"] = 100 * (errors.loc[model] < 0.1).mean()
                rows.append(
                    {"sensors": sensors, "seed": seed, "role": role, "model": model, **counts, **figures}
                )
                print(rows[-1], flush=True)
    print(pd.DataFrame(rows).round(3).to_string(index=False))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[14, 15, 16])
    main(**vars(parser.parse_args()))
