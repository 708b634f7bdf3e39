"""The task's measures with nothing forgiven: equal spans after trimming, every path, no swap, roles by span."""

from collections import Counter
from functools import partial

from ..annotation.conversion import trim
from ..core.records import Offsets, Record
from ..core.schema import Role
from .counting import PRF, RELATION_TASKS, ROLE_TASKS, Counts, Slots, prf, slots, tally, tally_role
from .official import scored_relations


def count(predicted: Record, gold: Record) -> Counts:
    counts: Counts = Counter()
    for role in Role:
        tally_role(counts, role, _spans(predicted, role), _spans(gold, role))
    for task in RELATION_TASKS:
        ours, theirs = _relations(predicted, task), _relations(gold, task)
        tally(counts, task, (ours & theirs).total(), ours.total(), theirs.total())
    return counts


def summarize(counts: Counts) -> dict[str, PRF | None]:
    return {name: prf(counts, name) for name in (*map(str, Role), *ROLE_TASKS, *RELATION_TASKS)}


def _spans(record: Record, role: Role) -> Counter[Offsets]:
    explicit = ((span.start, span.end) for span in record.spans if span.role == role and span.start >= 0)
    return Counter({trim(record.text, span) for span in explicit})


def _relations(record: Record, task: str) -> Counter[Slots]:
    trimmed = partial(trim, record.text)
    return Counter(
        Slots(tuple(tuple(sorted(map(trimmed, slot))) for slot in spans), general_type)
        for spans, general_type in (slots(relation, *RELATION_TASKS[task]) for relation in scored_relations(record))
    )
