"""A synthetic run folder of any size, with no simulation, for trying and timing the report.

Zone k (from 0) of the best model is too cold by `ERROR_STEP` × (1 + k mod 9) K, and by 1 K more in the hour
from `BAD_HOUR` on the building's clock. The uncalibrated model is 2 K too warm.
"""

from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd

import zec
from zec.config.settings import Validation
from zec.store.folder import Folder
from zec.store.run import Run
from zec.validation import building, tables
from zec.validation.ranking import UNCALIBRATED, Trial, rank_models
from zec.validation.verdict import judge

ERROR_STEP, BAD_HOUR, TIMEZONE = 0.05, 21, "Europe/Madrid"
FIRST_DAY = date(2017, 10, 23)
"""A Monday. The clocks go back on the Sunday after it."""


def synthetic_run(
    folder: Path,
    zones: list[str],
    *,
    models: int = 3,
    genes: int = 4,
    days: int = 8,
    unmeasured: int = 0,
    failed: int = 0,
    mean: float = 19.0,
    noise: float = 0.0,
    own_model: str | None = None,
    joint: bool = True,
    meters: bool = False,
) -> Run:
    """The last `unmeasured` zones have no sensor. `own_model` names a best model that zec did not fit."""
    measured_zones = zones[: len(zones) - unmeasured]
    count = len(measured_zones)
    times = pd.date_range(FIRST_DAY, periods=days * 144 + 1, freq="10min", tz=TIMEZONE)
    starts, stamps = times[:-1], times[1:].tz_convert("UTC").strftime("%Y-%m-%dT%H:%M:%SZ").to_numpy()
    swing = np.sin(np.arange(len(starts)) * np.pi / 72) + np.sin(np.arange(len(starts)) / 170)
    truth = mean + swing[:, None] + np.arange(count) % 3 + np.arange(count) / 100
    plant = (starts.day_of_week < 5) & (starts.hour >= 8) & (starts.hour < 17)
    hvac = np.repeat(plant[:, None], count, axis=1)
    measured = np.random.default_rng(0).normal(truth, noise)
    measured[170:250, 0] = np.nan
    scored = ~hvac & np.isfinite(measured)
    error = (ERROR_STEP * (1 + np.arange(count) % 9) + (starts.hour == BAD_HOUR)[:, None]) * ~hvac
    before = truth + 2 * ~hvac

    record = _calibration(models, genes, joint)
    names = [own_model or record["models"][0]["model"], *(m["model"] for m in record["models"][1:])]
    scatter = np.random.default_rng(0).lognormal(0, 0.2, models)
    trials = (
        Trial(name, truth - error * (1 + k / 100), (1 + k / 10) * scatter[k])
        if k < models - failed
        else Trial(name, truth * np.nan, np.nan)
        for k, name in enumerate(names)
    )
    volumes = 50.0 + 10 * (np.arange(count) % 4)
    every = (trial for group in ([Trial(UNCALIBRATED, before, 150.0)], trials) for trial in group)
    ranked = rank_models(every, measured, scored, volumes, measured_zones, Validation(), genes)
    parameters = tables.parameters(record, names[0])
    hours = np.arange(days * 24)
    shown = dict.fromkeys([UNCALIBRATED, names[0], *ranked.summary["chosen_by"].values()])
    series = {"measured": measured, "uncalibrated": before, "calibrated": truth - error}
    found = {name: getattr(ranked, name) for name in ("ranking", "zones", "correlations", "by_index")} | {
        "uncalibrated": tables.uncalibrated(ranked),
        "models": tables.models(record),
        "parameters": parameters,
        "offsets": pd.DataFrame({"zone": measured_zones, "offset_k": 0.1 * joint}),
        "building": building.table(
            [(400, 40, 900, 0), *[(500 + k, 30, 990, 5) for k in range(1 + 5 * joint)]]
        ),
        "temperatures": pd.DataFrame(
            {"time": stamps.repeat(count), "zone": measured_zones * len(stamps)}
            | {name: values.ravel().round(3) for name, values in series.items()}
            | {"outdoor": (8 + 4 * swing).round(2).repeat(count), "hvac": 1 * hvac.ravel()}
            | {"scored": 1 * scored.ravel()}
        ),
        "demand": pd.concat(
            pd.DataFrame(
                {"time": stamps[5::6], "model": name, "heating_kwh": hours * (2 + k), "cooling_kwh": 0}
            )
            for k, name in enumerate(shown)
        ),
        "left_out": pd.DataFrame(
            {"zone": zones[:1], "first": stamps[170], "last": stamps[249], "reason": "stuck at 19 °C"}
        ),
        "meters": pd.DataFrame(
            {"zone": measured_zones[: 2 * meters], "metered_kwh": 200, "before_kwh": 150, "after_kwh": 210}
        ),
    }
    results = {
        "summary": ranked.summary,
        "verdict": judge(ranked.summary, record, list(parameters["label"][parameters["on_bound"]]), 0, 0.0),
        "checking": _period(FIRST_DAY, days) | {"scored_hours": scored.any(axis=1).sum() / 6},
        "zones": [
            {"name": name, "measured": k < count, "volume": volumes[k % count], "floors": [_floor(k)]}
            for k, name in enumerate(zones)
        ],
        "notes": ranked.summary["notes"],
    }
    manifest = {
        "kind": "calibration",
        "versions": {"zec": zec.__version__, "energyplus": "25.2.0"},
        "inputs": {"inputs/synthetic.idf": "0" * 64, "inputs/loggers.csv": "1" * 64},
        "config": {
            "model": "inputs/synthetic.idf",
            "timezone": TIMEZONE,
            "search": {"method": "guided", "seed": 0},
        },
        "simulations": {"search": 0, "joint": 0, "validation": 0, "failed": failed},
    }
    Folder(folder).write_results(record, results, found, b"")
    Folder(folder).write_manifest(manifest, complete=True)
    return Run(folder)


