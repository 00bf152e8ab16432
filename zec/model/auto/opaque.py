"""Genes for the layers that insulate and for the layers that store heat."""

from collections import defaultdict

from zec.model.auto.parts import GROUND, OUTDOORS, Part, leading, list_parts, nearness
from zec.model.draft import Draft
from zec.model.text import Record

_FILMS = 0.17  # m²K/W, inside and outside together
_DEPTH = 0.15  # m: how far a few days' swing reaches into masonry
_DENSEST = 2800.0  # kg/m³: stone
# The field that decides what passes, and the factors on it. Real layers lose more often than they gain.
_CONDUCTION = {
    "Material": ("Conductivity", 1 / 2, 3.0),
    "Material:NoMass": ("Thermal Resistance", 1 / 3, 2.0),
    "Material:AirGap": ("Thermal Resistance", 1 / 2, 2.0),
    "Construction:FfactorGroundFloor": ("F-Factor", 1 / 2, 2.0),
    "Construction:CfactorUndergroundWall": ("C-Factor", 1 / 2, 2.0),
}


def add_opaque_layers(draft: Draft) -> None:
    """One gene for what a layer conducts and one for what it stores, so that no two act only as a product."""
    near = nearness(draft)
    losses: dict[Record, float] = defaultdict(float)
    stores: dict[Record, float] = defaultdict(float)
    for part in list_parts(draft.layout()):
        if part.glazed or part.construction is None:
            continue
        weight = max(near.get(zone, 0.0) for zone in part.zones)
        barrier, conductance = _barrier(part, part.construction)
        if barrier.kind in _CONDUCTION:
            losses[draft.twins.of(barrier)[0]] += weight * _exposure(part, draft.measured) * conductance
        if reached := _reached_capacities(part):
            heaviest = max(reached, key=lambda layer: reached[layer])
            stores[draft.twins.of(heaviest)[0]] += weight * part.area * reached[heaviest]
    for layer in leading(losses, most=6, least_share=0.02):
        _vary_conduction(draft, layer)
    for layer in leading(stores, most=4):
        _vary_storage(draft, layer)


def resistance(layer: Record) -> float:
    """m²K/W."""
    if layer.kind == "Material":
        return (layer.number("Thickness") or 0.0) / (layer.number("Conductivity") or 1.0)
    return (layer.number("Thermal Resistance") or 0.0) if layer.kind in _CONDUCTION else 0.0


def _barrier(part: Part, construction: Record) -> tuple[Record, float]:
    """What holds most of the heat back, and the part's conductance in W/K."""
    if construction.kind == "Construction:FfactorGroundFloor":
        return construction, (construction.number(1) or 0.0) * (
            construction.number("PerimeterExposed") or 0.0
        )
    if not part.layers:
        return construction, part.area * (construction.number(1) or 0.0)
    return max(part.layers, key=resistance), part.area / (_FILMS + sum(map(resistance, part.layers)))


def _exposure(part: Part, measured: set[str]) -> float:
    """The temperature difference across a part, roughly, as a share of that to the outdoor air."""
    if part.beyond:
        return 0.02 if part.zones <= measured or part.zones.isdisjoint(measured) else 0.1
    return {OUTDOORS: 1.0, GROUND: 0.4}.get(part.boundary, 0.0)


def _reached_capacities(part: Part) -> dict[Record, float]:
    """The heat capacity of each layer that the room can use, J/m²K: little, behind insulation."""
    reached, before = {}, 0.0
    for layer in reversed(part.layers):
        if layer.kind == "Material":
            depth = min(layer.number("Thickness") or 0.0, _DEPTH)
            capacity = depth * (layer.number("Density") or 0.0) * (layer.number("Specific Heat") or 0.0)
            reached[layer] = capacity / (1 + (before + resistance(layer) / 2) / 0.5)
        before += resistance(layer)
    return reached


def _claimed(draft: Draft, layer: Record, *fields: str) -> bool:
    return not all(draft.is_free((layer, layer.position(field))) for field in fields)


def _vary_conduction(draft: Draft, layer: Record) -> None:
    field, low, high = _CONDUCTION[layer.kind]
    own = layer.number(field)
    if not own or _claimed(draft, layer, field, *(["Thickness"] if layer.kind == "Material" else [])):
        return
    if layer.kind == "Material" and own > 0.2:
        high = 2.0  # masonry is better known than insulation and its thermal bridges
    elif layer.kind == "Material:NoMass":
        low = max(low, 0.001 / own)
    _vary(draft, layer, field, low, high)


def _vary_storage(draft: Draft, layer: Record) -> None:
    own = layer.number("Density")
    if own and not _claimed(draft, layer, "Density", "Specific Heat"):
        _vary(draft, layer, "Density", 0.5, min(2.0, max(_DENSEST / own, 1.25)))


def _vary(draft: Draft, layer: Record, field: str, low: float, high: float) -> None:
    twins = draft.twins.of(layer)
    cells = [(twin, twin.position(field)) for twin in twins]
    draft.vary(cells, low, high, f"{field} of {layer.name}", draft.zones_touched(twins))
