"""A small synthetic building, simulated once by the real EnergyPlus and shared by the tests."""

import shutil
import sys
from datetime import date
from pathlib import Path

import pytest
import yaml

import zec

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "scripts"))

MARKUP_ZONE, FORMULA_ZONE = "<img src=x onerror=alert(1)>", "=SUM(1)"
TRUTH = [
    {"object": "Material", "name": "RoofInsulation", "field": "Conductivity", "value": 0.035},
    {"object": "ZoneInfiltration:DesignFlowRate", "name": "*", "field": "Air Changes per Hour", "value": 0.9},
    {"object": "InternalMass", "name": "*", "field": "Surface Area", "value": 75},
]
SETTINGS = {
    "model": "office.idf",
    "weather": str(ROOT / "weather/washington_2017.epw"),
    "timezone": "UTC-5",
    "output": "run",
    "measurements": {"files": "loggers.csv"},
    "hvac": {"weekly": {"Mon-Fri": "07:00-18:00"}},
    "periods": {
        "calibration": [["2017-03-17", "2017-03-19"]],
        "checking": ["2017-03-24", "2017-03-27"],
        "lead_in": 3,
    },
    "parameters": [
        {"object": "Material", "name": "RoofInsulation", "field": "Conductivity", "range": [0.024, 0.15]},
        {**{key: TRUTH[1][key] for key in ("object", "field")}, "name": "*", "range": [0.17, 1.5]},
        {"object": "InternalMass", "name": "*", "field": "Surface Area", "range": [13, 120]},
    ],
    "search": {"keep": 3},
}


def write_config(folder, name="config", **changes):
    """The shared building's config with some keys replaced."""
    path = folder / f"{name}.yaml"
    path.write_text(yaml.safe_dump(SETTINGS | changes))
    return path


@pytest.fixture(scope="session")
def office(tmp_path_factory):
    """A folder with a two-room office, its config, and exact measurements made from `TRUTH`."""
    from offices import Room, office

    folder = tmp_path_factory.mktemp("office")
    text = office([Room(MARKUP_ZONE, 0, 0, 6, 5), Room(FORMULA_ZONE, 0, 5, 6, 9)])
    (folder / "office.idf").write_text(text.replace("Timestep,\n  6;", "Timestep,\n  4;"))
    (folder / "truth.yaml").write_text(yaml.safe_dump(TRUTH))
    zec.synthesize(
        write_config(folder), truth=folder / "truth.yaml", span=(date(2017, 3, 5), date(2017, 4, 9))
    )
    return folder


@pytest.fixture(scope="session")
def calibrated(office):
    """The office's finished run. Copy its folder before changing anything."""
    return zec.calibrate(office / "config.yaml", quiet=True)


@pytest.fixture
def workspace(office, tmp_path):
    """A copy of the office's inputs, with no run yet."""
    return Path(shutil.copytree(office, tmp_path / "office", ignore=shutil.ignore_patterns("run")))
