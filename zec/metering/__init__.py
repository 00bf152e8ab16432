"""Savings from meter data: fit a baseline, predict what would have been used, subtract what was."""
