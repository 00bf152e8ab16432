"""Keep an AirflowNetwork's cracks and openings, without its ducts."""

from zec.model import schema
from zec.model.strip.work import Work
from zec.model.text import Field, Record

_NETWORK = "AirflowNetwork:"
_FAN = f"{_NETWORK}MultiZone:Component:ZoneExhaustFan"
_OVERRULED = ("ZoneInfiltration:", "ZoneVentilation:", "ZoneMixing", "ZoneCrossMixing", "ZoneAirBalance:")
_ALWAYS_ON = ("multizonewithdistribution", "multizonewithoutdistribution")


def carry_air_network(work: Work) -> bool:
    """Returns whether a network moves the air while the fans are off."""
    network = [record for record in work.whole.records if schema.kind(record.kind).group == "AirflowNetwork"]
    control = next(iter(work.whole.all(f"{_NETWORK}SimulationControl")), None)
    if control is None or control.setting("AirflowNetwork Control") not in _ALWAYS_ON:
        work.note(network, "left out, as the network is not simulated while the fans are off.")
        return False
    envelope = (f"{_NETWORK}MultiZone:", f"{_NETWORK}OccupantVentilationControl")
    work.records += [record for record in network if record.kind.startswith(envelope) and record.kind != _FAN]
    settings = {"AirflowNetwork Control": Field("MultizoneWithoutDistribution")}
    work.records.append(control.with_fields(settings))
    ducts = [record for record in network if record is not control and not record.kind.startswith(envelope)]
    work.note(ducts, "left out. Ducts move air only while the fans run.")
    for leak in work.whole.all(_FAN):
        _carry_exhaust_fan(work, leak)
    overruled = [record for record in work.records if record.kind.startswith(_OVERRULED)]
    work.note(overruled, "left out. EnergyPlus ignores these in a model with an AirflowNetwork.")
    work.drop(overruled)
    return True


def _carry_exhaust_fan(work: Work, leak: Record) -> None:
    """A fan that never stops is a fixed flow, and one that never runs is a crack."""
    fan = work.whole.find(leak.name, "Fan:ZoneExhaust")
    states = work.values_of(fan[1]) if fan and fan[1] else {1.0}
    if states == {0.0}:
        work.add(f"{_NETWORK}MultiZone:Surface:Crack", *leak.fields)
    elif fan and states and min(states) > 0:
        work.add(
            f"{_NETWORK}MultiZone:SpecifiedFlowRate",
            leak.name,
            fan.field("Maximum Flow Rate"),
            "VolumetricFlow",
        )
    else:
        remedy = "In a copy of the model, make the fan always available, at its mean flow"
        work.refuse([leak], "the network can follow a fan's schedule only with the HVAC in place", remedy)
