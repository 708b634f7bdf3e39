"""Rows for training the verifier: the gold tuples, the tagger's own mistakes, and gold tuples with one thing wrong."""

import random

from ..core.records import Record, RelationRecord
from ..core.schema import IMPLICIT_ROLES, Role
from ..decoding.candidates import Candidate, from_frame, from_gold
from .windows import Window

_MAX_MISTAKES = 3


def training_rows(window: Window, gold: Record) -> dict[Candidate, RelationRecord | None]:
    true = {candidate: relation for relation in gold.relations if (candidate := from_gold(relation, window))}
    proposed = [
        (candidate, prior * frame.pivot_probability)
        for frame in window.frames
        for candidate, prior in from_frame(frame)
    ]
    proposed.sort(key=lambda pair: -pair[1])

    def is_false(candidate: Candidate) -> bool:
        return not any(map(candidate.matches, true))

    mistakes = [candidate for candidate, _ in proposed if is_false(candidate)][:_MAX_MISTAKES]
    spoiled = [_spoil(candidate, window, list(true)) for candidate in true if random.random() < 0.7]
    wanted = max(0, len(true) + 1 - len(mistakes))
    return {**true, **dict.fromkeys(mistakes + list(filter(is_false, spoiled))[:wanted])}


def _spoil(candidate: Candidate, window: Window, true: list[Candidate]) -> Candidate:
    """Change one role other than the pivot: to another span of the sentence, to implicit, or to absent."""
    pivot_role, _ = candidate.pivot
    role = random.choice([Role.TRAJECTOR, Role.TRAJECTOR, Role.LANDMARK, *(role for role, _ in candidate.spans)])
    if role is pivot_role:
        role = Role.TRAJECTOR
    kinds = IMPLICIT_ROLES if role in IMPLICIT_ROLES else (role,)
    others = [words for relation in true for kind, words in relation.spans if kind in kinds]
    others += [span.words for kind in kinds for span in window.spans.get(kind, [])]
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
