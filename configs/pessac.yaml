# Four measured flats in Pessac, France. docs/pessac.md says where to get the files, and gives the result.
model: ../../shared/data/pessac/model_v0_store_op.idf
weather: ../../shared/data/pessac/pessac_2021_07_2022_06.epw
timezone: Europe/Paris
output: ../runs/pessac

measurements:
  files: ../../shared/data/pessac/mean_temp_heating.csv
  zones: {"R2:2D": T_2D, "R4:4D": T_4D, "R4:4G": T_4G, "R7:7D": T_7D}
  kind: operative

hvac:
  file: ../../shared/data/pessac/mean_temp_heating.csv
  zones: &meters
    "R2:2D": "2D_Heating_power_[Wh]"
    "R4:4D": "4D_Heating_power_[Wh]"
    "R4:4G": "4G_Heating_power_[Wh]"
    "R7:7D": "7D_Heating_power_[Wh]"

periods:
  calibration: [[2021-09-05, 2021-09-22], [2021-09-23, 2021-10-21], [2022-05-01, 2022-05-31]]
  checking: [2022-06-01, 2022-06-29]

parameters: [auto, window_opening, solar_gain]

validation:
  tolerance: 1.0

meters:
  files: ../../shared/data/pessac/mean_temp_heating.csv
  zones: *meters
  unit: Wh
  period: [2021-12-01, 2022-02-28]
