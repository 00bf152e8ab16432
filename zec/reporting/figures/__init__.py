"""Figures for papers and slides. Each function returns a Matplotlib figure, which `save` writes."""

from zec.reporting.figures.campaign import measurements
from zec.reporting.figures.results import (
    building,
    convergence,
    correlations,
    demand,
    energy_against_index,
    floor_plan,
    hourly_errors,
    parameters,
    temperatures,
    zone_errors,
)
from zec.reporting.figures.saving import save, save_all

__all__ = [
    "building",
    "convergence",
    "correlations",
    "demand",
    "energy_against_index",
    "floor_plan",
    "hourly_errors",
    "measurements",
    "parameters",
    "save",
    "save_all",
    "temperatures",
    "zone_errors",
]
