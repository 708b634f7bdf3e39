"""Relations with their mentions resolved, in the order in which things happen."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..annotation.anchored import covering
from ..annotation.relation import SpatialRelation
from ..core.schema import Modality, Predicate, Role, role_spans
from ..meaning.predicates import goal_predicates
from .entities import Cast, Entity, Mentions
from .facts import SIDES
from .prose import Prose
from .vocabulary import PAST, STOPPING

# The annotation guide gives "grab the cup" and "left it there" no relation, yet they change who holds a thing.
_GRASP = re.compile(r"\b(?:grab(?:s|bed)?|(?:grasp|snatch)(?:s|es|ed)?|seize[sd]?)\b", re.IGNORECASE)
_LET_GO = re.compile(r"\b(?:left|leaves|(?:discard|abandon)(?:s|ed)|lost|loses|forgot|lets? go of|ate|sold)\b")
_SOURCE = re.compile(r" (?:from|off of|off|out of)\b", re.IGNORECASE)
_ONWARD = re.compile(r"(?:(?:on|back|then|thence) )*(?:to|into|onto) ", re.IGNORECASE)
_SUBORDINATE = re.compile(
    r"(?:^|(?P<main>\w+),? )(?P<word>after|before)(?: (?:i|we|you|s?he|they|having))?(?: ha\w+)?$"
)
_LINKING_SIDES = re.compile(r"(?:,|(?:, )?(?:and|but))(?: \w+ly| a (?:little|bit)| just| off)?(?: to)?")


class Goal(NamedTuple):
    place: Entity
    predicates: frozenset[Predicate]  # none where the motion is only headed there
    mention: Span


@dataclass(eq=False)
class Event:
    relation: SpatialRelation
    prose: Prose
    thing: Entity | None = None
    landmark: Entity | None = None
    source: Entity | None = None
    via: tuple[Entity, ...] = ()
    goals: list[Goal] = field(default_factory=list)
    agent: Entity | None = None  # who moves the thing, where the sentence shows it
    narrated: bool = False  # the one who moves is the "I" or "we" of the text, said or not
    lets_go: bool = False  # no motion: the agent parts with the thing, or with something unnamed
    siblings: list["Event"] = field(default_factory=list)  # all with this trajector mention, in text order

    @cached_property
    def verb(self) -> str:
        return self.prose.words(self.relation.motion_indicator).partition(" ")[0]

    @cached_property
    def sentence(self) -> tuple[int, int]:
        return self.prose.sentence(self.relation.pivot.start_char)

    @property
    def is_motion(self) -> bool:
        return self.relation.motion_indicator is not None

    @property
    def is_actual(self) -> bool:
        return self.relation.modality in (Modality.ACTUAL, None)

    @property
    def has_object(self) -> bool:
        """Whether the trajector follows the verb, as a thing does that someone moves."""
        verb, trajector = self.relation.motion_indicator, self.relation.trajector
        return verb is not None and trajector is not None and trajector.start > verb.start

    @cached_property
    def clause(self) -> str:
        """The words before the trajector, a bar, and those from there to the pivot: "later | the key was"."""
        start, pivot = self.sentence[0], self.relation.pivot.start_char
        first = min(pivot, self.relation.trajector.start_char if self.relation.trajector else pivot)
        opening = self.prose.between(max(start, first - 30), first)
        return f"{opening} | {self.prose.between(max(first, pivot - 80), pivot)}"


def read_events(parts: list[Doc | Span], cast: Cast) -> list[Event]:
    docs: dict[int, list[Span]] = defaultdict(list)
    for part in parts:
        docs[id(part.doc)].append(part[:])
    relations = [part._.spatial_relations for part in parts]
    of_doc: dict[int, list[SpatialRelation]] = defaultdict(list)
    for part, found in zip(parts, relations, strict=True):
        of_doc[id(part.doc)] += found
    readers = {key: _Reader(cast, Prose(spans), of_doc[key]) for key, spans in docs.items()}
    events = []
    for part, found in zip(parts, relations, strict=True):
        events += readers[id(part.doc)].read(part[:], list(found))
    cast.settle(list(docs))
    return events


class _Reader:
    def __init__(self, cast: Cast, prose: Prose, relations: list[SpatialRelation]) -> None:
        self._cast, self._prose = cast, prose
        self._mentions = Mentions(cast, prose, relations)
        self._subjects = {r.trajector.start: r.trajector for r in relations if r.trajector and r.trajector < r.pivot}
        self._trajectors = {r.trajector.start: r.trajector for r in relations if r.trajector}
        self._verbs = {r.motion_indicator.start for r in relations if r.motion_indicator}

    def read(self, part: Span, relations: list[SpatialRelation]) -> list[Event]:
        relations = sorted([*relations, *self._grasps(part)], key=lambda relation: relation.pivot.start)
        events = list(map(self._event, relations))
        siblings: dict[tuple[int, int], list[Event]] = defaultdict(list)
        for event in events:
            if (trajector := event.relation.trajector) is not None:
                event.siblings = siblings[trajector.start, trajector.end]
                event.siblings.append(event)
        for event in events:
            if event.landmark is None and not event.is_motion and event.relation.predicates & SIDES:
                event.landmark = self._shared_landmark(event) or self._owner_of_side(event)
        return sorted([*events, *self._partings(part)], key=_time)

    def _event(self, relation: SpatialRelation) -> Event:
        event, entity = Event(relation, self._prose), self._mentions.entity
        between = Predicate.BETWEEN in relation.predicates
        if event.has_object and event.is_actual and not relation.negated:
            self._find_agent(event)
        if (trajector := relation.trajector) is not None:
            event.thing = entity(trajector)
            event.narrated = self._mentions.speaker(trajector) in ("I", "we")
        elif event.verb.endswith("ed") or event.verb in PAST:  # a diary's "Walked to the lake"
            is_quoted = self._prose.speech(relation.pivot.start_char) is not None
            event.narrated = not is_quoted and self._prose.opens_clause(relation.pivot)
        event.landmark = entity(relation.landmark, pair=between, apart=event.thing) if relation.landmark else None
        event.source = entity(relation.source) if relation.source else None
        event.via = tuple(map(entity, relation.via))
        if relation.goal is not None:
            event.goals = [
                Goal(entity(relation.goal, pair=between, apart=event.thing), relation.predicates, relation.goal)
            ]
            event.goals += self._further_goals(relation, relation.goal)
        elif event.verb in STOPPING and event.landmark and relation.landmark:
            event.goals = [Goal(event.landmark, relation.predicates, relation.landmark)]
        return event

    def _find_agent(self, event: Event) -> None:
        if subjects := self._prose.subjects(event.relation.pivot, self._subjects):
            event.agent = self._cast.group(map(self._mentions.entity, subjects))

    def _further_goals(self, relation: SpatialRelation, goal: Span) -> Iterator[Goal]:
        """In "to the shed and then to the house", or "for Lima and Cusco", the relation's field has only the first."""
        verb, last, predicates = self._prose.words(relation.motion_indicator), goal, relation.predicates
        for path in (path for path in relation.paths if path.start >= goal.end):
            link = self._prose.between(last.end_char, path.start_char)
            is_other_place = any(path.start <= one.start < path.end for one in (relation.source, *relation.via) if one)
            if is_other_place or not re.search(r",|\b(?:and|then)\b", link) or "or" in link.split():
                continue
            if lead := _ONWARD.match(path.text):
                last = covering(path.doc, (path.start_char + lead.end(), path.end_char))
                predicates = goal_predicates(verb, lead[0])
            elif link in ("and", ",", ", and") and (path[0].is_title or path[0].lower_ == "the"):
                last = path
            else:
                continue
            yield Goal(self._mentions.entity(last), predicates, last)

    def _shared_landmark(self, event: Event) -> Entity | None:
        """In "above the door and to the left", both sides are the door's. "On the left" may be the viewer's."""
        own = _extent(event.relation)
        if self._prose.between(*own).startswith(("on ", "at ")):
            return None
        for other in event.siblings:
            if other.relation.landmark is not None and other.relation.predicates & SIDES:
                first, second = sorted([own, _extent(other.relation)])
                if _LINKING_SIDES.fullmatch(self._prose.between(first[1], second[0])):
                    return other.landmark
        return None

    def _owner_of_side(self, event: Event) -> Entity | None:
        owners = [token for token in event.relation.pivot if token.lower_ in ("my", "your", "our", "his", "her")]
        return self._mentions.entity(self._prose.doc[owners[0].i : owners[0].i + 1]) if owners else None

    def _unlabelled(self, pattern: re.Pattern[str], part: Span) -> Iterator[tuple[Span, Span]]:
        """Each of these verbs that is no motion already, with its object."""
        if not len(part):
            return
        for match in pattern.finditer(self._prose.text, part.start_char, part.end_char):
            verb = covering(part.doc, match.span())
            if verb.start not in self._verbs and (
                thing := self._trajectors.get(verb.end) or self._prose.object_of(verb)
            ):
                yield verb, thing

    def _grasps(self, part: Span) -> Iterator[SpatialRelation]:
        for verb, thing in self._unlabelled(_GRASP, part):
            is_told = verb.text.lower() in ("grab", "grasp", "snatch", "seize")
            if self._prose.opens_clause(verb) if is_told else self._prose.subjects(verb, self._subjects):
                lead = _SOURCE.match(self._prose.text, thing.end_char)
                source = lead and self._prose.object_of(covering(part.doc, (lead.start() + 1, lead.end())))
                modality = Modality.COMMAND if is_told else Modality.ACTUAL
                yield SpatialRelation(trajector=thing, motion_indicator=verb, source=source or None, modality=modality)

    def _partings(self, part: Span) -> Iterator[Event]:
        for verb, thing in self._unlabelled(_LET_GO, part):
            agents = [self._mentions.known(span) for span in self._prose.subjects(verb, self._subjects)]
            known = self._mentions.known(thing)
            if any(agents) and (known or self._prose.words(thing) in ("it", "them")):
                relation = SpatialRelation(trajector=thing, motion_indicator=verb)
                yield Event(relation, self._prose, known, agent=self._cast.group(filter(None, agents)), lets_go=True)


def _time(event: Event) -> tuple[int, int]:
    """Text order, except that a motion comes after the phrases that say where its trajector was."""
    relation = event.relation
    position = relation.pivot.start_char
    if not event.is_motion:
        return position, 0
    if joint := _SUBORDINATE.search(event.clause.partition(" |")[0]):
        is_fronted = joint["main"] in (None, "and", "but", "then", "soon", "shortly")
        if joint["word"] == "after" and not is_fronted:
            return event.sentence[0] - 1, position
        if joint["word"] == "before" and joint["main"] is None:
            return event.sentence[1] - 1, position
    if relation.goal is not None:
        before_goal = (other.relation.pivot.start_char for other in event.siblings if not other.is_motion)
        return max([position, *(start for start in before_goal if start < relation.goal.start_char)]), 1
    if event.has_object and relation.modality != Modality.COMMAND:
        position = max(
            [position, *(other.relation.pivot.start_char for other in event.siblings if not other.is_motion)]
        )
    return position, 1


def _extent(relation: SpatialRelation) -> tuple[int, int]:
    """Of the words that say where, without the trajector."""
    spans = [span for role, span in role_spans(relation) if role != Role.TRAJECTOR]
    return min(span.start_char for span in spans), max(span.end_char for span in spans)
