"""The command line: bad input ends with status 2 and one message, before anything is simulated or written."""

import json
import os
import subprocess
import sys

import pandas as pd
import pytest
import yaml
from conftest import FORMULA_ZONE, MARKUP_ZONE, SETTINGS, write_config

import zec
from zec.cli import COMMANDS, main

GENE = SETTINGS["parameters"][0]


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["zec", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"model": "absent.idf"}, ["absent.idf", "Check the path"]),
        ({"weather": "absent.epw"}, ["absent.epw"]),
        ({"serach": {}}, ["unknown key 'serach'", "Did you mean 'search'"]),
        ({"search": {"kep": 3}}, ["search: unknown key 'kep'", "'keep'"]),
        ({"search": {"keep": 0}}, ["search.keep", "greater than or equal to 1"]),
        ({"search": {"method": "best"}}, ["search.method", "'guided' or 'genetic'"]),
        ({"timezone": "Europe/Madird"}, ["timezone", "Europe/Madrid"]),
        ({"hvac": {"weekley": {}}}, ["hvac", "'weekly'"]),
        ({"validation": {"rank_by": "RSME"}}, ["validation.rank_by"]),
        ({"measurements": {"files": "loggers.csv", "zones": {"Attic": FORMULA_ZONE}}}, ["Attic"]),
        ({"parameters": [GENE | {"object": "Materiel"}]}, ["parameters[0]", "'Material'"]),
        ({"parameters": [GENE | {"name": "RoofInsolation"}]}, ["parameters[0]", "'RoofInsulation'"]),
        ({"parameters": [GENE | {"field": "Conductivty"}]}, ["parameters[0]", "'Conductivity'"]),
        ({"parameters": [GENE | {"range": [0.1, 0.1]}]}, ["parameters[0]", "range"]),
        ({"periods": {"calibration": [["2017-06-02", "2017-06-04"]]}}, ["2017-06-02", "not within"]),
        ({"periods": SETTINGS["periods"] | {"checking": ["2017-03-19", "2017-03-26"]}}, ["overlaps"]),
        ({"weather": {"file": SETTINGS["weather"], "year": 2018}}, ["2017-03-17"]),
        ({"output": "."}, ["holds other files"]),
        ({"output": "office.idf"}, ["is a file"]),
    ],
)
def test_a_bad_config(run, workspace, changes, words):
    config = write_config(workspace, **changes)
    before = sorted(workspace.rglob("*"))
    status, output, message = run("calibrate", config)
    assert (status, output, message.count("\n")) == (2, "", 1)
    assert [word for word in words if word not in message] == []
    assert sorted(workspace.rglob("*")) == before


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("model: a.idf\nmodel: b.idf", "line 2: 'model' is given twice"),
        ("periods:\n  checking: [2017-02-30, 2017-03-02]", "line 2: '2017-02-30'"),
        ("parameters:\n  - {name: *}", "line 2"),
        ("", "not a config"),
        ("model: a.idf", "hvac: is missing"),
    ],
)
def test_a_file_that_is_no_config(run, tmp_path, text, words):
    (tmp_path / "config.yaml").write_text(text)
    status, _, message = run("calibrate", tmp_path / "config.yaml")
    assert status == 2 and words in message


def test_a_model_that_the_engine_refuses_is_named_with_the_engines_reason(run, workspace):
    model = workspace / "office.idf"
    model.write_text(model.read_text().replace("0.4,                 !- Fraction Radiant", "0.95,"))
    status, _, message = run("calibrate", workspace / "config.yaml", "--quiet")
    assert (
        status == 2 and "office.idf: EnergyPlus cannot run this model" in message and "Fractions" in message
    )


def test_check_lists_all_problems_and_exports_the_readings_all_the_same(run, workspace):
    config = write_config(workspace, weather="absent.epw", parameters=[GENE | {"name": "Thatch"}])
    status, _, message = run("check", config, "--export", workspace / "read.csv")
    assert status == 2 and message.count("Error:") == 2 and "absent.epw" in message and "Thatch" in message
    read, written = (pd.read_csv(workspace / name) for name in ("read.csv", "loggers.csv"))
    assert list(read) == ["time", MARKUP_ZONE, f"'{FORMULA_ZONE}"]
    assert read["time"][0] == "2017-03-05T05:15:00Z"
    assert (read[MARKUP_ZONE] == written[MARKUP_ZONE]).all()
    assert run("check", config, "--export", workspace / "read.csv")[2].count("Error:") == 2
    assert "holds other data" in run("check", config, "--export", workspace / "loggers.csv")[2]


