"""Sensitivities from few runs.

Zones held at set-points barely feel each other's genes, so one run can nudge a gene in every zone at once.
"""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from zec.search.course import Course
from zec.search.space import Space
from zec.search.tasks import Run, Task


@dataclass(frozen=True)
class Probe:
    """Causes that are nudged in one run, and the one that each measured zone's response is put down to."""

    members: tuple[int, ...]
    owner: np.ndarray


class Layout:
    """Which measured zones feel what. A zone with no sensor floats, and passes all on to its neighbours."""

    def __init__(self, measured: Sequence[str], neighbours: Mapping[str, Collection[str]]) -> None:
        self.column = {zone: at for at, zone in enumerate(measured)}
        self.neighbours = neighbours
        self.adjacent = [self.reached([zone, *neighbours[zone]]) for zone in measured]

    def reached(self, zones: Collection[str] | None) -> frozenset[int]:
        """The measured zones that feel a change in these zones."""
        if zones is None:
            return frozenset(self.column.values())
        seen, waiting = set(zones), list(zones)
        while waiting:
            if (zone := waiting.pop()) not in self.column:
                waiting += set(self.neighbours[zone]) - seen
                seen.update(self.neighbours[zone])
        return frozenset(self.column[zone] for zone in seen if zone in self.column)

    def gene_probes(self, space: Space, hidden: bool = False) -> list[Probe]:
        # Only genes of one kind share a run, lest a gene with no effect be credited with its neighbour's.
        causes = {
            at: ((gene.object, gene.field), self.reached(gene.zones))
            for at, gene in enumerate(space.genes)
            if hidden or not gene.hidden
        }
        return self._share_runs(causes)

    def setpoint_probes(self) -> list[Probe]:
        return self._share_runs({zone: (None, felt) for zone, felt in enumerate(self.adjacent)})

    def floating_probes(self, space: Space) -> list[Probe]:
        """For the genes and then the offsets. Floating zones feel all that they are joined to."""
        own = [self.reached(gene.zones) for gene in space.genes] + self.adjacent
        return self._share_runs({at: (None, self._joined(felt)) for at, felt in enumerate(own)})

    def _joined(self, zones: frozenset[int]) -> frozenset[int]:
        while (wider := zones.union(*(self.adjacent[zone] for zone in zones))) != zones:
            zones = wider
        return zones

    def _share_runs(self, causes: Mapping[int, tuple[Hashable, frozenset[int]]]) -> list[Probe]:
        """Greedy colouring: causes of one kind share a run if no zone feels two of them."""
        runs: list[tuple[Hashable, dict[int, int]]] = []
        for cause, (kind, felt) in sorted(causes.items(), key=lambda item: -len(item[1][1])):
            if felt:
                owners = next((o for k, o in runs if k == kind and not felt & o.keys()), None)
                if owners is None:
                    runs.append((kind, owners := {}))
                owners.update(dict.fromkeys(sorted(felt), cause))
        return [Probe(tuple(sorted(set(owners.values()))), self._nearest(owners)) for _, owners in runs]

    def _nearest(self, owners: dict[int, int]) -> np.ndarray:
        """Give the faint responses of the other zones to the nearest cause, so that no heat goes missing."""
        queue = list(owners)
        for zone in queue:
            for other in sorted(self.adjacent[zone] - owners.keys()):
                owners[other] = owners[zone]
                queue.append(other)
        return np.array([owners.get(zone, owners[queue[0]]) for zone in range(len(self.column))])


def by_cause(responses: np.ndarray, probes: Sequence[Probe], causes: int) -> np.ndarray:
    """Sort the responses, (probes, rows, zones), into one column for each cause: (rows, zones, causes)."""
    _, rows, zones = responses.shape
    columns = np.zeros((rows, zones, causes))
    for response, probe in zip(responses, probes, strict=True):
        columns[:, np.arange(zones), probe.owner] = response
    return columns


def slopes(
    run: Callable[[np.ndarray], Run],
    start: np.ndarray,
    nudges: np.ndarray,
    sizes: np.ndarray,
    probes: Sequence[Probe],
) -> Task[np.ndarray | None]:
    """The change of a run's result for each probe, per unit of its causes: (probes, steps, zones).

    A probe's causes go from `start` to their `nudges`, which are `sizes` away. One that fails says nothing.
    """
    nudged = (np.where(np.isin(np.arange(len(start)), probe.members), nudges, start) for probe in probes)
    base, *results = yield [run(each) for each in (start, *nudged)]
    if base is None:
        return None
    found = np.zeros((len(probes), *base.shape))
    for slope, probe, result in zip(found, probes, results, strict=True):
        if result is not None:
            slope[:] = (result - base) / sizes[probe.owner]
    return found


def load_slopes(
    space: Space, point: np.ndarray, course: Course, probes: Sequence[Probe]
) -> Task[np.ndarray | None]:
    """How the load changes with each probe's genes, in W per unit of the box."""
    nudges = space.nudges(point)
    return slopes(
        lambda at: Run(space.values(at), course), point, nudges, space.step_to(point, nudges), probes
    )
