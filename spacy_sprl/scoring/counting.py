"""What the protocols share: a relation's slots, pairing relations one to one, and counts that add up."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ..core.records import Offsets, RelationRecord
from ..core.schema import ROLE_FIELDS, Role, field_spans

# The keys are a measure's name and what is counted for it. Counts of several records are summed.
Counts = Counter[tuple[Any, ...]]
PRF = dict[str, float]

STATIC_ROLES = (Role.TRAJECTOR, Role.LANDMARK, Role.SPATIAL_INDICATOR)
ROLE_TASKS = {"A": STATIC_ROLES, "C": tuple(Role)}
# Task -> the roles that it compares, and whether it compares the general type.
RELATION_TASKS = {"B": (STATIC_ROLES, False), "D": (tuple(Role), False), "E": (tuple(Role), True)}
_BLOCK = 64


class Slots(NamedTuple):
    """What is compared of a relation: the spans in each role, with (-1, -1) for an implicit one."""

    spans: tuple[tuple[Offsets, ...], ...]
    general_type: str | None = None


def slots(relation: RelationRecord, roles: Iterable[Role] = Role, typed: bool = False) -> Slots:
    spans = (((-1, -1),) if role in relation.implicit else field_spans(relation, ROLE_FIELDS[role]) for role in roles)
    return Slots(tuple(spans), relation.general_type if typed else None)


def pair_up(predicted: list[Slots], gold: list[Slots], *tests: Callable[[Slots, Slots], bool]) -> dict[int, int]:
    """Each prediction in turn takes the first free gold relation that passes a test. Tests get a round each."""
    # Relations that match share some text, so a long record need not compare every pair.
    nearby = defaultdict(list)
    for index, relation in enumerate(gold):
        for block in _blocks(relation):
            nearby[block].append(index)
    pairs: dict[int, int] = {}
    free = set(range(len(gold)))
    for test in tests:
        for index, relation in enumerate(predicted):
            if index in pairs:
                continue
            candidates = sorted({other for block in _blocks(relation) for other in nearby[block]} & free)
            match = next((other for other in candidates if test(relation, gold[other])), None)
            if match is not None:
                pairs[index] = match
                free.remove(match)
    return pairs


def _blocks(relation: Slots) -> set[int]:
    spans = (span for slot in relation.spans for span in slot if span[0] >= 0)
    return {block for start, end in spans for block in range(start // _BLOCK, end // _BLOCK + 1)} or {-1}


def tally(counts: Counts, name: Any, correct: int, predicted: int, gold: int) -> None:
    counts[name, "correct"] += correct
    counts[name, "predicted"] += predicted
    counts[name, "gold"] += gold


def tally_role(counts: Counts, role: Role, predicted: Counter[Any], gold: Counter[Any]) -> None:
    """Count one role's characters or spans, for itself and for the tasks that cover it."""
    totals = (predicted & gold).total(), predicted.total(), gold.total()
    for name in (str(role), *(task for task, roles in ROLE_TASKS.items() if role in roles)):
        tally(counts, name, *totals)


def prf(counts: Counts, name: Any) -> PRF | None:
    correct, predicted, gold = (counts[name, part] for part in ("correct", "predicted", "gold"))
    if not predicted + gold:
        return None
    return {"p": correct / (predicted or 1), "r": correct / (gold or 1), "f": 2 * correct / (predicted + gold)}
