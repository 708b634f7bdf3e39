"""The general type and the meaning fields, as attributes of a RELATION element."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from enum import StrEnum
from typing import Any

from ..core.records import RelationRecord
from ..core.schema import MEANING_FIELDS, RCC8, FrameOfReference, GeneralType, Modality, Orientation, Predicate

ATTRIBUTES = (
    "general_type",
    "specific_type",
    "RCC8_value",
    "relative_value",
    "absolute_value",
    "FoR",
    "modality",
    "predicates",
)
# RCC8 names differ by one letter, so a near match would be a guess.
_RCC8_SPELLINGS = {"NTPP-1": RCC8.NTPPI, "TPP-1": RCC8.TPPI, "NTTP": RCC8.NTPP, **RCC8.__members__}
_COMPASS = dict(zip(range(0, 360, 45), ("North", "NE", "East", "SE", "South", "SW", "West", "NW"), strict=True))


def read_labels(attrs: dict[str, str], warn: Callable[[str], None], *, msprl: bool) -> dict[str, Any]:
    """Fields for a RelationRecord. Of a double value such as "TPP/EQ", the first counts."""
    fine_value = _words(attrs.get("RCC8_value", ""))
    side = fine_value if msprl else _words(attrs.get("relative_value", ""))
    values: dict[str, Any] = {
        "rcc8": next((_RCC8_SPELLINGS[word] for word in fine_value if word in _RCC8_SPELLINGS), None),
        "orientation": _closest(side, Orientation),
        "frame_of_reference": _closest(_words(attrs.get("FoR", "")), FrameOfReference),
    }
    labelled = {name for name, value in values.items() if value}
    if side == ["OTHER"]:  # says that it is none of the six sides
        labelled.add("orientation")
    # mSpRL's fine value is free text, such as "close".
    closed = {} if msprl else {"RCC8_value": "rcc8", "relative_value": "orientation"}
    for attribute, name in {**closed, "FoR": "frame_of_reference"}.items():
        if _words(attrs.get(attribute, "")) and name not in labelled:
            warn(f"unknown {attribute} {attrs[attribute]!r}")
    general_type = attrs.get("general_type", "").strip().upper() or None
    if general_type and general_type not in GeneralType.__members__:
        warn(f"general_type {attrs['general_type']!r} is not one of {', '.join(GeneralType)}")
    unlabelled = frozenset(MEANING_FIELDS) - labelled - {"modality"}  # which None marks as unlabelled
    return {**values, **_own_labels(attrs, warn), "general_type": general_type, "unlabelled": unlabelled}


def _own_labels(attrs: dict[str, str], warn: Callable[[str], None]) -> dict[str, Any]:
    """The attributes that the public corpora do not have."""
    values: dict[str, Any] = {}
    try:
        if modality := attrs.get("modality", "").strip():
            values["modality"] = Modality(modality.upper())
        if "predicates" in attrs:
            values["predicates"] = frozenset(map(Predicate, _words(attrs["predicates"])))
    except ValueError as error:
        warn(str(error))
    return values


def label_attributes(relation: RelationRecord, *, msprl: bool) -> dict[str, str]:
    general_type, rcc8, side = (str(v or "") for v in (relation.general_type, relation.rcc8, relation.orientation))
    attrs = {
        "general_type": general_type,
        "specific_type": _specific_type(relation),
        "FoR": (relation.frame_of_reference or "").lower(),
    }
    if relation.modality is not None:
        attrs["modality"] = str(relation.modality)
    if relation.predicates is not None:
        attrs["predicates"] = ",".join(sorted(relation.predicates))
    if msprl:
        attrs["general_type"] = general_type.lower()
        attrs["specific_type"] = attrs["specific_type"].lower().replace("rcc8", "RCC8")
        return {**attrs, "RCC8_value": "/".join(filter(None, (rcc8, side.lower())))}
    return {
        **attrs,
        "RCC8_value": rcc8.replace("PPI", "PP-1"),
        "relative_value": side,
        "absolute_value": next((point for degrees, point in _COMPASS.items() if degrees == relation.bearing), ""),
    }


def _specific_type(relation: RelationRecord) -> str:
    if relation.general_type == GeneralType.DISTANCE:
        return "QUALITATIVE" if relation.meters is None else "QUANTITATIVE"
    if relation.general_type == GeneralType.DIRECTION:
        return "RELATIVE" if relation.bearing is None else "ABSOLUTE"
    return "RCC8" if relation.general_type == GeneralType.REGION else ""


def _words(value: str) -> list[str]:
    return re.findall(r"[A-Z0-9-]+", value.upper())


def _closest(words: list[str], choices: type[StrEnum]) -> StrEnum | None:
    matches = (match for word in words for match in get_close_matches(word, list(choices), n=1, cutoff=0.8))
    return next(map(choices, matches), None)
