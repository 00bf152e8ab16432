"""A period's zero-energy run as files for a stock EnergyPlus."""

import numpy as np
import pandas as pd

from zec.bench import Bench, Model
from zec.files import csv_text
from zec.search.course import Course


def rig_files(bench: Bench, model: Model, course: Course, name: str) -> dict[str, bytes]:
    """The IDF, its set-point file, its weather and whatever else the model reads, by file name."""
    scenario = bench.on_course(model, course, floating=False).simulation.scenario
    envelope, rig = bench.rigged(model)
    period, steps = course.window.period, bench.steps_per_hour
    schedules = pd.DataFrame(scenario.values, columns=list(scenario.schedules))
    # A plant that is always on stays a constant.
    schedules = schedules.loc[:, (schedules != 1).any() | (np.arange(schedules.shape[1]) < len(rig.held))]
    # The engine finds a row by its month and day in a leap year, whatever the run's year.
    label = "%m-%d %H:%M"
    year = pd.date_range("2000-01-01", periods=366 * 24 * steps, freq=f"{60 // steps}min").strftime(label)
    schedules.index = (course.window.times - pd.Timedelta(hours=1) / steps).strftime(label)
    table = schedules.map("{:.8g}".format).reindex(year, fill_value="0").rename_axis("step from")
    csv_name = f"{name}_setpoints.csv"
    idf = model.fill(envelope) + rig.standalone(period.start, period.last, steps, csv_name, list(table))
    texts = {f"{name}.idf": idf, f"{name}.epw": scenario.epw, csv_name: csv_text(table.reset_index())}
    return {**scenario.files, **{file: text.encode() for file, text in texts.items()}}
