"""The run folder. No other code knows its file names."""
