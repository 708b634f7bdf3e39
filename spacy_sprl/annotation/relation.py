"""SpatialRelation."""

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

from spacy.tokens import Doc, Span

from ..core.records import RelationRecord
from ..core.schema import (
    CLOSED_FIELDS,
    FIELDS,
    NUMBER_FIELDS,
    PIVOT_ROLES,
    PLURAL_FIELDS,
    RCC8,
    ROLE_FIELDS,
    SPAN_FIELDS,
    FrameOfReference,
    GeneralType,
    Modality,
    Orientation,
    Predicate,
    Role,
    field_spans,
    implied_type,
)
from ..meaning.predicates import relation_predicates
from .anchored import covering
from .mentions import entity_index


class Derived(frozenset[Predicate]):
    """Predicates that were worked out and not given, so that `dataclasses.replace` works them out anew."""

    def __repr__(self) -> str:
        return repr(frozenset(self))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SpatialRelation:
    """One static or dynamic spatial relation between spans of a Doc.

    It needs a motion indicator, a spatial indicator, a distance or a direction. Equality and hash
    use character offsets and fields, and ignore the Doc and `score`.
    """

    trajector: Span | None = None
    landmark: Span | None = None
    spatial_indicator: Span | None = None
    motion_indicator: Span | None = None
    paths: tuple[Span, ...] = ()
    direction: Span | None = None
    distance: Span | None = None
    implicit: frozenset[Role] = frozenset()
    general_type: GeneralType = None  # type: ignore[assignment]  # left out, it follows from the roles
    score: float = 1.0
    source: Span | None = None
    goal: Span | None = None
    via: tuple[Span, ...] = ()
    rcc8: RCC8 | None = None
    orientation: Orientation | None = None
    frame_of_reference: FrameOfReference | None = None
    meters: float | None = None
    bearing: float | None = None
    negated: bool = False
    modality: Modality | None = None
    predicates: frozenset[Predicate] = Derived()  # left out, they follow from the words and the other fields

    def __post_init__(self) -> None:
        clean: dict[str, Any] = {name: tuple(getattr(self, name)) for name in PLURAL_FIELDS}
        vars(self).update(clean)
        self._check_spans()
        for name in PLURAL_FIELDS:
            clean[name] = tuple(sorted(clean[name], key=_offsets))
        for name, choices in CLOSED_FIELDS.items():
            if (value := getattr(self, name)) is not None:
                clean[name] = choices(value)
        if self.general_type is None:
            clean["general_type"] = implied_type(self)
        for name in NUMBER_FIELDS:
            if (value := getattr(self, name)) is not None:
                clean[name] = float(value)
        clean["implicit"] = frozenset(map(Role, self.implicit))
        clean["negated"] = bool(self.negated)
        vars(self).update(clean)
        self._check_values()
        vars(self)["predicates"] = self._predicates()

    def _predicates(self) -> frozenset[Predicate]:
        if isinstance(self.predicates, str):
            raise TypeError(f"predicates takes a set, such as {{{str(self.predicates)!r}}}, not one string.")
        if self.predicates is not None and not isinstance(self.predicates, Derived):
            return frozenset(map(Predicate, self.predicates))
        spans = [span for name in SPAN_FIELDS for span in field_spans(self, name)]
        words = self.pivot.doc[min(span.start for span in spans) : max(span.end for span in spans)]
        return Derived(relation_predicates(to_record(self, words.start_char), words.text))

    def _check_spans(self) -> None:
        for name in SPAN_FIELDS:
            for span in field_spans(self, name):
                if not isinstance(span, Span):
                    raise TypeError(f"{name} takes Span objects such as doc[2:4], not {type(span).__name__}.")
                if not len(span):
                    raise ValueError(f"{name} is an empty span. Use None for a role that is absent.")
        doc = self.pivot.doc
        if any(span.doc is not doc for name in SPAN_FIELDS for span in field_spans(self, name)):
            raise ValueError("The spans of a relation must all belong to one Doc.")

    def _check_values(self) -> None:
        if not 0 <= self.score <= 1:
            raise ValueError(f"score must be from 0 to 1, not {self.score}.")
        if self.bearing is not None and not 0 <= self.bearing < 360:
            raise ValueError(f"bearing must be from 0 up to 360, not {self.bearing}.")
        if self.meters is not None and not 0 <= self.meters < float("inf"):
            raise ValueError(f"meters must be a finite number, 0 or more, not {self.meters}.")
        for role in self.implicit:
            if field_spans(self, ROLE_FIELDS[role]):
                raise ValueError(f"{role} cannot be implicit and have a span.")

    @property
    def pivot(self) -> Span:
        """The motion indicator, else the spatial indicator, else the distance, else the direction."""
        for role in PIVOT_ROLES:
            if (span := getattr(self, ROLE_FIELDS[role])) is not None:
                return span
        raise ValueError("A relation needs a motion_indicator, spatial_indicator, distance or direction.")

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data: a key for each field, and the names of each argument's entities.

        Spans have `text`, and `start` and `end` in characters.
        """
        data = {name: _plain(getattr(self, name)) for name in (*_FIELD_NAMES, "pivot")}
        return data | entity_index(self.pivot.doc).of_arguments(self)

    def _identity(self) -> tuple[Any, ...]:
        return tuple(
            tuple(map(_offsets, field_spans(self, name))) if name in SPAN_FIELDS else getattr(self, name)
            for name in _FIELD_NAMES
            if name != "score"
        )

    def __eq__(self, other: object) -> bool:
        return self._identity() == other._identity() if isinstance(other, SpatialRelation) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        shown = []
        for name in _FIELD_NAMES:
            value = _plain(getattr(self, name))
            if name in SPAN_FIELDS and value:
                value = [span["text"] for span in value] if name in PLURAL_FIELDS else value["text"]
            if value or isinstance(value, float):
                shown.append(f"{name}={round(value, 2) if name == 'score' else value!r}")
        return f"SpatialRelation({', '.join(shown)})"


_FIELD_NAMES = tuple(field.name for field in fields(SpatialRelation))


def to_record(relation: SpatialRelation, origin: int = 0) -> RelationRecord:
    """The relation as character offsets, counted from `origin`."""
    values = {name: getattr(relation, name) for name in _FIELD_NAMES}
    for name in SPAN_FIELDS:
        if spans := tuple((span.start_char - origin, span.end_char - origin) for span in field_spans(relation, name)):
            values[name] = spans if name in PLURAL_FIELDS else spans[0]
    if isinstance(relation.predicates, Derived):
        values["predicates"] = None
    return RelationRecord(**values)


def from_record(record: RelationRecord, doc: Doc, text: str) -> SpatialRelation:
    """A stored relation on `doc`, whose text is `text`. Spans widen to whole tokens."""
    # A stored record has passed the constructor's checks, which would cost more than all the rest.
    relation = object.__new__(SpatialRelation)
    values, stored = vars(relation), vars(record)
    for name in _FIELD_NAMES:
        if (value := stored[name]) is None or value == ():
            values[name] = value
        elif name in PLURAL_FIELDS:
            values[name] = tuple(sorted((covering(doc, span) for span in value), key=_offsets))
        elif name in SPAN_FIELDS:
            values[name] = covering(doc, value)
        else:
            values[name] = value if FIELDS[name].plural else FIELDS[name].kind(value)
    if record.general_type is None:
        values["general_type"] = implied_type(record)
    if record.predicates is None:
        values["predicates"] = Derived(relation_predicates(record, text))
    return relation


def _offsets(span: Span) -> tuple[int, int]:
    return span.start_char, span.end_char


def _plain(value: Any) -> Any:
    if isinstance(value, Span):
        return {"text": value.text, "start": value.start_char, "end": value.end_char}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, frozenset):
        return sorted(map(str, value))
    return str(value) if isinstance(value, StrEnum) else value
