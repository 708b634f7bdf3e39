"""Rows for training the readers: the gold ones, the earlier stage's own mistakes, and gold ones with a thing wrong."""

import random

from ..core.records import Record, RelationRecord
from ..core.schema import IMPLICIT_ROLES, PIVOT_ROLES, Role
from ..text.windows import Window, overlap
from .candidates import Candidate, from_frame, from_gold
from .frames import Frame, Pivot, proposed_pivots
from .spans import Scored

Spans = dict[Role, list[Scored]]

_MAX_MISTAKES = 3


def pivot_rows(window: Window, spans: Spans, gold: Record) -> dict[Pivot, list[RelationRecord]]:
    """The gold pivots with their relations, and with none, the indicators that are not pivots."""
    rows: dict[Pivot, list[RelationRecord]] = {}
    for relation in gold.relations:
        role, offsets = relation.pivot_role, relation.pivot
        if role and offsets and (words := window.words(offsets)):
            rows.setdefault(Pivot(role, words, 1.0), []).append(relation)
    false = {
        Pivot(span.role, words, 1.0)
        for span in gold.spans
        if span.role in PIVOT_ROLES and (words := window.words((span.start, span.end)))
    }
    proposed = proposed_pivots(window, spans, 0.0)
    others = [
        pivot
        for pivot in [*sorted(false), *sorted(proposed, key=lambda pivot: -pivot.probability)]
        if not any(pivot.role == true.role and overlap(pivot.words, true.words) for true in rows)
    ]
    # The categorizer soon knows its training data, so a random word keeps "not a pivot" in view.
    if not others and random.random() < 0.15:
        word = random.randrange(len(window.tokens))
        if not any(overlap((word, word + 1), true.words) for true in rows):
            others = [Pivot(random.choice(PIVOT_ROLES[:2]), (word, word + 1), 0.0)]
    distinct = {pivot[:2]: pivot for pivot in others}
    return rows | {pivot: [] for pivot in list(distinct.values())[:_MAX_MISTAKES]}


def tuple_rows(
    window: Window, spans: Spans, frames: list[Frame], gold: Record, weakest: float
) -> dict[Candidate, RelationRecord | None]:
    true = {candidate: relation for relation in gold.relations if (candidate := from_gold(relation, window))}
    proposed = [
        (candidate, prior * frame.pivot_probability)
        for frame in frames
        for candidate, prior in from_frame(frame, weakest)
    ]
    proposed.sort(key=lambda pair: -pair[1])

    def is_false(candidate: Candidate) -> bool:
        return not any(map(candidate.matches, true))

    mistakes = [candidate for candidate, _ in proposed if is_false(candidate)][:_MAX_MISTAKES]
    spoiled = [_spoil(candidate, spans, list(true)) for candidate in true if random.random() < 0.7]
    wanted = max(0, len(true) + 1 - len(mistakes))
    return {**true, **dict.fromkeys(mistakes + list(filter(is_false, spoiled))[:wanted])}


def _spoil(candidate: Candidate, proposed: Spans, true: list[Candidate]) -> Candidate:
    """Change one role other than the pivot: to another span of the sentence, to implicit, or to absent."""
    pivot_role, _ = candidate.pivot
    role = random.choice([Role.TRAJECTOR, Role.TRAJECTOR, Role.LANDMARK, *(role for role, _ in candidate.spans)])
    if role is pivot_role:
        role = Role.TRAJECTOR
    kinds = IMPLICIT_ROLES if role in IMPLICIT_ROLES else (role,)
    others = [words for relation in true for kind, words in relation.spans if kind in kinds]
    others += [span.words for kind in kinds for span in proposed.get(kind, [])]
    others = [words for words in others if all(words != own for _, own in candidate.spans)]
    spans = list(candidate.spans)
    if own := candidate.filling(role):
        spans.remove((role, random.choice(own)))
    implicit = candidate.implicit - {role}
    if others and random.random() < 0.8:
        spans.append((role, random.choice(others)))
    elif role in IMPLICIT_ROLES and random.random() < 0.5:
        implicit |= {role}
    return Candidate(tuple(spans), implicit)
