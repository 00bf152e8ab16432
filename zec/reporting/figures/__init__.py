"""Figures for papers and slides. Each function returns a Matplotlib figure."""

from zec.reporting.figures.campaign import measurements

__all__ = ["measurements"]
