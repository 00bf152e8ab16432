# The demo: a synthetic office of five zones, whose measurements were simulated from values that differ
# from those in office.idf, with a good logger's noise. Run it with: zec calibrate config.yaml
model: office.idf
weather: weather.epw          # a typical year of Newark, New Jersey (NREL TMY3), dated 2017
timezone: UTC-5
output: run

measurements:
  files: measurements.csv     # a column for each zone

hvac:                         # when heating or cooling may run
  weekly: {Mon-Fri: "07:00-18:00"}

periods:
  calibration: [[2017-02-24, 2017-02-26], [2017-03-10, 2017-03-12], [2017-03-24, 2017-03-26]]
  checking: [2017-04-01, 2017-04-14]

parameters:
  - {object: Material, name: WallInsulation, field: Conductivity, range: [0.024, 0.15]}
  - {object: Material, name: RoofInsulation, field: Conductivity, range: [0.024, 0.15]}
  - {object: Material, name: Concrete, field: Density, range: [1200, 2400]}
  - {object: "WindowMaterial:SimpleGlazingSystem", name: Glazing, field: U-Factor, range: [1.3, 5.2]}
  - {object: "WindowMaterial:SimpleGlazingSystem", name: Glazing, field: Solar Heat Gain Coefficient, range: [0.32, 0.78]}
  - {object: "ZoneInfiltration:DesignFlowRate", name: "*", field: Air Changes per Hour, range: [0.17, 1.5]}
  - {object: InternalMass, name: "*", field: Surface Area, range: [13, 120]}
  - {object: "ZoneCapacitanceMultiplier:ResearchSpecial", name: "*", field: Temperature Capacity Multiplier, range: [1.3, 12]}
