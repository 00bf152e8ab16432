"""Readings, weather, HVAC status and periods, together on the simulation's clock."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property

import numpy as np

from zec.config.base import clock
from zec.config.campaign import Periods
from zec.config.settings import Config
from zec.errors import InputError
from zec.inputs.choosing import CHECKING_SHARE, Calendar, choose_calibration, choose_checking
from zec.inputs.hvac import Plant, load_plant
from zec.inputs.measurements import Readings, read_measurements
from zec.inputs.periods import Period
from zec.inputs.spans import DAY_S, HOUR_S, days_between, describe_days, standard_offset
from zec.inputs.stamps import seconds
from zec.inputs.weather import Weather, load_weather
from zec.inputs.window import SETTLING_HOURS, Trace, Window, build_window

__all__ = ["Campaign", "Window", "load_campaign"]

LONGEST_RUN_DAYS = 365
_EPOCH = date(1970, 1, 1)
_DAY = timedelta(days=1)


@dataclass(frozen=True, eq=False)
class Sources:
    """What was measured, before periods are chosen."""

    zones: tuple[str, ...]
    measured: tuple[str, ...]
    """The zones with a usable reading."""
    steps_per_hour: int
    weather: Weather
    readings: Readings
    plant: Plant
    traces: list[Trace]
    """Each zone's usable readings, stamped in seconds of standard time."""

    def _window(self, period: Period, steps_per_hour: int, traces: Sequence[Trace]) -> Window:
        running = self.plant.running(self.weather.utc_offset, period.step_ends(steps_per_hour))
        return build_window(period, steps_per_hour, traces, running)

    @cached_property
    def span(self) -> tuple[date, date]:
        """The first and the last day with a usable reading."""
        ends = np.concatenate([stamps[[0, -1]] for stamps, _ in self.traces if len(stamps)]) / DAY_S
        first = _EPOCH + timedelta(days=int(np.floor(ends.min())))
        return first, max(first, _EPOCH + timedelta(days=int(np.ceil(ends.max())) - 1))

    def calendar(self, first: date, last: date) -> Calendar:
        """What each of these days offers."""
        # Hourly steps keep a long campaign cheap; the day before only lets the first hours be scored.
        window = self._window(Period(first, last, 1), 1, self.traces)
        sensors = [zone in self.measured for zone in self.zones]
        cover, worth = (
            flags[24:, sensors].reshape(-1, 24 * len(self.measured)).mean(axis=1)
            for flags in (~np.isnan(window.temperature), window.scored)
        )
        held = np.array([day in self.weather.days for day in days_between(first, last)])
        held &= cover >= 0.45 * (np.median(cover[cover > 0]) if cover.any() else 1)
        return Calendar(first, held, worth * held)


@dataclass(frozen=True, eq=False)
class Campaign(Sources):
    """The simulation's clock is the weather's standard time. Step k ends at midnight + (k+1) steps."""

    calibration: tuple[Period, ...]
    checking: Period
    notes: list[str]

    def window(self, period: Period, shift_hours: int = 0) -> Window:
        """The period with its lead-in, as arrays. `shift_hours` moves the readings later."""
        # The margins of a window stay out of the checking period, by either clock's midnight.
        earliest, latest = -np.inf, np.inf
        if self.checking.first > period.last:
            latest = min(self._midnights(self.checking.first))
        if self.checking.last < period.start:
            earliest = max(self._midnights(self.checking.last + _DAY))
        traces = []
        for stamps, values in self.traces:
            kept = slice(np.searchsorted(stamps, earliest, "right"), np.searchsorted(stamps, latest))
            traces.append(
                (stamps[kept] + shift_hours * HOUR_S if shift_hours else stamps[kept], values[kept])
            )
        return self._window(period, self.steps_per_hour, traces)

    def _midnights(self, day: date) -> tuple[float, float]:
        local = datetime.combine(day, time(), clock(self.plant.timezone)).timestamp()
        return (day - _EPOCH).days * DAY_S, local + self.weather.utc_offset.total_seconds()


