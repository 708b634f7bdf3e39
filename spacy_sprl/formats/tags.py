"""The span and RELATION elements that SemEval XML and mSpRL XML share."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from ..core.errors import DataError, DataWarning
from ..core.records import Offsets, Record, RelationRecord, SpanRecord
from ..core.schema import ROLE_FIELDS, Role, field_spans
from . import labels
from .xml_text import words

_IMPLICIT = (-1, -1)
_ROLES = {tag: role for role in Role for tag in (role, role.replace("_", ""))}
# Role -> the prefix of its spans' ids, and the attributes of a relation that can name them.
_IDS = {
    Role.TRAJECTOR: ("T", ["trajector_id"]),
    Role.LANDMARK: ("L", ["landmark_id"]),
    Role.SPATIAL_INDICATOR: ("S", ["spatial_indicator_id"]),
    Role.MOTION_INDICATOR: ("M", ["motion_id"]),
    Role.PATH: ("P", ["path_id"]),
    Role.DIRECTION: ("DIR", ["direction_id"]),
    Role.DISTANCE: ("DIS", ["quantitative_value", "qualitative_value", "distance_id"]),
}
_DERIVED = {*labels.ATTRIBUTES, *(attribute for _, attributes in _IDS.values() for attribute in attributes)}


def read_tags(elements: Iterable[Element], text: str, name: str, *, msprl: bool) -> Record:
    def warn(message: str) -> None:
        warnings.warn(f"{name}: {message}.", DataWarning, stacklevel=2)

    record = Record(text, name=name)
    by_id: dict[str, SpanRecord] = {}
    relations = []
    for element in elements:
        if element.tag == "RELATION":
            relations.append(element.attrib)
            continue
        span = _read_span(element, text, name, warn)
        record.spans.append(span)
        if _id(span) and by_id.setdefault(_id(span), span) is not span:
            warn(f"the id {_id(span)} is used twice; relations get the first span")
    record.relations = [_read_relation(attrs, by_id, warn, msprl) for attrs in relations]
    return record


def _id(annotation: SpanRecord | RelationRecord) -> str:
    return annotation.attrs.get("id", "").strip()


def _read_span(element: Element, text: str, name: str, warn: Callable[[str], None]) -> SpanRecord:
    if element.tag not in _ROLES:
        raise DataError(f"{name}: unknown label <{element.tag}>; the labels are {', '.join(Role)} and RELATION.")
    attrs = dict(element.attrib)
    what = f"{element.tag} {attrs.get('id', '')}".strip()
    given = attrs.pop("start", ""), attrs.pop("end", "")
    if not all(re.fullmatch(r"\s*-?[0-9]{1,9}\s*", offset) for offset in given):
        raise DataError(f"{name}: {what} has bad offsets: start={given[0]!r} and end={given[1]!r} must be integers.")
    start, end = map(int, given)
    if (start, end) != _IMPLICIT:
        if not 0 <= start < end <= len(text):
            raise DataError(f"{name}: {what} has bad offsets: {start} to {end}, in a text of {len(text)} characters.")
        if "text" in attrs and words(attrs["text"]) != words(text[start:end]):
            warn(f"{what} has text={attrs['text']!r}, but its offsets {start} to {end} give {text[start:end]!r}")
    return SpanRecord(_ROLES[element.tag], start, end, attrs)


def _read_relation(
    attrs: dict[str, str], by_id: dict[str, SpanRecord], report: Callable[[str], None], msprl: bool
) -> RelationRecord:
    def warn(message: str) -> None:
        report(f"relation {attrs.get('id', 'with no id')}: {message}")

    values: dict[str, Any] = labels.read_labels(attrs, warn, msprl=msprl)
    implicit = set()
    for role, name in ROLE_FIELDS.items():
        named = list(dict.fromkeys(_named_spans(role, attrs, by_id, warn)))
        explicit = [span for span in named if span != _IMPLICIT]
        if named and not explicit:
            implicit.add(role)
        elif role == Role.PATH:
            values[name] = tuple(sorted(explicit))
        elif explicit:
            values[name] = explicit[0]
            if len(explicit) > 1:
                warn(f"it names {len(explicit)} {role} spans; the first is used")
    return RelationRecord(**values, implicit=frozenset(implicit), attrs=dict(attrs))


def _named_spans(
    role: Role, attrs: dict[str, str], by_id: dict[str, SpanRecord], warn: Callable[[str], None]
) -> Iterator[Offsets]:
    for attribute in _IDS[role][1]:
        for span_id in filter(None, map(str.strip, attrs.get(attribute, "").split(","))):
            if (span := by_id.get(span_id)) is None:
                warn(f"{attribute} has the dangling id {span_id!r}, which no span has")
                continue
            if span.role != role:
                warn(f"{attribute} names {span_id}, which is a {span.role}")
            yield span.start, span.end


class TagWriter:
    """Adds the annotations of records to one file. Ids are kept, and new ones are unique in the file."""

    def __init__(self, records: list[Record], *, msprl: bool) -> None:
        self._msprl = msprl
        self._numbers = count(1)
        # Dangling ids are reserved too, or a new span could give one a meaning.
        self._taken = {_id(span) for record in records for span in record.spans} | {
            word.strip()
            for record in records
            for relation in record.relations
            for value in relation.attrs.values()
            for word in value.split(",")
        }

    def add(self, parent: Element, record: Record) -> None:
        spans = [span if span.attrs else self._new_span(span, record.text) for span in record.spans]
        by_id = {_id(span): span for span in reversed(spans) if _id(span)}
        ids = {(span.role, span.start, span.end): key for key, span in by_id.items() if "," not in key}

        def span_id(role: Role, start: int, end: int) -> str:
            if (role, start, end) not in ids:
                spans.append(self._new_span(SpanRecord(role, start, end), record.text))
                ids[role, start, end] = _id(spans[-1])
            return ids[role, start, end]

        # The source's own attributes are written for as long as they still say what the fields say.
        relations = [
            relation.attrs
            if relation.attrs and _read_relation(relation.attrs, by_id, lambda _: None, self._msprl) == relation
            else self._relation_attributes(relation, span_id)
            for relation in record.relations
        ]
        for span in spans:
            tag = span.role.replace("_", "") if self._msprl else str(span.role)
            first = {"id": span.attrs["id"]} if "id" in span.attrs else {}
            attrs = {**first, "start": str(span.start), "end": str(span.end), **span.attrs}
            SubElement(parent, tag, attrs)
        for attrs in relations:
            SubElement(parent, "RELATION", attrs)

    def _new_id(self, prefix: str) -> str:
        return next(new for number in self._numbers if (new := f"{prefix}{number}") not in self._taken)

    def _new_span(self, span: SpanRecord, text: str) -> SpanRecord:
        return replace(span, attrs={"id": self._new_id(_IDS[span.role][0]), "text": text[span.start : span.end]})

    def _relation_attributes(self, relation: RelationRecord, span_id: Callable[..., str]) -> dict[str, str]:
        attrs = {"id": _id(relation) or self._new_id("SR")}
        for role, name in ROLE_FIELDS.items():
            spans = [_IMPLICIT] if role in relation.implicit else field_spans(relation, name)
            qualitative = role == Role.DISTANCE and relation.meters is None
            attribute = "qualitative_value" if qualitative else _IDS[role][1][0]
            attrs[attribute] = ",".join(span_id(role, *span) for span in spans)
        attrs |= labels.label_attributes(relation, msprl=self._msprl)
        others = {key: value for key, value in relation.attrs.items() if key not in _DERIVED}
        return {key: value for key, value in attrs.items() if value} | others
