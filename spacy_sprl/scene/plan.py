"""A text's commands as steps for whoever is addressed."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from spacy.tokens import Span

from ..annotation.relation import SpatialRelation
from ..core.schema import Modality, Predicate, role_spans
from ..meaning.numbers import in_digits
from ..meaning.predicates import static_predicates
from ..meaning.sides import named_sides
from .entities import Entity, each
from .events import Event, Goal
from .facts import COMPASS
from .vocabulary import CARRYING, GIVING, ON_THE_BODY, PUTTING, TAKING, TURNING, head_noun, words

P = Predicate
_CLAUSE_END = re.compile(
    r"[,;:!?]|\.(?!\d)|\b(?:and|then|until|before|after|so|when|at|towards?|to(?! (?:the|your|left|right|\d+)\b))\b"
)
_DEGREES = re.compile(r"(\d+(?:\.\d+)?) ?-?(?:°|deg(?:ree)?s?\b)|\b(?:an? )(90|180|360)\b")
_NAMED_TURNS = {
    r"\b(?:full|complete) (?:turn|circle)": 360.0,
    r"\bquarter": 90.0,
    r"\b(?:a?round(?! (?:the|a|an|this|that)\b)|back|about)\b": 180.0,
    r"\b(?:u ?-?turn|half (?:a )?turn|(?:other|opposite) (?:way|direction))": 180.0,
}
_SLIGHT = re.compile(r"slight|\b(?:veer|bear|bit|little|half|diagonal)")
_CORNERING = re.compile(
    r"(?:hang|make|take|do) (?:(?!steps?\b|paces?\b|way\b)\w+ ){0,2}(?:left|right|(?:u ?- ?)?turns?)\b"
)
_MOVING = words("move return transfer send push relocate")
# These need an object, so with none they are about the last thing handled: "pick up the cup and place on the shelf".
_TRANSITIVE = (PUTTING - words("set hang leave drop")) | words("pick grab remove lift bring carry fetch deliver")


class Action(StrEnum):
    GO = "GO"
    TURN = "TURN"
    TAKE = "TAKE"
    PUT = "PUT"
    BRING = "BRING"


@dataclass(frozen=True, kw_only=True)
class Step:
    """One command. `predicates` say how to stand to the goal, or with no goal which way to go or turn."""

    action: Action
    thing: Entity | None = None  # None is the one addressed
    source: Entity | None = None
    via: tuple[Entity, ...] = ()
    goal: Entity | None = None
    predicates: frozenset[Predicate] = frozenset()
    meters: float | None = None
    degrees: float | None = None  # clockwise, so a left turn is negative
    relation: SpatialRelation

    def __str__(self) -> str:
        parts = [
            self.action,
            self.thing,
            self.source and f"from {self.source}",
            self.via and f"via {', '.join(place.name for place in self.via)}",
            self.meters is not None and f"{self.meters:g} m",
            self.degrees is not None and f"{self.degrees:g}°",
            " ".join(sorted(self.predicates)) or (self.goal and "towards"),
            self.goal and {"I": "me", "we": "us"}.get(self.goal.name, self.goal.name),
        ]
        return " ".join(str(part) for part in parts if part)

    def __repr__(self) -> str:
        return f"Step({self})"

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data, with entities by name."""
        return {
            "action": str(self.action),
            "thing": self.thing and self.thing.name,
            "source": self.source and self.source.name,
            "via": [place.name for place in self.via],
            "goal": self.goal and self.goal.name,
            "predicates": sorted(map(str, self.predicates)),
            "meters": self.meters,
            "degrees": self.degrees,
            "relation": self.relation.to_dict(),
        }


def steps(events: list[Event]) -> list[Step]:
    places = {_at(event, span) for event in events for span in (event.relation.goal, event.relation.source) if span}
    found: list[Step] = []
    in_hand: list[Entity] = []
    for event in events:
        is_told = event.relation.modality == Modality.COMMAND or (found and _is_purpose(event, found[-1]))
        if not is_told or event.relation.negated:
            continue
        if not event.is_motion and event.relation.trajector and _at(event, event.relation.trajector) in places:
            continue  # "go to the lamp on the desk" says which lamp, and does not move it
        if not _is_about_a_thing(event):
            if found and _only_says_what_to_face(event, found[-1]):
                found[-1] = replace(found[-1], goal=event.landmark, predicates=frozenset({P.FACES}))
            else:
                found += _own_steps(event)
            continue
        for thing in _things(event, in_hand, found):
            for step in _handling(event, thing, in_hand):
                found.append(step)
                in_hand = [one for one in in_hand if one is not thing]
                if thing and step.action == Action.TAKE:
                    in_hand.append(thing)
    return found


