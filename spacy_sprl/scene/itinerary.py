"""One traveller's motions as legs, each starting where the last one ended."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..annotation.relation import SpatialRelation
from .entities import Entity, each
from .events import Event, Goal
from .facts import PLACINGS
from .vocabulary import NO_GOALS, NO_PLACES


@dataclass(frozen=True, kw_only=True)
class Leg:
    """One motion that took place. `arrived` is false where it has no goal, or is only headed "towards" or "for" it."""

    mover: Entity | None
    source: Entity | None
    via: tuple[Entity, ...]
    goal: Entity | None
    meters: float | None
    bearing: float | None
    relation: SpatialRelation
    arrived: bool

    def __str__(self) -> str:
        return " > ".join(str(place or "?") for place in (self.source, *self.via, self.goal))

    def __repr__(self) -> str:
        return f"Leg({self})"

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data, with entities by name."""
        return {
            "mover": self.mover and self.mover.name,
            "source": self.source and self.source.name,
            "via": [place.name for place in self.via],
            "goal": self.goal and self.goal.name,
            "arrived": self.arrived,
            "meters": self.meters,
            "bearing": self.bearing,
            "relation": self.relation.to_dict(),
        }


def legs(
    events: Iterable[Event], movers: Mapping[Event, list[Entity]], party: set[Entity], *, is_narrator: bool
) -> Iterator[Leg]:
    """The legs of all in the party, as one journey."""
    here: Entity | None = None
    seen: set[tuple[Any, ...]] = set()
    for event in events:
        relation = event.relation
        named = [one for one in (*each(event.thing), *each(event.agent)) if one in party]
        if not event.is_motion:
            if named and not seen and event.is_actual and not relation.negated and relation.predicates & PLACINGS:
                here = _place(event.landmark)
            continue
        along = [one for one in movers.get(event, ()) if one in party]
        if not along and not (is_narrator and event.narrated and event in movers):
            continue
        # "Kermit and I rode to the ranch" is two relations and one leg.
        key = id(event.prose), relation.pivot.start, relation.goal and relation.goal.start, event.via
        if key in seen:
            continue
        mover = next((one for one in named if one in along), along[0] if along else event.thing)
        source, via = _place(event.source), tuple(filter(_place, event.via))
        goals: list[Goal | None] = [
            goal for goal in event.goals if _place(goal.place) and goal.mention.text not in NO_GOALS
        ]
        if not (source or via or goals or relation.meters is not None or relation.bearing is not None):
            continue
        seen.add(key)
        here = None if here in movers[event] else here  # what one rides in is not where one starts
        for goal in goals or [None]:
            place, arrived = (goal.place, bool(goal.predicates)) if goal else (None, False)
            is_whole = len(goals) < 2  # a distance over several legs belongs to none of them
            leg = Leg(
                mover=mover,
                source=source or (here if here is not place else None),
                via=via,
                goal=place,
                meters=relation.meters if is_whole else None,
                bearing=relation.bearing if is_whole else None,
                relation=relation,
                arrived=arrived,
            )
            yield leg
            here, source, via = _end(leg), None, ()


def _place(entity: Entity | None) -> Entity | None:
    """Nobody travels to "my feet" or along "my way"."""
    return None if entity is None or entity.name in NO_PLACES else entity


def _end(leg: Leg) -> Entity | None:
    """The last place known. After a measured stretch, the start would mislead as the start of the next."""
    if leg.arrived:
        return leg.goal
    if leg.meters is not None:
        return None
    return leg.via[-1] if leg.via else leg.source
