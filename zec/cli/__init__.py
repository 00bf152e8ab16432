"""The command line. It only parses and prints: the work is in `zec.commands`."""

import io
import sys
from importlib import import_module

import typer

import zec
from zec.errors import InputError

COMMANDS = [
    "example",
    "init",
    "check",
    "calibrate",
    "validate",
    "report",
    "retrofit",
    "synthesize",
    "score",
    "weather",
    "savings",
    "schema",
]

app = typer.Typer(
    name="zec",
    help="Calibrate the envelope of an EnergyPlus model from measured room temperatures.",
    epilog="Start with: zec example demo && zec calibrate demo/config.yaml",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _name in COMMANDS:
    app.command(_name)(import_module(f"zec.cli.{_name}").command)


@app.callback(invoke_without_command=True)
def _options(version: bool = typer.Option(False, "--version", help="Show the version and exit.")) -> None:
    if version:
        print(f"zec {zec.__version__}")
        raise typer.Exit


def main() -> None:
    """Exit with 0 when done, 2 when the user's input is wrong and 1 otherwise."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a log file on Windows cannot hold every name
    try:
        app(prog_name="zec")
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
