"""What a user of the relations cares about: are they found, however their spans are cut, and what do they mean."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from operator import eq
from statistics import fmean
from typing import Any

from ..core.records import Offsets, Record, RelationRecord
from ..core.schema import CLOSED_FIELDS, MEANING_FIELDS, PLACE_FIELDS, RCC8, field_spans
from .counting import Counts, Slots, pair_up, prf, slots, tally

SHORT_WORDS = 12
METERS_TOLERANCE = 0.01
_CLASS_FIELDS = ("rcc8", "frame_of_reference", "modality")


def count(predicted: Record, gold: Record) -> Counts:
    counts: Counts = Counter()
    ours, theirs = _relations(predicted), _relations(gold)
    # Equal relations pair first, so that a loose prediction cannot take their partner.
    pairs = pair_up(list(map(slots, ours)), list(map(slots, theirs)), eq, _match)
    tally(counts, "relations", len(pairs), len(ours), len(theirs))
    if len(re.findall(r"\w\S*", gold.text)) <= SHORT_WORDS:
        tally(counts, "short", len(pairs), len(ours), len(theirs))
    if not theirs:
        _case(counts, "non_spatial", not ours)
    for name, fields in (("motions", ["motion_indicator"]), ("things_moved", ["motion_indicator", "trajector"])):
        found = _filled(ours, fields)
        for spans in _filled(theirs, fields):
            _case(counts, name, any(all(map(_overlap, spans, other)) for other in found))
    for our_index, their_index in pairs.items():
        _count_meaning(counts, ours[our_index], theirs[their_index])
    return counts


def summarize_overlap(counts: Counts) -> dict[str, Any]:
    shares = {name: _share(counts, name) for name in ("non_spatial", "motions", "things_moved")}
    return {"relations": prf(counts, "relations"), "short": prf(counts, "short"), **shares}


def summarize_meaning(counts: Counts) -> dict[str, Any]:
    scores: dict[str, Any] = {}
    for name in MEANING_FIELDS:
        if name in _CLASS_FIELDS:
            scores |= _class_scores(counts, name)
        else:
            scores[name] = prf(counts, name) if name == "negated" else _share(counts, name)
        scores[f"{name}_cases"] = counts[name, "cases"]
    return scores


def _relations(record: Record) -> list[RelationRecord]:
    # EQ with no pivot links two mentions of one thing. With one ("fills"), it is a relation like any other.
    return [relation for relation in record.relations if relation.pivot or relation.rcc8 != RCC8.EQ]


def _filled(relations: list[RelationRecord], fields: list[str]) -> set[tuple[Offsets, ...]]:
    spans = {tuple(getattr(relation, name) for name in fields) for relation in relations}
    return set(filter(all, spans))


def _overlap(one: Offsets, other: Offsets) -> bool:
    return one == other or (one[0] < other[1] and other[0] < one[1])


def _cover(ours: Sequence[Offsets], theirs: Sequence[Offsets]) -> bool:
    """Whether every span on each side overlaps one on the other."""
    sides = ((ours, theirs), (theirs, ours))
    return all(any(_overlap(span, other) for other in others) for spans, others in sides for span in spans)


def _match(predicted: Slots, gold: Slots) -> bool:
    return all(map(_cover, predicted.spans, gold.spans))


def _count_meaning(counts: Counts, predicted: RelationRecord, gold: RelationRecord) -> None:
    for name in set(MEANING_FIELDS) - gold.unlabelled:
        ours, theirs = getattr(predicted, name), getattr(gold, name)
        if not _given(theirs) and (name == "modality" or not _given(ours)):  # gold with no modality is unlabelled
            continue
        if name in PLACE_FIELDS:
            right = _cover(field_spans(predicted, name), field_spans(gold, name))
        elif name == "meters" and _given(ours) and _given(theirs):
            right = math.isclose(ours, theirs, abs_tol=METERS_TOLERANCE * theirs)
        else:
            right = ours == theirs
        _case(counts, name, right)
        if name == "negated":
            tally(counts, name, right, ours, theirs)
        elif name in _CLASS_FIELDS:
            for label in {ours, theirs} - {None}:
                tally(counts, (name, label), right, ours == label, theirs == label)


def _given(value: Any) -> bool:
    return value is not None and value is not False and value != ()  # 0 is a bearing


def _case(counts: Counts, name: str, right: bool) -> None:
    counts[name, "cases"] += 1
    counts[name, "right"] += right


def _share(counts: Counts, name: str) -> float | None:
    return counts[name, "right"] / counts[name, "cases"] if counts[name, "cases"] else None


def _class_scores(counts: Counts, name: str) -> dict[str, float | None]:
    """Macro-F1 over the classes that the gold data has, and what always answering the commonest would get."""
    sizes = {label: size for label in CLOSED_FIELDS[name] if (size := counts[(name, label), "gold"])}
    macro = majority = None
    if sizes:
        macro = fmean(scores["f"] for label in sizes if (scores := prf(counts, (name, label))))
        largest = max(sizes.values())
        majority = 2 * largest / (largest + sum(sizes.values())) / len(sizes)
    return {name: macro, f"{name}_accuracy": _share(counts, name), f"{name}_majority": majority}
