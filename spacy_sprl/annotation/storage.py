"""`doc._.spatial_relations` and `span._.spatial_relations`."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span

from ..core.records import RelationRecord
from .contents import contents, replace_relations
from .relation import SpatialRelation, from_record, to_record

GOLD_KEY = "sprl_gold"


def store_relations(doc: Doc, records: Iterable[RelationRecord]) -> None:
    """Replace the Doc's relations. Each record must have a pivot."""
    replace_relations(doc, records)
    doc.user_data.pop(GOLD_KEY, None)  # it would stand in for these relations in training and scoring


def stored_relations(doc: Doc) -> list[RelationRecord]:
    """The Doc's relations in text order."""
    found = contents(doc)
    return [] if found is None else list(found.relations)


def get_doc_relations(doc: Doc) -> tuple[SpatialRelation, ...]:
    found = contents(doc)
    return () if found is None else tuple(from_record(record, doc, found.text) for record in found.relations)


def set_doc_relations(doc: Doc, relations: Iterable[SpatialRelation]) -> None:
    relations = list(relations)
    for relation in relations:
        if not isinstance(relation, SpatialRelation):
            raise TypeError(f"doc._.spatial_relations takes SpatialRelation objects, not {type(relation).__name__}.")
    if any(other.text != doc.text for other in {relation.pivot.doc for relation in relations} - {doc}):
        raise ValueError("A relation's spans belong to a Doc with another text.")
    store_relations(doc, map(to_record, relations))


def get_span_relations(span: Span) -> tuple[SpatialRelation, ...]:
    if (found := contents(span.doc)) is None:
        return ()
    records = found.relations_within(span.start_char, span.end_char)
    relations = (from_record(record, span.doc, found.text) for record in records)
    return tuple(relation for relation in relations if relation.pivot.end <= span.end)


Doc.set_extension("spatial_relations", getter=get_doc_relations, setter=set_doc_relations, force=True)
Span.set_extension("spatial_relations", getter=get_span_relations, force=True)
