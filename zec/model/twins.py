"""Materials that must change together.

DesignBuilder gives each side of a partition its own copy of a layer, and EnergyPlus stops if the two differ.
"""

from collections.abc import Iterable, Iterator

from zec.model import schema
from zec.model.layout import Layout
from zec.model.text import Record

_OPAQUE = ("Material", "Material:NoMass", "Material:AirGap")


def facing_surfaces(layout: Layout) -> Iterator[tuple[Record, Record]]:
    """Each surface that has another as its far side, with that one."""
    for surface in layout.surfaces.values():
        at = schema.kind(surface.kind).find("Outside Boundary Condition Object")
        other = None if at is None else layout.surfaces.get(surface.setting(at))
        if other and other is not surface:
            yield surface, other


class Twins:
    """Groups of equal materials that stand for one layer, seen from its two sides."""

    def __init__(self, layout: Layout) -> None:
        self._groups: dict[Record, list[Record]] = {}
        pairs = dict.fromkeys(tuple(s["Construction Name"] for s in pair) for pair in facing_surfaces(layout))
        for pair in pairs:
            near, far = (layout.find(name, "Construction") for name in pair)
            if near and far:
                layers = (list(filter(None, side.values[1:])) for side in (near, far))
                for names in zip(next(layers), reversed(next(layers)), strict=False):
                    self._join(*(layout.find(name, *_OPAQUE) for name in names))

    def _join(self, one: Record | None, other: Record | None) -> None:
        if one and other and one.kind == other.kind and _thermal(one) == _thermal(other):
            group = list(dict.fromkeys(self.of(one) + self.of(other)))
            self._groups |= dict.fromkeys(group, group)

    def of(self, record: Record) -> list[Record]:
        """The record's group, itself included, always in the same order."""
        return self._groups.get(record, [record])

    def completed(self, records: Iterable[Record]) -> list[Record]:
        return list(dict.fromkeys(twin for record in records for twin in (record, *self.of(record))))


def _thermal(material: Record) -> list[float | None]:
    fields = schema.kind(material.kind).fields
    return [material.number(at) for at, spec in enumerate(fields) if spec.numeric and spec.unit]
