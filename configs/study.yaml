# The paper's study on a synthetic office: 16 periods, 20 models each, two weeks of checking.
# scripts/study.py makes the measurements and runs it.
model: ../idf_templates/office_25_zones.idf
weather: ../weather/washington_2017.epw
timezone: UTC-5
output: ../runs/study
measurements:
  files: ../runs/study_measurements.csv
hvac:
  weekly: {Mon-Fri: "07:00-18:00"}
periods:
  calibration:   # Friday to Sunday
    - [2017-01-20, 2017-01-22]
    - [2017-02-03, 2017-02-05]
    - [2017-02-17, 2017-02-19]
    - [2017-03-03, 2017-03-05]
    - [2017-03-17, 2017-03-19]
    - [2017-04-28, 2017-04-30]
    - [2017-05-12, 2017-05-14]
    - [2017-06-02, 2017-06-04]
    - [2017-06-30, 2017-07-02]
    - [2017-07-28, 2017-07-30]
    - [2017-08-25, 2017-08-27]
    - [2017-09-22, 2017-09-24]
    - [2017-10-13, 2017-10-15]
    - [2017-11-03, 2017-11-05]
    - [2017-11-24, 2017-11-26]
    - [2017-12-15, 2017-12-17]
  checking: [2017-04-01, 2017-04-14]
parameters:
  - {object: Material, name: WallInsulation, field: Conductivity, range: [0.024, 0.15]}
  - {object: Material, name: RoofInsulation, field: Conductivity, range: [0.024, 0.15]}
  - {object: Material, name: FloorInsulation, field: Conductivity, range: [0.024, 0.15]}
  - {object: Material, name: Brick, field: Density, range: [900, 2200]}
  - {object: Material, name: PartitionBrick, field: Density, range: [700, 1750]}
  - {object: Material, name: Concrete, field: Density, range: [1200, 2400]}
  - {object: "WindowMaterial:SimpleGlazingSystem", name: Glazing, field: U-Factor, range: [1.3, 5.2]}
  - {object: "WindowMaterial:SimpleGlazingSystem", name: Glazing, field: Solar Heat Gain Coefficient, range: [0.32, 0.78]}
  - {object: "ZoneInfiltration:DesignFlowRate", name: "*", field: Air Changes per Hour, range: [0.17, 1.5]}
  - {object: InternalMass, name: "*", field: Surface Area, range: [13, 120]}
  - {object: "ZoneCapacitanceMultiplier:ResearchSpecial", name: "*", field: Temperature Capacity Multiplier, range: [1.3, 12]}
validation:
  over: mean
  tolerance: 0.2
