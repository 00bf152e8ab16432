"""Genes for what windows lose and for the sun that they admit."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from zec.model.auto.parts import OUTDOORS, Part, layers_of, leading, list_parts, nearness
from zec.model.draft import Cell, Draft, original_name, rounded
from zec.model.genes import FACTOR, Gene
from zec.model.layout import Layout
from zec.model.text import Field, Record

_SIMPLE, _PANE = "WindowMaterial:SimpleGlazingSystem", "WindowMaterial:Glazing"
_CONTROL, _SHADED = "WindowShadingControl", "Construction with Shading Name"
_DIRT = "Dirt Correction Factor for Solar and Visible Transmittance"
_SINGLE_GLASS_U, _SINGLE_GLASS_SHGC = 5.8, 0.87


class Lever(NamedTuple):
    """A field of a window's layer, the physical range of its value, and what a modeller calls it."""

    cell: Cell
    low: float
    high: float
    label: str

    @property
    def own(self) -> float:
        return self.cell[0].number(self.cell[1]) or 0.0


def _panes(layers: Sequence[Record]) -> list[Record]:
    return [layer for layer in layers if "Glazing" in layer.kind]


def _loss_lever(layers: Sequence[Record]) -> Lever | None:
    panes = _panes(layers)
    if panes[0].kind == _SIMPLE:
        own = panes[0].number("U-Factor") or 0.0
        cell = (panes[0], panes[0].position("U-Factor"))
        return Lever(cell, 0.6 * own, min(1.7 * own, _SINGLE_GLASS_U), "U-factor")
    # Radiation across the gap decides a layered window's U-factor, and its least emissive face decides that.
    faces = [(pane, "Front") for pane in panes[1:]] + [(pane, "Back") for pane in panes[:-1]]
    cells = [
        (pane, pane.position(f"{side} Side Infrared Hemispherical Emissivity"))
        for pane, side in faces
        if pane.kind == _PANE
    ]
    if not cells:
        return None
    pane, at = min(cells, key=lambda cell: cell[0].number(cell[1]) or 0.0)
    own, passed = pane.number(at) or 0.0, pane.number("Infrared Transmittance at Normal Incidence") or 0.0
    return Lever((pane, at), max(own / 5, 0.02), min(own + 0.4, 0.95 - passed), "Emissivity in the gap")


def _sun_lever(layers: Sequence[Record]) -> Lever | None:
    """The outer pane's field. `high` is all that glass can pass."""
    pane = next(iter(_panes(layers)), None)
    if pane is None or pane.kind not in (_SIMPLE, _PANE):
        return None
    if pane.kind == _SIMPLE:
        field, high, label = "Solar Heat Gain Coefficient", _SINGLE_GLASS_SHGC, "Solar heat gain coefficient"
    elif pane.setting("Optical Data Type") == "spectralaverage":
        sides = (f"{side} Side Solar Reflectance at Normal Incidence" for side in ("Front", "Back"))
        high = min(0.98 - max(pane.number(side) or 0.0 for side in sides), 0.9)
        field, label = "Solar Transmittance at Normal Incidence", "Solar transmittance"
    else:
        field, high, label = _DIRT, 1.0, "Dirt factor"
    own = pane.number(field)
    return Lever((pane, pane.position(field)), 0.4 * own, high, label) if own else None


def add_glazing(draft: Draft) -> None:
    """Loss and sun of the main kinds of outside windows. Layers that hold the same number share a gene."""
    layout = draft.layout()
    windows = [part for part in list_parts(layout) if part.glazed and _panes(part.layers)]
    _vary_main_kinds(draft, layout, windows, _loss_lever, widest=float("inf"))
    _vary_main_kinds(draft, layout, windows, _sun_lever, widest=1.5)


def _vary_main_kinds(
    draft: Draft,
    layout: Layout,
    windows: Sequence[Part],
    find_lever: Callable[[Sequence[Record]], Lever | None],
    widest: float,
) -> None:
    near = nearness(draft)
    areas: dict[tuple[str, float], float] = defaultdict(float)
    kinds: dict[tuple[str, float], dict[Cell, Lever]] = defaultdict(dict)
    indoors = [window for window in windows if window.boundary != OUTDOORS]
    for window in windows:
        if window.boundary == OUTDOORS and (lever := find_lever(window.layers)):
            areas[lever.label, lever.own] += near.get(window.zone, 0.0) * window.area
            kinds[lever.label, lever.own][lever.cell] = lever
    for key in leading(areas, most=3):
        free = [lever for cell, lever in kinds[key].items() if draft.is_free(cell)]
        free = [lever for lever in free if not _bound_indoors(lever.cell, indoors, layout)]
        if free and (own := key[1]):
            cells = [lever.cell for lever in free]
            layers = {layer for layer, _ in cells}
            zones = {
                zone for window in windows if layers.intersection(window.layers) for zone in window.zones
            }
            high = min(widest, *(lever.high / own for lever in free))
            draft.vary(cells, free[0].low / own, high, f"{key[0]} of {original_name(cells[0][0])}", zones)


