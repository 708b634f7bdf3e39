"""Each wrong, missed or false relation, under the one kind of mistake that explains it best."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from ..annotation.conversion import trim
from ..core.records import Offsets, Record, RelationRecord
from ..core.schema import MEANING_FIELDS, PIVOT_ROLES, ROLE_FIELDS, Role, field_spans, role_spans
from .official import scored_relations
from .overlap import count as count_overlap


class Kind(NamedTuple):
    title: str
    description: str


KINDS = {
    "missed_pivot": Kind("Missed pivot", "No predicted relation has this gold relation's pivot."),
    "false_pivot": Kind("False pivot", "No gold relation has this predicted relation's pivot."),
    "missed_trajector": Kind("Missed trajector", "Gold has one more relation on this pivot, for another trajector."),
    "extra_trajector": Kind("Extra trajector", "One relation too many on this pivot, for another trajector."),
    "missed_relation": Kind("Missed relation", "Gold has one more relation on this pivot, as for a second landmark."),
    "extra_relation": Kind("Extra relation", "One relation too many on this pivot, as for a second landmark."),
    "swapped": Kind("Swapped", "The trajector and the landmark are the wrong way round."),
    "wrong_role": Kind("Wrong role", "The right words have another role."),
    "wrong_attachment": Kind("Wrong attachment", "The pivot is right, and a role is filled by other words."),
    "implicit_role": Kind("Implicit role", "A role is implicit on one side only."),
    "missed_role": Kind("Missed role", "The relation lacks a span that gold has."),
    "extra_role": Kind("Extra role", "The relation has a span that gold lacks."),
    "boundary": Kind("Boundary", "Every span overlaps the gold one, and one is cut differently."),
    "general_type": Kind("General type", "The spans are right, and the type is not."),
    "meaning": Kind("Meaning", "The spans and the type are right, and a meaning field is not."),
}


@dataclass(frozen=True)
class Mistake:
    """`predicted` and `gold` hold the relations to compare: the faulty one, and those on the other side's pivot."""

    kind: str
    detail: str
    record: Record
    predicted: tuple[RelationRecord, ...]
    gold: tuple[RelationRecord, ...]


def count_mistakes(mistakes: Iterable[Mistake]) -> dict[str, int]:
    counts = Counter(mistake.kind for mistake in mistakes)
    return {kind: counts[kind] for kind in KINDS}


def find_mistakes(predicted: Record, gold: Record) -> Iterator[Mistake]:
    """Relations that share a pivot are paired, the most alike first. A pair or a leftover gives one mistake at most."""
    ours, theirs = _relations(predicted), _relations(gold)
    links = _links(ours, theirs)
    pairs: dict[int, int] = {}
    answered = set()
    for our, their in sorted(links, key=lambda link: _likeness(ours[link[0]], theirs[link[1]]), reverse=True):
        if our not in pairs and their not in answered:
            pairs[our] = their
            answered.add(their)
    for our, their in sorted(pairs.items()):
        if found := next(_differences(ours[our], theirs[their], gold.text), None):
            yield Mistake(*found, gold, (ours[our],), (theirs[their],))
    for our in sorted(set(range(len(ours))) - pairs.keys()):
        others = tuple(theirs[their] for linked, their in links if linked == our)
        yield Mistake(*_leftover(ours[our], others, "extra", gold.text), gold, (ours[our],), others)
    for their in sorted(set(range(len(theirs))) - answered):
        others = tuple(ours[our] for our, linked in links if linked == their)
        yield Mistake(*_leftover(theirs[their], others, "missed", gold.text), gold, others, (theirs[their],))


def _relations(record: Record) -> list[RelationRecord]:
    # The task leaves out every EQ relation. One with a pivot ("fills") is still there to be found.
    scored = set(scored_relations(record))
    trimmed = partial(trim, record.text)
    return [relation.moved(trimmed) for relation in record.relations if relation.pivot or relation in scored]


def _links(ours: list[RelationRecord], theirs: list[RelationRecord]) -> list[tuple[int, int]]:
    """The pairs in which one's pivot overlaps an indicator, a distance or a direction of the other."""
    at: dict[int, list[int]] = {}
    for their, relation in enumerate(theirs):
        for position in _positions(_triggers(relation)):
            at.setdefault(position, []).append(their)
    near = {
        (our, their)
        for our, relation in enumerate(ours)
        for position in _positions(_triggers(relation))
        for their in at.get(position, ())
    }
    return sorted(link for link in near if _share_pivot(ours[link[0]], theirs[link[1]]))


