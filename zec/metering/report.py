"""The savings report."""

from pathlib import Path

from zec.metering import figures
from zec.metering.result import Savings
from zec.reporting.page import render

_MEANINGS = {
    "intercept": "base load",
    "working_day": "added on Monday to Friday",
    "heating_slope": "per day and degree below the balance point",
    "cooling_slope": "per day and degree above the balance point",
    "heating_balance_point": "temperature at which heating starts",
    "cooling_balance_point": "temperature at which cooling starts",
    "temperature_slope": "the straight part of the curve",
    "gp_length_scale": "degrees over which the curve bends",
    "gp_amplitude": "size of the curve, as a share of typical use",
    "sigma": "scale of a row's surprise",
    "nu": "degrees of freedom; low means outliers",
    "rho": "share of a residual that carries on to the next row",
    "drift": "pull of the last four weeks' residuals",
}


def report_page(result: Savings) -> str:
    """The report as one HTML page."""
    columns = {name.removeprefix("x_"): "per unit of this column" for name in result.rows.filter(regex="^x_")}
    meanings = {name: "added on this day" for name in result.parameters.index} | _MEANINGS | columns
    inside = result.baseline["measured"].between(
        result.baseline["fitted_low"], result.baseline["fitted_high"]
    )
    # A client has no use for the folders of the analyst's computer.
    sources = {result.model[period]["source"] for period in ("baseline", "reporting")}
    warnings = result.warnings
    for source in sorted(sources, key=len, reverse=True):
        warnings = [warning.replace(source, Path(source).name) for warning in warnings]
    return render(
        "savings.html",
        result=result,
        figures=figures,
        meanings=meanings,
        inside=int(inside.sum()),
        warnings=warnings,
        files=sorted(Path(source).name for source in sources),
    )
