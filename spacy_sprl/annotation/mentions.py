"""`doc._.spatial_entities`: clusters of the mentions of one thing, and the entities that a span mentions."""

from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..core.entities import EntityIndex, fullest_name
from ..core.records import Cluster
from .anchored import covering
from .contents import contents, replace_clusters


class Referent(NamedTuple):
    name: str | None  # None where every mention is a pronoun
    mentions: list[Span]


def entities_of(span: Span) -> list[Referent]:
    """What a span mentions: one entity, or several for a plural. A span in no cluster is the one mention of its own."""
    doc = span.doc
    if (found := contents(doc)) is not None:
        index = found.entity_index(doc)
        if numbers := index.numbers((span.start_char, span.end_char)):
            return [Referent(index.names[number], _spans(doc, found.clusters[number])) for number in numbers]
    return [Referent(fullest_name([span.text]), [span])]


def entity_index(doc: Doc) -> EntityIndex:
    """For many look-ups by character offsets. Its numbers are positions in `doc._.spatial_entities`."""
    found = contents(doc)
    return EntityIndex(doc.text, []) if found is None else found.entity_index(doc)


def stored_entities(doc: Doc) -> list[Cluster]:
    found = contents(doc)
    return [] if found is None else list(found.clusters)


def get_doc_entities(doc: Doc) -> list[list[Span]]:
    return [_spans(doc, cluster) for cluster in stored_entities(doc)]


def set_doc_entities(doc: Doc, clusters: Iterable[Iterable[Span]]) -> None:
    listed = [list(cluster) for cluster in clusters]
    mentions = [mention for cluster in listed for mention in cluster]
    for mention in mentions:
        if not isinstance(mention, Span):
            raise TypeError(
                "doc._.spatial_entities takes a list of Spans for each thing, such as [[doc[0:2], doc[7:8]]], "
                f"and one of these lists holds a {type(mention).__name__}."
            )
    if not all(listed) or not all(map(len, mentions)):
        raise ValueError("Each entity needs a mention, and each mention a token.")
    if any(other.text != doc.text for other in {mention.doc for mention in mentions} - {doc}):
        raise ValueError("A mention belongs to a Doc with another text.")
    replace_clusters(doc, (tuple((span.start_char, span.end_char) for span in cluster) for cluster in listed))


def _spans(doc: Doc, cluster: Cluster) -> list[Span]:
    """A merge can make two mentions one."""
    spans = {(span.start, span.end): span for span in (covering(doc, mention) for mention in cluster)}
    return [spans[key] for key in sorted(spans)]


Doc.set_extension("spatial_entities", getter=get_doc_entities, setter=set_doc_entities, force=True)
