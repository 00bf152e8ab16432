"""CPU time and memory of ranking synthetic models: python scripts/bench_ranking.py [--models N]

The yardstick is one sort of each zone's scored temperatures for every model, timed in the same run.
"""

import argparse
import time
import tracemalloc
from collections.abc import Iterator

import numpy as np

from zec.config.settings import Validation
from zec.validation.ranking import Trial, rank_models

STEPS, ZONES = 2700, 25
HOURS = np.arange(STEPS)[:, None] / 6
RANDOM = np.random.default_rng(0)
TRUTH = 20 + RANDOM.uniform(0.5, 3, ZONES) * np.sin(HOURS / 24 * 2 * np.pi + RANDOM.uniform(0, 2, ZONES))
TRUTH += np.sin(HOURS / 37)
MEASURED = (TRUTH + RANDOM.normal(0, 0.15, TRUTH.shape)).round(1)
SCORED = np.broadcast_to((HOURS % 24 < 7) | (HOURS % 24 > 16.5), TRUTH.shape)


def trials(count: int) -> Iterator[Trial]:
    random = np.random.default_rng(1)
    for number in range(count + 1):
        gain, bias = random.normal(1, 0.1, ZONES), random.normal(0, 0.3, ZONES)
        yield Trial(f"M{number}", 20 + gain * (TRUTH - 20) + bias, float(abs(bias).sum()))


def rank(count: int, settings: Validation) -> None:
    rank_models(
        trials(count), MEASURED, SCORED, np.ones(ZONES), [f"Z{z}" for z in range(ZONES)], settings, 83
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=340)
    count = parser.parse_args().models
    start = time.process_time()
    for trial in trials(count):
        trial.temperature[SCORED[:, 0]].argsort(0)
    yardstick = time.process_time() - start
    for settings in (Validation(), Validation(over="mean"), Validation(rank_by="agreement")):
        start = time.process_time()
        rank(count, settings)
        seconds = time.process_time() - start
        print(
            f"{settings.rank_by} over {settings.over}: {seconds:.1f} s, {seconds / yardstick:.1f} × the sort"
        )
    for models in (count // 4, count):
        tracemalloc.start()
        rank(models, Validation())
        print(f"{models} models: peak {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
        tracemalloc.stop()


if __name__ == "__main__":
    main()
