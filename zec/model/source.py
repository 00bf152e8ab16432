"""Read the user's IDF, and refuse by name what is not a whole model in a version that zec knows."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from zec.errors import InputError, suggestion
from zec.files import decode
from zec.model import schema, text, versions
from zec.model.layout import Layout, is_surface
from zec.model.text import Record
from zec.model.upgrade import parse_version
from zec.model.versions import Version

_SHOWN = 8
_ADVICE = "Check its commas and its semicolon, and that the model's Version is right."
UPDATER = "Bring the model up to date with IDFVersionUpdater, which comes with EnergyPlus."
_OTHER_FORMATS = (
    (r"\A\s*\{", "this is epJSON. Convert it to IDF with ConvertInputFormat, which comes with EnergyPlus."),
    (r"\A\s*<", "this is XML. Export the model from its program as an IDF."),
    (r"\A\s*OS:", "this is an OpenStudio model. Export it from OpenStudio as an IDF."),
    (
        r"\n[ \t]*##(?i:include|def|set1|if|fileprefix)",
        "this file holds macros (## lines). Expand it with EP-Macro, and give zec the IDF that results.",
    ),
)


def refuse(path: Path, problems: Sequence[str]) -> None:
    """Raise one error for all the problems, if there are any."""
    if len(problems) == 1:
        raise InputError(f"{path}: {problems[0]}")
    if problems:
        more = [f"and {len(problems) - _SHOWN} more."] if len(problems) > _SHOWN else []
        raise InputError("\n- ".join([f"{path}: {len(problems)} problems:", *problems[:_SHOWN], *more]))


def read_records(path: Path, content: bytes) -> tuple[list[Record], Version]:
    """The objects of an IDF as they are written, and its version."""
    source = decode(content, path)
    for pattern, message in _OTHER_FORMATS:
        if re.search(pattern, f"\n{source}"):
            raise InputError(f"{path}: {message}")
    try:
        records = text.parse(source)
    except text.CutOff as error:
        cause = "It is cut off, or not an IDF. Export the model again."
        raise InputError(f"{path}: {error}. {cause}") from error
    if not records:
        raise InputError(f"{path}: the file holds no EnergyPlus objects. Give the path of the model's IDF.")
    version = _version(path, records)
    first_of_kind = {record.kind.lower(): record for record in reversed(records)}
    refuse(path, [fault for r in reversed(first_of_kind.values()) if (fault := _class_fault(r, version))])
    for needed in ("Zone", "GlobalGeometryRules"):
        if needed.lower() not in first_of_kind:
            raise InputError(f"{path}: the model has no {needed} object. Give a whole building's IDF.")
    return records, version


def _version(path: Path, records: list[Record]) -> Version:
    stated = next((record.name for record in records if record.kind == "Version"), "")
    version = parse_version(stated)
    if version is None:
        raise InputError(
            f"{path}: the model does not state its version, and fields differ from one version to the next. "
            "Add a line such as 'Version, 9.4;' with the EnergyPlus version that it was made for."
        )
    if not versions.OLDEST <= version <= versions.NEWEST:
        remedy = (
            UPDATER if version < versions.OLDEST else f"Export the model for EnergyPlus {schema.VERSION}."
        )
        raise InputError(f"{path}: this is version {stated}, and zec reads 8.0 to {schema.VERSION}. {remedy}")
    return version


def _class_fault(record: Record, version: Version) -> str | None:
    name = record.kind.lower()
    if version < versions.REBUILT.get(name, versions.OLDEST):
        return f"zec cannot upgrade {record.label}. {UPDATER}"
    renamed = name in versions.RENAMED_KINDS and version < versions.RENAMED_KINDS[name][0]
    if renamed or name in versions.RETIRED or schema.find_kind(name):
        return None
    shown = " ".join(record.kind.split())[:60]
    hint = suggestion(shown, (kind.name for kind in schema.kinds().values()))
    hint = hint if hint.startswith("Did") else "Check the commas and semicolons there and just above."
    return f"line {record.line}: '{shown}' is not a class of EnergyPlus {version[0]}.{version[1]}. {hint}"


def field_faults(records: list[Record]) -> list[str]:
    """Signs, in 25.2 records, of a lost comma or semicolon, of a mistyped number or of a wrong Version."""
    faults = []
    for record in records:
        kind = schema.kind(record.kind)
        if not kind.repeats and any(field.value for field in record.fields[len(kind.fields) :]):
            faults.append(f"{record.label} has too many fields. {_ADVICE}")
            continue
        for at, (value, _) in enumerate(record.fields):
            if value and ("\n" in value or (kind.spec(at).numeric and not _is_number(value))):
                shown = " ".join(value.split())[:60]
                faults.append(f"{record.label}: '{shown}' does not fit '{kind.spec(at).name}'. {_ADVICE}")
                break
    return faults


def choice_faults(records: list[Record]) -> list[str]:
    """Fields that hold none of the words that they offer."""
    return [
        f"{record.label}: '{record[at]}' is not a choice of '{spec.name}'. "
        f"{suggestion(record[at], spec.choices)} {_ADVICE}"
        for record in records
        for at, spec, offered in _choices(record.kind)
        if record[at].lower() not in offered
    ]


@cache
def _choices(kind: str) -> list[tuple[int, schema.FieldSpec, set[str]]]:
    specs = enumerate(schema.kind(kind).fields)
    return [
        (at, spec, {"", *map(str.lower, spec.choices)})
        for at, spec in specs
        if spec.choices and not spec.numeric
    ]


def name_faults(kept: list[Record], unused: list[Record]) -> list[str]:
    """Constructions and materials that are named but not there."""
    known = [r.name for r in (*kept, *unused) if schema.kind(r.kind).group == "Surface Construction Elements"]
    folded = {name.lower() for name in known}
    named = [(record, name) for record in kept if record.kind == "Construction" for name in record.values[1:]]
    named += [(record, record["Construction Name"]) for record in kept if is_surface(record)]
    absent = {name: record for record, name in reversed(named) if name and name.lower() not in folded}
    return [
        f"{record.label} names '{name}', which is not in the model. {suggestion(name, known)}"
        for name, record in absent.items()
    ]


def zone_faults(layout: Layout) -> list[str]:
    """Zones that share a name, and surfaces in a zone that is not there."""
    zones = layout.all("Zone")
    first = {zone.name.lower(): zone for zone in reversed(zones)}
    faults = [
        f"{zone.label} has the same name as the zone on line {first[zone.name.lower()].line}. Rename one."
        for zone in zones
        if first[zone.name.lower()] is not zone
    ]
    for surface in layout.surfaces.values():
        if (
            schema.kind(surface.kind).find("Zone Name")
            and (name := surface["Zone Name"]).lower() not in first
        ):
            hint = suggestion(name, (zone.name for zone in zones))
            faults.append(f"{surface.label} lies in '{name}', which is not a zone. {hint}")
    return faults


def _is_number(value: str) -> bool:
    return text.to_number(value) is not None or value.lower() in ("autocalculate", "autosize")
