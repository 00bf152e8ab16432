"""Which channels a name stands for: a column, a file, a sheet, a title, or 'file: column'."""

import re
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache

import pandas as pd

from zec.errors import InputError, suggestion
from zec.inputs.channels import Channel
from zec.inputs.names import plain, words
from zec.inputs.series import agree, in_celsius, join, origin
from zec.inputs.units import is_temperature, without_quantity, without_unit

# What a download adds to a logger's name: a date, a part or a copy number.
_DOWNLOAD = re.compile(
    r"(?:[ _-]+(?:20\d\d[-_. ]?[01]\d.*|\d\d[-_.]\d\d[-_.]20\d\d.*|part ?\d+"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember)?(?:[ _-]?20\d\d)?)"
    r"| ?\(\d+\))$|^20\d\d[-_.]?[01]\d(?:[-_.]?\d\d)?[ _-]+",
    re.I,
)


def _bare(name: str) -> str:
    return words(without_unit(name))


def _file_names(channel: Channel) -> list[str]:
    path = channel.path
    return [path.name, path.stem, f"{path.parent.name}/{path.name}", _DOWNLOAD.sub("", path.stem)]


def _table_names(channel: Channel) -> list[str]:
    both = [f"{channel.path.name}: {title}" for title in channel.titles[:1]]
    return [*_file_names(channel), *channel.titles, *both]


def quantity(channel: Channel) -> bool | None:
    """Whether a channel is a room temperature; None if nothing tells."""
    said = [is_temperature(name, channel.unit) for name in (channel.name, *channel.labels[:1])]
    return said[0] if said[0] is not None else said[-1]


def temperatures(channels: Iterable[Channel]) -> list[Channel]:
    """Those that are temperatures, or else those that may be."""
    kinds = [(channel, quantity(channel)) for channel in channels]
    return [c for c, kind in kinds if kind] or [
        c for c, kind in kinds if kind is None and c.values.notna().any()
    ]


class Catalogue:
    """The channels of all files, by every name that a user may give them."""

    def __init__(self, channels: Sequence[Channel]) -> None:
        self.channels = channels
        self._index = cache(self._build_index)

    def _build_index(
        self, names: Callable[[Channel], Iterable[str]], same: Callable[[str], str]
    ) -> dict[str, list[Channel]]:
        index: dict[str, list[Channel]] = {}
        for channel in self.channels:
            for key in {same(name) for name in names(channel)} - {""}:
                index.setdefault(key, []).append(channel)
        return index

    def columns(self, name: str) -> list[Channel]:
        """The channels whose own column has this name, which may follow its file's and a colon."""
        for same in (str, plain, words, _bare):
            if found := self._index(_own_name, same).get(same(name)):
                return found
        for colon in re.finditer(":", name):
            table, column = name[: colon.start()].strip(), name[colon.end() :].strip()
            if (within := self._tables(table)) and (found := Catalogue(within).named(column)):
                return found
        return []

    def named(self, name: str, *, for_zone: bool = False) -> list[Channel]:
        """The channels that a name stands for. A zone's name never stands for a humidity or the like."""
        found = self.columns(name)
        if for_zone:
            found = [
                channel
                for channel in found
                if quantity(channel) is not False or plain(channel.name) == plain(name)
            ]
        if found:
            return found if len({channel.name for channel in found}) == 1 else temperatures(found) or found
        for names, same in ((_own_name, without_quantity), (_labels, words), (_labels, without_quantity)):
            if found := temperatures(self._index(names, same).get(words(name), [])):
                return found
        return temperatures(self._tables(name))

    def _tables(self, name: str) -> list[Channel]:
        if "*" in name:
            return [
                c
                for c in self.channels
                if any(fnmatchcase(plain(own), plain(name)) for own in _file_names(c))
            ]
        for same in (words, without_quantity):
            if found := self._index(_table_names, same).get(words(name)):
                return found
        return []

    def address(self, channel: Channel) -> str:
        """A name that stands for this channel and for no other."""
        namesakes = self._index(_own_name, plain)[plain(channel.name)]
        return channel.name if len(namesakes) == 1 else f"{origin(channel, namesakes)}: {channel.name}"

    def require(self, name: str, key: str) -> list[Channel]:
        """As `named`, but a name that stands for nothing is the user's error in the config's `key`."""
        if not (found := self.named(name)):
            known = [self.address(channel) for channel in self.channels]
            raise InputError(
                f"{key}: there is no column '{name}' in {self.files()}. {suggestion(name, known)}"
            )
        return found

    def is_one_sensor(self, found: Sequence[Channel]) -> bool:
        """Whether channels are one column, or its continuation in other files."""
        if len({(channel.path, channel.titles) for channel in found}) < len(found):
            return False
        return agree([in_celsius(channel).values for channel in found])

    def sensor(self, name: str, found: Sequence[Channel], key: str) -> pd.Series:
        """The channels that a name stands for as one series, unless they are several sensors."""
        if self.is_one_sensor(found):
            return join(found)
        choices = ", ".join(f"'{self.address(channel)}'" for channel in found[:6]) + (
            ", …" if len(found) > 6 else ""
        )
        raise InputError(
            f"{key}: '{name}' fits several sensors in {self.files()}: {choices}. "
            "Name one of them, or list those to combine."
        )

    def files(self) -> str:
        """The files, for a message."""
        paths = list(dict.fromkeys(str(channel.path) for channel in self.channels))
        return paths[0] + (f" and {len(paths) - 1} more file(s)" if len(paths) > 1 else "")


def _own_name(channel: Channel) -> list[str]:
    return [channel.name]


def _labels(channel: Channel) -> tuple[str, ...]:
    return channel.labels


def zone_named(name: str, zones: Sequence[str], key: str) -> str:
    """The model's spelling of a zone that the config's `key` names."""
    for same in (str, plain, words):
        if len(found := [zone for zone in zones if same(zone) == same(name)]) == 1:
            return found[0]
    raise InputError(f"{key}: the model has no zone '{name}'. {suggestion(name, zones)}")


def like_zones(catalogue: Catalogue, zones: Sequence[str]) -> dict[str, list[Channel]]:
    """The channels named like each zone. One that fits two goes to neither, unless spelled as one."""
    found = {zone: catalogue.named(zone, for_zone=True) for zone in zones if "*" not in zone}
    claims: dict[Channel, int] = {}
    for channel in (channel for own in found.values() for channel in own):
        claims[channel] = claims.get(channel, 0) + 1
    sure = {
        zone: [c for c in own if claims[c] == 1 or plain(zone) in (plain(c.name), without_unit(c.name))]
        for zone, own in found.items()
    }
    return {zone: own for zone, own in sure.items() if own}
