"""Annotations as plain character offsets. Files are read into these, and scores are computed on them."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any

from .schema import (
    CLOSED_FIELDS,
    NUMBER_FIELDS,
    PIVOT_ROLES,
    PLURAL_FIELDS,
    ROLE_FIELDS,
    SET_FIELDS,
    SPAN_FIELDS,
    Predicate,
    Role,
    role_spans,
)

Offsets = tuple[int, int]  # start and exclusive end
Cluster = tuple[Offsets, ...]  # the mentions of one thing, in text order


@dataclass(frozen=True)
class SpanRecord:
    """A role span. An implicit role, which SemEval XML lists as a span, has the offsets -1 and -1."""

    role: Role
    start: int
    end: int
    attrs: dict[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, kw_only=True)
class RelationRecord:
    """The fields of SpatialRelation, with offsets for spans. Unlike that, it may have no pivot."""

    trajector: Offsets | None = None
    landmark: Offsets | None = None
    spatial_indicator: Offsets | None = None
    motion_indicator: Offsets | None = None
    paths: tuple[Offsets, ...] = ()
    direction: Offsets | None = None
    distance: Offsets | None = None
    implicit: frozenset[Role] = frozenset()
    general_type: str | None = None
    score: float = 1.0
    source: Offsets | None = None
    goal: Offsets | None = None
    via: tuple[Offsets, ...] = ()
    rcc8: str | None = None
    orientation: str | None = None
    frame_of_reference: str | None = None
    meters: float | None = None
    bearing: float | None = None
    negated: bool = False
    modality: str | None = None  # None is unlabelled
    predicates: frozenset[Predicate] | None = None  # None: they follow from the words, see `relation_predicates`
    # Meaning fields that the source does not label, so that their emptiness teaches and proves nothing.
    unlabelled: frozenset[str] = frozenset()
    # The attributes as the source file has them.
    attrs: dict[str, str] = field(default_factory=dict, hash=False)

    @property
    def pivot_role(self) -> Role | None:
        return next((role for role in PIVOT_ROLES if getattr(self, ROLE_FIELDS[role]) is not None), None)

    @property
    def pivot(self) -> Offsets | None:
        return next(filter(None, _PIVOT_FIELDS(self)), None)

    def all_spans(self) -> list[Offsets]:
        values = vars(self)
        return [
            span
            for name in SPAN_FIELDS
            if (value := values[name])
            for span in (value if name in PLURAL_FIELDS else (value,))
        ]

    def mapped_spans(self, convert: Callable[[Offsets], Any]) -> dict[str, Any]:
        """The span fields that are filled, with `convert` applied to each span."""
        return {
            name: tuple(map(convert, value)) if name in PLURAL_FIELDS else convert(value)
            for name in SPAN_FIELDS
            if (value := getattr(self, name))
        }

    def moved(self, move: Callable[[Offsets], Offsets]) -> "RelationRecord":
        return replace(self, **self.mapped_spans(move))

    def to_data(self, shift: int = 0) -> dict[str, Any]:
        """The fields that differ from their defaults, as data that msgpack and JSON can hold."""
        data = {name: value for name, value in vars(self).items() if value != _DEFAULTS[name]}
        for name, value in data.items():
            if name in SPAN_FIELDS:
                data[name] = _shifted(name, value, shift)
            elif name in CLOSED_FIELDS:
                data[name] = str(value)
            elif name in NUMBER_FIELDS:
                data[name] = float(value)
            elif isinstance(value, frozenset):
                data[name] = sorted(map(str, value))
        return data

    @classmethod
    def from_data(cls, data: dict[str, Any], shift: int = 0) -> "RelationRecord":
        values = dict(data)
        for name, value in data.items():
            if name in SPAN_FIELDS:
                values[name] = _shifted(name, value, shift)
            elif name in SET_FIELDS:
                values[name] = frozenset(map(SET_FIELDS[name], value))
            elif name == "unlabelled":
                values[name] = frozenset(value)
        return cls(**values)


_DEFAULTS = vars(RelationRecord())
_PIVOT_FIELDS = attrgetter(*(ROLE_FIELDS[role] for role in PIVOT_ROLES))


def _shifted(name: str, value: Any, by: int) -> Any:
    if name in PLURAL_FIELDS:
        return tuple((start + by, end + by) for start, end in value)
    return value[0] + by, value[1] + by


@dataclass
class Record:
    """A text with its annotations. `name` says where it came from, for messages and file names."""

    text: str
    spans: list[SpanRecord] = field(default_factory=list)
    relations: list[RelationRecord] = field(default_factory=list)
    name: str = field(default="", compare=False)
    meta: dict[str, Any] = field(default_factory=dict)
    entities: list[Cluster] = field(default_factory=list)

    @classmethod
    def from_relations(cls, text: str, relations: Iterable[RelationRecord], name: str = "") -> "Record":
        """A record whose role spans are those of its relations."""
        relations = list(relations)
        spans = {(span, role) for relation in relations for role, span in role_spans(relation)}
        return cls(text, [SpanRecord(role, *span) for span, role in sorted(spans)], relations, name)

    def to_data(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "spans": [(str(span.role), span.start, span.end, span.attrs) for span in self.spans],
            "relations": [relation.to_data() for relation in self.relations],
            "name": self.name,
            "meta": packable(self.meta),
            "entities": self.entities,
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Record":
        spans = [SpanRecord(Role(role), *rest) for role, *rest in data["spans"]]
        relations = [RelationRecord.from_data(relation) for relation in data["relations"]]
        entities = [tuple(map(tuple, cluster)) for cluster in data.get("entities", ())]
        return cls(data["text"], spans, relations, data["name"], data["meta"], entities)


def packable(meta: dict[str, Any]) -> dict[str, Any]:
    """A user's fields as msgpack can hold them. It has no integer over 64 bits, so such an id is kept as its digits."""
    return json.loads(json.dumps(meta), parse_int=lambda digits: int(digits) if abs(int(digits)) < 2**63 else digits)
