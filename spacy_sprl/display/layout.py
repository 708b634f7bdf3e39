"""Where each thing goes in a picture. Positions are token indices, with exclusive ends."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field

from spacy.tokens import Doc, Span

from ..annotation.relation import SpatialRelation
from ..core.schema import ROLES_KEY, role_spans

Range = tuple[int, int]
_MOST_COLUMNS = 3
_MOST_CHARACTERS = 36


@dataclass
class Mark:
    """A role span, with the numbers of the relations that it belongs to."""

    start: int
    end: int
    role: str
    numbers: list[int]


@dataclass
class Passage:
    """A sentence, or several that a relation or a span ties together."""

    start: int
    end: int
    marks: list[Mark] = field(default_factory=list)
    relations: dict[int, SpatialRelation] = field(default_factory=dict)


def passages(shown: Doc | Span) -> list[Passage]:
    """The passages of a Doc. A Span widens to hold the roles of the relations whose pivot is in it."""
    if not len(shown):
        return []
    whole = shown[:]
    relations = dict(enumerate(shown._.spatial_relations, 1))
    marks = _marks(whole, relations)
    sentences = whole.sents if whole.doc.has_annotation("SENT_START") else [whole]  # type: ignore[attr-defined]
    ranges = [(max(sentence.start, whole.start), min(sentence.end, whole.end)) for sentence in sentences]
    ranges += [(mark.start, mark.end) for mark in marks]
    ranges += map(_extent, relations.values())
    found = [Passage(*extent) for extent in merged(ranges)]
    starts = [passage.start for passage in found]
    for mark in marks:
        found[bisect_right(starts, mark.start) - 1].marks.append(mark)
    for number, relation in relations.items():
        found[bisect_right(starts, relation.pivot.start) - 1].relations[number] = relation
    return found


def merged(ranges: Iterable[Range]) -> list[Range]:
    """The ranges in order, with those that overlap joined."""
    joined: list[Range] = []
    for start, end in sorted(ranges):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(joined[-1][1], end)
        else:
            joined.append((start, end))
    return joined


def clusters(marks: list[Mark]) -> dict[Range, list[Mark]]:
    """The stretches of text that overlapping marks cover, in order, each with its marks."""
    ranges = merged((mark.start, mark.end) for mark in marks)
    found: dict[Range, list[Mark]] = {extent: [] for extent in ranges}
    for mark in marks:
        found[ranges[bisect_right(ranges, mark.start, key=lambda extent: extent[0]) - 1]].append(mark)
    return found


def columns(words: Span, marks: list[Mark]) -> list[list[int]]:
    """The edges of a cluster's columns, in grids small enough for a narrow screen. Lines wrap between grids."""
    edges = sorted({words.end, *(edge for mark in marks for edge in (mark.start, mark.end))})
    grids = [edges[:2]]
    for edge in edges[2:]:
        grid = grids[-1]
        is_full = len(grid) > _MOST_COLUMNS or len(words.doc[grid[0] : edge].text) > _MOST_CHARACTERS
        if is_full and not words.doc[grid[-1]].is_punct:
            grids.append([grid[-1], edge])
        else:
            grid.append(edge)
    return grids


def lanes(marks: list[Mark]) -> list[list[Mark]]:
    """Rows in which no marks overlap. Short marks come nearest to the text."""
    rows: list[list[Mark]] = []
    for mark in sorted(marks, key=lambda mark: (mark.end - mark.start, mark.start, mark.numbers)):
        free = (row for row in rows if all(mark.end <= other.start or other.end <= mark.start for other in row))
        if (row := next(free, None)) is None:
            rows.append([mark])
        else:
            row.append(mark)
    return rows


def _marks(whole: Span, relations: dict[int, SpatialRelation]) -> list[Mark]:
    numbers: dict[tuple[int, int, str], list[int]] = {
        (span.start, span.end, span.label_): []
        for span in whole.doc.spans.get(ROLES_KEY, ())
        if whole.start <= span.start < span.end <= whole.end
    }
    for number, relation in relations.items():
        for role, span in role_spans(relation):
            numbers.setdefault((span.start, span.end, role), []).append(number)
    return [Mark(*key, value) for key, value in numbers.items()]


def _extent(relation: SpatialRelation) -> Range:
    spans = [span for _, span in role_spans(relation)]
    return min(span.start for span in spans), max(span.end for span in spans)
