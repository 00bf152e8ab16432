"""The genes that a user spells out in `parameters`."""

import math
import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from zec.config.parameters import Parameter
from zec.model import schema
from zec.model.draft import Cell, Draft, object_name
from zec.model.genes import FACTOR, Gene
from zec.model.selection import Selection, field_name, ignored, nothing_to_scale
from zec.model.strip.pruning import is_library
from zec.model.text import Origin, Record

_MOST_WHOLE_VALUES = 100


class ExplicitGenes:
    """Lays entries on a draft, before any automatic gene."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        # Some numbers of the HVAC live on in objects that stand in for it, such as its outdoor air.
        self._stand_ins: dict[Origin, list[Record]] = defaultdict(list)
        for record in (record for record in draft.records if record.index is None):
            for origin in filter(None, (field.origin for field in record.fields)):
                self._stand_ins[origin].append(record)
        self._claims: dict[Origin | Cell, str] = {}

    @cached_property
    def _records(self) -> list[Record]:
        """What an entry may name."""
        draft = self._draft
        kept = [record for record in draft.records if record.index is not None]
        carried = {index for index, _ in self._stand_ins} - {record.index for record in kept}
        others = [*draft.building.unused, *(draft.own_records[index] for index in sorted(carried))]
        return kept + [replace(record) for record in others]

    def add(self, parameter: Parameter, where: str) -> None:
        selection = Selection(parameter, where)
        self._refuse_stripped(selection)
        twins = self._draft.twins
        matches = twins.completed(selection.objects(self._records))
        cells = selection.cells(matches, parameter.field, self._commented_names)
        checks = [self._unwritable, ignored, *([nothing_to_scale] if parameter.scale else [])]
        cells, notes = selection.usable(cells, *checks)
        self._draft.notes += notes
        groups: dict[Origin | Cell, list[Cell]] = {}
        for record, at in cells:
            groups.setdefault(Draft.place((twins.of(record)[0], at)), []).append((record, at))
        for place, (cell, *_) in groups.items():
            if place in self._claims:
                raise selection.error(
                    f"'{field_name(cell)}' of {cell[0].label} is already a gene of {self._claims[place]}. "
                    "Remove one of the two entries, or narrow its name."
                )
            self._claims[place] = where
        if parameter.scale:
            self._scale(selection, parameter.scale, cells)
        else:
            for group in groups.values():
                self._set(selection, parameter, group)

    def _scale(self, selection: Selection, scale: tuple[float, float], cells: list[Cell]) -> None:
        for record, at in cells:
            for factor in scale:
                selection.check_limits((record, at), (record.number(at) or 0.0) * factor, "Narrow the scale.")
        kind, field = cells[0][0].kind, field_name(cells[0])
        name = selection.selector.name if "*" in selection.selector.name else object_name(cells[0][0])
        label = f"{field} of {f'every {kind}' if name == '*' else name or kind}"
        self._draft.bind(Gene(kind, name, field, *scale, 1.0, None, FACTOR, label, self._zones(cells)), cells)

    def _set(self, selection: Selection, parameter: Parameter, cells: list[Cell]) -> None:
        record, at = cells[0]
        spec, values = schema.kind(record.kind).spec(at), parameter.values
        low, *_, high = values or parameter.range or ()
        for value in (low, high):
            selection.check_limits(cells[0], value, "Remove that value." if values else "Narrow the range.")
        if spec.integer:
            if not all(value.is_integer() for value in values or (low, high)):
                raise selection.error(
                    f"'{spec.name}' of {record.kind} is a whole number. Give whole numbers."
                )
            if not values and high - low <= _MOST_WHOLE_VALUES:
                values = tuple(map(float, range(int(low), int(high) + 1)))
        start = self._own_value(cells[0])
        if start is None:
            start = math.sqrt(low * high) if low > 0 else (low + high) / 2
        name = object_name(record)
        label = f"{spec.name} of {name or record.kind}"
        gene = Gene(
            record.kind, name, spec.name, low, high, start, values, spec.unit, label, self._zones(cells)
        )
        self._draft.bind(gene, cells)

    def _own_value(self, cell: Cell) -> float | None:
        record, at = cell
        if record.kind == "Zone" and (record.number(at) or 0.0) <= 0:
            zone = next(zone for zone in self._draft.building.zones if zone.name == record.name)
            height = zone.volume / zone.floor_area if zone.floor_area else None
            worked_out = {"Volume": zone.volume, "Floor Area": zone.floor_area, "Ceiling Height": height}
            return worked_out.get(field_name(cell), record.number(at))
        return record.number(at)

    def _zones(self, cells: list[Cell]) -> frozenset[str] | None:
        origins = filter(None, (record.field(at).origin for record, at in cells))
        stand_ins = [record for origin in origins for record in self._stand_ins.get(origin, ())]
        return self._draft.zones_touched([*(record for record, _ in cells), *stand_ins])

    def _unwritable(self, cell: Cell) -> str | None:
        record, at = cell
        carried = record not in self._draft.source and not is_library(record.kind)
        if carried and record.field(at).origin not in self._stand_ins:
            return "plays no part while the HVAC is off. Choose a flow that its method uses"
        if self._draft.is_writable(cell):
            return None
        version = self._draft.building.version
        return (
            f"is not in your version {version} file, so no value could be written back. Choose another field"
        )

    def _refuse_stripped(self, selection: Selection) -> None:
        kind = selection.kind(self._records).name
        if any(record.kind == kind and selection.matches(record) for record in self._records):
            return
        if any(record.kind == kind and selection.matches(record) for record in self._draft.own_records):
            raise selection.error(
                f"{kind} is left out of the calibration, with the HVAC and the run's settings, so the "
                "temperatures say nothing about it. Remove this entry."
            )

    @cached_property
    def _own_lines(self) -> list[str]:
        return re.split(r"\r\n|\n|\r", self._draft.own_text)

    def _commented_names(self, record: Record) -> dict[str, int]:
        """The names that the user's own `!-` comments give to a record's fields."""
        positions = {field.origin: at for at, field in enumerate(record.fields) if field.origin}
        names, separators = {}, 0
        for line in range(record.line - 1, len(self._own_lines)) if record.index is not None else ():
            code, _, comment = self._own_lines[line].partition("!")
            ended = code.count(",") + code.count(";")
            separators += ended
            if ended and (at := positions.get((record.index or 0, separators - 2))) is not None:
                names[comment.lstrip("- ")] = at
            if ";" in code:
                break
        return names
