"""A config with its model and its measurements read."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from zec.bench import Bench
from zec.config.settings import Config
from zec.engine.cache import Engine
from zec.inputs.campaign import Campaign, load_campaign
from zec.inputs.periods import Period
from zec.model.building import Building, load_building
from zec.search.course import Course
from zec.search.probes import Layout


def steps_per_hour(config: Config, building: Building) -> int:
    return config.simulation.steps_per_hour or building.steps_per_hour


@dataclass(frozen=True, eq=False)
class Project:
    config: Config
    building: Building
    campaign: Campaign

    @classmethod
    def load(cls, config: Config, files_folder: Path | None = None, checking_only: bool = False) -> Self:
        building = load_building(config.model, files_folder)
        zones = [zone.name for zone in building.zones]
        campaign = load_campaign(config, zones, steps_per_hour(config, building), checking_only=checking_only)
        return cls(config, building, campaign)

    @property
    def columns(self) -> list[int]:
        """Where the measured zones stand among all."""
        return [self.campaign.zones.index(zone) for zone in self.campaign.measured]

    @property
    def volumes(self) -> list[float]:
        """The measured zones' weights in the building's mean temperature."""
        return [self.building.zones[at].volume * self.building.zones[at].multiplier for at in self.columns]

    @property
    def layout(self) -> Layout:
        return Layout(self.campaign.measured, {zone.name: zone.neighbours for zone in self.building.zones})

    def course(self, period: Period) -> Course:
        window = self.campaign.window(period)
        return Course.of(window, self.columns, self.campaign.steps_per_hour, self.config.search.denoise)

    def bench(self, engine: Engine) -> Bench:
        campaign, operative = self.campaign, self.config.measurements.kind == "operative"
        return Bench(
            engine, campaign.weather, campaign.zones, campaign.measured, campaign.steps_per_hour, operative
        )
