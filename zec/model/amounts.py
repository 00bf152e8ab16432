"""Which field holds an object's amount, and which fields its settings make EnergyPlus ignore."""

from zec.model import schema
from zec.model.text import Record

_SINGLE = {
    "InternalMass": "Surface Area",
    "ZoneInfiltration:EffectiveLeakageArea": "Effective Air Leakage Area",
    "ZoneInfiltration:FlowCoefficient": "Flow Coefficient",
    "ZoneVentilation:WindandStackOpenArea": "Opening Area",
}
_METHODS = (
    "Design Flow Rate Calculation Method",
    "Design Level Calculation Method",
    "Number of People Calculation Method",
)
# The alternatives follow the method's field, in the same order in every class.
_ALTERNATIVES = (
    ("flow/zone", "people", "lightinglevel", "equipmentlevel"),
    ("flow/area", "people/area", "watts/area", "power/area"),
    (
        "flow/exteriorarea",
        "flow/exteriorwallarea",
        "flow/person",
        "area/person",
        "watts/person",
        "power/person",
    ),
    ("airchanges/hour",),
)
_OFFSET = {method: at for at, methods in enumerate(_ALTERNATIVES, start=1) for method in methods}


def _method_position(record: Record) -> int | None:
    kind = schema.kind(record.kind)
    at = next((at for name in _METHODS if (at := kind.find(name)) is not None), None)
    return at if at is not None and record.setting(at) in _OFFSET else None


def method(record: Record) -> str:
    """The object's calculation method in lower case; empty if it has none."""
    at = _method_position(record)
    return "" if at is None else record.setting(at)


def amount_position(record: Record) -> int | None:
    """The field that says how much air, heat or mass the object brings."""
    if record.kind in _SINGLE:
        return record.position(_SINGLE[record.kind])
    at = _method_position(record)
    return None if at is None else at + _OFFSET[record.setting(at)]


def amount(record: Record) -> float:
    at = amount_position(record)
    return 0.0 if at is None else record.number(at) or 0.0


def why_ignored(record: Record, position: int) -> str | None:
    """Why EnergyPlus never reads this field, with the remedy; None if it does."""
    kind = schema.kind(record.kind)
    name = kind.spec(position).name
    if (at := _method_position(record)) is not None:
        used = at + _OFFSET[record.setting(at)]
        alternatives = max(_OFFSET.get(choice.lower(), 0) for choice in kind.spec(at).choices)
        if position != used and at < position <= at + alternatives:
            chosen = record[at] or kind.spec(at).default
            return f"its calculation method is {chosen}. Use the field '{kind.spec(used).name}'"
    schedule = kind.find(f"{name} Schedule Name")
    if name.endswith("Temperature") and schedule is not None and record[schedule]:
        return f"the schedule '{record[schedule]}' replaces it. Use that schedule's value"
    spectral = record.kind == "WindowMaterial:Glazing" and record.setting(1).startswith("spectral")
    if spectral and record.setting(1) != "spectralaverage" and name.startswith(("Solar T", "Visible T")):
        return "its spectral data replace it. Use its dirt correction factor"
    return None