def _at(event: Event, span: Span) -> tuple[int, int, int]:
    return id(event.prose), span.start, span.end


def _is_purpose(event: Event, last: Step) -> bool:
    """In "turn right to reach the sink", reaching it is part of the command, whatever its modality."""
    relation = event.relation
    if relation.modality is None or relation.trajector is not None or last.relation.pivot.doc is not event.prose.doc:
        return False
    end = max(span.end_char for _, span in role_spans(last.relation))
    gap = relation.pivot.start_char - end
    return 0 < gap < 20 and bool(re.fullmatch(r"(?:again|,)? ?to", event.prose.between(end, end + gap)))


def _is_about_a_thing(event: Event) -> bool:
    if event.thing is None:
        return event.verb in _TRANSITIVE or event.prose.words(event.relation.motion_indicator) == "take out"
    return event.prose.words(event.relation.trajector) not in ("you", "yourself", "your", "we", "'s", "’s") and not (
        event.thing.name in ("we", "robot") and not (event.has_object and event.verb in CARRYING)
    )


def _things(event: Event, in_hand: list[Entity], earlier: list[Step]) -> Iterable[Entity | None]:
    """An "it" that is linked to nothing is what is in hand, if that is one thing."""
    thing = event.thing
    if thing is None:
        return in_hand or [next((step.thing for step in reversed(earlier) if step.thing), None)]
    if (thing.name == "it" and len(in_hand) == 1) or (thing.name == "them" and in_hand):
        return in_hand
    return each(thing)


def _only_says_what_to_face(event: Event, last: Step) -> bool:
    """ "Turn left to face the sink" is one step."""
    relation, earlier = event.relation, last.relation.pivot
    is_facing = P.FACES in relation.predicates and event.clause.endswith("to | ") and event.landmark is not None
    is_same_sentence = earlier.doc is event.prose.doc and earlier.start_char >= event.sentence[0]
    return is_facing and is_same_sentence and last.thing is None and last.goal is None and last.action == Action.TURN


def _own_steps(event: Event) -> Iterator[Step]:
    """The steps in which the one addressed moves."""
    relation = event.relation
    if not event.is_motion:
        if P.FACES in relation.predicates:
            facing = Step(action=Action.TURN, goal=event.landmark, predicates=relation.predicates, relation=relation)
            yield facing if event.landmark else _turn(event, None)
        elif event.landmark is not None:  # "wait by the door"
            yield Step(action=Action.GO, goal=event.landmark, predicates=relation.predicates, relation=relation)
    elif _is_turn(event):
        yield _turn(event, None)
    elif event.goals or event.verb not in ("stop", "halt"):
        yield from _travels(event, Action.GO, None)


def _is_turn(event: Event) -> bool:
    return event.verb in TURNING or (not event.via and bool(_CORNERING.match(_own_words(event))))


def _turn(event: Event, thing: Entity | None) -> Step:
    wording, way = _own_words(event), _way(event)
    if re.search(r"\b(?:counter|anti)[ -]?clockwise", wording):
        way = frozenset({P.LEFT})
    elif "clockwise" in wording:
        way = frozenset({P.RIGHT})
    degrees = _degrees(wording, way, has_goal=bool(event.goals))
    goal = event.goals[0] if event.goals else None
    if goal is not None:
        way = goal.predicates - {P.AT} or frozenset({P.FACES})
    return Step(
        action=Action.TURN,
        thing=thing,
        source=event.source,
        via=(*each(event.landmark), *event.via),
        goal=goal and goal.place,
        predicates=way,
        degrees=degrees,
        relation=event.relation,
    )


def _degrees(wording: str, way: frozenset[Predicate], *, has_goal: bool) -> float | None:
    sign = -1 if P.LEFT in way else 1
    if way & COMPASS:
        return None
    if number := _DEGREES.search(in_digits(wording)):
        return sign * float(number[1] or number[2])
    named = next((degrees for pattern, degrees in _NAMED_TURNS.items() if re.search(pattern, wording)), None)
    if way & {P.LEFT, P.RIGHT} and (named is None or "back" in wording):
        return None if _SLIGHT.search(wording) else sign * 90.0
    if named is None or (has_goal and "back" in wording):  # "turn back to the sink" may be any angle
        return None
    return named if named == 180 else sign * named


