"""The indoor temperature at which occupants open the windows."""

from collections.abc import Iterable, Sequence

from zec.model.draft import Cell, Draft
from zec.model.layout import Layout
from zec.model.text import to_number

WARM = 24.0
"""°C: the threshold of an opening that zec adds."""

_COOLEST, _WARMEST = 18.0, 29.0


def constant_value(draft: Draft, layout: Layout, name: str) -> float | None:
    """The one value that a schedule ever takes; None if it takes several, or if a gene writes it."""
    schedule = layout.find(name, "Schedule:Constant", "Schedule:Compact")
    if schedule is None or any(draft.slot((schedule, at)) for at in range(len(schedule.fields))):
        return None
    values = {to_number(value) for value in schedule.values[2:]} - {None}
    return values.pop() if len(values) == 1 else None


def vary_threshold(draft: Draft, cells: Sequence[Cell], zone: str, touched: Iterable[str] | None) -> None:
    """One gene for a zone's thresholds. If they differ, it takes those that equal the first."""
    if not cells:
        draft.note_skipped("window_opening's threshold", [zone], "a schedule or another entry that sets it")
        return
    start = cells[0][0].number(cells[0][1]) or WARM
    alike = [(record, at) for record, at in cells if record.number(at) == start]
    label = f"Temperature that opens the windows of {zone}"
    draft.set_range(alike, start, min(_COOLEST, start), max(_WARMEST, start), label, touched)
