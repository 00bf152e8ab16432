"""Indices, rankings and what they say about a calibration."""
