"""What follows from a set of statements. Each answer is a proof: the statements that it rests on."""

from collections import deque
from collections.abc import Callable, Collection, Iterator
from enum import Enum, auto
from functools import cache

from ..core.schema import RCC8, Predicate
from .entities import Entity, each
from .facts import COMPASS, CONVERSES, EXCLUDED, FOLLOWS_FROM, NEEDS, OPPOSITES, SIDES, Statement
from .regions import ANYHOW, INSIDE, Regions, compose

P = Predicate
Proof = tuple[Statement, ...]


class Bond(Enum):
    """How a thing is tied to a place, through a chain of things that it is in, on, at or held by."""

    IN = auto()
    ON = auto()
    WITH = auto()  # it goes along, but is neither in nor on it: a cup on a tray on a table
    AT = auto()

    @property
    def predicate(self) -> Predicate:
        return P.AT if self is Bond.WITH else P(self.name)


class Reasoner:
    """It looks only at what is linked to the things asked about, so an answer's cost does not grow with the text."""

    def __init__(self, about: Callable[[Entity], Collection[Statement]]) -> None:
        self._about = cache(about)
        self.places = cache(self._places)
        self.beyond = cache(self._beyond)
        self._links = cache(self._find_links)
        self._regions = cache(self._find_regions)
        self._edges = cache(self._find_edges)

    def prove(self, a: Entity, predicate: Predicate, b: Entity) -> Proof | None:
        return next(self._proofs(a, predicate, b), None)

    def refute(self, a: Entity, predicate: Predicate, b: Entity) -> Proof | None:
        return next(self._refutations(a, predicate, b), None)

    def contradiction(self, statement: Statement) -> Proof | None:
        """A proof that the statement is wrong."""
        a, b = statement.trajector, statement.landmark
        if statement.predicate is None:
            return self._cannot_meet(a, statement.meeting, b)
        return (self.prove if statement.denied else self.refute)(a, statement.predicate, b)

    def _proofs(self, a: Entity, predicate: Predicate, b: Entity) -> Iterator[Proof]:
        yield from self._stated(a, predicate, b)
        if predicate == P.CONTAINS:
            a, predicate, b = b, P.IN, a
        if predicate in (P.IN, P.ON, P.AT):
            proofs = (self.places(a).get((bond, b)) for bond in Bond if predicate in (bond.predicate, P.AT))
            yield from sorted(filter(None, proofs), key=len)
        elif predicate in SIDES:
            yield from self._sides(a, predicate, b)
            yield from self._sides(b, OPPOSITES[predicate], a)
        elif predicate == P.TOUCHES:
            yield from self._stated(a, P.ON, b)
            yield from self._stated(b, P.ON, a)
        elif predicate == P.FAR:
            for outer, first in self._carriers(a, predicate):
                for other, second in self._carriers(b, predicate):
                    yield from (first + proof + second for proof in self._stated(outer, predicate, other))
        elif predicate == P.BETWEEN:
            for outer, first in self._carriers(a, predicate):
                for landmark, statement in self._links(outer).get((predicate, False), {}).items():
                    if set(each(b)) <= set(each(landmark)):
                        yield (*first, statement)
        if predicate in FOLLOWS_FROM:
            ways, proof = self._regions(a).get(b, (ANYHOW, ()))
            if ways and ways <= FOLLOWS_FROM[predicate] and ways != {RCC8.EQ}:
                yield proof

    def _refutations(self, a: Entity, predicate: Predicate, b: Entity) -> Iterator[Proof]:
        yield from self._stated(a, predicate, b, denied=True)
        if predicate in (P.IN, P.ON):
            yield from self._stated(a, P.AT, b, denied=True)
        if predicate == P.ON:
            yield from self._proofs(b, P.ON, a)
        for other in EXCLUDED[predicate]:
            yield from self._proofs(a, other, b)
        if proof := self._cannot_meet(a, NEEDS.get(predicate, ANYHOW), b):
            yield proof

    def _stated(self, a: Entity, predicate: Predicate, b: Entity, denied: bool = False) -> Iterator[Proof]:
        if statement := self._links(a).get((predicate, denied), {}).get(b):
            yield (statement,)

    def _cannot_meet(self, a: Entity, needed: Regions, b: Entity) -> Proof | None:
        ways, proof = self._regions(a).get(b, (ANYHOW, ()))
        return None if needed == ANYHOW or ways & needed else proof

    def _find_links(self, entity: Entity) -> dict[tuple[Predicate, bool], dict[Entity, Statement]]:
        """For each predicate, as stated or denied, what the entity has it to. The latest statement comes first."""
        links: dict[tuple[Predicate, bool], dict[Entity, Statement]] = {}
        for statement in reversed(list(self._about(entity))):
            if (predicate := statement.predicate_of(entity)) is not None:
                links.setdefault((predicate, statement.denied), {}).setdefault(statement.other(entity), statement)
        return links

    def _places(self, thing: Entity) -> dict[tuple[Bond, Entity], Proof]:
        """All that the thing is in, on or at, the nearest first."""
        found: dict[tuple[Bond, Entity], Proof] = {}
        queue: deque[tuple[Bond, Entity, Proof]] = deque([(Bond.IN, thing, ())])
        while queue:
            bond, inner, proof = queue.popleft()
            for predicate in (P.IN, P.ON, P.AT):
                for outer, statement in self._links(inner).get((predicate, False), {}).items():
                    further = _chained(bond, statement)
                    if further is not None and outer is not thing and (further, outer) not in found:
                        found[further, outer] = (*proof, statement)
                        queue.append((further, outer, found[further, outer]))
        return found

    def _carriers(self, thing: Entity, predicate: Predicate) -> list[tuple[Entity, Proof]]:
        """The thing itself, and those from which it inherits the predicate. What is on a thing may reach above it."""
        bonds = (Bond.IN,) if predicate == P.BELOW else (Bond.IN, Bond.ON, Bond.WITH)
        return [(thing, ()), *((outer, proof) for (bond, outer), proof in self.places(thing).items() if bond in bonds)]

    def _beyond(self, thing: Entity, side: Predicate) -> dict[Entity, Proof]:
        """All that the thing is on this side of, the nearest first."""
        found: dict[Entity, Proof] = {}
        queue: deque[tuple[Entity, Proof]] = deque([(thing, ())])
        while queue:
            start, proof = queue.popleft()
            for outer, lift in self._carriers(start, side):
                for other, statement in self._links(outer).get((side, False), {}).items():
                    if other not in found and not statement.own_side and (not lift or _is_inherited(statement, outer)):
                        found[other] = (*proof, *lift, statement)
                        queue.append((other, found[other]))
        return found

    def _sides(self, a: Entity, side: Predicate, b: Entity) -> Iterator[Proof]:
        if reached := self.beyond(a, side):
            for outer, lift in self._carriers(b, CONVERSES[side]):
                if (proof := reached.get(outer)) and (not lift or _is_inherited(proof[-1], outer)):
                    yield proof + lift

    def _find_edges(self, entity: Entity) -> dict[Entity, tuple[Regions, Proof]]:
        edges: dict[Entity, tuple[Regions, Proof]] = {}
        for statement in self._about(entity):
            if entity is statement.trajector or entity is statement.landmark:
                _narrow(edges, statement.other(entity), statement.regions_of(entity), (statement,))
        return edges

    def _find_regions(self, thing: Entity) -> dict[Entity, tuple[Regions, Proof]]:
        """How the thing's region can meet each other one, by composition along every path from it."""
        found = dict(self._edges(thing))
        for (bond, outer), proof in self.places(thing).items():
            if bond is Bond.IN:
                _narrow(found, outer, INSIDE, proof)
        queue = deque(found)
        while queue:
            ways, proof = found[middle := queue.popleft()]
            for other, (step, grounds) in self._edges(middle).items():
                # Anything follows from a contradiction, so it is not passed on.
                if ways and step and other is not thing and _narrow(found, other, compose(ways, step), proof + grounds):
                    queue.append(other)
        return found


def _chained(bond: Bond, statement: Statement) -> Bond | None:
    if statement.predicate == P.IN:
        return Bond.IN
    if bond is Bond.AT:  # "at" is as loose as "near", and two of them say nothing
        return Bond.AT if statement.predicate == P.ON else None
    if statement.predicate == P.ON:
        return Bond.ON if bond is Bond.IN else Bond.WITH
    return Bond.WITH if statement.held else Bond.AT


def _is_inherited(statement: Statement, outer: Entity) -> bool:
    """Canada is north of the United States, but not of all that is in them."""
    return statement.predicate not in COMPASS or outer is statement.trajector


def _narrow(known: dict[Entity, tuple[Regions, Proof]], entity: Entity, ways: Regions, proof: Proof) -> bool:
    old, grounds = known.get(entity, (ANYHOW, ()))
    if old <= ways:
        return False
    known[entity] = old & ways, proof if ways <= old else tuple(dict.fromkeys(grounds + proof))
    return True
