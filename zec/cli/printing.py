"""Results as text."""

import textwrap
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from zec.store.run import Run


def table(frame: pd.DataFrame, digits: int = 4) -> str:
    return frame.to_string(
        index=False,
        na_rep="-",
        float_format=lambda value: f"{value:.{digits}g}" if abs(value) < 10**digits else f"{value:.0f}",
    )


def bullets(lines: list[str]) -> str:
    return "\n".join(textwrap.fill(line, 110, initial_indent="- ", subsequent_indent="  ") for line in lines)


def closing(run: Run) -> str:
    """The best models beside the uncalibrated one, the building's figures and the verdict."""
    days, verdict, genes = run.results["checking"], run.results["verdict"], run.parameters
    parts = [
        f"Checking period {days['first']} to {days['last']}, {len(run.ranking)} models\n{table(run.leaders)}",
        table(run.building),
        f"The data identified {genes['identified'].sum()} of {len(genes)} parameters. "
        f"{genes['on_bound'].sum()} reached a bound.",
    ]
    if len(run.meters):
        parts.append(f"Heating at the measured temperatures against the meters\n{table(run.meters)}")
    if len(run.left_out):
        counts = ", ".join(f"{reason} ({n})" for reason, n in run.left_out["reason"].value_counts().items())
        parts.append(f"Stretches of readings left out: {counts}.")
    if run.results["notes"]:
        parts.append(f"Notes\n{bullets(run.results['notes'])}")
    causes = f"\n{bullets(verdict['causes'])}" if verdict["causes"] else ""
    parts.append(f"{verdict['headline']}{causes}\n{verdict['advice']}")
    parts.append(f"Model:  {run.best_idf}\nReport: {run.report_file}")
    return "\n\n".join(parts)