def _own_words(event: Event) -> str:
    """The verb with the rest of its clause, and with its direction and distance wherever they stand."""
    relation, prose = event.relation, event.prose
    start = relation.pivot.start_char
    clause = _CLAUSE_END.split(prose.between(start, min(event.sentence[1], start + 80)))[0]
    return " ".join([clause, prose.words(relation.direction), prose.words(relation.distance)])


def _way(event: Event) -> frozenset[Predicate]:
    """Which way a motion heads."""
    relation = event.relation
    direction = event.prose.words(relation.direction)
    if relation.bearing is not None or re.search("north|south|east|west", direction):
        return static_predicates("", direction, bearing=relation.bearing) & COMPASS
    if event.verb in ("back", "reverse"):
        return frozenset({P.BEHIND})
    sides = named_sides(direction) or ([relation.orientation] if relation.orientation and not relation.goal else [])
    return frozenset(map(Predicate, sides))


def _travels(event: Event, action: Action, thing: Entity | None, source: Entity | None = None) -> Iterator[Step]:
    relation = event.relation
    source, via = event.source or source, event.via
    goals: list[Goal | None] = [*event.goals]
    for goal in goals or [None]:
        yield Step(
            action=action,
            thing=thing,
            source=source,
            via=via,
            goal=goal and goal.place,
            predicates=goal.predicates if goal else _way(event),
            meters=relation.meters if len(goals) < 2 else None,
            relation=relation,
        )
        source, via = None, ()


def _handling(event: Event, thing: Entity | None, in_hand: list[Entity]) -> Iterator[Step]:
    """The steps in which a thing is moved."""
    relation, verb = event.relation, event.verb
    if not event.is_motion:
        # "Leave the box by the door" is a step. In "put it on the desk by the lamp", the lamp only adds detail.
        if event.landmark is not None and not any(map(_is_told_to_move, event.siblings)) and _is_first_told(event):
            yield Step(
                action=Action.PUT, thing=thing, goal=event.landmark, predicates=relation.predicates, relation=relation
            )
        return
    goal = event.goals[0] if event.goals else None
    source = _whereabouts(event)
    if verb in TURNING:
        yield _turn(event, thing)
    elif verb == "pick" or (verb in TAKING and not event.via and (not goal or _is_on_the_body(goal))):
        if verb.startswith("fetch"):
            yield from _travels(event, Action.BRING, thing, source)
        elif not (verb.startswith("carr") and (thing in in_hand or verb == "carrying")):
            source = event.source or source or event.landmark
            yield Step(action=Action.TAKE, thing=thing, source=source, meters=relation.meters, relation=relation)
    elif (
        (
            verb in CARRYING | GIVING | TAKING - PUTTING
            and (goal is None or event.has_object)
            and _is_brought(verb, goal)
        )
        or verb in _MOVING
        and goal is not None
        and goal.predicates == {P.AT}
    ):
        yield from _travels(event, Action.BRING, thing, source)
    elif verb not in _TRANSITIVE and event.thing and not event.has_object and not re.search(r"\bbe$", event.clause):
        yield from _travels(event, Action.GO, thing)  # "Anna, go to the door"
    elif goal is None and (placed := _told_place(event)):
        yield Step(
            action=Action.PUT,
            thing=thing,
            goal=placed.landmark,
            predicates=placed.relation.predicates,
            relation=relation,
        )
    else:
        yield from _travels(event, Action.BRING if verb in CARRYING else Action.PUT, thing, source)


def _is_on_the_body(goal: Goal) -> bool:
    return head_noun(goal.place.name) in ON_THE_BODY


def _is_brought(verb: str, goal: Goal | None) -> bool:
    return verb in CARRYING or verb in GIVING or (goal is not None and goal.predicates == {P.AT})


def _is_told_to_move(event: Event) -> bool:
    return event.is_motion and event.relation.modality == Modality.COMMAND


def _is_first_told(event: Event) -> bool:
    return next(other for other in event.siblings if other.relation.modality == Modality.COMMAND) is event


def _told_place(event: Event) -> Event | None:
    """Where the thing is to end up, if the motion itself or a relation beside it says so in place of a goal."""
    told = (other for other in (event, *event.siblings) if other.relation.modality == Modality.COMMAND)
    return next((other for other in told if other.landmark is not None and not other.relation.negated), None)


def _whereabouts(event: Event) -> Entity | None:
    """Where the thing is to be found: "the mug on the desk"."""
    goal = event.relation.goal
    for other in event.siblings:
        relation = other.relation
        is_before_goal = goal is None or relation.pivot.start < goal.start
        is_there = other.is_actual and not relation.negated and relation.predicates & {P.IN, P.ON, P.AT}
        if not other.is_motion and is_there and is_before_goal:
            return other.landmark
    return None
