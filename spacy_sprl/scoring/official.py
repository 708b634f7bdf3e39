"""The protocol of the SemEval-2013 Task 3 scoring program, without its defect on several paths."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from operator import eq

from ..core.records import Offsets, Record, RelationRecord
from ..core.schema import RCC8, Role
from .counting import PRF, RELATION_TASKS, ROLE_TASKS, Counts, Slots, pair_up, prf, slots, tally, tally_role

MEASURES = (*map(str, Role), *ROLE_TASKS, *(task + form for task in RELATION_TASKS for form in ("", "_strict")))


def count(predicted: Record, gold: Record) -> Counts:
    counts: Counts = Counter()
    for role in Role:
        tally_role(counts, role, _characters(predicted, role), _characters(gold, role))
    for task, (roles, typed) in RELATION_TASKS.items():
        ours, theirs = ([slots(r, roles, typed) for r in scored_relations(record)] for record in (predicted, gold))
        for name, same_span in ((task, _touch), (f"{task}_strict", eq)):
            tally(counts, name, len(pair_up(ours, theirs, partial(_match, same_span))), len(ours), len(theirs))
    return counts


def summarize(counts: Counts) -> dict[str, PRF | None]:
    return {name: prf(counts, name) for name in MEASURES}


def scored_relations(record: Record) -> list[RelationRecord]:
    """All but the identities. The program goes by the attribute, so a double value such as "EQ/TPP" stays."""
    return [relation for relation in record.relations if relation.attrs.get("RCC8_value", relation.rcc8) != RCC8.EQ]


def _characters(record: Record, role: Role) -> Counter[int]:
    return Counter(at for span in record.spans if span.role == role for at in range(span.start, span.end))


def _touch(one: Offsets, other: Offsets) -> bool:
    return one[0] <= other[1] and other[0] <= one[1]


def _match(same_span: Callable[[Offsets, Offsets], bool], predicted: Slots, gold: Slots) -> bool:
    trajector, landmark, *rest = predicted.spans
    return predicted.general_type == gold.general_type and any(
        all(
            (not ours and not theirs) or any(same_span(one, other) for one in ours for other in theirs)
            for ours, theirs in zip(spans, gold.spans, strict=True)
        )
        for spans in (predicted.spans, (landmark, trajector, *rest))
    )