def test_check_finds_periods_and_genes_by_itself(run, workspace):
    config = workspace / "auto.yaml"
    config.write_text(
        yaml.safe_dump(
            {key: SETTINGS[key] for key in ("model", "weather", "timezone", "measurements", "hvac")}
        )
    )
    status, output, _ = run("check", config, "--plot", workspace / "periods.png")
    assert status == 0 and (workspace / "periods.png").stat().st_size > 10_000
    assert all(words in output for words in ("P1", "checking", "RoofInsulation", "Expected run time"))
    assert "Clock" not in output


def test_synthesize_adds_what_is_asked_and_overwrites_nothing(run, workspace):
    config, options = (
        workspace / "config.yaml",
        {"noise": 0.1, "rounding": 0.5, "offsets": 0.3, "interval": 60},
    )
    made = zec.synthesize(config, output=workspace / "new.csv", seed=3, **options)
    errors = (made.readings - made.temperatures).dropna()
    assert list(errors.mean()) == pytest.approx(list(made.offsets), abs=0.05)
    assert list(errors.std()) == pytest.approx([(0.1**2 + 0.5**2 / 12) ** 0.5] * 2, rel=0.2)
    assert (made.readings % 0.5 == 0).all(axis=None) and (made.readings.index.minute == 0).all()
    assert run("synthesize", config)[0] == 2


def test_the_example_is_complete_and_never_replaces_a_users_file(run, tmp_path):
    assert run("example", tmp_path)[0] == run("example", tmp_path)[0] == 0
    assert not zec.check(tmp_path / "config.yaml").problems
    (tmp_path / "office.idf").write_text("mine")
    assert run("example", tmp_path)[0] == 2 and (tmp_path / "office.idf").read_text() == "mine"


def test_the_schema_accepts_the_shipped_configs_and_refuses_an_unknown_key(run):
    import jsonschema
    from conftest import ROOT

    schema = json.loads(run("schema")[1])
    for file in [*ROOT.glob("configs/*.yaml"), ROOT / "zec/demo/config.yaml"]:
        config = json.loads(json.dumps(yaml.safe_load(file.read_text()), default=str))
        jsonschema.validate(config, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(config | {"serach": {}}, schema)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_commands_help_has_an_example(run, command):
    status, output, _ = run(command, "--help")
    assert status == 0 and f"zec {command}" in output.partition("Example")[2]


def test_help_loads_no_heavy_library():
    code = "import sys, zec.cli; print(*{'numpy', 'pandas', 'eppy', 'joblib'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
        == "\n"
    )


def test_the_stored_config_means_what_the_users_did(workspace):
    from datetime import date, datetime

    from zec.config.load import load_config, validated
    from zec.config.settings import Config
    from zec.store.inputs import describe

    exclude = [{"from": date(2017, 3, 8), "to": datetime(2017, 3, 9, 0, 0), "zones": MARKUP_ZONE}]
    hvac = {"weekly": {"Mon-Fri": ["07:00-12:00", "22:00-02:00"]}, "holidays": [["2017-04-13", "2017-04-17"]]}
    config = load_config(
        write_config(workspace, hvac=hvac, measurements={"files": "log*s.csv", "exclude": exclude})
    )
    manifest, contents = describe(config, {}, "calibration")
    stored = validated(Config, json.loads(json.dumps(manifest["config"])), workspace / "run/run.json")
    assert stored.measurements.files == (workspace / "run/inputs/loggers.csv",)
    assert contents["inputs/loggers.csv"] == (workspace / "loggers.csv").read_bytes()
    assert stored.measurements.exclude == config.measurements.exclude
    assert (stored.hvac, stored.periods, stored.parameters) == (
        config.hvac,
        config.periods,
        config.parameters,
    )


def test_a_name_that_the_terminal_cannot_show_does_not_end_the_command(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "zec", "example", tmp_path / "Łódź"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert done.returncode == 0 and rb"\u0141" in done.stdout
