"""The roles, the fields of a relation, and their closed sets of values."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any

ROLES_KEY = "sprl_roles"


class Role(StrEnum):
    TRAJECTOR = "TRAJECTOR"
    LANDMARK = "LANDMARK"
    SPATIAL_INDICATOR = "SPATIAL_INDICATOR"
    MOTION_INDICATOR = "MOTION_INDICATOR"
    PATH = "PATH"
    DIRECTION = "DIRECTION"
    DISTANCE = "DISTANCE"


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


# SpatialRelation and RelationRecord share these field names.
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
SPAN_FIELDS = (*ROLE_FIELDS.values(), *PLACE_FIELDS)
PLURAL_FIELDS = ("paths", "via")
CLOSED_FIELDS: dict[str, type[StrEnum]] = {
    "general_type": GeneralType,
    "rcc8": RCC8,
    "orientation": Orientation,
    "frame_of_reference": FrameOfReference,
    "modality": Modality,
}
MEANING_FIELDS = (*PLACE_FIELDS, "rcc8", "orientation", "frame_of_reference", "meters", "bearing", "negated")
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
