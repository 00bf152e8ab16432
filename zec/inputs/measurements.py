"""The measured temperature of each zone: as read, and as far as it can be used."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import partial

import numpy as np
import pandas as pd

from zec.config.measurements import Measurements
from zec.errors import InputError
from zec.inputs import faults
from zec.inputs.averaging import average, centred
from zec.inputs.channels import Channel
from zec.inputs.clocks import user_clock
from zec.inputs.matching import Catalogue, like_zones, quantity, zone_named
from zec.inputs.notes import LeftOut
from zec.inputs.series import in_celsius, read_all, side_by_side
from zec.inputs.stamps import seconds
from zec.inputs.units import scale

Running = Callable[[pd.DatetimeIndex], np.ndarray]
"""Whether heating or cooling may run in the steps that end at these naive UTC times: (times, zones)."""

_KEY = "measurements.zones"
_TOO_WARM = 45.0
"""No room's median is above this in °C, and hardly any is below it in °F."""


@dataclass(frozen=True)
class Readings:
    """Temperatures in °C on a UTC index, with one column for each measured zone."""

    as_read: pd.DataFrame
    """Every reading, unsmoothed, at its own stamp."""
    usable: pd.DataFrame
    """The same less exclusions and faults. Means over intervals stand at their interval's middle."""
    left_out: list[LeftOut]
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class _Sensor:
    zone: str
    name: str
    values: pd.Series
    parts: Sequence[Channel]


def read_measurements(
    settings: Measurements, timezone: str, zones: Sequence[str], running: Running | None = None
) -> Readings:
    """Read the loggers' files. `running` tells a sensor stuck on a round value from a thermostat at work."""
    catalogue = Catalogue(read_all(settings.files, settings.timezone or timezone, settings.dayfirst))
    sensors, notes = _sensors(catalogue, settings, zones)
    excluded = _exclusions(settings, timezone, zones)
    padded = _padding(sensors)
    any_varies = any(sensor.values.min() < sensor.values.max() for sensor in sensors)
    as_read, usable, left_out = {}, {}, []
    for zone in dict.fromkeys(sensor.zone for sensor in sensors):
        own = [sensor for sensor in sensors if sensor.zone == zone]
        free = partial(_free_share, running, list(zones).index(zone)) if running else None
        sound = []
        for sensor in own:
            values, found = _screened(
                sensor.values, excluded[zone], padded.get(sensor, (0, 0)), free, any_varies
            )
            prefix = f"{sensor.name}: " if len(own) > 1 else ""
            left_out += [LeftOut(zone, first, last, prefix + reason) for first, last, reason in found]
            sound.append(centred(values, settings.stamp))
        as_read[zone], usable[zone] = average([sensor.values for sensor in own]), average(sound)
    return Readings(side_by_side(as_read), side_by_side(usable, keep_empty=True), left_out, notes)


def _sensors(
    catalogue: Catalogue, settings: Measurements, zones: Sequence[str]
) -> tuple[list[_Sensor], list[str]]:
    alike = like_zones(catalogue, zones)
    wanted = [
        (zone_named(zone, zones, _KEY), name, catalogue.require(name, f"{_KEY}.{zone}"))
        for zone, names in settings.zones.items()
        for name in names
    ]
    if not settings.zones:
        wanted = [(zone, zone, found) for zone, found in alike.items()]
    if not wanted:
        columns = ", ".join(f"'{catalogue.address(channel)}'" for channel in catalogue.channels[:12])
        raise InputError(
            f"{catalogue.files()}: no column is named like a zone of the model ({', '.join(zones[:12])}). "
            f"Give each zone's column under `{_KEY}`; the columns are {columns}."
        )
    sensors, notes = [], []
    for zone, name, found in sorted(wanted, key=lambda one: list(zones).index(one[0])):
        values = catalogue.sensor(
            name, [as_temperature(one, settings.unit) for one in found], f"{_KEY}.{zone}"
        )
        notes += [note for channel in found for note in channel.notes]
        if values.hasnans:
            values = values.dropna()
        if values.empty:
            notes.append(
                f"{found[0].path}: column '{found[0].name}' holds no readings, so it is not used for {zone}."
            )
        else:
            sensors.append(_Sensor(zone, name, values, found))
    if not sensors:
        raise InputError(f"{notes[-1]} No zone has a reading: export the file again.")
    used = {channel for _, _, found in wanted for channel in found}
    listed = {zone for zone, _, _ in wanted}
    if unlisted := [
        zone for zone, found in alike.items() if zone not in listed and not used.intersection(found)
    ]:
        notes.append(f"Columns named like {', '.join(unlisted)} are not used: `{_KEY}` does not list them.")
    return sensors, list(dict.fromkeys(notes))


