"""The textbook answer, to set beside the Bayesian one: least squares with independent Normal errors."""

from typing import Any

import numpy as np
from scipy.special import stdtrit

from zec.metering.design import Design
from zec.metering.diagnostics import MASS
from zec.metering.rows import Rows


def goodness(measured: np.ndarray, fitted: np.ndarray, parameters: float) -> dict[str, float]:
    """ASHRAE Guideline 14's CV(RMSE) and NMBE, which divide by n − p, and R², all as fractions."""
    errors, freedom = measured - fitted, len(measured) - parameters
    mean = abs(measured.mean()) or np.abs(measured).mean()
    return {
        "cv_rmse": float(np.sqrt(errors @ errors / freedom) / mean),
        "nmbe": float(errors.sum() / freedom / mean),
        "r_squared": float(1 - errors @ errors / (len(measured) * measured.var())),
    }


def least_squares(design: Design, baseline: Rows, reporting: Rows) -> dict[str, Any]:
    """The coefficients, the fit and both intervals of the total. Balance points are taken as known."""
    columns = design.columns(baseline)
    sizes = np.linalg.norm(columns, axis=1, keepdims=True)
    inverse = np.linalg.pinv((columns / sizes).T) / sizes
    coefficients = inverse @ baseline.energy
    fitted, parameters = coefficients @ columns, len(columns) + len(design.theta)
    freedom = len(baseline) - parameters
    margin = stdtrit(freedom, (1 + MASS) / 2) * np.sqrt(((baseline.energy - fitted) ** 2).sum() / freedom)
    totals = design.columns(reporting).sum(axis=1)
    mean, leverage = totals @ coefficients - reporting.energy.sum(), ((totals @ inverse) ** 2).sum()

    def interval(variance: float) -> dict[str, float]:
        half = margin * np.sqrt(variance)
        return {"mean": float(mean), "low": float(mean - half), "high": float(mean + half)}

    fixed = dict(zip(design.fixed(baseline), coefficients, strict=False))
    named = design.shape.parameters(design.theta, coefficients[len(fixed) :])
    return {
        "savings": interval(leverage + len(reporting)),
        "expected_savings": interval(leverage),
        "parameters": {name: float(value) for name, value in (fixed | named | fixed).items()},
        **goodness(baseline.energy, fitted, parameters),
    }
