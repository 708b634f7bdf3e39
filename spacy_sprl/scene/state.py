"""The statements that stand, as things are moved, picked up and put down."""

from collections import defaultdict
from collections.abc import Collection, Hashable
from dataclasses import replace

from ..annotation.relation import SpatialRelation
from ..core.schema import Predicate
from .entities import Entity, each
from .facts import PLACINGS, SIDES, Statement


class State:
    def __init__(self) -> None:
        self.statements: dict[Hashable, Statement] = {}  # the latest last
        self._about: dict[Entity, dict[Hashable, Statement]] = defaultdict(dict)
        self._carrying: dict[Entity, dict[Hashable, Statement]] = defaultdict(dict)
        self._perhaps_holding: dict[Entity, Entity] = {}  # for a thing, who may still have it

    def about(self, entity: Entity) -> Collection[Statement]:
        """The latest last."""
        return self._about[entity].values()

    def add(self, statement: Statement) -> None:
        if statement.trajector in each(statement.landmark):
            return
        self.remove(statement)
        key = _key(statement)
        self.statements[key] = statement
        for entity in _ends(statement):
            self._about[entity][key] = statement
        if statement.carried:
            self._carrying[statement.landmark][key] = statement

    def remove(self, statement: Statement) -> None:
        """It also removes an earlier statement that says the same."""
        if self.statements.pop(key := _key(statement), None) is not None:
            for entity in _ends(statement):
                del self._about[entity][key]
            self._carrying[statement.landmark].pop(key, None)

    def move(self, thing: Entity) -> list[Entity]:
        """Forget where the thing was, and with it all that it carries. Returns what moved."""
        moved, seen = [thing], {thing}
        for carrier in moved:
            riders = dict.fromkeys(statement.trajector for statement in self._carrying[carrier].values())
            moved += [rider for rider in riders if rider not in seen]
            seen.update(riders)
        for statement in {statement for entity in moved for statement in self.about(entity)}:
            # What is not in the tin is still not in it once the tin has moved.
            stays_out = statement.denied and statement.predicate in (Predicate.IN, Predicate.ON)
            if not seen.issuperset((statement.trajector, *each(statement.landmark))) and not (
                stays_out and statement.trajector not in seen and not statement.presumed
            ):
                self.remove(statement)
        self._perhaps_holding.pop(thing, None)
        for doubtful in [one for one, holder in self._perhaps_holding.items() if holder in seen]:
            self.move(doubtful)
        return moved

    def doubt_hold(self, thing: Entity, holder: Entity) -> None:
        """The holder may or may not have put it down, so their next move unsettles where it is."""
        self.move(thing)
        self._perhaps_holding[thing] = holder

    def turn(self, thing: Entity) -> None:
        """Forget what lay on its sides, and what it faced."""
        for statement in list(self.about(thing)):
            if statement.predicate in (SIDES if statement.landmark is thing else {Predicate.FACES}):
                self.remove(statement)

    def places(self, thing: Entity) -> list[Statement]:
        """What it is said to be in, on or at."""
        found = self.about(thing)
        return [one for one in found if one.trajector is thing and one.predicate in PLACINGS and not one.denied]

    def held_by(self, holder: Entity) -> list[Entity]:
        return [statement.trajector for statement in self._carrying[holder].values() if statement.held]

    def hold(self, thing: Entity, holder: Entity, evidence: tuple[SpatialRelation, ...]) -> None:
        self.add(Statement(thing, Predicate.AT, holder, evidence, carried=True, held=True))

    def set_down(self, thing: Entity, holder: Entity, evidence: tuple[SpatialRelation, ...]) -> None:
        """Leave the thing where the holder is."""
        holding = [one for place in self.places(thing) if place.held for one in place.evidence]
        self.move(thing)
        for place in self.places(holder):
            grounds = (*holding, *place.evidence, *evidence)
            if place.predicate == Predicate.IN:
                self.add(replace(place, trajector=thing, evidence=grounds))
            else:  # what one drops while on a ladder is not on the ladder
                self.add(Statement(thing, Predicate.AT, place.landmark, grounds))


def _key(one: Statement) -> Hashable:
    return one.trajector, one.predicate, one.landmark, one.denied, one.meeting, one.presumed


def _ends(statement: Statement) -> set[Entity]:
    return {statement.trajector, statement.landmark, *statement.landmark.members}
