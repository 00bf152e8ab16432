"""`zec retrofit` against the true model's saving for 10 cm more roof insulation.

    python scripts/retrofit.py FOLDER [--buildings 5]

The buildings are those of trust.py. In that script's folder, their calibrations are used again.
"""

import argparse
from pathlib import Path

import pandas as pd
from synthetic import yearly_heating
from trust import FIRST_SEED, building

import zec

CHANGES = "- {object: Material, name: RoofInsulation, field: Thickness, add: 0.1}\n"


def main(folder: Path, buildings: int) -> None:
    rows = {}
    for seed in range(FIRST_SEED, FIRST_SEED + buildings):
        config, truth, weather = building(folder, seed, "plain", keep=20)
        (changes := config.with_name("roof.yaml")).write_text(CHANGES)
        saved = zec.retrofit(zec.calibrate(config, quiet=True).path, changes, quiet=True).loc["heating"]
        model = truth.read_text()
        assert model.count("  0.08,") == 1
        true = yearly_heating(model, weather) - yearly_heating(model.replace("  0.08,", "  0.18,"), weather)
        rows[seed] = {
            "true_kwh": true,
            **saved[["saved_kwh", "low", "high"]],
            "error, %": 100 * (saved["saved_kwh"] / true - 1),
        }
    print(pd.DataFrame(rows).T.round(1).to_string())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--buildings", type=int, default=5)
    main(**vars(parser.parse_args()))
