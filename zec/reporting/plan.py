"""Floor plans from the zones' floors, coloured by error."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from zec.reporting import scales
from zec.reporting.checking import Checking

_STOREY_METRES = 1.8
"""Floors that lie less than this above a storey's lowest belong to it."""
_LETTER_WIDTH = 0.68
_SHORT_NAME = 12


@dataclass(frozen=True, eq=False)
class Room:
    """A zone's floors on one storey, in metres with north up."""

    name: str
    tag: str
    """Its name on the plan."""
    floors: list[np.ndarray]
    colour: str
    words: str
    """Its error, or why it has none."""

    def label(self, size: float) -> tuple[float, float, bool, list[str]]:
        """Where letters `size` metres high go, whether they are turned upright, and the lines that fit."""
        x, y, width, depth = max(map(_clear_space, self.floors), key=lambda space: space[2] * space[3])
        lines = [self.tag, self.words]
        turned = depth > width and width < size * _LETTER_WIDTH * max(map(len, lines))
        along, across = (depth, width) if turned else (width, depth)
        letters = int(along / (size * _LETTER_WIDTH))
        if across < size or letters < min(len(self.tag), 4):
            return x, y, turned, []
        lines = [shortened(self.tag, letters)]
        if len(self.words) <= letters and across > 2.4 * size:
            lines.append(self.words)
        elif len(both := f"{self.tag} · {self.words}") <= letters:
            lines = [both]
        return x, y, turned, lines


@dataclass(frozen=True)
class Plan:
    title: str
    rooms: list[Room]
    box: tuple[float, float, float, float]
    """West, south, width and depth: the same for all plans of a building."""


def plans(checking: Checking) -> list[Plan]:
    """The chosen model's errors on each storey that has a sensor. A single storey is shown before, too."""
    zones = checking.run.results["zones"]
    measured = {zone["name"] for zone in zones if zone["measured"]}
    storeys = {level: floors for level, floors in _storeys(zones).items() if measured & floors.keys()}
    if not storeys:
        return []
    corners = np.vstack(
        [floor for rooms in storeys.values() for floors in rooms.values() for floor in floors]
    )
    low, size = corners.min(axis=0), np.ptp(corners, axis=0)
    margin = max(0.01 * size.max(), 0.01)
    west, south, width, depth = np.r_[low - margin, size + 2 * margin].round(2).tolist()
    scale = scales.sizes(checking.tolerance)

    def plan(title: str, level: float, when: str) -> Plan:
        rooms = []
        for (name, floors), tag in zip(storeys[level].items(), _tags(list(storeys[level])), strict=True):
            error = checking.zone_errors[when].get(name, np.nan)
            words = (
                f"{error:.2f} K" if np.isfinite(error) else "not scored" if name in measured else "no sensor"
            )
            rooms.append(Room(name, tag, floors, scale.colour(error), words))
        return Plan(title, rooms, (west, south, width, depth))

    if len(storeys) == 1:
        return [plan("Uncalibrated", min(storeys), "before"), plan("Calibrated", min(storeys), "after")]
    return [plan(f"Floor at {round(level, 1) + 0:g} m", level, "after") for level in storeys]


def across(plans: list[Plan]) -> int:
    """How many plans stand side by side: fewer of a long building with many rooms."""
    if any(plan.box[2] > 2 * plan.box[3] and len(plan.rooms) > 8 for plan in plans):
        return 1 if len(plans) <= 4 else 2
    return 2 if len(plans) in (2, 4) else 3


def shortened(name: str, letters: int) -> str:
    """Cut in the middle, as the names of zones tend to differ at their ends."""
    if len(name) <= letters:
        return name
    start = (letters - 1) // 2
    return f"{name[:start]}…{name[len(name) - (letters - 1 - start) :]}"


def _tags(names: list[str]) -> list[str]:
    """Long names without the words that all start or end with, such as Block1: or _FLR_1."""
    if len(names) < 2 or max(map(len, names)) <= _SHORT_NAME:
        return names
    for _ in ("from the start", "from the end"):
        shared = _shared_start(names)
        names = [name[shared:][::-1] for name in names]
    return names


def _shared_start(names: list[str]) -> int:
    starts = (names[0][: gap.end()] for gap in re.finditer(r"[\W_]+", names[0]))
    shared = (start for start in starts if all(name[:-1].startswith(start) for name in names))
    return max(map(len, shared), default=0)


def _storeys(zones: list[dict[str, Any]]) -> dict[float, dict[str, list[np.ndarray]]]:
    """Each zone's outlines, by the height of the storey, from the lowest."""
    floors = [(zone["name"], np.array(floor)) for zone in zones for floor in zone["floors"] if len(floor) > 2]
    storeys: dict[float, dict[str, list[np.ndarray]]] = {}
    level = -np.inf
    for name, floor in sorted(floors, key=lambda named: named[1][:, 2].min()):
        if (height := float(floor[:, 2].min())) >= level + _STOREY_METRES:
            level = height
        storeys.setdefault(level, {}).setdefault(name, []).append(floor[:, :2])
    return storeys


def _clear_space(outline: np.ndarray) -> tuple[float, float, float, float]:
    """A point well inside an outline, even an L-shaped one, and the width and depth free around it."""
    x, _ = _widest_cut(outline, (outline[:, 1].min() + outline[:, 1].max()) / 2)
    y, depth = _widest_cut(outline[:, ::-1], x)
    x, width = _widest_cut(outline, y)
    return x, y, width, depth


def _widest_cut(outline: np.ndarray, y: float) -> tuple[float, float]:
    """The middle and the length of the longest piece of a level line that lies inside an outline."""
    start, end = outline, np.roll(outline, 1, axis=0)
    crossing = (start[:, 1] > y) != (end[:, 1] > y)
    if not crossing.any():
        return float(outline[:, 0].mean()), 0.0
    start, along = start[crossing], (end - start)[crossing]
    pieces = np.sort(start[:, 0] + along[:, 0] * (y - start[:, 1]) / along[:, 1]).reshape(-1, 2)
    left, right = pieces[np.diff(pieces).argmax()]
    return float(left + right) / 2, float(right - left)
