"""Find the schedules, materials and curves that nothing names. The engine would parse them for every run."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from zec.model import schema
from zec.model.text import Record

_LIBRARY_GROUPS = (
    "Schedules",
    "Surface Construction Elements",
    "Performance Curves",
    "Performance Tables",
    "General Data Entry",
)
_LIBRARY_KINDS = (
    "Foundation:Kiva",
    "WindowProperty:FrameAndDivider",
    "ComfortViewFactorAngles",
    "OutdoorAir:Node",
)
_ACT_UNNAMED = ("Schedule:File:Shading", "WindowsCalculationEngine")


@cache
def is_library(kind: str) -> bool:
    """Whether objects of this class do nothing until another names them."""
    in_group = schema.kind(kind).group in _LIBRARY_GROUPS or kind.startswith("Site:GroundTemperature:Undist")
    return (in_group or kind in _LIBRARY_KINDS) and kind not in _ACT_UNNAMED


def needed_names(records: list[Record], also: Iterable[str] = ()) -> set[str]:
    """Every value, in lower case, in the records that act and in the library objects that these lead to.

    Going by values, not by the dictionary's references, can only keep too much.
    """
    library = defaultdict(list)
    waiting = {name.lower() for name in also}
    for record in records:
        if is_library(record.kind):
            library[record.name.lower()].append(record)
        else:
            waiting.update(field.value.lower() for field in record.fields)
    needed: set[str] = set()
    while waiting:
        needed |= waiting
        named = (record for name in waiting & library.keys() for record in library[name])
        waiting = {field.value.lower() for record in named for field in record.fields} - needed
    return needed
