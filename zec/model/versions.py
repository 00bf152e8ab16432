"""How the data dictionary changed from version 8.0 to 25.2, for the classes that zec keeps or reads.

The tables come from comparing the dictionaries of successive releases. They can be read both ways.
"""

from functools import cache
from typing import NamedTuple

from zec.model import schema

Version = tuple[int, int]
OLDEST: Version = (8, 0)
NEWEST: Version = (25, 2)


class Move(NamedTuple):
    """In version `since`, `removed` fields from position `at` on gave way to those in `put`.

    `put` holds the earlier position of each field, or None for a new one.
    """

    since: Version
    kind: str
    at: int
    removed: int
    put: tuple[int | None, ...]


def _move(row: str) -> Move:
    since, kind, at, count = row.split()
    major, minor = map(int, since.split("."))
    return Move((major, minor), kind, int(at), max(-int(count), 0), (None,) * int(count))


_GAINED_A_SPACE = """
    Wall:Detailed RoofCeiling:Detailed Floor:Detailed Wall:Exterior Wall:Adiabatic Wall:Underground
    Wall:Interzone Roof Ceiling:Adiabatic Ceiling:Interzone Floor:GroundContact Floor:Adiabatic
    Floor:Interzone InternalMass
"""
_DAYLIGHTING = (None, 0, None, 19, 12, 15, 16, 17, 18, None, 13, 14, None, None, 8, 10, None, 9, 11)

# In this version, in this class, at this position, so many fields were added or removed.
_ADDED_AND_REMOVED = """
    8.1   People                                       15 +2
    8.3   AirflowNetwork:SimulationControl             13 +1
    8.3   AirflowNetwork:MultiZone:Zone                 9 +3
    8.3   AirflowNetwork:MultiZone:Surface             12 +1
    8.4   ZoneAirMassFlowConservation                   2 +1
    8.6   OtherEquipment                                1 +1
    8.6   OtherEquipment                               11 +2
    8.7   ZoneCapacitanceMultiplier:ResearchSpecial     0 +2
    8.7   Site:GroundDomain:Slab                       23 +2
    8.7   AirflowNetwork:SimulationControl              3 -1
    8.7   AirflowNetwork:MultiZone:Surface             13 +2
    8.7   AirflowNetwork:MultiZone:ExternalNode         3 +2
    8.8   WindowMaterial:Glazing                       18 +3
    8.8   WindowProperty:AirflowControl                 7 +1
    8.8   SurfaceProperty:ExposedFoundationPerimeter    1 +1
    8.8   Lights                                       15 +1
    8.8   AirflowNetwork:SimulationControl             13 +1
    8.8   Refrigeration:Case                           35 +1
    8.8   ZoneHVAC:IdealLoadsAirSystem                  4 +1
    8.9   ElectricEquipment:ITE:AirCooled               2 +1
    8.9   ElectricEquipment:ITE:AirCooled              28 +4
    9.0   FenestrationSurface:Detailed                  6 -1
    9.0   Window                                        3 -1
    9.0   GlazedDoor                                    3 -1
    9.0   WindowProperty:ShadingControl                 1 +2
    9.0   WindowProperty:ShadingControl                14 +3
    9.2   Foundation:Kiva                               1 +1
    9.2   WindowMaterial:Glazing:EquivalentLayer       28 +1
    9.3   WeatherProperty:SkyTemperature                3 +1
    9.4   Construction:InternalSource                   5 +1
    9.5   Construction:InternalSource                   1 -5
    9.5   Construction:AirBoundary                      1 -2
    9.5   People                                       24 +3
    9.5   AirflowNetwork:SimulationControl             14 +1
    9.6   BuildingSurface:Detailed                      4 +1
    9.6   Lights                                       16 +1
    22.1  Schedule:File                                 9 +1
    22.1  WindowProperty:FrameAndDivider               25 +1
    22.2  Space                                         2 +2
    22.2  SurfaceProperty:LocalEnvironment              5 +1
    22.2  People                                       27 +2
    22.2  AirflowNetwork:SimulationControl             15 +1
    23.1  ZoneAirHeatBalanceAlgorithm                   1 +2
    23.2  ZoneEarthtube                                22 +2
    24.1  ComfortViewFactorAngles                       1 -1
    24.2  Site:Location                                 5 +1
    25.1  ZoneInfiltration:DesignFlowRate              12 +1
    25.1  ZoneVentilation:DesignFlowRate               26 +1
    25.2  Site:WaterMainsTemperature                    4 +2
"""
_REORDERED = (
    *(Move((8, 4), f"Site:GroundDomain{end}", 9, 3, (None, None)) for end in ("", ":Slab", ":Basement")),
    Move((8, 6), "Daylighting:Controls", 0, 20, _DAYLIGHTING),
    Move((9, 3), "ShadowCalculation", 0, 6, (5, 0, 1, 2, 3, None, 4)),
    *(Move((9, 6), kind, 3, 0, (None,)) for kind in _GAINED_A_SPACE.split()),
)
MOVES = sorted(
    [*map(_move, _ADDED_AND_REMOVED.strip().splitlines()), *_REORDERED], key=lambda move: move.since
)