def _bound_indoors(cell: Cell, indoors: Sequence[Part], layout: Layout) -> bool:
    """EnergyPlus refuses a window between zones that is dirty, or whose two sides are of different glass."""
    pane, at = cell
    for window in (window for window in indoors if pane in window.layers):
        if pane.kind == _PANE and at == pane.position(_DIRT):
            return True
        for other in filter(
            None, (layout.surfaces.get(value.lower()) for value in window.record.values[3:5])
        ):
            layers = layers_of(layout.find(other["Construction Name"], "Construction"), layout)
            if _panes(layers) and pane not in layers:
                return True
    return False


def add_solar_gain(draft: Draft) -> None:
    """For each measured zone, a factor on the sun that the outer panes of its outside windows pass."""
    layout = draft.layout()
    controls: dict[str, list[Record]] = defaultdict(list)
    for control in layout.all(_CONTROL):
        for window_name in _windows_of(control):
            controls[window_name.lower()].append(control)
    # Each field that names a construction of a zone's outside windows, and who else uses each pane.
    pointers: dict[str, dict[Cell, None]] = defaultdict(dict)
    owners: dict[Record, set[str | None]] = defaultdict(set)
    for window in (part for part in list_parts(layout) if part.glazed):
        owner = window.zone if window.boundary == OUTDOORS else None
        named = [(window.record, window.record.position("Construction Name"))]
        named += [(control, control.position(_SHADED)) for control in controls[window.record.name.lower()]]
        for record, at in named:
            for order, pane in enumerate(_panes(layers_of(layout.find(record[at], "Construction"), layout))):
                owners[pane].add(None if order else owner)
            if owner:
                pointers[owner][record, at] = None
    bare = []
    for zone in (zone.name for zone in draft.zones):
        if levers := _own_outer_panes(draft, layout, zone, list(pointers[zone]), owners):
            high = max(1.0, min(2.0, *(lever.high / lever.own for lever in levers)))
            label, zones = f"Solar gain of {zone}", frozenset([zone])
            gene = Gene("Zone", zone, "Solar gain", 0.2, rounded(high), 1.0, None, FACTOR, label, zones)
            draft.bind(gene, [lever.cell for lever in levers], top=max(lever.high for lever in levers))
        else:
            bare.append(zone)
    draft.note_skipped("solar_gain", bare, "no outside window of simple or layered glazing")


def _own_outer_panes(
    draft: Draft, layout: Layout, zone: str, pointers: Sequence[Cell], owners: dict[Record, set[str | None]]
) -> list[Lever]:
    """Give a zone outer panes that nothing else uses, and constructions that hold them."""
    levers: dict[Record, Lever] = {}
    constructions: dict[Record, Record] = {}
    for record, at in pointers:
        construction = layout.find(record[at], "Construction")
        if construction is None or not (lever := _sun_lever(layers_of(construction, layout))):
            continue
        pane, field = lever.cell
        if owners[pane] == {zone}:
            levers[pane] = lever
            continue
        if pane not in levers:
            levers[pane] = lever._replace(cell=(draft.copy(pane, draft.new_name(pane.name, zone)), field))
        if construction not in constructions:
            constructions[construction] = draft.copy(construction, draft.new_name(construction.name, zone))
            layer = [name.lower() for name in construction.values].index(pane.name.lower(), 1)
            draft.write(constructions[construction], layer, levers[pane].cell[0].name)
        if record.kind == _CONTROL and draft.older_than(9, 0):
            _own_old_control(draft, layout, zone, record, constructions[construction].name)
        else:
            draft.write(record, at, constructions[construction].name)
    return list(levers.values())


def _own_old_control(draft: Draft, layout: Layout, zone: str, control: Record, construction: str) -> None:
    """Before version 9.0, windows name their shading control, and zones share it."""
    shared = draft.own_records[control.index or 0]
    name, (_, place) = draft.new_name(shared.name, zone), control.field(_SHADED).origin or (0, 0)
    draft.added_verbatim.append(shared.with_fields({0: Field(name), place: Field(construction)}))
    control.fields = control.with_fields({_SHADED: Field(construction)}).fields
    for window in (layout.surfaces[listed.lower()] for listed in _windows_of(control)):
        written = draft.own_records[window.index or 0]
        dropped = (field for at, field in enumerate(written.fields) if at not in (window.places or ()))
        draft.renamed |= {field.origin: name for field in dropped if field.origin}


def _windows_of(control: Record) -> list[str]:
    return list(filter(None, control.values[control.position("Fenestration Surface 1 Name") :]))
