"""Leakage and window opening with an AirflowNetwork, which overrules the simple airflow objects."""

from collections import defaultdict

from zec.model.auto.airing import WARM, note_fixed_thresholds, scheduled_thresholds, vary_threshold
from zec.model.auto.parts import OUTDOORS, Part, list_parts
from zec.model.draft import Cell, Draft, number_text
from zec.model.layout import Layout
from zec.model.text import Record, new_record

_PREFIX = "AirflowNetwork:MultiZone:"
_OPENINGS = tuple(f"{_PREFIX}Component:{kind}Opening" for kind in ("Detailed", "Simple", "Horizontal"))
_LEAKS = (f"{_PREFIX}Surface:Crack", f"{_PREFIX}Surface:EffectiveLeakageArea", *_OPENINGS)
_LEAKAGE = 1  # in each of these classes, the field after the name
_COMPONENT, _FACTOR = "Leakage Component Name", "Window/Door Opening Factor, or Crack Factor"
_MODE, _SETPOINT = "Ventilation Control Mode", "Ventilation Control Zone Temperature Setpoint Schedule Name"
_BY_WARMTH = ("temperature", "enthalpy")


def is_active(layout: Layout) -> bool:
    modes = {
        control.setting("AirflowNetwork Control")
        for control in layout.all("AirflowNetwork:SimulationControl")
    }
    return not modes.isdisjoint({"multizonewithdistribution", "multizonewithoutdistribution"})


class _Network:
    def __init__(self, draft: Draft) -> None:
        self.layout = draft.layout()
        parts = {part.record.name.lower(): part for part in list_parts(self.layout)}
        links = self.layout.all(f"{_PREFIX}Surface")
        self.links = [(link, parts[link.name.lower()]) for link in links if link.name.lower() in parts]
        self.outside: dict[str, list[tuple[Record, Part]]] = defaultdict(list)
        for link, part in self.links:
            if part.boundary == OUTDOORS:
                self.outside[part.zone].append((link, part))

    def reach(self, zone: str) -> set[str]:
        """A change of pressure spreads to every zone that air can get to."""
        reached, size = {zone}, 0
        while size < len(reached):
            size = len(reached)
            reached = reached.union(*(part.zones for _, part in self.links if part.zones & reached))
        return reached


def add_leakage(draft: Draft) -> None:
    """One gene for the cracks and the closed openings in each measured zone's outside surfaces."""
    network, bare = _Network(draft), []
    owners = defaultdict(set)
    for link, part in network.links:
        owners[link[_COMPONENT].lower()].add(part.zone if part.boundary == OUTDOORS else None)
    for zone in (zone.name for zone in draft.zones):
        own: dict[Record, Record] = {}
        for link, _ in network.outside[zone]:
            leak = network.layout.find(link[_COMPONENT], *_LEAKS)
            if leak is None or not draft.is_free((leak, _LEAKAGE)):
                continue
            if owners[leak.name.lower()] == {zone}:
                own[leak] = leak
                continue
            if leak not in own:
                own[leak] = draft.copy(leak, draft.new_name(leak.name, zone))
            draft.write(link, _COMPONENT, own[leak].name)
        if own:
            cells = [(leak, _LEAKAGE) for leak in own.values()]
            draft.vary(cells, 0.2, 5.0, f"Infiltration of {zone}", network.reach(zone))
        else:
            bare.append(zone)
    draft.note_skipped("infiltration", bare, "no free crack to the outdoors in the airflow network")


def add_window_opening(draft: Draft) -> None:
    """How far each measured zone's windows open, and at what temperature. Shut windows are made to open."""
    network, bare, fixed = _Network(draft), [], []
    for zone in (zone.name for zone in draft.zones):
        links = [link for link, part in network.outside[zone] if part.glazed]
        links = [link for link in links if network.layout.find(link[_COMPONENT], *_OPENINGS)]
        links = [link for link in links if draft.is_free((link, link.position(_FACTOR)))]
        node = network.layout.find(zone, f"{_PREFIX}Zone")
        if not links or node is None:
            bare.append(zone)
            continue
        rulers = {link: node if link.setting(_MODE) == "zonelevel" else link for link in links}
        rulers = {link: ruler for link, ruler in rulers.items() if ruler.setting(_MODE) != "novent"}
        if rulers:
            pointers = [(r, r.position(_SETPOINT)) for r in rulers.values() if r.setting(_MODE) in _BY_WARMTH]
            thresholds = scheduled_thresholds(draft, network.layout, zone, dict.fromkeys(pointers))
        else:
            rulers, thresholds = {link: link for link in links}, [_open_when_warm(draft, zone, links)]
        cells = [(link, link.position(_FACTOR)) for link in rulers]
        widest, reach = max(link.number(_FACTOR) or 1.0 for link in rulers), network.reach(zone)
        draft.vary(cells, min(0.01 / widest, 0.2), 1 / widest, f"Window opening of {zone}", reach)
        if not vary_threshold(draft, thresholds, zone, reach):
            fixed.append(zone)
    note_fixed_thresholds(draft, fixed)
    draft.note_skipped("window_opening", bare, "no free window that opens in the airflow network")


def _open_when_warm(draft: Draft, zone: str, links: list[Record]) -> Cell:
    """Let shut windows open a little. Returns the field that holds their threshold."""
    name = draft.new_name("Temperature that opens windows", zone)
    schedule = draft.add(new_record("Schedule:Constant", name, "", number_text(WARM)))
    for link in links:
        for field, value in ((_MODE, "Temperature"), (_FACTOR, "0.1"), (_SETPOINT, name)):
            draft.write(link, field, value)
    return schedule, schedule.position("Hourly Value")