def _triggers(relation: RelationRecord) -> list[Offsets]:
    return [span for role, span in role_spans(relation) if role in PIVOT_ROLES] or relation.all_spans()


def _positions(spans: list[Offsets]) -> set[int]:
    return {position for span in spans for position in range(*span)}


def _share_pivot(one: RelationRecord, other: RelationRecord) -> bool:
    if one.pivot is None or other.pivot is None:
        return one.pivot == other.pivot
    return _meets(one.pivot, _triggers(other)) or _meets(other.pivot, _triggers(one))


def _meets(span: Offsets, others: Iterable[Offsets]) -> bool:
    return any(span[0] < other[1] and other[0] < span[1] for other in others)


def _spans(relation: RelationRecord, role: Role) -> tuple[Offsets, ...]:
    return field_spans(relation, ROLE_FIELDS[role])


def _unmatched(one: RelationRecord, other: RelationRecord) -> list[tuple[Role, Offsets]]:
    return [(role, span) for role, span in role_spans(one) if not _meets(span, _spans(other, role))]


def _likeness(ours: RelationRecord, theirs: RelationRecord) -> tuple[int, ...]:
    apart = len(_unmatched(ours, theirs)) + len(_unmatched(theirs, ours)) + len(ours.implicit ^ theirs.implicit)
    return -apart, len({*role_spans(ours)} & {*role_spans(theirs)}), ours.general_type == theirs.general_type


def _leftover(relation: RelationRecord, others: tuple[RelationRecord, ...], side: str, text: str) -> tuple[str, str]:
    if not others:
        kind = "false_pivot" if side == "extra" else "missed_pivot"
        return kind, _quoted(relation.pivot, text) if relation.pivot else "a relation with no pivot"
    if relation.trajector and not any(_meets(relation.trajector, _spans(other, Role.TRAJECTOR)) for other in others):
        return f"{side}_trajector", _quoted(relation.trajector, text)
    return f"{side}_relation", _quoted(relation.landmark or _triggers(relation)[0], text)


def _differences(ours: RelationRecord, theirs: RelationRecord, text: str) -> Iterator[tuple[str, str]]:
    """The kinds that apply to a pair, gravest first, each with a few words on what differs."""
    extra, missed = _unmatched(ours, theirs), _unmatched(theirs, ours)
    moved = [(our, their, span) for our, span in extra for their, other in missed if _meets(span, [other])]
    if {(Role.TRAJECTOR, Role.LANDMARK), (Role.LANDMARK, Role.TRAJECTOR)} <= {roles[:2] for roles in moved}:
        yield "swapped", " and ".join(_quoted(span, text) for *_, span in moved[:2])
    for our, their, span in moved:
        yield "wrong_role", f"{_quoted(span, text)} as {_name(our)}, not {_name(their)}"
    for role, span in extra:
        for other in (other for their, other in missed if their == role):
            yield "wrong_attachment", f"{_name(role)} {_quoted(span, text)}, not {_quoted(other, text)}"
    for role in sorted(ours.implicit ^ theirs.implicit):
        yield "implicit_role", f"the {_name(role)} is {'' if role in theirs.implicit else 'not '}implicit in gold"
    for kind, spans in (("missed_role", missed), ("extra_role", extra)):
        yield from ((kind, f"{_name(role)} {_quoted(span, text)}") for role, span in spans)
    for role in Role:
        if sorted(_spans(ours, role)) != sorted(_spans(theirs, role)):
            cuts = (" + ".join(_quoted(span, text) for span in _spans(side, role)) for side in (ours, theirs))
            yield "boundary", f"{_name(role)} {', not '.join(cuts)}"
    if theirs.general_type is not None and ours.general_type != theirs.general_type:
        yield "general_type", f"{ours.general_type}, not {theirs.general_type}"
    # The scorer decides what a right value is, with its tolerance and what gold leaves unlabelled.
    counts = count_overlap(Record("", relations=[ours]), Record("", relations=[theirs]))
    if wrong := [name for name in MEANING_FIELDS if counts[name, "right"] < counts[name, "cases"]]:
        yield "meaning", ", ".join(wrong)


def _name(role: Role) -> str:
    return role.lower().replace("_", " ")


def _quoted(span: Offsets, text: str) -> str:
    return f"“{text[span[0] : span[1]]}”"
