"""Relations as a scene graph."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from .annotation.inputs import checked_doc
from .annotation.relation import SpatialRelation
from .core.extras import needs_extra
from .core.schema import PLACE_FIELDS, field_spans
from .tables import relation_row

if TYPE_CHECKING:
    import networkx


def to_graph(doc: Doc | Span) -> "networkx.MultiDiGraph":
    """A node for each thing, and edges from each relation's trajector to its landmark and its places.

    A node is named by its words, with "#2" and so on for further things in the same words. "?" is a thing that the
    text leaves unsaid. Attributes are plain values and never None, so the graph can be written as GraphML.
    """
    with needs_extra("graph"):
        import networkx

    graph = networkx.MultiDiGraph()
    names: dict[tuple[int, int], str] = {}
    mentions: Counter[str] = Counter()

    def node(span: Span | None) -> str:
        if span is not None and (span.start, span.end) in names:
            return names[span.start, span.end]
        name = text = "?" if span is None else span.text
        while name in graph:
            mentions[text] += 1
            name = f"{text}#{mentions[text] + 1}"
        graph.add_node(name, text=text, implicit=span is None)
        if span is not None:
            graph.nodes[name].update(start=span.start_char, end=span.end_char)
            names[span.start, span.end] = name
        return name

    for index, relation in enumerate(checked_doc(doc)._.spatial_relations):
        fields = {name: value for name, value in relation_row(relation).items() if value is not None}
        # Graph formats and networkx.node_link_data keep "source" for an edge's first node. The edges hold the places.
        fields = {name: value for name, value in fields.items() if name not in PLACE_FIELDS}
        trajector = node(relation.trajector)
        for role, thing, link in list(_ends(relation)) or [("landmark", None, None)]:
            graph.add_edge(trajector, node(thing), label=_label(relation, link), role=role, relation=index, **fields)
    return graph


def _ends(relation: SpatialRelation) -> Iterator[tuple[str, Span | None, Span | None]]:
    """What the trajector is related to: each thing, with its role and the words that lead to it."""
    if relation.landmark is not None or relation.spatial_indicator is not None:
        yield "landmark", relation.landmark, relation.spatial_indicator
    bare_paths = list(relation.paths)
    for name in PLACE_FIELDS:
        for place in field_spans(relation, name):
            path = next((path for path in relation.paths if path.start <= place.start < path.end), place)
            bare_paths = [other for other in bare_paths if other is not path]
            yield name, place, place.doc[path.start : place.start]
    for path in bare_paths:
        yield "path", path, None


def _label(relation: SpatialRelation, link: Span | None) -> str:
    spans = [span for span in (relation.motion_indicator, relation.distance, relation.direction, link) if span]
    words = [span.text for span in filter_spans(spans)]
    return " ".join(["not", *words] if relation.negated else words)
