"""What changes the heat balance in free oscillation, and cannot run without the HVAC or outside programs."""

from zec.model import schema
from zec.model.layout import Layout, references
from zec.model.source import UPDATER
from zec.model.strip.work import Work
from zec.model.text import Record

_AS_GAIN = "In a copy of the model, remove it and give its heat as OtherEquipment"
_REMOVE = "Remove it from a copy of the model, and give any effect that it has with the HVAC off by schedules"
_ALWAYS = (
    ("PythonPlugin:Instance", "zec cannot tell what a plugin acts on", _REMOVE),
    (
        "Parametric:",
        "the file holds several models",
        "Run ParametricPreprocessor, and give zec one of its IDFs",
    ),
    ("SwimmingPool:Indoor", "the pool is heated by the plant", _AS_GAIN),
    ("ZoneHVAC:RefrigerationChillerSet", "it cools its zone all the time", _AS_GAIN),
    ("AvailabilityManager:HybridVentilation", "it opens windows by the state of the HVAC", _REMOVE),
    ("DemandManager:Lights", "it dims lights by the demand of the HVAC too", _REMOVE),
    ("DemandManager:ElectricEquipment", "it cuts equipment by the demand of the HVAC too", _REMOVE),
    (
        "GroundHeatTransfer:Control",
        "a preprocessor must first work out the ground's temperatures",
        "Run the model once in EnergyPlus with ExpandObjects, and give zec the expanded IDF",
    ),
)
# These run with the heating off, and lose heat to a zone if they name one.
_LOSE_HEAT = (
    "ElectricLoadCenter:Inverter:",
    "ElectricLoadCenter:Storage:",
    "ElectricLoadCenter:Transformer",
    "Generator:FuelCell:",
    "Generator:MicroCHP",
    "WaterUse:Storage",
    "WaterHeater:HeatPump",
    "Refrigeration:System",
    "Refrigeration:TranscriticalSystem",
    "Refrigeration:SecondarySystem",
)
_SET_THE_OTHER_SIDE = (
    "Site:GroundDomain:",
    "SurfaceProperty:ExteriorNaturalVentedCavity",
    "SurfaceProperty:Underwater",
)
_ROOM_AIR_WITHOUT_FANS = ("userdefined", "crossventilation", "airflownetwork")


def refuse_what_cannot_stay(work: Work, written: list[Record]) -> None:
    """`written` are the objects as the user's version has them, retired classes included."""
    whole = work.whole
    for start, cause, remedy in _ALWAYS:
        work.refuse([record for record in written if record.kind.startswith(start)], cause, remedy)
    indoors = [
        record
        for record in written
        if record.kind.lower().startswith(tuple(map(str.lower, _LOSE_HEAT)))
        if any(whole.find(value, "Zone") for value in record.values[1:])
    ]
    remedy = "In a copy of the model, clear its zone's name and give its heat as OtherEquipment"
    work.refuse(indoors, "it exchanges heat with a zone, by a load that zec does not simulate", remedy)
    panels = [
        panel
        for panel in whole.all("Generator:Photovoltaic")
        if panel[4].lower().startswith("integratedsurface")
    ]
    work.refuse(panels, "the panel takes heat from its surface", "In a copy of the model, make it Decoupled")
    layered = [model for model in whole.all("RoomAirModelType") if model[2].lower() in _ROOM_AIR_WITHOUT_FANS]
    work.refuse(layered, "zec takes each zone's air as well mixed", "In a copy of the model, choose Mixing")
    if any(balance.setting(1) != "none" for balance in whole.all("ZoneAirMassFlowConservation")):
        remedy = (
            "In a copy of the model, give the fan's flow as a ZoneVentilation:DesignFlowRate of type Exhaust"
        )
        work.refuse(
            whole.all("Fan:ZoneExhaust"), "ZoneAirMassFlowConservation draws air in to match it", remedy
        )


def refuse_loose_ends(work: Work, written: list[Record]) -> None:
    """Refuse kept objects that lean on something which was not kept."""
    setters = (
        r for r in work.records if r.kind.startswith((*_SET_THE_OTHER_SIDE, "EnergyManagementSystem:Act"))
    )
    driven = {value.lower() for record in setters for value in record.values}
    faced = {surface[at].lower() for surface in work.whole.surfaces.values() for at in range(4, 7)}
    models = work.whole.all("SurfaceProperty:OtherSideConditionsModel")
    undriven = [model for model in models if model.name.lower() in faced - driven]
    remedy = "In a copy of the model, let its surfaces face Outdoors or Ground"
    work.refuse(undriven, "a solar collector or buried pipes set its temperature", remedy)
    tables = {
        r.name.lower(): r
        for r in written
        if r.kind.lower().startswith("table:") and not schema.find_kind(r.kind)
    }
    if tables:
        named = {record[at].lower() for record in work.records for at, _ in references(record)}
        work.refuse(
            [tables[name] for name in sorted(named & tables.keys())], "zec cannot upgrade it", UPDATER[:-1]
        )


def refuse_what_needs_a_year(work: Work) -> None:
    """The engine reads a whole year's weather for these, and zec gives it only the days that it simulates."""
    kept = Layout(work.records)
    cause = "it needs the weather of a whole year, and zec simulates from that of a few weeks"
    adaptive = [
        group
        for group in kept.all("People")
        if any(v.lower().startswith("adaptive") for v in group.values[19:])
    ]
    work.refuse(
        adaptive, cause, "In a copy of the model, open the windows by temperature, not by adaptive comfort"
    )
