"""Checks of a model against what the fit does not use: the clock and the heat meters."""

import numpy as np
import pandas as pd

from zec.bench import Bench, Model
from zec.errors import InputError
from zec.inputs.periods import Period
from zec.project import Project
from zec.search.course import Course
from zec.validation.verdict import clock_shift


def ordinary_plant(project: Project) -> np.ndarray:
    """When the plant may run for the checking period's demand: as it did, or at all hours if it never did."""
    running = ~project.campaign.window(project.campaign.checking).free
    return running if running.any() else ~running


def clock_shift_of(project: Project, bench: Bench, model: Model, course: Course) -> int:
    """By how many hours a course's readings are clearly later than an ordinary run of the model."""
    job = bench.on_thermostats(model, course.window.period, ~course.window.free, temperatures=True)
    [simulated] = bench.run([job])
    return (
        0 if simulated is None else clock_shift(course.measured, simulated, project.campaign.steps_per_hour)
    )


def read_heat_meters(project: Project) -> tuple[pd.Series, Period] | None:
    """Each metered zone's kWh and the period that they cover, if the config names meters."""
    config, campaign = project.config, project.campaign
    if config.meters is None:
        return None
    from zec.inputs.meters import read_meters

    period = Period(*config.meters.period, config.periods.lead_in)
    campaign.weather.require(period.start, period.last, "the meters' period and its lead-in")
    metered = read_meters(config.meters, config.timezone, campaign.zones)
    if blind := [zone for zone in metered.index if zone not in campaign.measured]:
        raise InputError(
            f"meters.zones: '{blind[0]}' has no temperature sensor, so its demand at the measured "
            "temperatures is unknown. Leave it out."
        )
    return metered, period


def metered_heating(
    project: Project, bench: Bench, own: Model, chosen: Model, offsets: np.ndarray
) -> pd.DataFrame:
    """The heating that both models need to follow the measured temperatures, beside the meters, kWh."""
    table = pd.DataFrame(columns=["zone", "metered_kwh", "before_kwh", "after_kwh"])
    if (meters := read_heat_meters(project)) is None:
        return table
    metered, period = meters
    course = project.course(period).less(offsets)
    loads = bench.run([bench.on_course(model, course, floating=False) for model in (own, chosen)])
    heating = []
    for load in loads:
        load = (
            np.full(course.measured.shape, np.nan) if load is None else load * course.followed[course.lead :]
        )
        # Netted by day, or every wiggle of a reading would count as heating.
        daily = load.reshape(period.days, -1, len(offsets)).mean(axis=1) * 24 / 1000
        heating.append(pd.Series(np.maximum(daily, 0).sum(axis=0), project.campaign.measured)[metered.index])
    return pd.DataFrame(dict(zip(table.columns, [metered.index, metered, *heating], strict=True)))
