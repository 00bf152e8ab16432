"""The searches for the models that need the least energy."""
