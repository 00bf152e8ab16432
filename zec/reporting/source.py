"""Opening the run that is to be drawn."""

from pathlib import Path

from zec.store.run import Run, damaged
from zec.validation.indices import AGREEMENT, INDICES

RunOrPath = Run | str | Path

_RANKED = ["energy_kwh", "ranked_on", "zone_rmse", "worst_zone_rmse", AGREEMENT, *INDICES]
_GENES = ["start", "value", "low", "high", "identified", "on_bound", "range_low", "range_high"]
# The columns of text and of numbers that are drawn. A spreadsheet that saves a table again may spoil them.
_COLUMNS = {
    "ranking": (["model"], [*_RANKED, "energy_rank"]),
    "uncalibrated": (["model", "zone"], _RANKED),
    "zones": (["model", "zone"], ["RMSE", "MBE", "p_factor"]),
    "parameters": (["object", "name", "field", "label", "unit", "trades_off_with"], _GENES),
    "offsets": (["zone"], ["offset_k"]),
    "correlations": (["index"], ["max_correlation", "tolerance", "energy_correlation"]),
    "by_index": (["index", "model"], ["rank", "energy_rank"]),
    "building": (["quantity", "unit"], ["before", "after", "low", "high"]),
    "temperatures": (
        ["time", "zone"],
        ["measured", "uncalibrated", "calibrated", "outdoor", "hvac", "scored"],
    ),
    "demand": (["time", "model"], ["heating_kwh", "cooling_kwh"]),
    "left_out": (["zone", "first", "last", "reason"], []),
    "meters": (["zone"], ["metered_kwh", "before_kwh", "after_kwh"]),
}
_MAY_BE_EMPTY = ("left_out", "meters")


def opened(source: RunOrPath) -> Run:
    """The run, once its tables are known to hold what is drawn."""
    run = source if isinstance(source, Run) else Run(source)
    for name, (texts, numbers) in _COLUMNS.items():
        table, path = getattr(run, name), run.path / f"{name}.csv"
        if missing := [column for column in (*texts, *numbers) if column not in table]:
            raise damaged(path, f"it has no column '{missing[0]}'")
        if table.empty:
            if name not in _MAY_BE_EMPTY:
                raise damaged(path, "it has no rows")
        elif spoilt := [column for column in numbers if table[column].dtype.kind not in "bif"]:
            raise damaged(path, f"column '{spoilt[0]}' holds text")
    return run
