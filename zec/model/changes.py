"""Changes to a model, written like `parameters`: a retrofit, or the truth behind synthetic measurements."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from zec.config.base import Section, listed
from zec.config.load import read_yaml, validated
from zec.config.parameters import Selector
from zec.errors import InputError
from zec.model import schema, text
from zec.model.auto.parts import layers_of
from zec.model.draft import Cell, number_text
from zec.model.layout import Layout
from zec.model.selection import Selection, field_name, ignored, nothing_to_scale
from zec.model.text import Record, new_record
from zec.model.twins import Twins, facing_surfaces

_MOST_LAYERS = 10
_FINISH = ("Thermal Absorptance", "Solar Absorptance", "Visible Absorptance")


class Layer(Section):
    """A new layer of a construction. The defaults are those of insulation board."""

    thickness: float = Field(gt=0, le=1)
    """m."""
    conductivity: float = Field(gt=0)
    """W/m-K."""
    density: float = Field(default=30, gt=0)
    """kg/m³."""
    specific_heat: float = Field(default=1400, ge=100)
    """J/kg-K."""
    side: Literal["outside", "inside"] = "outside"

    @field_validator("side", mode="before")
    @classmethod
    def _any_case(cls, side: Any) -> str:
        return str(side).lower()


class Change(Selector):
    """A new value for a numeric field of every match, or a new layer for a construction."""

    field: str | None = None
    value: float | None = None
    scale: float | None = Field(default=None, ge=0)
    add: float | None = None
    add_layer: Layer | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        self.require_one_of("value", "scale", "add", "add_layer")
        if self.add_layer and (self.field or self.object.strip().lower() != "construction"):
            raise ValueError("add_layer goes with `object: Construction` and no field")
        if self.add_layer and "name" not in self.model_fields_set:
            raise ValueError('name the construction that gets the layer, or write name: "*" for all of them')
        if not self.add_layer and not self.field:
            raise ValueError("name the field to change, such as `field: Thickness`")
        return self


def load_changes(path: Path) -> tuple[Change, ...]:
    """A YAML list of changes, bare or under `changes:` or `parameters:`."""
    given = read_yaml(path)
    key = "changes"
    if isinstance(given, dict) and list(given) in (["changes"], ["parameters"]):
        ((key, given),) = given.items()
    if not given:
        example = "- {object: Material, name: Insulation, field: Thickness, add: 0.1}"
        raise InputError(f"{path}: it lists no change. Write lines such as: {example}")
    return validated(dict[str, tuple[Change, ...]], {key: listed(given)}, path)[key]


def apply_changes(envelope: str, changes: Sequence[Change]) -> str:
    """A filled 25.2 envelope with the changes made."""
    records = [replace(record, line=0) for record in text.parse(envelope)]  # not the user's line numbers
    twins = Twins(Layout(records))
    changed: dict[Cell, str] = {}
    missed: dict[Record, InputError] = {}
    for order, change in enumerate(changes):
        selection = Selection(change, f"changes[{order}]")
        matches = twins.completed(selection.objects(records))
        if change.add_layer:
            records += _add_layer(selection, matches, change.add_layer, Layout(records))
            continue
        cells = selection.cells(matches, change.field or "")
        for cell in filter(ignored, cells):
            fault = f"'{field_name(cell)}' of {cell[0].label} {ignored(cell)} in a further entry."
            missed.setdefault(cell[0], selection.error(fault))
        checks = [] if change.scale is None else [nothing_to_scale]
        for cell in selection.usable(cells, ignored, *checks)[0]:
            if cell in changed:
                raise selection.error(
                    f"'{field_name(cell)}' of {cell[0].label} is already changed by {changed[cell]}. "
                    "Remove one of the two entries, or narrow its name."
                )
            changed[cell] = selection.where
            _set(selection, cell, change)
    # A retrofit that reached only some of its matches would understate the saving.
    reached = {record for record, _ in changed}
    for record, error in missed.items():
        if record not in reached:
            raise error
    return text.dump(records)


def _set(selection: Selection, cell: Cell, change: Change) -> None:
    record, at = cell
    own = record.number(at)
    if change.value is not None:
        value = change.value
    elif change.scale is not None:
        value = (own or 0.0) * change.scale
    elif own is None:
        raise selection.error(
            f"'{field_name(cell)}' of {record.label} holds no number to add to. Use `value`."
        )
    else:
        value = own + (change.add or 0.0)
    selection.check_limits(cell, value, "Make the change smaller.")
    _write(record, {at: number_text(value)})


def _write(record: Record, values: dict[int, str]) -> None:
    record.fields = record.with_fields(values).fields


def _add_layer(
    selection: Selection, constructions: list[Record], layer: Layer, layout: Layout
) -> list[Record]:
    """Thicken the constructions in place, and return the new objects that they need."""
    opaque = [c for c in constructions if (ls := layers_of(c, layout)) and all(map(_is_solid, ls))]
    if not opaque:
        raise selection.error(f"{constructions[0].label} is not opaque. Change its glazing's values instead.")
    added: list[Record] = []
    for construction in opaque:
        layers = layers_of(construction, layout)
        if len(layers) >= _MOST_LAYERS:
            raise selection.error(
                f"{construction.label} has {_MOST_LAYERS} layers already. Thicken one of them."
            )
        # The surface keeps its colour and roughness, so that the saving is the layer's alone.
        covered = layers[0 if layer.side == "outside" else -1]
        finish = [covered[name] if schema.kind(covered.kind).find(name) else "" for name in _FINISH]
        roughness = covered["Roughness"] if schema.kind(covered.kind).find("Roughness") else "MediumRough"
        numbers = map(number_text, (layer.thickness, layer.conductivity, layer.density, layer.specific_heat))
        name = f"Layer {len(layout.records) + len(added)} of {selection.where}"
        added.append(new_record("Material", name, roughness, *numbers, *finish))
        place = len(layers) if layer.side == "inside" else int(covered.kind == "Material:RoofVegetation")
        names = [old.name for old in layers]
        construction.fields = new_record(
            "Construction", construction.name, *names[:place], name, *names[place:]
        ).fields
        for source in layout.all("ConstructionProperty:InternalHeatSource"):
            if source.setting("Construction Name") == construction.name.lower():
                depths = {
                    at: int(source.number(at) or 0) for at in (2, 3)
                }  # it counts layers from the outside
                _write(source, {at: str(depth + (depth > place)) for at, depth in depths.items()})
    return added + _mirror(opaque, layout, len(layout.records) + len(added))


def _is_solid(layer: Record) -> bool:
    return layer.kind.startswith("Material") and layer.kind != "Material:InfraredTransparent"


def _mirror(constructions: list[Record], layout: Layout, first_number: int) -> list[Record]:
    """A partition's far side needs its layers in reverse. If both sides were named, the first rules."""
    by_name = {construction.name.lower(): construction for construction in constructions}
    mirrors: dict[Record, Record] = {}
    settled = set()
    for surface, other in facing_surfaces(layout):
        construction = by_name.get(surface.setting("Construction Name"))
        if construction and surface not in settled:
            if construction not in mirrors:
                name = f"Far side {first_number + len(mirrors)} of {construction.name}"
                mirrors[construction] = new_record("Construction", name, *construction.values[:0:-1])
            _write(other, {other.position("Construction Name"): mirrors[construction].name})
            settled.add(other)
    return list(mirrors.values())
