"""Candidate relations: combinations of tagged roles, in the shapes that the training relations have."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, islice, product
from typing import Any, NamedTuple

from ..core.records import RelationRecord
from ..core.schema import PIVOT_ROLES, ROLE_FIELDS, Role
from .features import SYMBOLS
from .sentences import Frame, Mention, Sentence

# Bounds the cross product in a crowded sentence: only so many mentions of a role, those nearest to the pivot.
MAX_FILLERS = 4
_MIN_SHAPE_SHARE = 0.01


class Shape(NamedTuple):
    """The roles that a relation states, once for each span, and those that it leaves implicit."""

    roles: tuple[Role, ...]
    implicit: tuple[Role, ...] = ()


class Candidate(NamedTuple):
    mentions: tuple[Mention, ...]  # sorted
    implicit: tuple[Role, ...] = ()

    @property
    def shape(self) -> Shape:
        return Shape(tuple(mention.role for mention in self.mentions), self.implicit)

    @property
    def pivot(self) -> Mention:
        return next(mention for role in PIVOT_ROLES for mention in self.filling(role))

    def filling(self, role: Role) -> list[Mention]:
        return [mention for mention in self.mentions if mention.role == role]

    def matches(self, other: "Candidate") -> bool:
        """Whether the two differ at most in where their spans end."""
        return self.shape == other.shape and all(map(Mention.overlaps, self.mentions, other.mentions))

    def record(self, sentence: Sentence, general_type: str | None = None, score: float = 1.0) -> RelationRecord:
        spans: dict[str, Any] = {ROLE_FIELDS[m.role]: sentence.offsets(m) for m in self.mentions if m.role != Role.PATH}
        paths = tuple(map(sentence.offsets, self.filling(Role.PATH)))
        implicit = frozenset(self.implicit)
        return RelationRecord(**spans, paths=paths, implicit=implicit, general_type=general_type, score=score)


def common_shapes(relations: Iterable[Candidate]) -> list[Shape]:
    """On the IAPR captions these are the paper's two: with a landmark, and with an implicit one."""
    counts = Counter(relation.shape for relation in relations)
    return [shape for shape, count in counts.most_common() if count >= _MIN_SHAPE_SHARE * counts.total()]


def pooled(frames: list[Frame]) -> list[Frame]:
    """Offer each indicator all the other roles of its sentence, as the paper does."""
    mentions = sorted({mention for frame in frames for mention in frame})
    shared = [mention for mention in mentions if mention.role not in SYMBOLS]
    return [[mention, *shared] for mention in mentions if mention.role in SYMBOLS] or [shared]


def combine(frames: list[Frame], shapes: list[Shape]) -> list[Candidate]:
    """Every way to fill a shape from one of a sentence's frames, with mentions that do not overlap."""
    return sorted({candidate for frame in frames for pivot in frame for candidate in _around(pivot, frame, shapes)})


def cross_product(frames: list[Frame]) -> list[Candidate]:
    """The baseline: one filler of each role that a frame has, in every way, with all its paths.

    A missing trajector is implicit, and so is the missing landmark of a static relation.
    """
    found = set()
    for frame in frames:
        roles = {mention.role for mention in frame}
        if not roles.isdisjoint(PIVOT_ROLES):
            expected = {Role.TRAJECTOR} if Role.MOTION_INDICATOR in roles else {Role.TRAJECTOR, Role.LANDMARK}
            paths = [mention for mention in frame if mention.role == Role.PATH]
            for chosen in product(*([m for m in frame if m.role == role] for role in roles - {Role.PATH})):
                found.add(Candidate(tuple(sorted([*chosen, *paths])), tuple(sorted(expected - roles))))
    return sorted(found)


def _around(pivot: Mention, frame: Frame, shapes: list[Shape]) -> Iterator[Candidate]:
    nearest = sorted(frame, key=lambda mention: (abs(mention.start - pivot.start), mention))
    for shape in shapes:
        if next(role for role in PIVOT_ROLES if role in shape.roles) != pivot.role:
            continue
        choices = [
            combinations(islice((m for m in nearest if m.role == role and not m.overlaps(pivot)), MAX_FILLERS), count)
            for role, count in Counter(shape.roles).items()
            if role != pivot.role
        ]
        for choice in product(*choices):
            chosen = [mention for group in choice for mention in group]
            if not any(one.overlaps(other) for one, other in combinations(chosen, 2)):
                yield Candidate(tuple(sorted([pivot, *chosen])), shape.implicit)


def select(candidates: list[Candidate], margins: Iterable[float], threshold: float, role_bonus: float) -> list[int]:
    """The numbers of the candidates to keep. Of the readings of one relation, the best with its bonus is kept."""
    ranks = {at: m + role_bonus * len(candidates[at].mentions) for at, m in enumerate(margins) if m > threshold}
    kept: list[int] = []
    for number in sorted(ranks, key=lambda at: -ranks[at]):
        if not any(_rivals(candidates[number], candidates[other]) for other in kept):
            kept.append(number)
    return sorted(kept)


def _rivals(one: Candidate, other: Candidate) -> bool:
    """Relations of one pivot are distinct only if they name different trajectors or landmarks."""
    if one.pivot not in other.mentions and other.pivot not in one.mentions:
        return False
    named = (zip(one.filling(role), other.filling(role), strict=False) for role in (Role.TRAJECTOR, Role.LANDMARK))
    return all(ours.overlaps(theirs) for pairs in named for ours, theirs in pairs)
