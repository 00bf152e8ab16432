"""A chart as data. The page's script and Matplotlib both draw from these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    colour: str
    y: np.ndarray
    x: np.ndarray | None = None
    """Its own x values, if not the chart's."""
    look: Literal["line", "dashed", "dotted", "dots", "ring", "band"] = "line"
    spread: float = 0.0
    """How far a band reaches to each side of y."""
    names: Sequence[str] = ()
    """What each point is called."""


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    series: Sequence[Series]
    height: float = 2.6
    """In inches."""
    decimals: int = 2
    log: bool = False


@dataclass(frozen=True, eq=False)
class Chart:
    """Panels above one another, on one x axis: either `times` or numbers."""

    panels: Sequence[Panel]
    x_label: str
    times: pd.DatetimeIndex | None = None
    log_x: bool = False
    shaded: np.ndarray | None = None
    """The steps of `times` in which the HVAC may run."""


SHADED_LABEL = "HVAC on: not scored"


def for_script(groups: Mapping[str, Sequence[Chart]]) -> dict[str, Any]:
    """Charts as JSON. An array stands as its place in `arrays`, which holds each only once."""
    arrays: list[list[Any]] = []
    places: dict[bytes, int] = {}

    def stored(values: np.ndarray, decimals: int = 0) -> int:
        whole = np.round(np.asarray(values, float) * 10**decimals)
        if (key := whole.tobytes()) not in places:
            places[key], known = len(arrays), np.isfinite(whole)
            numbers = np.where(known, whole, 0).clip(-1e18, 1e18).astype(np.int64).astype(object)
            arrays.append(np.where(known, numbers, np.array(None)).tolist())
        return places[key]

    def series(one: Series, decimals: int) -> dict[str, Any]:
        plain = {field.name: getattr(one, field.name) for field in fields(one)}
        x = None if one.x is None else [float(f"{value:.5g}") for value in one.x]
        return plain | {"x": x, "y": stored(one.y, decimals)}

    def chart(one: Chart) -> dict[str, Any]:
        panels = [
            vars(panel) | {"series": [series(each, panel.decimals) for each in panel.series]}
            for panel in one.panels
        ]
        described: dict[str, Any] = {"panels": panels, "xLabel": one.x_label, "logX": one.log_x}
        if one.times is not None:
            utc, local = (_minutes(one.times.tz_convert(clock)) for clock in ("UTC", one.times.tz))
            changes = np.flatnonzero(np.diff(local - utc, prepend=np.inf))
            described["times"] = {"first": int(utc[0]), "step": int(np.diff(utc)[0]), "count": len(utc)}
            described["offsets"] = np.column_stack([utc, local - utc])[changes].tolist()
        if one.shaded is not None:
            described["shaded"] = spans(one.shaded).tolist()
        return described

    charts = {name: [chart(one) for one in group] for name, group in groups.items()}
    return {"charts": charts, "arrays": arrays, "shadedLabel": SHADED_LABEL}


def spans(marked: np.ndarray) -> np.ndarray:
    """The first place of each stretch of true values, and the place after its last."""
    return np.flatnonzero(np.diff(np.asarray(marked, int), prepend=0, append=0)).reshape(-1, 2)


def _minutes(times: pd.DatetimeIndex) -> np.ndarray:
    return times.tz_localize(None).to_numpy().astype("datetime64[m]").astype(np.int64)
