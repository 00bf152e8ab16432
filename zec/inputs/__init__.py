"""Logger files, weather and HVAC status, brought onto the simulation's clock."""
