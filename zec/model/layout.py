"""Which zones the objects of a model name, lie in and act on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from zec.model import schema
from zec.model.text import Record

_PLACE_LISTS = frozenset(
    {"ZoneNames", "ZoneListNames", "ZoneAndZoneListNames"}
    | {"SpaceNames", "SpaceListNames", "SpaceAndSpaceListNames"}
)
_SURFACE_LISTS = frozenset(
    {"SurfaceNames", "SubSurfNames", "SurfAndSubSurfNames", "AllHeatTranSurfNames", "FloorSurfaceNames"}
    | {"AllShadingAndHTSurfNames", "AllHeatTranAngFacNames", "GlazedExtSubSurfNames", "OutFaceEnvNames"}
)
# A change here moves air or sunlight far from the zones that the object names.
_FAR_REACHING = ("AirflowNetwork:", "Shading", "EnergyManagementSystem:")


def is_surface(record: Record) -> bool:
    """Whether this is a wall, floor, roof, window, door or internal mass."""
    return "AllHeatTranSurfNames" in schema.kind(record.kind).fields[0].listed_in


@cache
def _pointing(kind: str) -> frozenset[int]:
    return frozenset(at for at, spec in enumerate(schema.kind(kind).fields) if spec.points_to)


def references(record: Record) -> Iterator[tuple[int, list[str]]]:
    """The filled fields that name another object: each one's position and the lists that it draws on."""
    kind, pointing = schema.kind(record.kind), _pointing(record.kind)
    endless = pointing.intersection(kind.repeats)
    for at in range(len(record.fields)) if endless else sorted(pointing):
        if at < len(record.fields) and record.fields[at].value and (lists := kind.spec(at).points_to):
            yield at, lists


class Layout:
    """An index of a model's 25.2 records. Names match in any letter case."""

    def __init__(self, records: Iterable[Record]) -> None:
        self.records = list(records)
        self._by_kind: dict[str, list[Record]] = defaultdict(list)
        for record in self.records:
            self._by_kind[record.kind].append(record)
        self._by_name = {(record.kind, record.name.lower()): record for record in self.records}

    def all(self, *kinds: str) -> list[Record]:
        return [record for kind in kinds for record in self._by_kind.get(kind, ())]

    def find(self, name: str, *kinds: str) -> Record | None:
        found = (self._by_name.get((kind, name.lower())) for kind in kinds)
        return next((record for record in found if record), None)

    def zones_of(self, place: str) -> list[str]:
        """The zones behind the name of a zone, a space or a list of either."""
        found = self.find(place, "Zone", "Space", "ZoneList", "SpaceList")
        if found is None:
            return []
        if found.kind == "Zone":
            return [found.name]
        if found.kind == "Space":
            members = [self.find(found["Zone Name"], "Zone")]
            return [zone.name for zone in members if zone]
        members = [self.find(name, found.kind.removesuffix("List")) for name in found.values[1:]]
        return list(
            dict.fromkeys(zone for member in members if member for zone in self.zones_of(member.name))
        )

    @cached_property
    def surfaces(self) -> dict[str, Record]:
        """Walls, floors, roofs, windows, doors and internal masses, by lower-case name."""
        groups = (group for group in self._by_kind.values() if is_surface(group[0]))
        return {record.name.lower(): record for group in groups for record in group}

    @cached_property
    def _users(self) -> dict[tuple[str, str], list[Record]]:
        users = defaultdict(list)
        for record in self.records:
            for at, lists in references(record):
                for name_list in lists:
                    users[name_list, record[at].lower()].append(record)
        return users

    @cached_property
    def _known_to_ems(self) -> set[str]:
        ems = (record for record in self.records if record.kind.startswith("EnergyManagementSystem:"))
        return {value.lower() for record in ems for value in record.values}

    def users(self, record: Record) -> list[Record]:
        """The objects that name this one."""
        lists = schema.kind(record.kind).fields[0].listed_in
        found = (user for name in lists for user in self._users.get((name, record.name.lower()), ()))
        return list(dict.fromkeys(found))

    def named_zones(self, record: Record) -> set[str]:
        """The zones that an object names, or that lie on either side of a surface that it names."""
        zones: set[str] = set()
        waiting, seen = [record], {record}
        while waiting:
            current = waiting.pop()
            for at, lists in references(current):
                surface = None if _SURFACE_LISTS.isdisjoint(lists) else self.surfaces.get(current[at].lower())
                if surface is None and ("OutFaceEnvNames" in lists or not _PLACE_LISTS.isdisjoint(lists)):
                    zones.update(self.zones_of(current[at]))
                elif surface and surface not in seen:
                    seen.add(surface)
                    waiting.append(surface)
        return zones

    def zones_touched(self, record: Record, _seen: frozenset[Record] = frozenset()) -> frozenset[str] | None:
        """The zones whose heat balance this object enters directly. None means that it may be any."""
        if record.kind.startswith(_FAR_REACHING):
            return None
        if record.kind == "Zone":
            return frozenset(self.zones_of(record.name))
        if zones := self.named_zones(record):
            return frozenset(zones)
        if schema.kind(record.kind).group == "Schedules" and record.name.lower() in self._known_to_ems:
            return None
        # A material or a schedule acts through its users; a material's property, through the material.
        carriers = self.users(record)
        if record.kind.startswith("MaterialProperty:") and (material := self.find(record.name, "Material")):
            carriers = [material]
        for carrier in set(carriers) - _seen:
            if (reached := self.zones_touched(carrier, _seen | {record})) is None:
                return None
            zones |= reached
        return frozenset(zones) if carriers else None