# Classes that zec may add to a model, and that version 8.0 did not have.
INTRODUCED: dict[str, Version] = {
    "Daylighting:ReferencePoint": (8, 6),
    "SurfaceProperty:HeatBalanceSourceTerm": (8, 9),
    "WindowShadingControl": (9, 0),
    "Construction:AirBoundary": (9, 2),
    "Space": (9, 6),
    "SpaceList": (9, 6),
    "SurfaceProperty:IncidentSolarMultiplier": (22, 2),
}

RENAMED_KINDS: dict[str, tuple[Version, str]] = {
    "site:grounddomain": ((8, 3), "Site:GroundDomain:Slab"),
    "windowproperty:shadingcontrol": ((9, 0), "WindowShadingControl"),
    # With no pipes or wires in it, the construction is an ordinary one.
    "construction:internalsource": ((9, 5), "Construction"),
}

# Former classes that belong to the plant or to the run. Tables are refused only if a kept object needs one.
RETIRED = frozenset(
    """
    airterminal:singleduct:inletsidemixer airterminal:singleduct:supplysidemixer
    airterminal:singleduct:uncontrolled coil:heating:gas coil:waterheating:airtowaterheatpump districtheating
    faultmodel:pressuresensoroffset:outdoorair groundheatexchanger:vertical heatpump:watertowater:eir:cooling
    heatpump:watertowater:eir:heating programcontrol runperiod:customrange table:multivariablelookup
    table:oneindependentvariable table:twoindependentvariables unitarysystemperformance:heatpump:multispeed
    waterheater:heatpump
    """.split()  # noqa: SIM905
)

# Before these versions the class had another meaning, which takes more than moving fields.
REBUILT: dict[str, Version] = {
    "construction:complexfenestrationstate": (8, 1),
    "daylighting:delight:controls": (8, 6),
    "daylighting:delight:referencepoint": (8, 6),
    "materialproperty:moisturepenetrationdepth:settings": (8, 6),
}

# A former choice, in lower case, and what it may have become. The field takes the one that it offers.
RENAMED_CHOICES: dict[str, tuple[str, ...]] = {
    "ulc": ("UpperLeftCorner",),
    "llc": ("LowerLeftCorner",),
    "lrc": ("LowerRightCorner",),
    "urc": ("UpperRightCorner",),
    "ccw": ("Counterclockwise",),
    "cw": ("Clockwise",),
    **dict.fromkeys(("absolute", "wcs", "worldcoordinatesystem"), ("World",)),
    **dict.fromkeys(("rel", "local", "relativecoordinatesystem"), ("Relative",)),
    "averageoverdaysinfrequency": ("Periodic",),
    "timestepfrequency": ("Timestep",),
    "internalcalculation": ("PolygonClipping",),
    "scheduledshading": ("Scheduled",),
    "importedshading": ("Imported",),
    "zoneaveraged": ("EnclosureAveraged",),
    "yes": ("Average", "AdjustMixingOnly"),
    "no": ("None",),
    "fixed": ("Space",),
    "venetian": ("VenetianHorizontal",),
    **dict.fromkeys(("gas", "natural gas"), ("NaturalGas",)),
    **dict.fromkeys(("electric", "elec"), ("Electricity",)),
    **dict.fromkeys(("propanegas", "propane gas", "lpg"), ("Propane",)),
    "fueloil#1": ("FuelOilNo1",),
    "fueloil#2": ("FuelOilNo2",),
    "water": ("None",),
    "steam": ("DistrictHeatingSteam",),
    "districtheating": ("DistrictHeatingWater",),
    "1": ("Continuous",),
    "2": ("Stepped",),
    "3": ("ContinuousOff",),
}

# Since a version, a blank in this field means something else than this value.
FORMER_DEFAULTS: dict[str, tuple[Version, str, str]] = {
    "Foundation:Kiva:Settings": ((8, 8), "Deep-Ground Depth", "40"),
    "AirflowNetwork:MultiZone:ReferenceCrackConditions": ((9, 6), "Reference Temperature", "20"),
}


def current_name(kind: str) -> str:
    return RENAMED_KINDS[kind.lower()][1] if kind.lower() in RENAMED_KINDS else kind


@cache
def places(kind: str, version: Version, size: int = 0) -> tuple[int | None, ...] | None:
    """For each 25.2 field, its position in an object of `version`, or None if that version lacks it.

    The result is None if no field has moved. It reaches at least as far as the old object's `size` fields.
    """
    moves = [move for move in MOVES if move.since > version and move.kind.lower() == kind.lower()]
    if not moves:
        return None
    today = schema.kind(current_name(kind))
    order: list[int | None] = list(range(max(size, len(today.fields)) + sum(m.removed for m in moves)))
    for move in moves:
        order[move.at : move.at + move.removed] = [None if old is None else order[old] for old in move.put]
    return tuple(order)
