"""Zero Energy Calibration of EnergyPlus models. Each command is a function of the same name."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from zec.errors import InputError

if TYPE_CHECKING:
    from zec.commands.calibrate import calibrate
    from zec.commands.check import check
    from zec.commands.example import example
    from zec.commands.init import init
    from zec.commands.report import report
    from zec.commands.retrofit import retrofit
    from zec.commands.savings import savings
    from zec.commands.score import score
    from zec.commands.synthesize import synthesize
    from zec.commands.validate import validate
    from zec.commands.weather import weather

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "calibrate",
    "check",
    "example",
    "init",
    "report",
    "retrofit",
    "savings",
    "score",
    "synthesize",
    "validate",
    "weather",
]


def __getattr__(name: str) -> Any:
    # Commands load on first use, so that each pays only for its own libraries.
    if name in __all__:
        return getattr(import_module(f"zec.commands.{name}"), name)
    raise AttributeError(f"module 'zec' has no attribute '{name}'")
