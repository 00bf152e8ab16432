"""What an estimate of savings holds."""

import json
from dataclasses import dataclass, field
from typing import Any

import pandas as pd


@dataclass(frozen=True, eq=False)
class Savings:
    """Savings in the energy column's unit. `low` and `high` bound a 95% highest-density interval."""

    savings: pd.Series
    """`mean`, `low`, `high` of the total over the reporting rows, with the scatter that they would have."""
    expected_savings: pd.Series
    """The same for the regression line alone."""
    parameters: pd.DataFrame
    """`mean`, `low`, `high`, `r_hat` and `ess` of each parameter."""
    rows: pd.DataFrame = field(repr=False)
    """Each reporting row: its use, adjusted baseline, savings and accumulated savings, with intervals."""
    baseline: pd.DataFrame = field(repr=False)
    """Each baseline row: its use, the fit with its predictive interval, and whether it is an outlier."""
    fit: pd.Series
    """`cv_rmse`, `nmbe` and `r_squared` of the baseline, as fractions."""
    ols: dict[str, Any]
    """Ordinary least squares on the same columns, with its textbook 95% intervals."""
    posterior: pd.DataFrame = field(repr=False)
    """The draws of each parameter."""
    draws: pd.Series = field(repr=False)
    """The draws of the total savings."""
    model: dict[str, Any]
    """The form of the baseline model, and in `description` the same in words."""
    warnings: list[str]
    exceeds: tuple[float, ...] = (0.0,)
    """The amounts whose probability is printed."""

    def probability_above(self, amount: float) -> float:
        """The probability that the total savings exceed this amount."""
        return float((self.draws > amount).mean())

    @property
    def fraction(self) -> float:
        """The savings as a share of the adjusted baseline."""
        adjusted = self.rows["baseline"].sum()
        return float(self.savings["mean"] / adjusted) if adjusted else 0.0

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "savings": self.savings.to_dict(),
            "expected_savings": self.expected_savings.to_dict(),
            "savings_fraction": self.fraction,
            "exceeds": [{"amount": a, "probability": self.probability_above(a)} for a in self.exceeds],
            "parameters": self.parameters.to_dict("index"),
            "fit": self.fit.to_dict(),
            "ols": self.ols,
            "model": self.model,
            "outliers": _records(self.baseline[self.baseline["outlier"]].drop(columns="outlier")),
            "rows": _records(self.rows),
            "warnings": self.warnings,
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)


def _records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    return (table.astype({"date": str}) if "date" in table else table).to_dict("records")