def load_campaign(
    config: Config,
    zones: Sequence[str],
    steps_per_hour: int,
    *,
    readings: Readings | None = None,
    checking_only: bool = False,
) -> Campaign:
    """Read the inputs and settle the periods. With `checking_only`, only the checking period needs data."""
    sources = _load_sources(config, zones, steps_per_hour, readings)
    calibration, checking = _settle_periods(sources, config.periods, checking_only)
    periods = {_name(period.first, period.last, "calibration"): period for period in calibration}
    periods[_name(checking.first, checking.last, "checking")] = checking
    used = {day for period in periods.values() for day in days_between(period.start, period.last)}
    notes = sources.weather.notes_for(used) + sources.plant.notes
    if no_weather := [day for day in days_between(*sources.span)[1:-1] if day not in sources.weather.days]:
        notes.append(f"Weather: there is none for the readings of {describe_days(no_weather)}.")
    standard = standard_offset(config.timezone, checking.first.year)
    if standard != sources.weather.site.utc_offset:
        notes.append(
            f"Clocks: the model's schedules run on the weather's UTC{sources.weather.site.utc_offset:+g}, "
            f"but the building's standard time is UTC{standard:+g}. Readings and HVAC status are converted."
        )

    given = {name: getattr(sources, name) for name in Sources.__dataclass_fields__}
    campaign = Campaign(**given, calibration=calibration, checking=checking, notes=notes)
    for name, period in periods.items():
        notes += _inspect(campaign, name, period, config.periods.lead_in)
    return campaign


def _load_sources(config: Config, zones: Sequence[str], steps: int, readings: Readings | None) -> Sources:
    plant = load_plant(config.hvac, config.timezone, zones)
    if readings is None:
        readings = read_measurements(config.measurements, config.timezone, zones, plant.running_before)
    weather = load_weather(config.weather)
    stamps = seconds(readings.usable.index) + weather.utc_offset.total_seconds()
    traces = []
    for zone in zones:
        values = (
            readings.usable[zone].to_numpy(float) if zone in readings.usable else np.full(len(stamps), np.nan)
        )
        known = ~np.isnan(values)
        traces.append((stamps, values) if known.all() else (stamps[known], values[known]))
    measured = tuple(zone for zone, (_, values) in zip(zones, traces, strict=True) if len(values))
    if not measured:
        raise InputError(
            f"{config.measurements.files[0]}: no zone has a usable reading. "
            "Check measurements.exclude, and whether the sensors were stuck."
        )
    plant.require(measured)
    return Sources(tuple(zones), measured, steps, weather, readings, plant, traces)


def _name(first: date, last: date, kind: str) -> str:
    return f"the {kind} period {first} to {last}"


def _settle_periods(
    sources: Sources, given: Periods, checking_only: bool
) -> tuple[tuple[Period, ...], Period]:
    spans = () if given.calibration == "auto" else given.calibration
    for first, last in spans:
        if given.checking != "auto" and first <= given.checking[1] and given.checking[0] <= last:
            raise InputError(
                f"periods: {_name(*given.checking, 'checking')} overlaps "
                f"{_name(first, last, 'calibration')}. "
                "Models are checked on days that the search has not seen: move one."
            )
    if checking_only:
        calibration = tuple(Period(*span, given.lead_in) for span in spans)
    else:
        calibration = tuple(_explicit(sources, *span, "calibration", given.lead_in) for span in spans)
    choose = given.calibration == "auto" and not checking_only
    checking = (
        None if given.checking == "auto" else _explicit(sources, *given.checking, "checking", given.lead_in)
    )

    if choose or not checking:
        calendar = _whole_calendar(sources)
        checking = checking or choose_checking(
            calendar, given.lead_in, calibration, CHECKING_SHARE if choose else 1
        )
        if checking and choose:
            calibration = choose_calibration(calendar, given.lead_in, checking)
        if not checking or (choose and not calibration):
            days = [calendar.first + timedelta(days=int(day)) for day in np.flatnonzero(calendar.worth)]
            raise InputError(
                f"periods: no days are left for a {'calibration' if checking else 'checking'} period. Free "
                f"oscillation with readings and weather occurs on {describe_days(days)}, and calibration "
                "and checking need days of their own. Add measurements, or shorten the other periods."
            )
    return () if checking_only else calibration, checking


