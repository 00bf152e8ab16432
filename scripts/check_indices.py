"""Compare the indices with a file of expected values: python scripts/check_indices.py indices.json

The file holds `parameters` and `cases`. Each case has `name`, `measured`, `simulated`, `tolerance` and
`expected`, which maps each index to its value, or to null where it is undefined.
"""

import argparse
import json
import math
import sys
from pathlib import Path

from zec.validation.indices import compute

LIMIT = 1e-9


def difference(found: float, expected: float | None) -> float:
    """Relative, or absolute where zero is expected. Infinite if only one of the two is undefined."""
    if expected is None or math.isnan(found):
        return 0.0 if expected is None and math.isnan(found) else math.inf
    return abs(found - expected) / (abs(expected) if abs(expected) > LIMIT else 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    reference = json.loads(parser.parse_args().file.read_text(encoding="utf-8"))
    differences = []
    for case in reference["cases"]:
        scores = compute(
            case["measured"],
            case["simulated"],
            tolerance=case["tolerance"],
            parameters=reference["parameters"],
        )
        for name, expected in case["expected"].items():
            found = float(scores.values[name][0])
            differences.append(difference(found, expected))
            if differences[-1] > LIMIT:
                print(f"{case['name']}, {name}: found {found}, expected {expected}")
    wrong = sum(value > LIMIT for value in differences)
    print(f"{len(differences)} values, {wrong} wrong, largest difference {max(differences):.1e}")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