def _period(first: date, days: int) -> dict:
    return {"first": str(first), "last": str(first + timedelta(days - 1)), "lead_in": 4, "scored_hours": 60}


def _floor(k: int) -> list[list[float]]:
    """Twenty rooms of 4 m by 6 m to a storey, in two rows."""
    x, y, z = 4 * (k % 20 // 2), 6 * (k % 2), 3.2 * (k // 20)
    return [[x, y, z], [x, y + 6, z], [x + 4, y + 6, z], [x + 4, y, z]]


def _calibration(models: int, genes: int, joint: bool) -> dict:
    """Of every four genes, the second is not identified and the fourth ends on a bound."""
    values = [(0.6 + k / 200, 0.55, 0.3, 1.5)[k % 4] for k in range(genes)]
    widths = [(0.05, 0.35, 0.02, 0.1)[k % 4] for k in range(genes)]
    periods = ["all" if joint and k < 20 else max(1, k // 20) for k in range(models)]
    return {
        "genes": [
            {
                "object": "Material",
                "name": f"Layer {k}",
                "field": "Conductivity",
                "start": 0.5,
                "key": f"g{k}",
            }
            | {"label": f"Conductivity of Layer {k}", "unit": "W/m-K", "identified": k % 2 == 0}
            | {"low": value - width, "high": min(value + width, 1.5), "range_low": 0.1, "range_high": 1.5}
            | {"continuous": True}
            for k, (value, width) in enumerate(zip(values, widths, strict=True))
        ],
        "models": [
            {"model": f"P{period}_M{k % 20 + 1}", "period": period, "rank": k % 20 + 1, "values": values}
            for k, period in enumerate(periods)
        ],
        "trade_offs": [[1, 3, 0.9]] if genes > 3 else [],
        "gains_factor": None,
        "periods": [
            _period(FIRST_DAY - timedelta(14 * k), 3)
            | {"convergence": [[n, k / 4 + 90 / n**1.5] for n in range(2, 80, 6)]}
            for k in range(1, max(2, models // 20))
        ],
    }
