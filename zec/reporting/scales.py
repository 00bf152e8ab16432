"""Colours for errors. They follow the tolerance, not the largest error, so that a good fit looks pale."""

from dataclasses import dataclass

import numpy as np

NO_VALUE = "#ffffff"


@dataclass(frozen=True)
class Scale:
    edges: tuple[float, ...]
    """In K, between the colours."""
    colours: tuple[str, ...]

    def colour(self, value: float) -> str:
        return NO_VALUE if np.isnan(value) else self.colours[int(np.searchsorted(self.edges, value))]


def sizes(tolerance: float) -> Scale:
    """For the size of an error, from light to dark."""
    edges = tuple(share * tolerance for share in (0.2, 0.5, 1, 2, 4))
    return Scale(edges, ("#fff6dc", "#fee6a6", "#fec866", "#f9a13c", "#e8803a", "#c9653c"))


def signed(tolerance: float) -> Scale:
    """Blue where the room is colder than the model, orange where it is warmer."""
    edges = tuple(share * tolerance for share in (-2, -1, -0.5, -0.2, 0.2, 0.5, 1, 2))
    blues, oranges = (
        ("#08457e", "#2b83c0", "#84bbe0", "#c9e1f2"),
        ("#fde0b8", "#f9b366", "#e0751a", "#993d00"),
    )
    return Scale(edges, (*blues, "#e9ebed", *oranges))
