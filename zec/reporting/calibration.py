"""The report of a calibration or a validation."""

import math
import re
from pathlib import PurePosixPath

from zec.reporting import changes, contest, plan, scales, tables
from zec.reporting.charts import for_script
from zec.reporting.checking import Checking
from zec.reporting.page import render, script
from zec.store.run import Run
from zec.validation.indices import AGREEMENT, INDICES

_MOST_POINTS = 220_000
"""Steps times zones that the page holds. Beyond this, the zones' charts skip steps."""


def report_page(run: Run) -> str:
    """The report as one HTML page."""
    checking = Checking(run)
    stride = math.ceil(checking.scored.size / _MOST_POINTS)
    plans = plan.plans(checking)
    indices = [*INDICES, AGREEMENT]
    charts = {
        "temperatures": [checking.chart(), *(checking.chart(zone, stride) for zone in checking.zones)],
        "energy": [contest.energy_against(run, index) for index in indices],
        "demand": [contest.demand(run)],
        "convergence": [contest.convergence(run)],
    }
    return render(
        "calibration.html",
        run=run,
        model=PurePosixPath(run.manifest["config"]["model"]).name,
        summary=run.results["summary"],
        verdict=run.results["verdict"],
        checking=checking,
        zone_minutes=stride * (checking.times[1] - checking.times[0]).seconds // 60 if stride > 1 else None,
        plans=plans,
        across=plan.across(plans),
        building=changes.building(run),
        identified=int((changes.parameters(run)["status"] == changes.IDENTIFIED).sum()),
        periods={model["model"]: model["period"] for model in run.calibration["models"]},
        notes=_notes(run),
        indices=indices,
        tables=tables,
        scales=scales,
        charts=for_script(charts),
        script=script("charts.js", "controls.js"),
    )


def _notes(run: Run) -> list[str]:
    """A client has no use for the folders of the modeller's computer."""
    names = "|".join(re.escape(PurePosixPath(place).name) for place in run.manifest["inputs"])
    folders = re.compile(rf"(?:^(?:\w:)?[^:]*|\S*)[/\\](?={names})")
    return list(dict.fromkeys(folders.sub("", note) for note in run.results["notes"]))
