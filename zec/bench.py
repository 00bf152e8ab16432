"""The test bench: puts models on the rig, and turns each kind of run into the engine's terms and back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cache, lru_cache
from itertools import product
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from zec.engine.cache import Engine
from zec.engine.simulation import Failure, Scenario, Simulation
from zec.inputs.periods import Period
from zec.inputs.weather import Weather
from zec.model.building import Building
from zec.model.rig import DELIVERED, LOAD, NO_ATTACHED_MIRRORS, NO_DETACHED_MIRRORS, Rig
from zec.model.text import dump
from zec.search.course import Course

_MANY_SHADES = 12


@dataclass(frozen=True, eq=False)
class Model:
    """An envelope to simulate. Candidates share one text, whose placeholders `fill` replaces."""

    building: Building
    envelope: str
    fill: Callable[[str], str] = field(default=str)

    @classmethod
    def of(cls, building: Building) -> Self:
        return cls(building, dump(building.records))


@dataclass(frozen=True, eq=False)
class Job:
    """A simulation whose outputs are to be multiplied by `factors`."""

    simulation: Simulation
    factors: np.ndarray | float = 1.0


class Bench:
    """Runs models of a building with these `zones`, of which the `measured` have sensors, in one weather."""

    def __init__(
        self,
        engine: Engine,
        weather: Weather,
        zones: Sequence[str],
        measured: Sequence[str],
        steps_per_hour: int,
        operative: bool,
    ) -> None:
        self.engine, self.weather, self.zones, self.measured = engine, weather, tuple(zones), tuple(measured)
        self.steps_per_hour, self.operative = steps_per_hour, operative
        self.last_failure = ""
        self._rigged = lru_cache(maxsize=4)(self._put_on_rig)
        self._mirrors_matter: dict[str, bool] = {}
        self._days, self._year = cache(weather.epw), cache(weather.whole_year)
        self._scenarios: WeakKeyDictionary[Course, dict[object, Scenario]] = WeakKeyDictionary()

    def run(self, jobs: Sequence[Job]) -> list[np.ndarray | None]:
        """Each job's outputs, (steps, outputs), or None if it failed."""
        results: list[np.ndarray | None] = []
        for job, outcome in zip(jobs, self.engine.run([job.simulation for job in jobs]), strict=True):
            if isinstance(outcome, Failure):
                self.last_failure = outcome.reason
            results.append(None if isinstance(outcome, Failure) else outcome.astype(float) * job.factors)
        return results

    def _put_on_rig(self, building: Building, envelope: str, held: tuple[str, ...]) -> tuple[str, Rig]:
        diagnostics = building.diagnostics & {NO_DETACHED_MIRRORS, NO_ATTACHED_MIRRORS}
        shades = [
            record
            for record in building.records
            if record.kind.startswith(("Shading:Site", "Shading:Building"))
        ]
        if len(shades) >= _MANY_SHADES and NO_DETACHED_MIRRORS not in diagnostics:
            if (key := dump(shades)) not in self._mirrors_matter:
                self._mirrors_matter[key] = self._needs_mirrors(building, diagnostics)
            if not self._mirrors_matter[key]:
                diagnostics |= {NO_DETACHED_MIRRORS}
        return Rig.around(building, envelope, held, self.operative, diagnostics, self.measured)

    def _needs_mirrors(self, building: Building, diagnostics: frozenset[str]) -> bool:
        """Whether it matters that the engine gives each detached shade a back.

        Closed blocks need none, and the backs can take 97% of a run. One day tells, as diffuse light comes
        from the whole sky.
        """
        model, day = Model.of(building), sorted(self.weather.days)[len(self.weather.days) // 2]
        jobs = []
        for keys in (diagnostics, diagnostics | {NO_DETACHED_MIRRORS}):
            envelope, rig = Rig.around(building, model.envelope, (), False, keys)
            outputs = tuple((rig.temperature, zone) for zone in self.zones)
            off = np.zeros((48, len(rig.schedules)))
            scenario = Scenario(self._epw(model, day, day), building.files, 2, rig.schedules, off, outputs, 0)
            jobs.append(Job(Simulation(envelope + rig.text(day, day, 2), scenario)))
        full, quick = self.run(jobs)
        return full is None or quick is None or bool(np.abs(full - quick).max() > 1e-4)

    def _epw(self, model: Model, first: date, last: date) -> str:
        return (self._year if _reads_climate(model.building) else self._days)(first, last)

    def rigged(self, model: Model) -> tuple[str, Rig]:
        """The model's envelope and the rig that holds its measured zones."""
        return self._rigged(model.building, model.envelope, self.measured)

    def on_course(self, model: Model, course: Course, floating: bool) -> Job:
        """A zero-energy run, for the measured zones' loads, or a floating one, for their temperatures."""
        (envelope, rig), period, zones = self.rigged(model), course.window.period, self.zones
        scenarios = self._scenarios.setdefault(course, {})
        if (key := (rig, floating, tuple(model.building.files.items()))) not in scenarios:
            stride = self.steps_per_hour // course.steps_per_hour
            plants = ~course.window.free[stride - 1 :: stride]
            plants[:, [zones.index(zone) for zone in self.measured]] = (
                course.held if floating else course.followed
            )
            columns = [zones.index(zone.name) for zone in rig.conditioned]
            scenarios[key] = Scenario(
                self._epw(model, period.start, period.last),
                model.building.files,
                course.steps_per_hour,
                rig.schedules,
                np.hstack([course.setpoints, plants[:, columns]]),
                tuple((rig.temperature if floating else LOAD, zone) for zone in self.measured),
                course.lead,
            )
        text = model.fill(envelope + rig.text(period.start, period.last, course.steps_per_hour))
        factors = 1.0 if floating else _multipliers(model.building, self.measured)
        return Job(Simulation(text, scenarios[key]), factors)

    def on_thermostats(
        self, model: Model, period: Period, running: np.ndarray, temperatures: bool = False
    ) -> Job:
        """An ordinary run, with the plant available where `running`, (steps, all zones), is set.

        After the lead-in it gives the measured zones' `temperatures`, or else the conditioned zones' heating,
        in W, and then their cooling, negative.
        """
        envelope, rig = self._rigged(model.building, model.envelope, ())
        names, steps = [zone.name for zone in rig.conditioned], self.steps_per_hour
        outputs = product([rig.temperature], self.measured) if temperatures else product(DELIVERED, names)
        scenario = Scenario(
            self._epw(model, period.start, period.last),
            model.building.files,
            steps,
            rig.schedules,
            running[:, [self.zones.index(name) for name in names]].astype(float),
            tuple(outputs),
            period.lead_in * 24 * steps,
        )
        simulation = Simulation(model.fill(envelope + rig.text(period.start, period.last, steps)), scenario)
        return Job(simulation, 1.0 if temperatures else _signs(model.building, names))

    def step_test(self, model: Model, first: date, indoors: tuple[float, float], outdoors: float) -> Job:
        """Hourly loads in steady weather: a week at the first indoor temperature, then two at the second.

        Every zone with a sensor or a thermostat is held. A week before them lets the walls settle.
        """
        held = tuple(zone.name for zone in self.rigged(model)[1].conditioned)
        envelope, rig = self._rigged(model.building, model.envelope, held)
        first = date(first.year, first.month, 1)
        last = first + timedelta(days=27)
        steady = (
            (date(first.year, 1, 1), date(first.year, 12, 31))
            if _reads_climate(model.building)
            else (first, last)
        )
        set_points = np.repeat(indoors, 14 * 24)[:, None].repeat(len(held), axis=1)
        scenario = Scenario(
            self.weather.steady(*steady, outdoors),
            model.building.files,
            1,
            rig.schedules,
            np.hstack([set_points, np.ones_like(set_points)]),
            tuple(product(DELIVERED, held)),
            7 * 24,
        )
        return Job(
            Simulation(model.fill(envelope + rig.text(first, last, 1)), scenario),
            _signs(model.building, held),
        )


def _reads_climate(building: Building) -> bool:
    """Whether a ground model reads a whole year of weather first. It crashes on less."""
    kinds = ("Foundation:Kiva", "Site:GroundTemperature:Undisturbed:FiniteDifference")
    return any(record.kind in kinds for record in building.records)


def _multipliers(building: Building, zones: Sequence[str]) -> np.ndarray:
    by_name = {zone.name: zone.multiplier for zone in building.zones}
    return np.array([by_name[zone] for zone in zones], float)


def _signs(building: Building, zones: Sequence[str]) -> np.ndarray:
    """The factors for delivered heating and then cooling."""
    return np.outer([1, -1], _multipliers(building, zones)).ravel()
