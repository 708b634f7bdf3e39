"""What a text states, and the logic of each predicate."""

from dataclasses import dataclass
from typing import Any

from ..annotation.relation import SpatialRelation
from ..core.schema import Predicate
from .entities import Entity
from .regions import ANYHOW, APART, INSIDE, Regions, converse, regions

P = Predicate
_OPPOSED = {P.LEFT: P.RIGHT, P.FRONT: P.BEHIND, P.ABOVE: P.BELOW, P.NORTH: P.SOUTH, P.EAST: P.WEST}
OPPOSITES = _OPPOSED | {other: one for one, other in _OPPOSED.items()}
SIDES = frozenset(OPPOSITES)
COMPASS = frozenset({P.NORTH, P.EAST, P.SOUTH, P.WEST})
PLACINGS = frozenset({P.IN, P.ON, P.AT})
CONVERSES = (
    OPPOSITES
    | {P.IN: P.CONTAINS, P.CONTAINS: P.IN}
    | {predicate: predicate for predicate in (P.NEAR, P.FAR, P.TOUCHES, P.OPPOSITE)}
)

_EXCLUSIVE = [
    *_OPPOSED.items(),
    (P.IN, P.CONTAINS),
    (P.ON, P.BELOW),
    *((P.FAR, other) for other in (P.NEAR, P.TOUCHES, P.AT, P.ON, P.IN, P.CONTAINS)),
    *((inside, other) for inside in (P.IN, P.CONTAINS) for other in (P.OUTSIDE, *sorted(SIDES))),
]
# What cannot hold between the same two things, in the same order.
EXCLUDED = {one: [b if a == one else a for a, b in _EXCLUSIVE if one in (a, b)] for one in Predicate}

# How two regions can meet if the predicate holds, and the ways of meeting that make it hold.
NEEDS: dict[Predicate, Regions] = {
    P.IN: INSIDE,
    P.CONTAINS: converse(INSIDE),
    P.OUTSIDE: APART,
    P.FAR: regions("DC"),
    P.TOUCHES: ANYHOW - regions("DC"),
    **dict.fromkeys(SIDES, APART | regions("PO")),
}
FOLLOWS_FROM: dict[Predicate, Regions] = {
    P.IN: INSIDE,
    P.CONTAINS: converse(INSIDE),
    P.OUTSIDE: APART,
    P.TOUCHES: regions("EC PO"),
}


@dataclass(frozen=True)
class Fact:
    """How one thing stands to another at the end of the text. The landmark is None where the text leaves it unsaid."""

    trajector: Entity
    predicate: Predicate
    landmark: Entity | None
    evidence: tuple[SpatialRelation, ...]

    def __str__(self) -> str:
        return f"{self.trajector} {self.predicate} {self.landmark or '?'}"

    def __repr__(self) -> str:
        return f"Fact({self})"

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data, with entities by name."""
        return {
            "trajector": self.trajector.name,
            "predicate": str(self.predicate),
            "landmark": self.landmark and self.landmark.name,
            "evidence": [relation.to_dict() for relation in self.evidence],
        }


class Unsaid(Entity):
    """What "on the left" is left of. Sides in one sentence share it, so they can be compared."""


@dataclass(frozen=True, eq=False)
class Statement:
    """One thing that the text says of two entities. With no predicate, it only says how their regions meet."""

    trajector: Entity
    predicate: Predicate | None
    landmark: Entity
    evidence: tuple[SpatialRelation, ...]
    denied: bool = False
    meeting: Regions = ANYHOW
    carried: bool = False  # the trajector goes where the landmark goes
    held: bool = False  # the landmark has picked the trajector up
    own_side: bool = False  # "on her left" depends on how she stands, so nothing follows from it
    presumed: bool = False  # true unless the rest of the text shows otherwise, as that one is not where one left

    def other(self, entity: Entity) -> Entity:
        return self.landmark if entity is self.trajector else self.trajector

    def predicate_of(self, entity: Entity) -> Predicate | None:
        """How this entity stands to the other, if the statement says."""
        if entity is self.trajector or self.predicate is None:
            return self.predicate
        return None if self.own_side or entity is not self.landmark else CONVERSES.get(self.predicate)

    def regions_of(self, entity: Entity) -> Regions:
        """The ways in which this entity's region can meet the other's."""
        found = self.meeting
        if self.predicate is not None and self.denied:
            found = ANYHOW - FOLLOWS_FROM.get(P.IN if self.predicate == P.AT else self.predicate, frozenset())
        elif self.predicate is not None:
            found = NEEDS.get(self.predicate, ANYHOW)
        return found if entity is self.trajector else converse(found)
