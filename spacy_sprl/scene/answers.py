"""Answers that a text supports: they follow from it, and from no part of it that another part contradicts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from ..annotation.relation import SpatialRelation
from ..core.schema import Predicate
from .entities import Entity
from .facts import PLACINGS, SIDES, Fact, Statement, Unsaid
from .inference import Proof, Reasoner
from .state import State


class Answers:
    def __init__(self, state: State) -> None:
        self._state = state
        self._said = Reasoner(lambda entity: [one for one in state.about(entity) if not one.presumed])
        self._on_cycles = _on_cycles(state)
        self._is_sound = cache(self._is_undisputed)
        self._sound = Reasoner(lambda entity: list(filter(self._is_sound, state.about(entity))))

    def _is_undisputed(self, statement: Statement) -> bool:
        """Off any cycle, only a statement of the same two things can contradict it, which spares a long search."""
        ends = {statement.trajector, statement.landmark}
        if self._touches_cycle((statement,)):
            return self._said.contradiction(statement) is None
        about = min(map(self._state.about, ends), key=len)
        rivals = [one for one in about if {one.trajector, one.landmark} == ends and not one.presumed]
        return set(rivals) <= {statement} or Reasoner(lambda _: rivals).contradiction(statement) is None

    def _touches_cycle(self, proof: Proof) -> bool:
        """If not, there is no second way between its ends, by which to contradict it."""
        return any(one.trajector in self._on_cycles and one.landmark in self._on_cycles for one in proof)

    def ask(self, a: Entity, predicate: Predicate, b: Entity) -> tuple[bool | None, Proof]:
        """The answer and its grounds. Where the text contradicts itself, the grounds are those of both sides."""
        if a is b:
            return None, ()
        pro, contra = self._said.prove(a, predicate, b), self._said.refute(a, predicate, b)
        if pro and contra:
            return None, pro + contra
        if proof := self._sound.prove(a, predicate, b) if pro else self._sound.refute(a, predicate, b):
            return bool(pro), proof
        grounds = pro or contra or ()
        return None, grounds + tuple(one for statement in grounds for one in self._said.contradiction(statement) or ())

    def stated(self) -> list[Fact]:
        return [
            _fact(one.trajector, one.predicate, one.landmark, (one,))
            for one in self._state.statements.values()
            if one.predicate is not None and not one.denied and self._is_sound(one)
        ]

    def where(self, thing: Entity) -> list[Fact]:
        shortest: dict[tuple[Predicate, Entity], Proof] = {}
        for predicate, other, proof in self._candidates(thing):
            shortest.setdefault((predicate, other), proof)
        kept = [
            (predicate, other, proof)
            for (predicate, other), proof in shortest.items()
            if other is not thing
            and not (isinstance(other, Unsaid) and len(proof) > 1 and predicate in SIDES)
            and not (predicate == Predicate.AT and any((exact, other) in shortest for exact in PLACINGS - {predicate}))
            and not (self._touches_cycle(proof) and self._said.refute(thing, predicate, other))
        ]
        kept.sort(key=lambda one: (len(one[2]), one[0] not in PLACINGS, one[2][0].trajector is not thing))
        return [_fact(thing, *one) for one in kept]

    def _candidates(self, thing: Entity) -> Iterator[tuple[Predicate, Entity, Proof]]:
        """What is stated comes first, and of that the latest."""
        for statement in reversed(list(self._state.about(thing))):
            predicate = statement.predicate_of(thing)
            if predicate and predicate != Predicate.CONTAINS and not statement.denied and self._is_sound(statement):
                yield predicate, statement.other(thing), (statement,)
        for (bond, outer), proof in self._sound.places(thing).items():
            yield bond.predicate, outer, proof
        for side in sorted(SIDES):
            yield from ((side, other, proof) for other, proof in self._sound.beyond(thing, side).items())


def _on_cycles(state: State) -> set[Entity]:
    """What is left once every entity with a single neighbour has been taken away, again and again."""
    neighbours: dict[Entity, set[Entity]] = defaultdict(set)
    for statement in state.statements.values():
        neighbours[statement.trajector].add(statement.landmark)
        neighbours[statement.landmark].add(statement.trajector)
    leaves = [entity for entity, others in neighbours.items() if len(others) == 1]
    for leaf in leaves:
        for other in neighbours.pop(leaf):
            neighbours[other].remove(leaf)
            if len(neighbours[other]) == 1:
                leaves.append(other)
    return set(neighbours)


def evidence(proof: Iterable[Statement]) -> tuple[SpatialRelation, ...]:
    """Relations of different Docs can be equal, so they are told apart by identity."""
    return tuple({id(relation): relation for statement in proof for relation in statement.evidence}.values())


def _fact(thing: Entity, predicate: Predicate, other: Entity, proof: Proof) -> Fact:
    return Fact(thing, predicate, None if isinstance(other, Unsaid) else other, evidence(proof))
