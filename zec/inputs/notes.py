"""What the readers tell the user about readings that they set aside."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class LeftOut:
    """Readings of one zone that are not used, from `first` to `last` inclusive, in UTC."""

    zone: str
    first: pd.Timestamp
    last: pd.Timestamp
    reason: str