def _whole_calendar(sources: Sources) -> Calendar:
    first, last = sources.span
    days = sorted(day for day in sources.weather.days if first <= day <= last)
    # A day or two at either end is what a shifted clock or a typical year's month shares by chance.
    if len(days) < min(3, (last - first).days + 1):
        sources.weather.require(
            min(first + _DAY, last), max(last - _DAY, min(first + _DAY, last)), "the campaign"
        )
    if not days:
        sources.weather.require(first, last, "the campaign")
    calendar = sources.calendar(days[0], days[-1])
    if not calendar.worth.any():
        raise InputError(
            f"hvac: from {days[0]} to {days[-1]}, where there are readings and weather, the plant is never "
            f"known to be off for two hours. {_hvac_remedy(sources.plant)}"
        )
    return calendar


def _hvac_remedy(plant: Plant) -> str:
    if plant.hvac == "never" or not plant.hvac.file:
        return "Check hvac.weekly, and the readings for gaps."
    return (
        f"Check that {plant.hvac.file[0]} covers these days, and set hvac.threshold above any stand-by power."
    )


def _explicit(sources: Sources, first: date, last: date, kind: str, lead_in: int) -> Period:
    """The user's own period, with as much lead-in as the data and the weather allow."""
    name = _name(first, last, kind)
    if first < sources.span[0] or last > sources.span[1]:
        raise InputError(
            f"periods.{kind}: {name} is not within the usable readings, which run from {sources.span[0]} to "
            f"{sources.span[1]}. Choose days between these."
        )
    if (last - first).days + 1 + lead_in > LONGEST_RUN_DAYS:
        raise InputError(f"periods.{kind}: {name} is, with its lead-in, longer than a year. Shorten it.")
    sources.weather.require(first, last, name)
    held = sources.calendar(first - lead_in * _DAY, first).held[:-1]
    # A gap in the readings may lie inside a lead-in, but no day without weather.
    reach = 0
    for back in range(1, lead_in + 1):
        if first - back * _DAY not in sources.weather.days:
            break
        reach = back if held[-back] else reach
    return Period(first, last, reach)


def _inspect(campaign: Campaign, name: str, period: Period, lead_in: int) -> list[str]:
    """Refuse a period with nothing to score, and note what weakens one."""
    window = campaign.window(period)
    scored = {zone: window.scored[:, number].any() for number, zone in enumerate(campaign.zones)}
    if not any(scored.values()):
        if np.isnan(window.temperature[period.lead_in * 24 * campaign.steps_per_hour + 1 :]).all():
            raise InputError(f"periods: {name} falls in a gap of the usable readings. Choose other days.")
        raise InputError(
            f"periods: {name} has no free oscillation to score, which starts an hour after the plant stops. "
            f"Choose other days. {_hvac_remedy(campaign.plant)}"
        )
    notes = []
    if period.lead_in == 0:
        notes.append(
            f"Periods: {name} has no lead-in, for want of earlier days to use. Its first {SETTLING_HOURS} "
            "hours are not scored, and heavy walls may still start with the wrong heat."
        )
    elif period.lead_in < lead_in:
        notes.append(
            f"Periods: {name} has {period.lead_in} of {lead_in} days of lead-in: no more can be used."
        )
    if silent := [zone for zone in campaign.measured if not scored[zone]]:
        notes.append(f"Periods: {name} has nothing to score in {', '.join(silent)}.")
    return notes
