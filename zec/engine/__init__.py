"""EnergyPlus runs: in process, in a pool of workers, behind a stored cache."""
