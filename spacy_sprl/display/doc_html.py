"""The HTML of one Doc: each passage with its roles marked, and under it a numbered row for each relation.

displaCy's span style is not used: it positions labels absolutely, so those of short neighbours such as "is on it"
cover one another. Here overlapping spans share a CSS grid, whose columns grow to fit their labels.
"""

import re
from collections.abc import Iterator
from html import escape
from itertools import groupby, pairwise

from spacy.tokens import Doc, Span

from ..annotation.relation import SpatialRelation
from ..core.schema import PLACE_FIELDS, ROLE_MEANINGS, Role, field_spans, role_spans
from ..scene import Scene
from .layout import Mark, Passage, clusters, columns, lanes, passages
from .scene_html import scene_markup
from .tags import Tags, tag

_WHITESPACE = re.compile(r"\s+")
_SHORT_NAMES: dict[str, str] = {Role.SPATIAL_INDICATOR: "indicator", Role.MOTION_INDICATOR: "motion"}


def doc_markup(shown: Doc | Span, with_scene: bool) -> str:
    found = passages(shown)
    has_relations = any(passage.relations for passage in found)
    scene = Scene(shown) if with_scene and has_relations else None
    tags = Tags(scene)
    body = "".join(_passage(shown.doc, passage, tags) for passage in found)
    if scene is not None:
        body += scene_markup(scene, tags)
    if not has_relations:
        body += '<div class="sprl-none">No spatial relations.</div>\n'
    # Without the last two classes, Jupyter would typeset the text between two dollar signs.
    return f'<div class="sprl tex2jax_ignore mathjax_ignore">\n{body}</div>\n'


def legend() -> str:
    keys = [
        f'<span class="sprl-key {_role_class(role)}">{_role_name(role)}</span> {meaning[0].lower()}{meaning[1:]}'
        for role, meaning in ROLE_MEANINGS.items()
    ]
    keys += ["<b>1</b> the relation that a role belongs to", f"{tag('A')} mentions with the same letter are one thing"]
    return f'<div class="sprl-legend">{"".join(f"<div>{key}</div>" for key in keys)}</div>\n'


def _passage(doc: Doc, passage: Passage, tags: Tags) -> str:
    pieces = []
    position = passage.start
    starts = {mark.start for mark in passage.marks}
    for (start, end), marks in clusters(passage.marks).items():
        if end < passage.end and end not in starts and doc[end].is_punct and not doc[end - 1].whitespace_:
            end += 1  # or the comma could wrap to a line of its own
        pieces += [tags.text(doc[position:start]), _cluster(doc[start:end], marks, tags), doc[end - 1].whitespace_]
        position = end
    pieces.append(tags.text(doc[position : passage.end]))
    rows = "".join(_relation(number, relation) for number, relation in passage.relations.items())
    return f'<div class="sprl-passage">\n<div class="sprl-text">{"".join(pieces).strip()}</div>\n{rows}</div>\n'


def _cluster(words: Span, marks: list[Mark], tags: Tags) -> str:
    rows = lanes(marks)
    grids = []
    for edges in columns(words, marks):
        cells = []
        for start, end in pairwise(edges):
            text = _WHITESPACE.sub(" ", tags.text(words.doc[start:end]))
            cells.append(f'<span class="sprl-words">{text.rstrip() if end == words.end else text}</span>')
        for row, lane in enumerate(rows, 2):
            cells += [_mark(mark, row, edges) for mark in lane if mark.start < edges[-1] and edges[0] < mark.end]
        grids.append(f'<span class="sprl-cluster">{"".join(cells)}</span>')
    return "".join(grids)


def _mark(mark: Mark, row: int, edges: list[int]) -> str:
    """The part of a mark that lies in one grid."""
    first, last = edges.index(max(mark.start, edges[0])), edges.index(min(mark.end, edges[-1]))
    states = {"sprl-loose": not mark.numbers, "sprl-resumed": mark.start < edges[0], "sprl-cut": mark.end > edges[-1]}
    classes = " ".join(["sprl-mark", _role_class(mark.role), *filter(states.get, states)])
    label = _role_name(mark.role) + (f"&nbsp;<b>{_number_list(mark.numbers)}</b>" if mark.numbers else "")
    return f'<span class="{classes}" style="grid-area:{row}/{first + 1}/auto/{last + 1}">{label}</span>'


def _number_list(numbers: list[int]) -> str:
    """[1, 2, 3, 5, 6] as "1–3, 5, 6"."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)


def _relation(number: int, relation: SpatialRelation) -> str:
    # In reading order: the trajector, what is said of it, and the landmark.
    places = {Role.TRAJECTOR: -1, Role.LANDMARK: 1}
    filled = [(role, span.start, escape(span.text)) for role, span in role_spans(relation)]
    filled += [(role, 0, "<i>implicit</i>") for role in sorted(relation.implicit)]
    chips = " ".join(
        f'<span class="sprl-chip {_role_class(role)}"><small>{_role_name(role)}</small> {words}</span>'
        for role, _, words in sorted(filled, key=lambda chip: (places.get(chip[0], 0), chip[1]))
    )
    negated = '<span class="sprl-negated">negated</span> ' if relation.negated else ""
    fields = " ".join(f"<span>{name} <b>{escape(value)}</b></span>" for name, value in _fields(relation))
    return (
        f'<div class="sprl-relation"><b class="sprl-number">{number}</b> '
        f'<div>{negated}{chips} <div class="sprl-fields">{fields}</div></div></div>\n'
    )


def _fields(relation: SpatialRelation) -> Iterator[tuple[str, str]]:
    if relation.predicates:
        yield "predicates", ", ".join(sorted(relation.predicates))
    if relation.modality is not None:
        yield "modality", relation.modality
    yield "type", relation.general_type
    for name in PLACE_FIELDS:
        yield from ((name, span.text) for span in field_spans(relation, name))
    closed = {"rcc8": relation.rcc8, "orientation": relation.orientation, "frame": relation.frame_of_reference}
    yield from ((name, value) for name, value in closed.items() if value is not None)
    if relation.meters is not None:
        yield "meters", f"{relation.meters:.10g}"
    if relation.bearing is not None:
        yield "bearing", f"{relation.bearing:g}°"
    yield "score", f"{relation.score:.2f}"


def _role_name(role: str) -> str:
    return escape(_SHORT_NAMES.get(role, role.lower()))


def _role_class(role: str) -> str:
    return f"sprl-{_role_name(role)}" if role in Role.__members__ else ""
