"""The model's surfaces as heat sees them, and the choice of the few things that matter most."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from zec.model import schema
from zec.model.draft import Draft
from zec.model.geometry import Face
from zec.model.layout import Layout
from zec.model.text import Record, to_number

OUTDOORS, GROUND, INDOORS = "outdoors", "ground", "indoors"

_BOUNDARIES = {
    OUTDOORS: ("outdoors", "othersideconditionsmodel", "Wall:Exterior", "Roof"),
    GROUND: ("ground", "foundation", "othersidecoefficients", "Wall:Underground", "Floor:GroundContact"),
}
_LAYERS = (
    "Material",
    "Material:NoMass",
    "Material:AirGap",
    "Material:RoofVegetation",
    "Material:InfraredTransparent",
    *(f"WindowMaterial:{kind}" for kind in ("Glazing", "SimpleGlazingSystem", "Gas", "GasMixture")),
    *(
        f"WindowMaterial:{kind}"
        for kind in ("Glazing:RefractionExtinctionMethod", "GlazingGroup:Thermochromic")
    ),
)
_CONSTRUCTIONS = ("Construction", "Construction:FfactorGroundFloor", "Construction:CfactorUndergroundWall")


@dataclass(frozen=True)
class Part:
    """A wall, floor, roof, window, door or internal mass of one zone. Its area (m²) leaves out openings."""

    record: Record
    zone: str
    boundary: str
    beyond: str | None
    """The zone on its other side."""
    area: float
    construction: Record | None
    layers: tuple[Record, ...]
    """From the outside in, without shading devices."""

    @property
    def zones(self) -> set[str]:
        return {self.zone, self.beyond or self.zone}

    @property
    def glazed(self) -> bool:
        return any(layer.kind.startswith("WindowMaterial") for layer in self.layers)


def layers_of(construction: Record | None, layout: Layout) -> tuple[Record, ...]:
    if construction is None or construction.kind != "Construction":
        return ()
    return tuple(filter(None, (layout.find(name, *_LAYERS) for name in construction.values[1:] if name)))


def list_parts(layout: Layout) -> list[Part]:
    hosts = {}
    areas = {surface: _area(surface) for surface in layout.surfaces.values()}
    for surface in areas:
        if schema.kind(surface.kind).find("Building Surface Name") is not None:
            hosts[surface] = layout.surfaces.get(surface["Building Surface Name"].lower(), surface)
            areas[hosts[surface]] -= areas[surface]
    parts = []
    for surface, area in areas.items():
        host = hosts.get(surface, surface)
        if host in hosts:  # an opening in no known surface: the engine reports it
            continue
        construction = layout.find(surface["Construction Name"], *_CONSTRUCTIONS)
        layers = layers_of(construction, layout)
        zones = layout.zones_of(host[place_position(host)])
        beyond = min(layout.named_zones(host).difference(zones), default=None)
        parts += [
            Part(surface, z, _boundary(host), beyond, max(area, 0), construction, layers) for z in zones
        ]
    return parts


def place_position(record: Record) -> int:
    """The field that names the zone, the space or the list of them to which an object belongs."""
    if record.kind == "InternalMass" and record["Space or SpaceList Name"]:
        return record.position("Space or SpaceList Name")
    return next(
        at for at, spec in enumerate(schema.kind(record.kind).fields) if spec.name.startswith("Zone ")
    )


def _boundary(surface: Record) -> str:
    at = schema.kind(surface.kind).find("Outside Boundary Condition")
    stated = surface.kind if at is None else surface.setting(at)
    return next((name for name, starts in _BOUNDARIES.items() if stated.startswith(starts)), INDOORS)


def _area(surface: Record) -> float:
    kind = schema.kind(surface.kind)
    if surface.kind == "InternalMass":
        return surface.number("Surface Area") or 0.0
    copies = 1.0 if kind.find("Multiplier") is None else surface.number("Multiplier") or 1.0
    if (length := kind.find("Length")) is not None:
        return copies * (surface.number(length) or 0.0) * (surface.number(length + 1) or 0.0)
    numbers = [
        to_number(value) or 0.0 for value in surface.values[kind.position("Vertex 1 X-coordinate") :] if value
    ]
    return copies * Face("", tuple(zip(numbers[::3], numbers[1::3], numbers[2::3], strict=False))).area


def nearness(draft: Draft) -> dict[str, float]:
    """How much the sensors see of each zone: a measured zone's neighbour counts in part."""
    return {name: 0.2 for zone in draft.zones for name in zone.neighbours} | dict.fromkeys(
        draft.measured, 1.0
    )


def leading[Key: Hashable](scores: Mapping[Key, float], most: int, least_share: float = 0.04) -> list[Key]:
    """The keys with the highest scores, as long as each holds a share of the total that data could show."""
    total = sum(scores.values())
    ranked = sorted(scores, key=lambda key: -scores[key])[:most]
    return [key for key in ranked if scores[key] > least_share * total]
