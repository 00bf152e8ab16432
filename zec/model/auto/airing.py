"""The indoor temperature at which occupants open the windows."""

from collections import Counter
from collections.abc import Iterable, Sequence

from zec.model.draft import Cell, Draft
from zec.model.layout import Layout
from zec.model.text import Record, to_number

WARM = 24.0
"""°C: the threshold of an opening that zec adds."""

_COOLEST, _WARMEST = 18.0, 29.0
_ROOM_TEMPERATURES = (10.0, 35.0)  # a schedule's other values only switch the airing on or off


def scheduled_thresholds(draft: Draft, layout: Layout, zone: str, pointers: Iterable[Cell]) -> list[Cell]:
    """The temperatures in the schedules that these fields name, in copies of the zone's own."""
    own: dict[Record, Record] = {}
    for record, at in pointers:
        schedule = layout.find(record[at], "Schedule:Constant", "Schedule:Compact")
        if schedule is None or not (cells := _temperatures(schedule)) or not all(map(draft.is_free, cells)):
            continue
        if schedule not in own:
            is_own = schedule.name.lower().endswith(f"[zec {zone}]".lower())  # from an earlier calibration
            own[schedule] = schedule if is_own else draft.copy(schedule, draft.new_name(schedule.name, zone))
        draft.write(record, at, own[schedule].name)
    return [cell for schedule in own.values() for cell in _temperatures(schedule)]


def _temperatures(schedule: Record) -> list[Cell]:
    low, high = _ROOM_TEMPERATURES
    numbers = enumerate(map(to_number, schedule.values))
    return [(schedule, at) for at, number in numbers if at > 1 and number and low < number < high]


def vary_threshold(
    draft: Draft, cells: Sequence[Cell], zone: str, touched: Iterable[str] | None, how: str = ""
) -> bool:
    """One gene for a zone's thresholds, if any is free. Of several values, it takes the commonest."""
    numbers = {cell: cell[0].number(cell[1]) or WARM for cell in cells if draft.is_free(cell)}
    if numbers:
        ((start, _),) = Counter(numbers.values()).most_common(1)
        alike = [cell for cell, number in numbers.items() if number == start]
        label = f"Temperature that opens the windows of {zone}{how}"
        draft.set_range(alike, start, min(_COOLEST, start), max(_WARMEST, start), label, touched, "C")
    return bool(numbers)


def note_fixed_thresholds(draft: Draft, zones: Sequence[str]) -> None:
    reason = (
        "it is no number in the object, a Schedule:Constant or a Schedule:Compact, or another entry has it"
    )
    draft.note_skipped("the temperature that opens the windows", zones, reason)
