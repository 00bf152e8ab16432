"""The whole config, and the sections that steer the search and the validation."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from zec.config.base import ClockName, ConfigPath, Section, listed
from zec.config.campaign import Hvac, Periods, WeatherFiles
from zec.config.measurements import Measurements, Meters
from zec.config.parameters import Family, Parameters


class Search(Section):
    """How each period's models are found."""

    method: Literal["guided", "genetic"] = "guided"
    """genetic is the plain algorithm of the paper."""
    keep: int = Field(default=20, ge=1, le=100)
    """Distinct models kept for each period."""
    seed: int = Field(default=0, ge=0)
    budget: int = Field(default=400, ge=2, le=100_000)
    """Most simulations for each period. guided stops earlier once it stops improving."""
    joint: bool = True
    """Also fit all periods together."""
    denoise: bool = True
    """Treat sensor noise before the energy is summed. false gives the paper's raw objective."""


class Validation(Section):
    """How the kept models are ranked on the checking period."""

    rank_by: str = "logNSE"
    """Any index, or agreement."""
    over: Literal["mean", "zones"] = "zones"
    """Rank on the volume-weighted mean temperature, or on each zone's own error."""
    tolerance: float = Field(default=0.5, gt=0)
    """The p-factor's band, K."""

    @field_validator("rank_by")
    @classmethod
    def _known_rule(cls, name: str) -> str:
        from zec.validation.indices import ranking_rule

        return ranking_rule(name)


class Simulation(Section):
    """Settings of the engine."""

    steps_per_hour: Literal[1, 2, 3, 4, 5, 6, 10, 12, 15, 20, 30, 60] | None = None
    """Default: the model's own."""


def _folded(given: Any) -> Any:
    return given.lower() if isinstance(given, str) else given


def _weather_section(given: Any) -> Any:
    return given if isinstance(given, dict | WeatherFiles) else {"file": given}


def _measurements_section(given: Any) -> Any:
    return given if isinstance(given, dict | Measurements) else {"files": given}


def _periods_section(given: Any) -> Any:
    return {} if _folded(given) == "auto" else given


class Config(Section):
    """A calibration. Paths are relative to the config file."""

    model: ConfigPath
    """The building's IDF, HVAC and all."""
    weather: Annotated[
        WeatherFiles, BeforeValidator(_weather_section, json_schema_input_type=str | list[str] | WeatherFiles)
    ]
    timezone: ClockName
    """The building's clock: an IANA name, or a fixed offset such as UTC+1."""
    output: ConfigPath | None = None
    """The run folder. Default: runs/ and the config's name."""
    measurements: Annotated[
        Measurements,
        BeforeValidator(_measurements_section, json_schema_input_type=str | list[str] | Measurements),
    ]
    hvac: Annotated[Literal["never"] | Hvac, BeforeValidator(_folded)]
    periods: Annotated[
        Periods, BeforeValidator(_periods_section, json_schema_input_type=Literal["auto"] | Periods)
    ] = Field(default_factory=Periods)
    parameters: Annotated[Parameters, BeforeValidator(listed, json_schema_input_type=Family | Parameters)] = (
        "auto",
    )
    search: Search = Field(default_factory=Search)
    validation: Validation = Field(default_factory=Validation)
    simulation: Simulation = Field(default_factory=Simulation)
    meters: Meters | None = None
