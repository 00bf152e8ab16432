"""The checking period's temperatures and errors, by zone and on the building's clock."""

from functools import cached_property

import numpy as np
import pandas as pd

from zec.errors import InputError, suggestion
from zec.inputs.clocks import user_clock
from zec.reporting.charts import Chart, Panel, Series
from zec.reporting.style import BLUE, GREEN, INK, SKY, VERMILION
from zec.store.run import Run, damaged
from zec.validation.views import WeightedMean

_SERIES = ("measured", "uncalibrated", "calibrated")


def local_times(run: Run, stamps: pd.Series, file: str) -> pd.DatetimeIndex:
    times = pd.DatetimeIndex(pd.to_datetime(stamps, utc=True, format="ISO8601", errors="coerce"))
    if times.hasnans:
        raise damaged(run.path / file, f"'{stamps[times.isna()].iloc[0]}' is no ISO 8601 time")
    return times.tz_convert(user_clock(run.manifest["config"]["timezone"]))


class Checking:
    """Arrays are (steps, measured zones). An error is measured less simulated."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.tolerance: float = run.results["summary"]["tolerance"]
        self.zones: list[str] = list(run.offsets["zone"])
        table, count = run.temperatures, len(self.zones)
        if len(table) < 2 * count or list(table["zone"]) != self.zones * (len(table) // count):
            raise damaged(run.path / "temperatures.csv", "it has not a row for each step and zone")
        self.times = local_times(run, table["time"][::count], "temperatures.csv")
        self.outdoor = table["outdoor"].to_numpy(float)[::count]
        self.series = {name: table[name].to_numpy(float).reshape(-1, count) for name in _SERIES}
        self.hvac, self.scored = (
            table[name].to_numpy(bool).reshape(-1, count) for name in ("hvac", "scored")
        )

    def chart(self, zone: str | None = None, stride: int = 1) -> Chart:
        """Temperatures, errors and the outdoor air for a zone or the building, at every `stride`-th step."""
        if zone is None:
            series, hvac, scored = self._mean(), self.hvac.all(axis=1), self.scored.any(axis=1)
        elif zone in self.zones:
            at = self.zones.index(zone)
            series = [self.series[name][:, at] for name in _SERIES]
            hvac, scored = self.hvac[:, at], self.scored[:, at]
        else:
            raise InputError(f"'{zone}' is not a measured zone of this run. {suggestion(zone, self.zones)}")
        shown = slice(stride - 1, None, stride)
        measured, before, after = (values[shown] for values in series)
        band = f"Within ±{self.tolerance:g} K"

        def models(first: np.ndarray, second: np.ndarray) -> list[Series]:
            return [
                Series("Uncalibrated", VERMILION, first),
                Series("Calibrated", BLUE, second, look="dashed"),
            ]

        temperatures = [
            Series(band, SKY, measured, look="band", spread=self.tolerance),
            Series("Measured", INK, measured),
            *models(before, after),
        ]
        errors = [
            Series(band, SKY, np.zeros(len(measured)), look="band", spread=self.tolerance),
            *models(*(np.where(scored[shown], measured - model, np.nan) for model in (before, after))),
        ]
        panels = [
            Panel("Room temperature (°C)", temperatures, 2.7),
            Panel("Error: measured minus simulated (K)", errors, 1.35),
            Panel("Outdoor air (°C)", [Series("Outdoor", GREEN, self.outdoor[shown])], 0.95, decimals=1),
        ]
        return Chart(panels, time_label(self.run), self.times[shown], shaded=hvac[shown])

    def _mean(self) -> list[np.ndarray]:
        """The volume-weighted mean: of the scored zones as in the ranking, else of those with a reading."""
        measured = self.series["measured"]
        present = np.where(self.scored.any(axis=1, keepdims=True), self.scored, np.isfinite(measured))
        volumes = {zone["name"]: zone["volume"] for zone in self.run.results["zones"]}
        mean = WeightedMean(measured, present, np.array([volumes[zone] for zone in self.zones]))
        series = np.full((len(_SERIES), len(measured)), np.nan)
        series[:, mean.steps] = mean.stack(self.series.values())
        return list(series)

    @cached_property
    def zone_errors(self) -> pd.DataFrame:
        """By zone, the worst first: the RMSE `before` and `after`, `bias`, share `within` and `offset`."""
        run = self.run
        after = run.zones[run.zones["model"] == run.best].set_index("zone")
        columns = {
            "before": run.uncalibrated.set_index("zone")["RMSE"],
            "after": after["RMSE"],
            "bias": after["MBE"],
            "within": after["p_factor"],
            "offset": run.offsets.set_index("zone")["offset_k"],
        }
        return pd.DataFrame(columns, self.zones).sort_values("after", ascending=False, kind="stable")

    @cached_property
    def hourly_errors(self) -> pd.DataFrame:
        """The chosen model's mean error: a row for each zone, the worst first, and a column for each hour."""
        errors = np.where(self.scored, self.series["measured"] - self.series["calibrated"], np.nan)
        # A stamp ends its step, so 08:00 belongs to the hour from 7.
        hours = (self.times - pd.Timedelta(seconds=1)).hour.to_numpy()
        table = pd.DataFrame(errors, columns=self.zones).groupby(hours).mean().reindex(range(24))
        return table.T.loc[self.zone_errors.index]


def time_label(run: Run) -> str:
    return f"The building's clock ({run.manifest['config']['timezone']})"
