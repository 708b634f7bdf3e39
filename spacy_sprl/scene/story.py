"""Plays a text's events in order, to learn what stands at its end and who went along with each motion."""

import re
from collections.abc import Hashable, Iterable, Iterator

from ..core.schema import RCC8, Predicate
from .entities import Cast, Entity, each, is_unresolved
from .events import Event, Goal
from .facts import NEEDS, PLACINGS, SIDES, Statement, Unsaid
from .regions import ANYHOW, APART, Regions
from .state import State
from .vocabulary import (
    CARRYING,
    DRIVING,
    DROPPING,
    GIVING,
    HOLDING,
    ON_THE_BODY,
    STOWING,
    SURROUNDINGS,
    TURNING,
    VEHICLES,
    head_noun,
)

P = Predicate
_NO_LONGER = re.compile(r"\|.*\b(?:used to \w+|had been|born)$|\b(?:formerly|previously|originally)\b")
_BY_NOW = re.compile(r"\b(?:now|later|afterwards?|no longer|by then|next (?:day|morning)|ended up)\b")
_PART = re.compile(r"^(?:in|on|at|into|onto|to) (?:the|a|an|one|its) .* of\b")
_WELL_INSIDE = re.compile(r"middle|cent(?:er|re)|heart|deep")
_LOOSELY_AROUND = re.compile(r"surround|circl|ringed|hemmed")
_OWNED = re.compile(r"\b(?:my|your|his|her|our|their)\b|['’]s\b")


