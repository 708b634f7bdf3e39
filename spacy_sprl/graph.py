"""Relations as a scene graph."""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import product
from typing import TYPE_CHECKING

from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from .annotation.inputs import checked_doc
from .annotation.relation import SpatialRelation
from .core.extras import needs_extra
from .core.schema import PLACE_FIELDS, field_spans
from .formats.xml_text import writable
from .scene import Scene
from .tables import relation_row

if TYPE_CHECKING:
    import networkx


def to_graph(doc: Doc | Span, *, merge: bool = False) -> "networkx.MultiDiGraph":
    """A node for each mention, or with `merge` each entity, and edges from a trajector to its landmark and places.

    A node is named by its words, with "#2" and so on for further things in the same words. "?" is a thing that the
    text leaves unsaid. Attributes are plain values and never None, so the graph can be written as GraphML.
    """
    with needs_extra("graph"):
        import networkx

    graph = networkx.MultiDiGraph()
    relations = checked_doc(doc)._.spatial_relations
    nodes = _Nodes(graph, Scene(doc) if merge else None)
    for index, relation in enumerate(relations):
        # Graph formats and networkx.node_link_data keep "source" for an edge's first node. The edges hold the places.
        fields = {
            name: _writable(value) if isinstance(value, str) else value
            for name, value in relation_row(relation).items()
            if value is not None and name not in PLACE_FIELDS
        }
        trajectors = nodes.of(relation.trajector)
        for role, thing, link in list(_ends(relation)) or [("landmark", None, None)]:
            label = _writable(_label(relation, link))
            for start, end in product(trajectors, nodes.of(thing)):
                graph.add_edge(start, end, label=label, role=role, relation=index, **fields)
    return graph


class _Nodes:
    """Adds each thing to the graph once, under a name of its own."""

    def __init__(self, graph: "networkx.MultiDiGraph", scene: Scene | None) -> None:
        self._graph = graph
        self._scene = scene
        self._names: dict[Hashable, str] = {}
        self._repeats: Counter[str] = Counter()

    def of(self, span: Span | None) -> list[str]:
        """One node, or several for a plural."""
        if span is None:
            return [self._add(object(), "?", None)]
        if self._scene is None or (entity := self._scene.entity(span)) is None:
            return [self._add((span.start_char, span.end_char), span.text, span)]
        return [self._add(one, one.name, one.mentions[0]) for one in entity.members or [entity]]

    def _add(self, key: Hashable, text: str, span: Span | None) -> str:
        if key not in self._names:
            name = text = _writable(text)
            while name in self._graph:
                self._repeats[text] += 1
                name = f"{text}#{self._repeats[text] + 1}"
            offsets = {} if span is None else {"start": span.start_char, "end": span.end_char}
            self._graph.add_node(name, text=text, implicit=span is None, **offsets)
            self._names[key] = name
        return self._names[key]


def _writable(text: str) -> str:
    """GraphML is XML, which has no control characters, and reads every line end as a line feed."""
    return writable(text).replace("\r\n", "\n").replace("\r", "\n")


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
