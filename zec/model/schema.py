"""The EnergyPlus 25.2 data dictionary (IDD). A class is parsed only when it is asked for."""

import gzip
import io
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

VERSION = "25.2"

# A class name starts its line. So do a few field codes, such as "A1," and "N12;".
_HEADING = re.compile(r"\n(?:\\group +([^\r\n]+)| {0,2}(?![AN]\d)([A-Z][\w:-]*)[,;])")
_CODE_OR_TAG = re.compile(r"\\([\w-]+[<>]?):?[ \t]*([^\r\n]*)|![^\n]*|\b([AN])\d+[ \t]*[,;]")


@dataclass(frozen=True)
class FieldSpec:
    """What the dictionary says of one field. `tags` holds its lines, such as {"units": ["m"]}."""

    numeric: bool
    tags: Mapping[str, list[str]]

    def _first(self, *tags: str) -> str:
        return next((self.tags[tag][0] for tag in tags if tag in self.tags), "")

    @property
    def name(self) -> str:
        return self._first("field")

    @property
    def unit(self) -> str:
        return self._first("units")

    @property
    def default(self) -> str:
        return self._first("default")

    @property
    def integer(self) -> bool:
        return self._first("type").lower() == "integer"

    @property
    def minimum(self) -> float:
        return float(self._first("minimum", "minimum>") or "-inf")

    @property
    def maximum(self) -> float:
        return float(self._first("maximum", "maximum<") or "inf")

    @property
    def choices(self) -> list[str]:
        return self.tags.get("key", [])

    @property
    def points_to(self) -> list[str]:
        """The lists of names from which this field takes its value."""
        return self.tags.get("object-list", [])

    @property
    def listed_in(self) -> list[str]:
        """The lists of names to which this field adds its value."""
        return self.tags.get("reference", [])

    def allows(self, value: float) -> bool:
        """Whether the value lies within the limits, of which some are exclusive."""
        on_open_limit = ("minimum>" in self.tags and value == self.minimum) or (
            "maximum<" in self.tags and value == self.maximum
        )
        return self.minimum <= value <= self.maximum and not on_open_limit


def plain(field_name: str) -> str:
    """A field's name without letter case, spaces or signs, so that eppy's and epJSON's spellings match."""
    return re.sub(r"[\W_]+", "", field_name).lower()


@dataclass(frozen=True)
class Kind:
    """A class of IDF objects. Positions count fields from 0, after the class name."""

    name: str
    group: str
    text: str

    @cached_property
    def _parts(self) -> list[FieldSpec]:
        tags: dict[str, list[str]] = {}
        parts = [FieldSpec(False, tags)]
        for tag, value, code in _CODE_OR_TAG.findall(self.text):
            if code:
                tags = {}
                parts.append(FieldSpec(code == "N", tags))
            elif tag:
                tags.setdefault(tag.lower(), []).append(value.strip())
        return parts

    @property
    def tags(self) -> Mapping[str, list[str]]:
        return self._parts[0].tags

    @cached_property
    def fields(self) -> list[FieldSpec]:
        return self._parts[1:]

    @cached_property
    def repeats(self) -> range:
        """The positions of the first group of fields that may repeat without end; empty for most classes."""
        size = re.match(r"\d+", self.tags.get("extensible", [""])[0])
        first = next((at for at, spec in enumerate(self.fields) if "begin-extensible" in spec.tags), None)
        return range(first, first + int(size[0])) if size and first is not None else range(0)

    @cached_property
    def _positions(self) -> dict[str, int]:
        named = [(spec.name, at) for at, spec in enumerate(self.fields) if spec.name][::-1]
        return dict(named) | {plain(name): at for name, at in named}

    def find(self, field_name: str) -> int | None:
        """The position of a field, in any spelling of its name."""
        at = self._positions.get(field_name)
        return self._positions.get(plain(field_name)) if at is None else at

    def position(self, field_name: str) -> int:
        if (at := self.find(field_name)) is None:
            raise KeyError(f"{self.name} has no field '{field_name}'")
        return at

    def spec(self, position: int) -> FieldSpec:
        """The field at a position, also far into the repeating groups."""
        if self.repeats and (position >= len(self.fields) or not self.fields[position].name):
            position = self.repeats[(position - self.repeats.start) % len(self.repeats)]
        return self.fields[position]


def split_idd(text: str) -> dict[str, Kind]:
    """The classes of any version's dictionary, by lower-case name."""
    headings = list(_HEADING.finditer(text))
    ends = [heading.start() for heading in headings[1:]] + [len(text)]
    found, group = {}, ""
    for heading, end in zip(headings, ends, strict=True):
        if heading[1]:
            group = heading[1].strip()
        else:
            found[heading[2].lower()] = Kind(heading[2], group, text[heading.start(2) : end])
    return found


@cache
def kinds() -> Mapping[str, Kind]:
    """Every class of version 25.2, by lower-case name."""
    packed = files("zec.model").joinpath("idd/Energy+.idd.gz").read_bytes()
    return split_idd(gzip.decompress(packed).decode("latin-1"))


def find_kind(name: str) -> Kind | None:
    return kinds().get(name.lower())


def kind(name: str) -> Kind:
    return kinds()[name.lower()]


def eppy_model(text: str, extra_kinds: Iterable[str] = ()) -> Any:
    """An eppy IDF of 25.2 text. It knows only the classes in the text and `extra_kinds`, so it loads fast.

    Print it with `idfstr()`: it is set to eppy's fast layout.
    """
    from eppy.modeleditor import IDF

    objects = re.sub(r"![^\n]*", "", text).split(";")
    needed = {part.partition(",")[0].strip().lower() for part in objects} | {"version"}
    needed |= {name.lower() for name in extra_kinds}
    classes = "\n".join(f"\\group {k.group}\n{k.text}" for name, k in kinds().items() if name in needed)

    # eppy keeps the dictionary on the class, so each model gets a class of its own.
    class Model(IDF):
        iddname = idd_info = block = None

    Model.setiddname(io.StringIO(f"!IDD_Version {VERSION}.0\n{classes}"))
    model = Model(io.StringIO(text))
    model.outputtype = "nocomment"
    return model
