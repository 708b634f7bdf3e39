"""Candidate n-tuples from a frame, and the choice among those of a window. Pure functions."""

from itertools import combinations
from typing import NamedTuple

from ..core.records import RelationRecord
from ..core.schema import IMPLICIT_ROLES, PIVOT_ROLES, Role, role_spans
from ..text.windows import Window, Words, overlap
from .frames import Frame
from .spans import ROLES

MAX_CANDIDATES = 24
_NAMING_ROLES = (Role.TRAJECTOR, Role.LANDMARK)


class Candidate(NamedTuple):
    """An n-tuple over the words of one window."""

    spans: tuple[tuple[Role, Words], ...]
    implicit: frozenset[Role] = frozenset()

    def filling(self, role: Role) -> list[Words]:
        return [words for other, words in self.spans if other is role]

    @property
    def pivot(self) -> tuple[Role, Words]:
        return next(span for role in PIVOT_ROLES for span in self.spans if span[0] is role)

    def matches(self, other: "Candidate") -> bool:
        """Whether the two differ only in where their spans end."""
        return self.implicit == other.implicit and _covered(self, other) and _covered(other, self)


def _covered(a: Candidate, b: Candidate) -> bool:
    return all(any(role is other and overlap(words, span) for other, span in b.spans) for role, words in a.spans)


def from_gold(relation: RelationRecord, window: Window) -> Candidate | None:
    """A gold relation's spans in this window, if its pivot is here."""
    if relation.pivot is None or window.words(relation.pivot) is None:
        return None
    spans = tuple((role, words) for role, offsets in role_spans(relation) if (words := window.words(offsets)))
    return Candidate(spans, relation.implicit)


def from_frame(frame: Frame, weakest: float) -> list[tuple[Candidate, float]]:
    """The likeliest tuples of a frame, each with the probability of its arguments."""
    tuples = [(Candidate(((frame.role, frame.pivot),)), 1.0)]
    for role in ROLES:
        if role in frame.arguments or frame.implicit.get(role, 0.0) >= weakest:
            grown = [
                (Candidate(start.spans + option.spans, start.implicit | option.implicit), prior * probability)
                for option, probability in _options(frame, role)
                for start, prior in tuples
                if not _clashes(start, option)
            ]
            grown.sort(key=lambda pair: -pair[1])
            tuples = grown[:1] + [pair for pair in grown[1:MAX_CANDIDATES] if pair[1] >= weakest]
    return tuples


def _options(frame: Frame, role: Role) -> list[tuple[Candidate, float]]:
    found = frame.arguments.get(role, [])
    if role is Role.PATH:
        # All the sure paths go together; of the doubtful ones, any may join them.
        ranked = sorted(found, key=lambda path: abs(path.probability - 0.5))
        doubtful = [path for path in ranked[:2] if path.probability < 0.85]
        sure = [path for path in found if path not in doubtful and path.probability > 0.5]
        options = []
        for count in range(len(doubtful) + 1):
            for chosen in combinations(doubtful, count):
                probability = min((path.probability for path in sure), default=1.0)
                for path in doubtful:
                    probability *= path.probability if path in chosen else 1 - path.probability
                options.append((Candidate(tuple((role, path.words) for path in sorted([*sure, *chosen]))), probability))
        return options
    options = [(Candidate(((role, span.words),)), span.probability) for span in found]
    if role in IMPLICIT_ROLES:
        options.append((Candidate((), frozenset([role])), frame.implicit[role]))
    return [*options, (Candidate(()), max(0.0, 1 - sum(probability for _, probability in options)))]


def _clashes(start: Candidate, option: Candidate) -> bool:
    """Nothing is its own landmark."""
    return any((Role.TRAJECTOR, words) in start.spans for words in option.filling(Role.LANDMARK))


def select(scored: list[tuple[Candidate, float]], threshold: float) -> list[int]:
    """The numbers of the candidates to keep: best first, each unless it is a rival of a better one."""
    kept: list[int] = []
    for number in sorted(range(len(scored)), key=lambda number: -scored[number][1]):
        candidate, score = scored[number]
        if score >= threshold and not any(_rivals(candidate, scored[other][0]) for other in kept):
            kept.append(number)
    return kept


def _rivals(a: Candidate, b: Candidate) -> bool:
    """Whether two tuples are readings of the same words, of which at most one is right."""
    pivot_a, pivot_b = a.pivot, b.pivot
    if pivot_a != pivot_b and overlap(pivot_a[1], pivot_b[1]):
        return True
    if pivot_a != pivot_b:
        # "near" as a pivot, and as the distance of another relation of the same thing.
        shares_pivot = _covered(Candidate((pivot_a,)), b) or _covered(Candidate((pivot_b,)), a)
        return shares_pivot and not _distinct(a, b, Role.TRAJECTOR)
    return not any(_distinct(a, b, role) for role in _NAMING_ROLES)


def _distinct(a: Candidate, b: Candidate, role: Role) -> bool:
    first, second = a.filling(role), b.filling(role)
    return bool(first and second) and not overlap(first[0], second[0])