class Story:
    def __init__(self, events: Iterable[Event], cast: Cast) -> None:
        self.state = State()
        self.movers: dict[Event, list[Entity]] = {}  # for each motion that took place, all that it moved
        self._i, self._we = cast.speakers.get("I"), cast.speakers.get("we")
        self._unsaid: dict[Hashable, Unsaid] = {}
        self._travellers: set[Entity] = set()
        self._last_placed: dict[Entity, Hashable] = {}  # the sentence
        for event in events:
            if event.lets_go:
                self._let_go(event)
            elif event.is_actual and event.relation.negated:
                self._deny(event)
            elif event.is_actual:
                self._motion(event) if event.is_motion else self._position(event)

    def _each(self, entity: Entity | None) -> list[Entity]:
        """What is said of "us" is said of "me"."""
        found = each(entity)
        return list(dict.fromkeys([*found, self._i] if self._i and self._we in found else found))

    def _move(self, thing: Entity, event: Event) -> list[Entity]:
        self._last_placed[thing] = id(event.prose), event.sentence
        if thing is self._i and self._we and self._we not in (*each(event.thing), *each(event.agent)):
            self.state.move(self._we)  # "we" are no longer all in one place
        return self.state.move(thing)

    def _position(self, event: Event) -> None:
        if _NO_LONGER.search(event.clause):
            return
        relation = event.relation
        landmark = event.landmark or self._unsaid_landmark(event)
        for thing in self._each(event.thing):
            holder = next((place.landmark for place in self.state.places(thing) if place.held), None)
            if relation.predicates & PLACINGS and holder is not None:
                self._place_held(thing, holder, landmark, event)
            elif relation.predicates & PLACINGS and self._has_moved(thing, landmark, event):
                self._move(thing, event)
            is_bare_side = event.landmark is None and relation.predicates & SIDES  # "on top" is on nothing
            self._state(thing, relation.predicates - PLACINGS if is_bare_side else relation.predicates, landmark, event)
            if (meeting := _meeting(event)) != ANYHOW and event.landmark and not landmark.members:
                self.state.add(Statement(thing, None, landmark, (relation,), meeting=meeting))

    def _place_held(self, thing: Entity, holder: Entity, landmark: Entity, event: Event) -> None:
        """ "Hid the tin in the shed" ends the holding. "The tin is in the shed" may, unless the holder is there too."""
        is_with_holder = any(place.landmark is landmark for place in self.state.places(holder))
        if event.clause.partition(" |")[0].rpartition(" ")[2] in STOWING:
            self._move(thing, event)
        elif not is_with_holder and head_noun(landmark.name) not in ON_THE_BODY:
            self.state.doubt_hold(thing, holder)

    def _has_moved(self, thing: Entity, landmark: Entity, event: Event) -> bool:
        """Whether a new place takes over from the old ones, though the text names no motion."""
        places = self.state.places(thing)
        sentence = id(event.prose), event.sentence
        if not places or self._last_placed.get(thing) == sentence or any(one.landmark is landmark for one in places):
            return False
        if _BY_NOW.search(event.clause):
            return True
        # One who went to the kitchen may then be "in a chair" there, but "in the garden" is likely somewhere else.
        is_definite = not event.prose.words(event.relation.landmark).startswith(("a ", "an "))
        if thing not in self._travellers or P.IN not in event.relation.predicates or not is_definite:
            return False
        known = {place.landmark for place in places}
        inside = any(place.landmark in known for place in self.state.places(landmark))
        return not inside and not any(one.landmark is landmark for place in known for one in self.state.places(place))

    def _unsaid_landmark(self, event: Event) -> Entity:
        key = (id(event.prose), event.sentence) if event.relation.predicates & SIDES else event
        return self._unsaid.setdefault(key, Unsaid("?"))

    def _state(self, thing: Entity, predicates: frozenset[Predicate], landmark: Entity, event: Event) -> None:
        words = event.prose.words(event.relation.pivot)
        for predicate in sorted(predicates):
            for other in (landmark,) if predicate == P.BETWEEN or predicate in PLACINGS else self._each(landmark):
                # "The tin holds a key" is kept as "the key is in the tin", the form in which things are carried.
                first, second = (other, thing) if predicate == P.CONTAINS else (thing, other)
                kept = P.IN if predicate == P.CONTAINS else predicate
                loose = _LOOSELY_AROUND.search(words) or head_noun(second.name) in SURROUNDINGS
                own_side = predicate in (P.LEFT, P.RIGHT, P.FRONT, P.BEHIND) and bool(_OWNED.search(words))
                carried = kept in (P.IN, P.ON) and not loose
                self.state.add(Statement(first, kept, second, (event.relation,), carried=carried, own_side=own_side))

    def _deny(self, event: Event) -> None:
        relation = event.relation
        if event.is_motion and not event.goals:
            return
        landmark = event.goals[0].place if event.is_motion else event.landmark
        predicates = relation.predicates - {P.ABOVE} if P.ON in relation.predicates else relation.predicates
        # What is "not northeast of", "not 5 km north of" or "not in the corner of" may still be north of it, or in it.
        is_exact = relation.meters is not None and not event.is_motion
        if landmark is None or len(predicates) != 1 or is_exact or _NO_LONGER.search(event.clause):
            return
        (predicate,) = predicates
        wordings = map(event.prose.words, relation.paths if event.is_motion else [relation.pivot])
        if predicate in PLACINGS and any(_PART.match(words) and " top of" not in words for words in wordings):
            return
        after = event.prose.between(relation.pivot.end_char, min(event.sentence[1], relation.pivot.end_char + 60))
        has_changed = not event.is_motion and (
            _BY_NOW.search(event.clause) or re.search(r"any ?(?:more|longer)", after)
        )
        own_side = predicate in SIDES and bool(_OWNED.search(event.prose.words(relation.pivot)))
        # "We did not reach the hut" leaves open whether I did.
        for thing in each(event.thing) if event.is_motion else self._each(event.thing):
            if has_changed and any(statement.landmark is landmark for statement in self.state.about(thing)):
                self._move(thing, event)
            self.state.add(Statement(thing, predicate, landmark, (relation,), denied=True, own_side=own_side))

    def _motion(self, event: Event) -> None:
        relation, agents = event.relation, each(event.agent)
        things = self._moved_things(event)
        if event.verb in TURNING and not (event.source or event.via or any(goal.predicates for goal in event.goals)):
            for thing in things:
                self.state.turn(thing)
            if event.landmark is None:
                self.movers[event] = things
                return
        for thing in things:
            if event.source in self.state.held_by(thing) and event.source is not None:  # "Anna left the tin"
                self.state.set_down(event.source, thing, (relation,))
                return
        goal = event.goals[-1] if event.goals else None
        if agents and event.verb in DROPPING and not (event.landmark or event.via) and (not goal or _is_here(goal)):
            for thing in things:
                self.state.set_down(thing, agents[0], (relation,))
            return
        if not event.has_object:
            self._travellers.update(things)
            things = list(dict.fromkeys(self._vehicle(thing, event) or thing for thing in things))
        moved = self.movers[event] = []
        on_body = goal is not None and head_noun(goal.place.name) in ON_THE_BODY
        if event.verb in CARRYING and (goal or event.via or relation.meters) and not on_body:
            for agent in self._each(event.agent):
                moved += self._move(agent, event)
                if goal and goal.predicates:
                    is_inside = P.IN in goal.predicates and event.verb not in DRIVING
                    self._state(agent, frozenset({P.IN if is_inside else P.AT}), goal.place, event)
        for thing in things:
            moved += self._move(thing, event)
        for thing in things:
            self._arrive(thing, goal, event)
        if agents and goal and on_body and _OWNED.search(event.prose.words(goal.mention)):
            self.state.hold(goal.place, agents[0], (relation,))

    def _moved_things(self, event: Event) -> list[Entity]:
        if event.thing is None:
            return self._each(self._i) if event.narrated else []
        if event.agent is not None and event.thing.name in ("it", "them"):
            held = [thing for agent in each(event.agent) for thing in self.state.held_by(agent)]
            if len(held) == 1 or (held and event.thing.name == "them"):
                return held
            for thing in held:  # one of them has gone, and the text does not say which
                self.state.move(thing)
        return self._each(event.thing)

    def _vehicle(self, thing: Entity, event: Event) -> Entity | None:
        """One who sits in a car and drives off takes the car along."""
        places = self.state.places(thing) if event.verb in DRIVING else []
        return next((one.landmark for one in places if one.carried and head_noun(one.landmark.name) in VEHICLES), None)

    def _arrive(self, thing: Entity, goal: Goal | None, event: Event) -> None:
        relation, evidence = event.relation, (event.relation,)
        for source in each(event.source):
            for predicate in (P.IN, P.ON) if event.has_object else (P.AT,):
                self.state.add(Statement(thing, predicate, source, evidence, denied=True, presumed=True))
        is_taken_off = event.prose.words(relation.motion_indicator).endswith(" off")
        if goal and event.verb in GIVING and event.has_object and goal.predicates == {P.AT}:
            self.state.hold(thing, goal.place, evidence)
        elif goal:
            self._state(thing, goal.predicates, goal.place, event)
        elif event.agent and event.verb in HOLDING and not is_taken_off:
            self.state.hold(thing, each(event.agent)[0], evidence)
        elif event.landmark and not event.source and event.verb not in HOLDING:  # "swam in the lake"
            self._state(thing, relation.predicates, event.landmark, event)

    def _let_go(self, event: Event) -> None:
        for agent in each(event.agent):
            held = self.state.held_by(agent)
            for thing in self._parted_with(held, event):
                is_gone = event.verb in ("lost", "loses", "ate", "sold") or (event.thing is None and len(held) > 1)
                self.state.move(thing) if is_gone else self.state.set_down(thing, agent, ())

    @staticmethod
    def _parted_with(held: list[Entity], event: Event) -> Iterator[Entity]:
        return (thing for thing in held if event.thing is None or thing in each(event.thing))


def _is_here(goal: Goal) -> bool:
    return is_unresolved(goal.place) and goal.place.name in ("here", "there")


def _meeting(event: Event) -> Regions:
    """What the relation's `rcc8` adds to its predicates. Its values are those of typical cases, so they are loosened:
    what is "in" a box may touch its wall, and so may what is "beside" it."""
    relation = event.relation
    if relation.rcc8 is None or relation.predicates & {P.AT, P.AROUND, P.ALONG}:
        return ANYHOW
    if any(relation.rcc8 not in NEEDS.get(predicate, ANYHOW) for predicate in relation.predicates):
        return ANYHOW  # the words decide, and one relation does not contradict itself
    if relation.predicates & {P.IN, P.CONTAINS}:
        is_strict = relation.rcc8 == RCC8.NTPP and _WELL_INSIDE.search(event.prose.words(relation.pivot))
        return frozenset({RCC8.NTPP}) if is_strict else ANYHOW
    if relation.rcc8 == RCC8.DC and not (relation.meters or P.OPPOSITE in relation.predicates):
        return APART
    return frozenset({relation.rcc8})