def as_temperature(channel: Channel, unit: str | None) -> Channel:
    """A channel in °C, refused if it is no temperature or its unit is in doubt."""
    place = f"{channel.path}, column '{channel.name}'"
    values = channel.checked().to_numpy()
    if channel.unit and not scale(channel.unit) and quantity(channel) is False:
        raise InputError(
            f"{place}: its unit is {channel.unit}, not a temperature's. Name another column under `{_KEY}`."
        )
    if not scale(channel.unit) and unit is None and (middle := _looks_fahrenheit(values)):
        raise InputError(
            f"{place}: the file names no unit, and readings around {middle:.0f} are too warm for °C. "
            "Set `measurements.unit` to F, or to C if that is right."
        )
    return in_celsius(channel, unit)


def _looks_fahrenheit(values: np.ndarray) -> float | None:
    """The median of readings that vary and would suit a room in °F but not in °C."""
    some = values[:: max(1, len(values) // 2000)]
    some = some[(some > -40) & (some < 130)]
    middle = float(np.median(some)) if some.size else 0.0
    # A sensor stuck on a fault code such as 85 is no sign of °F.
    return middle if middle > _TOO_WARM and np.ptp(some[some > _TOO_WARM]) > 0 else None


def _exclusions(
    settings: Measurements, timezone: str, zones: Sequence[str]
) -> dict[str, list[tuple[pd.Timestamp, pd.Timestamp]]]:
    """Each zone's excluded times in UTC, both ends included."""
    clock = user_clock(timezone)

    def moment(when: date, is_end: bool) -> pd.Timestamp:
        whole_day = is_end and not isinstance(when, datetime)
        stamp = pd.Timestamp(when + timedelta(days=whole_day))
        if stamp.tz is None:
            stamp = stamp.tz_localize(clock, ambiguous=whole_day or not is_end, nonexistent="shift_forward")
        return stamp.tz_convert("UTC") - pd.Timedelta(microseconds=int(whole_day))

    spans: dict[str, list[tuple[pd.Timestamp, pd.Timestamp]]] = {zone: [] for zone in zones}
    for exclusion in settings.exclude:
        for zone in [zone_named(name, zones, "measurements.exclude") for name in exclusion.zones] or zones:
            spans[zone].append((moment(exclusion.first, False), moment(exclusion.last, True)))
    return spans


def _padding(sensors: Sequence[_Sensor]) -> dict[_Sensor, tuple[int, int]]:
    """The rows of padding at both ends, for sensors that share their rows."""
    tables: dict[tuple[object, ...], list[_Sensor]] = {}
    for sensor in sensors:
        index = sensor.values.index
        tables.setdefault((sensor.parts[0].path, len(index), index[0], index[-1]), []).append(sensor)
    ends: dict[_Sensor, tuple[int, int]] = {}
    for own in tables.values():
        distinct = {sensor.parts[0]: sensor.values.to_numpy() for sensor in own}
        ends |= dict.fromkeys(own, faults.padding(list(distinct.values())))
    return ends


def _free_share(running: Running, zone: int, first: float, last: float) -> float:
    times = pd.to_datetime(np.arange(first, last + 1, 900).astype(np.int64), unit="s")
    return float(1 - running(times)[:, zone].mean())


def _screened(
    readings: pd.Series,
    excluded: Sequence[tuple[pd.Timestamp, pd.Timestamp]],
    padded: tuple[int, int],
    free: faults.FreeShare | None,
    any_varies: bool,
) -> tuple[pd.Series, list[tuple[pd.Timestamp, pd.Timestamp, str]]]:
    """The readings with NaN for what is left out, and those stretches. Each test sees what the last kept."""
    index, count = readings.index, len(readings)
    times, values = seconds(index), readings.to_numpy()
    kept: np.ndarray | None = None
    found: list[tuple[pd.Timestamp, pd.Timestamp, str]] = []

    def leave_out(stretches: Sequence[faults.Fault]) -> None:
        nonlocal times, values, kept
        if stretches:
            kept = np.arange(count) if kept is None else kept
            sound = np.ones(len(kept), bool)
            for fault in stretches:
                sound[fault.start : fault.stop] = False
            firsts, lasts = kept[[f.start for f in stretches]], kept[[f.stop - 1 for f in stretches]]
            found.extend(zip(index[firsts], index[lasts], [fault.reason for fault in stretches], strict=True))
            times, values, kept = times[sound], values[sound], kept[sound]

    ends = [(0, padded[0]), (count - padded[1], count)]
    leave_out([faults.Fault(a, b, "padding: every sensor repeats one row") for a, b in ends if a < b])
    for first, last in excluded:
        inside = (times >= first.timestamp()) & (times <= last.timestamp())
        leave_out(
            [faults.Fault(start, stop, "excluded in the config") for start, stop in faults.runs(inside)]
        )
    tests: list[Callable[[np.ndarray, np.ndarray], list[faults.Fault]]]
    tests = [faults.impossible, faults.dropouts, faults.spikes]
    # Where nothing varies at all, a round value is as likely a thermostat's as a fault.
    if any_varies or not faults.is_round(float(readings.iloc[0])):
        tests.append(partial(faults.stuck, free=free))
    for test in tests:
        if values.size:
            leave_out(test(times, values))
    if kept is None:
        return readings, []
    sound = np.full(count, np.nan)
    sound[kept] = values
    return pd.Series(sound, index, copy=False), sorted(found)
