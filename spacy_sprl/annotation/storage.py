"""How relations live on a Doc.

Each relation is plain data in `doc.user_data`, under a key shaped like a Token extension's, with offsets counted
from its pivot. spaCy shifts such keys in `Span.as_doc` and `Doc.from_docs`, and character offsets outlast
retokenizing. `as_doc` also copies entries from outside the slice, so each carries a checksum of the text it covers.
"""

import zlib
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from spacy.tokens import Doc, Span

from ..core.records import Offsets, RelationRecord
from ..core.schema import SPAN_FIELDS
from .relation import SpatialRelation, to_record

FORMAT_VERSION = 1
GOLD_KEY = "sprl_gold"
_PREFIX = "sprl_relations:"
_VALUE_FIELDS = [field.name for field in fields(SpatialRelation) if field.name not in SPAN_FIELDS]


def from_record(record: RelationRecord, doc: Doc) -> SpatialRelation:
    """A relation on `doc`. Spans widen to whole tokens."""
    spans = record.mapped_spans(lambda span: doc.char_span(*span, alignment_mode="expand"))
    return SpatialRelation(**spans, **{name: getattr(record, name) for name in _VALUE_FIELDS})


def store_relations(doc: Doc, records: Iterable[RelationRecord]) -> None:
    """Replace the Doc's relations. Each record must have a pivot."""
    entries: dict[Any, Any] = {}
    for record in records:
        assert record.pivot is not None
        anchor = record.pivot[0]
        spans = record.all_spans()
        start, end = min(span[0] for span in spans), max(span[1] for span in spans)
        # With the checksum in the key, a stray entry that from_docs shifts here cannot overwrite this one.
        key = ("._.", f"{_PREFIX}{start - anchor}:{end - anchor}:{_checksum(doc, start, end)}", anchor, None)
        entry = entries.setdefault(key, {"version": FORMAT_VERSION, "relations": ()})
        entry["relations"] += (_shifted(record, -anchor).to_data(),)
    for key in _keys(doc):
        del doc.user_data[key]
    doc.user_data.pop(GOLD_KEY, None)  # it would stand in for these relations in training and scoring
    doc.user_data.update(entries)


def stored_relations(doc: Doc, within: Offsets | None = None) -> list[RelationRecord]:
    """The Doc's relations in text order; with `within`, those whose pivot starts in that range."""
    records = []
    for key in _keys(doc, within):
        _, name, anchor, _ = key
        entry = doc.user_data[key]
        if entry["version"] > FORMAT_VERSION:
            raise ValueError(
                f"This Doc's spatial relations are stored in format {entry['version']}, and this version of "
                f"spacy-sprl reads formats up to {FORMAT_VERSION}. Upgrade spacy-sprl to read them."
            )
        start, end, checksum = map(int, name.removeprefix(_PREFIX).split(":"))
        if _checksum(doc, anchor + start, anchor + end) == checksum:
            records += [_shifted(RelationRecord.from_data(data), anchor) for data in entry["relations"]]
    return sorted(records, key=lambda record: (record.pivot, record.all_spans()))


def _keys(doc: Doc, within: Offsets | None = None) -> list[Any]:
    keys: list[Any] = [key for key in doc.user_data if type(key) is tuple and len(key) == 4]
    if within is not None:  # before the dearer test, since each sentence of a long Doc comes here
        start, end = within
        keys = [key for key in keys if type(key[2]) is int and start <= key[2] < end]
    return [key for key in keys if str(key[1]).startswith(_PREFIX)]


def _shifted(record: RelationRecord, by: int) -> RelationRecord:
    return record.moved(lambda span: (span[0] + by, span[1] + by))


def _checksum(doc: Doc, start: int, end: int) -> int | None:
    if not len(doc) or start < 0 or end > doc[-1].idx + len(doc[-1]):
        return None
    span = doc.char_span(start, end, alignment_mode="expand")
    if span is None:
        return None
    return zlib.crc32(span.text[start - span.start_char : end - span.start_char].encode())


def get_doc_relations(doc: Doc) -> tuple[SpatialRelation, ...]:
    return tuple(from_record(record, doc) for record in stored_relations(doc))


def set_doc_relations(doc: Doc, relations: Iterable[SpatialRelation]) -> None:
    relations = list(relations)
    for relation in relations:
        if not isinstance(relation, SpatialRelation):
            raise TypeError(f"doc._.spatial_relations takes SpatialRelation objects, not {type(relation).__name__}.")
    if any(other.text != doc.text for other in {relation.pivot.doc for relation in relations} - {doc}):
        raise ValueError("A relation's spans belong to a Doc with another text.")
    store_relations(doc, map(to_record, relations))


def get_span_relations(span: Span) -> tuple[SpatialRelation, ...]:
    records = stored_relations(span.doc, (span.start_char, span.end_char))
    relations = (from_record(record, span.doc) for record in records)
    return tuple(relation for relation in relations if relation.pivot.end <= span.end)


Doc.set_extension("spatial_relations", getter=get_doc_relations, setter=set_doc_relations, force=True)
Span.set_extension("spatial_relations", getter=get_span_relations, force=True)
