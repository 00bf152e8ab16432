"""A gene: one number that the search may change."""

from dataclasses import dataclass

FACTOR = "×"
"""The unit of a gene that multiplies the model's own values."""


@dataclass(frozen=True)
class Gene:
    """Sets one IDF field, or scales several, perhaps of objects that zec added."""

    object: str
    name: str
    field: str
    low: float
    high: float
    start: float
    """The user's own value, or 1 for a factor. It may lie outside the range."""
    values: tuple[float, ...] | None = None
    """The only values allowed, ascending; None if the gene is continuous."""
    unit: str = ""
    label: str = ""
    """What the gene is, in a modeller's words."""
    zones: frozenset[str] | None = None
    """The zones whose heat balance it enters directly; None for all."""
    hidden: bool = False
    """A nuisance unknown that widens the intervals and is not reported."""

    @property
    def key(self) -> str:
        """The gene's column in models.csv."""
        return f"{self.object} | {self.name} | {self.field}"
