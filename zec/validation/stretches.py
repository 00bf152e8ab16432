"""Marked steps as stretches of time that a user can look up."""

import numpy as np
import pandas as pd

from zec.inputs.campaign import Campaign


def stretches(marked: np.ndarray, step_ends: pd.DatetimeIndex, campaign: Campaign) -> list[dict[str, str]]:
    """Each unbroken run of marked steps, (steps, measured zones), with its zone and its ends in UTC."""
    ends = (step_ends - campaign.weather.utc_offset).tz_localize("UTC")
    step = pd.Timedelta(hours=1) / campaign.steps_per_hour
    found = []
    for zone, column in zip(campaign.measured, marked.T, strict=True):
        edges = np.flatnonzero(np.diff(np.r_[False, column, False]))
        for first, after in edges.reshape(-1, 2):
            found.append(
                {"zone": zone, "first": (ends[first] - step).isoformat(), "last": ends[after - 1].isoformat()}
            )
    return found
