"""Scene."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import product

from spacy.tokens import Span, Token

from ..annotation.inputs import Docs, each_doc
from ..annotation.relation import SpatialRelation
from ..core.schema import Predicate
from .answers import Answers, evidence
from .entities import Cast, Entity, each
from .events import read_events
from .facts import Fact
from .inference import Proof
from .itinerary import Leg, legs
from .plan import Step, steps
from .story import Story
from .vocabulary import SPEAKERS

One = Entity | Span | Token | str
Thing = One | Sequence[One]


class Scene:
    """What a text says of its things, from the relations of a Doc, a Span, or several Docs about one scene.

    A thing is asked for by an Entity, a Span or a name, and several by a list of these.
    """

    def __init__(self, docs: Docs) -> None:
        self._cast = Cast()
        self._events = read_events(list(each_doc(docs)), self._cast)

    @cached_property
    def _story(self) -> Story:
        return Story(self._events, self._cast)

    @cached_property
    def _answers(self) -> Answers:
        return Answers(self._story.state)

    @property
    def entities(self) -> list[Entity]:
        """Every entity that takes part in a relation."""
        return list(self._cast.entities)

    @property
    def facts(self) -> list[Fact]:
        """What the text states and still holds at its end, without what only follows from that."""
        return self._answers.stated()

    def entity(self, thing: Thing) -> Entity | None:
        """The entity of a mention or a name, or None. A name that fits several raises a ValueError."""
        if isinstance(thing, Entity):
            return thing
        if isinstance(thing, str):
            return self._cast.named(thing)
        if isinstance(thing, Span | Token):
            return self._cast.at(thing if isinstance(thing, Span) else thing.doc[thing.i : thing.i + 1])
        if not isinstance(thing, list | tuple):
            raise TypeError(f"Expected an Entity, a Span or a name, not {type(thing).__name__}.")
        members = [self.entity(one) for one in thing]
        return self._cast.group(filter(None, members)) if members and all(members) else None

    def where(self, thing: Thing) -> list[Fact]:
        """The facts that place the thing at the end of the text, the most direct first."""
        return [fact for one in each(self.entity(thing)) for fact in self._answers.where(one)]

    def holds(self, trajector: Thing, predicate: Predicate | str, landmark: Thing) -> bool | None:
        """Whether it is so at the end of the text. None where the text does not settle it, or contradicts itself."""
        return self._ask(trajector, predicate, landmark)[0]

    def explain(self, trajector: Thing, predicate: Predicate | str, landmark: Thing) -> list[SpatialRelation]:
        """The relations that the answer of `holds` rests on, or those that contradict one another, in text order."""
        return sorted(evidence(self._ask(trajector, predicate, landmark)[1]), key=lambda one: self._order[id(one)])

    def itinerary(self, traveller: Thing | None = None) -> list[Leg]:
        """The traveller's actual motions, in order. "I" and "we" are one traveller, and so are all in a list.

        With no traveller, it is the "I" or "we" of the text, or else whoever moves most.
        """
        if traveller is None:
            return self.itinerary("I") or self._longest_itinerary()
        asked = list(traveller) if isinstance(traveller, list | tuple) else [traveller]
        party = {member for one in asked for member in each(self.entity(one))}
        narrators = {one for person in ("I", "we") if (one := self._cast.speakers.get(person))}
        persons = {SPEAKERS.get(one.strip().lower()) for one in asked if isinstance(one, str)}
        is_narrator = bool(party & narrators or persons & {"I", "we"})
        party |= narrators if is_narrator else set()
        numbers = sorted({number for one in party for number in self._event_numbers.get(one, ())})
        events = self._events if is_narrator else [self._events[number] for number in numbers]
        return list(legs(events, self._story.movers, party, is_narrator=is_narrator))

    def plan(self) -> list[Step]:
        """The commands, in order. What is forbidden is left out."""
        return steps(self._events)

    def __repr__(self) -> str:
        return f"<Scene of {len(self._cast.entities)} entities>"

    @cached_property
    def _order(self) -> dict[int, int]:
        docs = {key: number for number, key in enumerate(dict.fromkeys(id(event.prose) for event in self._events))}
        events = sorted(self._events, key=lambda event: (docs[id(event.prose)], event.relation.pivot.start))
        return {id(event.relation): number for number, event in enumerate(events)}

    @cached_property
    def _event_numbers(self) -> dict[Entity, list[int]]:
        """So that asking for the itinerary of every entity does not read the whole text for each."""
        numbers = defaultdict(list)
        for number, event in enumerate(self._events):
            for one in (*each(event.thing), *self._story.movers.get(event, ())):
                numbers[one].append(number)
        return numbers

    def _longest_itinerary(self) -> list[Leg]:
        trips = ((event, movers) for event, movers in self._story.movers.items() if event.goals or event.via)
        counts = Counter(one for event, movers in trips for one in each(event.agent or event.thing) if one in movers)
        return self.itinerary(counts.most_common(1)[0][0]) if counts else []

    def _ask(self, trajector: Thing, predicate: Predicate | str, landmark: Thing) -> tuple[bool | None, Proof]:
        """Of a group, it must hold for every member."""
        if not isinstance(predicate, str) or predicate.upper() not in Predicate.__members__:
            raise ValueError(f"{predicate!r} is no predicate. Use one of {', '.join(Predicate)}.")
        asked, other = Predicate(predicate.upper()), self.entity(landmark)
        others = (other,) if other and asked == Predicate.BETWEEN else each(other)
        answers = [self._answers.ask(a, asked, b) for a, b in product(each(self.entity(trajector)), others)]
        if refuted := next((answer for answer in answers if answer[0] is False), None):
            return refuted
        if answers and all(answer for answer, _ in answers):
            return True, tuple(statement for _, proof in answers for statement in proof)
        return None, tuple(statement for answer, proof in answers if answer is None for statement in proof)
