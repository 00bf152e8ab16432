"""zec init writes a config that loads as written."""

import pytest
from typer.testing import CliRunner

import zec
from zec.cli import app
from zec.config.load import load_config
from zec.errors import InputError
from zec.inputs.measurements import read_measurements

ZONES = ["R2:2D", "R2:Stairs", "R4:Stairs", "Block:1", "No", "Büro #1 {a}"]


@pytest.fixture
def files(tmp_path):
    folder = tmp_path / "my site #[1]"
    folder.mkdir()
    zones = "".join(f"Zone,{name},0,0,0,0,1,1,3,90,30;\n" for name in ZONES)
    (folder / "a.idf").write_text(
        f"Version,25.2;\nBuilding,B;\nGlobalGeometryRules,UpperLeftCorner,CounterClockWise,World;\n{zones}",
        encoding="utf-8",
    )
    (folder / "a.epw").write_text("not weather")
    header = "time,T_2D,RH_2D,T_Stairs,Temp 1,no,buro #1 {a} (°C)\n"
    rows = "2021-03-13 10:00,20,50,15,16,17,18\n2021-03-13 11:00,21,51,15,16,17,18\n"
    (folder / "a.csv").write_text(header + rows, encoding="utf-8")
    return [folder / f"a.{suffix}" for suffix in ("idf", "epw", "csv")]


def measured(output):
    config = load_config(output)
    return read_measurements(config.measurements, config.timezone, ZONES).as_read.iloc[0].to_dict()


def test_only_sure_names_are_matched(files, tmp_path):
    output = tmp_path / "configs" / "site.yaml"
    zones = zec.init(*files, timezone="UTC+1", output=output)
    assert zones["column"].tolist() == ["T_2D", "", "", "", "no", "buro #1 {a} (°C)"]
    assert measured(output) == {"R2:2D": 20, "No": 17, "Büro #1 {a}": 18}
    assert load_config(output).model.resolve() == files[0].resolve()
    text = output.read_text(encoding="utf-8")
    assert str(tmp_path) not in text and '# "R2:Stairs":' in text and "#   T_Stairs" in text


def test_files_named_like_zones_are_matched(files, tmp_path):
    for name, value in (("2D", 20), ("cellar", 9)):
        (tmp_path / f"{name}.csv").write_text(f"time,Temp\n2021-03-13 10:00,{value}\n")
    zec.init(*files[:2], tmp_path / "*.csv", timezone="UTC", output=tmp_path / "c.yaml")
    assert measured(tmp_path / "c.yaml") == {"R2:2D": 20}


def test_what_is_left_to_do_goes_to_stderr(files, tmp_path):
    files[2].write_text("time,x\n01/02/2021 10:00,20\n")
    arguments = [
        "init",
        *map(str, files),
        "--timezone",
        "Europe/Madrid",
        "--output",
        str(tmp_path / "c.yaml"),
    ]
    result = CliRunner().invoke(app, arguments)
    assert "0 of 6 zones" in result.stdout
    assert all(word in result.stderr for word in ("`hvac`", "dayfirst", "a.epw", "measurements.zones"))
    assert load_config(tmp_path / "c.yaml").measurements.zones == {}


def test_no_file_is_overwritten(files):
    before = files[2].read_bytes()
    with pytest.raises(InputError, match="this file exists"):
        zec.init(*files, timezone="UTC", output=files[2])
    assert files[2].read_bytes() == before
