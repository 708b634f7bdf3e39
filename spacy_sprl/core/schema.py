"""The roles, the fields of a relation, and their closed sets of values."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple

ROLES_KEY = "sprl_roles"


class Role(StrEnum):
    TRAJECTOR = "TRAJECTOR"
    LANDMARK = "LANDMARK"
    SPATIAL_INDICATOR = "SPATIAL_INDICATOR"
    MOTION_INDICATOR = "MOTION_INDICATOR"
    PATH = "PATH"
    DIRECTION = "DIRECTION"
    DISTANCE = "DISTANCE"


ROLE_MEANINGS = {
    Role.TRAJECTOR: "The thing that is located, or that moves",
    Role.LANDMARK: "The thing that a trajector is located by",
    Role.SPATIAL_INDICATOR: "The words that link a trajector to its landmark",
    Role.MOTION_INDICATOR: "The word for a motion",
    Role.PATH: "Where a motion starts, passes or ends",
    Role.DIRECTION: "Which way a thing lies or moves",
    Role.DISTANCE: "How far a thing lies or moves",
}


class GeneralType(StrEnum):
    REGION = "REGION"
    DIRECTION = "DIRECTION"
    DISTANCE = "DISTANCE"


class RCC8(StrEnum):
    DC = "DC"
    EC = "EC"
    PO = "PO"
    EQ = "EQ"
    TPP = "TPP"
    NTPP = "NTPP"
    TPPI = "TPPI"
    NTPPI = "NTPPI"


class Orientation(StrEnum):
    LEFT = "LEFT"
    RIGHT = "RIGHT"
    FRONT = "FRONT"
    BEHIND = "BEHIND"
    ABOVE = "ABOVE"
    BELOW = "BELOW"


class FrameOfReference(StrEnum):
    INTRINSIC = "INTRINSIC"
    RELATIVE = "RELATIVE"
    ABSOLUTE = "ABSOLUTE"


class Modality(StrEnum):
    ACTUAL = "ACTUAL"
    COMMAND = "COMMAND"
    POSSIBLE = "POSSIBLE"


class Predicate(StrEnum):
    IN = "IN"
    CONTAINS = "CONTAINS"
    OUTSIDE = "OUTSIDE"
    ON = "ON"
    TOUCHES = "TOUCHES"
    AT = "AT"
    NEAR = "NEAR"
    FAR = "FAR"
    BETWEEN = "BETWEEN"
    OPPOSITE = "OPPOSITE"
    AROUND = "AROUND"
    ALONG = "ALONG"
    ACROSS = "ACROSS"
    FACES = "FACES"
    LEFT = "LEFT"
    RIGHT = "RIGHT"
    FRONT = "FRONT"
    BEHIND = "BEHIND"
    ABOVE = "ABOVE"
    BELOW = "BELOW"
    NORTH = "NORTH"
    EAST = "EAST"
    SOUTH = "SOUTH"
    WEST = "WEST"


class Field(NamedTuple):
    kind: type[Any]  # SPAN, an enum, float or bool
    plural: bool = False
    meaning: bool = False  # labelled and scored, and a source may leave it unlabelled


SPAN = tuple  # a record holds a span as a pair of offsets
ROLE_FIELDS = {
    Role.TRAJECTOR: "trajector",
    Role.LANDMARK: "landmark",
    Role.SPATIAL_INDICATOR: "spatial_indicator",
    Role.MOTION_INDICATOR: "motion_indicator",
    Role.PATH: "paths",
    Role.DIRECTION: "direction",
    Role.DISTANCE: "distance",
}
PLACE_FIELDS = ("source", "goal", "via")
# Every field, in the order of a table's columns, with what it holds. Tables, Spark, JSON, storage and scores follow
# this list. The two dataclasses declare the same names for type checkers, and a test holds them to it.
FIELDS: dict[str, Field] = {
    "trajector": Field(SPAN),
    "motion_indicator": Field(SPAN),
    "spatial_indicator": Field(SPAN),
    "landmark": Field(SPAN),
    "paths": Field(SPAN, plural=True),
    "direction": Field(SPAN),
    "distance": Field(SPAN),
    "implicit": Field(Role, plural=True),
    "general_type": Field(GeneralType),
    "source": Field(SPAN, meaning=True),
    "goal": Field(SPAN, meaning=True),
    "via": Field(SPAN, plural=True, meaning=True),
    "rcc8": Field(RCC8, meaning=True),
    "orientation": Field(Orientation, meaning=True),
    "frame_of_reference": Field(FrameOfReference, meaning=True),
    "meters": Field(float, meaning=True),
    "bearing": Field(float, meaning=True),
    "negated": Field(bool, meaning=True),
    "modality": Field(Modality, meaning=True),
    "predicates": Field(Predicate, plural=True),
    "score": Field(float),
}
SPAN_FIELDS = (*ROLE_FIELDS.values(), *PLACE_FIELDS)
PLURAL_FIELDS = tuple(name for name in SPAN_FIELDS if FIELDS[name].plural)
MEANING_FIELDS = tuple(name for name, field in FIELDS.items() if field.meaning)
NUMBER_FIELDS = tuple(name for name, field in FIELDS.items() if field.kind is float)
_ENUMS = {name: field.kind for name, field in FIELDS.items() if issubclass(field.kind, StrEnum)}
# One value of an enum, and a set of them.
CLOSED_FIELDS: dict[str, type[StrEnum]] = {name: kind for name, kind in _ENUMS.items() if not FIELDS[name].plural}
SET_FIELDS: dict[str, type[StrEnum]] = {name: kind for name, kind in _ENUMS.items() if FIELDS[name].plural}
# Beside the fields, tables and JSON name the entities that each argument mentions: key -> the argument's field.
ENTITY_KEYS = {f"{name}_entity": name for name in ("trajector", "landmark", *PLACE_FIELDS)}
# In order of precedence.
PIVOT_ROLES = (Role.MOTION_INDICATOR, Role.SPATIAL_INDICATOR, Role.DISTANCE, Role.DIRECTION)
IMPLICIT_ROLES = (Role.TRAJECTOR, Role.LANDMARK)


def field_spans(relation: Any, name: str) -> tuple[Any, ...]:
    """The spans in one field of a relation or of its record: none, one or several."""
    value = getattr(relation, name)
    if name in PLURAL_FIELDS:
        return value
    return () if value is None else (value,)


def role_spans(relation: Any) -> Iterator[tuple[Role, Any]]:
    """Each role of a relation or of its record, with the span that fills it."""
    for role, name in ROLE_FIELDS.items():
        for span in field_spans(relation, name):
            yield role, span


def usual_type(*, directed: bool, has_distance: bool) -> GeneralType:
    """The general type that the annotation guide gives a relation that states none."""
    if directed:
        return GeneralType.DIRECTION
    return GeneralType.DISTANCE if has_distance else GeneralType.REGION


def implied_type(relation: Any) -> GeneralType:
    """The usual type of a relation or of its record."""
    sides = (relation.motion_indicator, relation.direction, relation.orientation, relation.bearing)
    return usual_type(directed=any(side is not None for side in sides), has_distance=relation.distance is not None)
