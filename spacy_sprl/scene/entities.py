"""The things of a scene: which one a mention stands for, and which one a name asks for."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Span

from ..annotation.anchored import covering
from ..annotation.mentions import entity_index, stored_entities
from ..core.entities import fullest_name, is_pronoun, without_determiner
from ..core.schema import field_spans
from .prose import Prose
from .vocabulary import SPEAKERS, head_noun, head_words, words

_OWNERS = words("my your his her its our their")
_AND = re.compile(r",? and |, | & ")
_LISTED_CANDIDATES = 8


@dataclass(eq=False, repr=False)
class Entity:
    """One thing or place. A plural such as "they", or the "A and B" after "between", is a group with `members`."""

    name: str
    mentions: list[Span] = field(default_factory=list)
    members: tuple["Entity", ...] = ()

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Entity({self.name!r})"

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data. Offsets count characters."""
        mentions = [{"text": span.text, "start": span.start_char, "end": span.end_char} for span in self.mentions]
        return {"name": self.name, "mentions": mentions}


def each(entity: Entity | None) -> tuple[Entity, ...]:
    """The members of a group, or the one entity, or nothing."""
    return () if entity is None else entity.members or (entity,)


def is_unresolved(entity: Entity) -> bool:
    return is_pronoun(entity.name) and entity.name not in SPEAKERS.values()


class Cast:
    """The entities of a scene. They are added as the relations are read, in text order."""

    def __init__(self) -> None:
        self.entities: list[Entity] = []
        self.speakers: dict[Hashable, Entity] = {}  # "I", "we" and "you", and the same within each quoted speech
        self._by_name: dict[str, dict[Entity, None]] = defaultdict(dict)
        self._by_head: dict[str, dict[Entity, None]] = defaultdict(dict)
        self._by_end: dict[tuple[int, int], list[tuple[Span, Entity]]] = defaultdict(list)
        self._groups: dict[tuple[Entity, ...], Entity] = {}

    def new(self, name: str) -> Entity:
        self.entities.append(entity := Entity(name))
        return entity

    def group(self, members: Iterable[Entity]) -> Entity:
        """One member stands for itself."""
        key = tuple(dict.fromkeys(one for member in members for one in each(member)))
        if len(key) > 1 and key not in self._groups:
            self._groups[key] = Entity(" and ".join(member.name for member in key), members=key)
        return self._groups.get(key, key[0])

    def mention(self, entity: Entity, span: Span, *, listed_only: bool = False) -> None:
        """`listed_only` is for a mention that the entity shares, by which it cannot be looked up."""
        entity.mentions.append(span)
        if not listed_only:
            self._by_end[id(span.doc), span.end].append((span, entity))

    def call(self, entity: Entity, wording: str) -> None:
        """Let these words find the entity."""
        key = _key(wording)
        self._by_name[key][entity] = self._by_head[head_noun(key)][entity] = None

    def called(self, wording: str) -> list[Entity]:
        """Those with a mention in these words, the latest last."""
        return list(self._by_name.get(_key(wording), ()))

    def shortened_to(self, wording: str) -> list[Entity]:
        """Those whose name ends in these words, such as "red jar" for "jar"."""
        key = _key(wording)
        found = self._by_head.get(head_noun(key), ())
        return [one for one in found if any(f" {name}".endswith(f" {key}") for name in _forms(one))]

    def settle(self, docs: list[int]) -> None:
        """Put each entity's mentions in text order, each once. `docs` has the ids of the Docs, in order."""
        order = {doc: number for number, doc in enumerate(docs)}
        for entity in [*self.entities, *self._groups.values()]:
            spans = {(order[id(span.doc)], span.end): span for span in sorted(entity.mentions, key=len)}
            entity.mentions[:] = [spans[key] for key in sorted(spans)]

    def at(self, span: Span) -> Entity | None:
        """The entity of a mention, which may lack the words before its noun."""
        found = [
            (abs(mention.start - span.start), entity)
            for mention, entity in self._by_end.get((id(span.doc), span.end), ())
            if all(token.lower_ not in ("of", "and") for token in span.doc[mention.start : span.start])
            and (mention.start <= span.start or _key(mention.text) == _key(span.text))
        ]
        return min(found, key=lambda pair: pair[0])[1] if found else None

    def named(self, name: str) -> Entity | None:
        """The one entity that a user's name asks for."""
        wording = " ".join(name.casefold().split())
        if speaker := self.speakers.get(SPEAKERS.get(wording)):
            return speaker
        found = self.called(name)
        found = [one for one in found if _key(one.name) == _key(name)] or found or self.shortened_to(name)
        if len(found) > 1 and wording.partition(" ")[0] in _OWNERS:
            found = [one for one in found if any(span.text.casefold() == wording for span in one.mentions)] or found
        if len(found) > 1:
            listed = [f"{one.name!r} at character {one.mentions[0].start_char}" for one in found[:_LISTED_CANDIDATES]]
            more = f", and {len(found) - len(listed)} more" if len(found) > len(listed) else ""
            raise ValueError(
                f"{name!r} could be any of: {', '.join(listed)}{more}. Give a fuller name, a Span or an Entity."
            )
        if not found and len(parts := _AND.split(name)) > 1:
            members = [self.named(part) for part in parts]
            return self.group(filter(None, members)) if all(members) else None
        return found[0] if found else None


class Mentions:
    """Gives each mention of one Doc its entity. The Doc's links decide, and where it has none, the names do."""

    def __init__(self, cast: Cast, prose: Prose, relations: Iterable[Any]) -> None:
        self._cast, self._prose = cast, prose
        self._clusters = stored_entities(prose.doc)
        self._index = entity_index(prose.doc)
        self._trajectors = {(span.start, span.end) for one in relations for span in field_spans(one, "trajector")}
        self._of_span: dict[tuple[int, int], Entity] = {}
        self._of_cluster: dict[int, Entity] = {}
        self._here: set[Entity] = set()
        self._owners: dict[Entity, str] = {}

    def entity(self, span: Span, *, pair: bool = False, apart: Entity | None = None) -> Entity:
        """With `pair`, "A and B" is two things. A name alone does not make it the entity `apart`: "a box on a box"."""
        if (span.start, span.end) not in self._of_span:
            numbers = self._index.numbers((span.start_char, span.end_char))
            if pair and len(numbers) < 2 and len(parts := _conjuncts(span)) > 1:
                entity = self._cast.group(map(self.entity, parts))
            elif numbers:
                entity = self._cast.group(map(self._linked, numbers))
            else:
                entity = self._unlinked(span, apart)
            if entity.members:
                self._cast.mention(entity, span)
            self._of_span[span.start, span.end] = entity
        return self._of_span[span.start, span.end]

    def known(self, span: Span) -> Entity | None:
        """The entity of a mention, if the scene has it already."""
        if numbers := self._index.numbers((span.start_char, span.end_char)):
            return self._of_cluster.get(numbers[0])
        if entity := self._cast.speakers.get(self.speaker(span)) or self._of_span.get((span.start, span.end)):
            return entity
        wording = self._prose.words(span)
        found = self._cast.called(wording) or self._cast.shortened_to(wording)
        return found[-1] if found and not is_pronoun(wording) else None

    def speaker(self, span: Span) -> Hashable:
        """ "I", "we" or "you", with the place of the speech if it is quoted. None for other words."""
        person = SPEAKERS.get(self._prose.words(span))
        if person is None or span.text == "US":
            return None
        speech = self._prose.speech(span.start_char)
        return person if speech is None else (person, id(span.doc), speech)

    def _linked(self, number: int) -> Entity:
        if number in self._of_cluster:
            return self._of_cluster[number]
        cast, name = self._cast, self._index.names[number]
        spans = {offsets: covering(self._prose.doc, offsets) for offsets in self._clusters[number]}
        own = [span for offsets, span in spans.items() if len(self._index.numbers(offsets)) == 1]
        if members := self._coordinated(own, number):
            return self._of_cluster.setdefault(number, cast.group(map(self.entity, members)))
        people = [person for person in map(self.speaker, own) if isinstance(person, str)]
        entity = self._speaker_of(people, name) or self._in_earlier_doc(own, name)
        if entity is None:
            first = (own or list(spans.values()))[0]
            entity = cast.new(min(people, default=None) or name or _pronoun_name(self._prose.words(first)))
        if name and (is_pronoun(entity.name) or len(name.split()) > len(entity.name.split())):
            entity.name = name
        for person in people:
            cast.speakers.setdefault(person, entity)
        shared = spans.keys() - {(span.start_char, span.end_char) for span in own}
        for offsets, span in spans.items():
            cast.mention(entity, span, listed_only=offsets in shared)
        for wording in {self._prose.words(span) for span in own}:
            if not is_pronoun(wording):
                cast.call(entity, wording)
        cast.call(entity, entity.name)
        self._here.add(entity)
        self._of_cluster[number] = entity
        return entity

    def _coordinated(self, mentions: list[Span], number: int) -> list[Span]:
        """Coreference components link "they" to "Mary and Dan", where relations have Mary and Dan."""
        for parts in (_conjuncts(span) for span in mentions if len(span) > 2):
            linked = (self._index.numbers((part.start_char, part.end_char)) for part in parts)
            is_split = len(parts) > 1 and all((part.start, part.end) in self._trajectors for part in parts)
            if is_split and not any(number in numbers for numbers in linked):
                return parts
        return []

    def _speaker_of(self, people: list[str], name: str | None) -> Entity | None:
        """Two speakers with names of their own, as in a transcript, stay apart."""
        found = self._cast.speakers.get(min(people, default=None))
        return found if found and (name is None or is_pronoun(found.name) or found.name == name) else None

    def _in_earlier_doc(self, mentions: list[Span], name: str | None) -> Entity | None:
        wording = self._prose.words(mentions[0]) if mentions else ""
        if name is None or wording.startswith("another ") or len(self._here) == len(self._cast.entities):
            return None
        found = self._cast.called(name)
        if not found and wording.startswith("the "):
            found = self._cast.shortened_to(name)
        return found[0] if len(found) == 1 and found[0] not in self._here else None

    def _unlinked(self, span: Span, apart: Entity | None) -> Entity:
        cast, wording = self._cast, self._prose.words(span)
        if (person := self.speaker(span)) is not None:
            if person not in cast.speakers:
                cast.speakers[person] = cast.new(SPEAKERS[wording])
            entity = cast.speakers[person]
        elif (name := fullest_name([span.text])) is None:
            cast.call(entity := cast.new(_pronoun_name(wording)), wording)
        else:
            entity = self._namesake(wording, apart) or self._in_earlier_doc([span], name) or cast.new(name)
            cast.call(entity, name)
            if (owner := wording.partition(" ")[0]) in _OWNERS:
                self._owners[entity] = owner
        cast.mention(entity, span)
        self._here.add(entity)
        return entity

    def _namesake(self, wording: str, apart: Entity | None) -> Entity | None:
        """The latest thing in these words, unless they bring in a new one, or name another owner."""
        first = wording.partition(" ")[0] if " " in wording else ""
        for entity in reversed(self._cast.called(wording)[-10:]):
            # Where a Doc has links, they would have joined "a jar" or "his bag" to an earlier one.
            was_left_apart = first in {"a", "an", *_OWNERS} and self._clusters and entity in self._here
            is_new = first == "another" or was_left_apart or entity is apart
            if not is_new and (first not in _OWNERS or self._owners.get(entity, first) == first):
                return entity
        return None


def _key(wording: str) -> str:
    return without_determiner(" ".join(wording.split())).casefold().replace("’", "'")


def _forms(entity: Entity) -> set[str]:
    name = _key(entity.name)
    return {name, head_words(name)}


def _pronoun_name(wording: str) -> str:
    return SPEAKERS.get(wording, wording)


def _conjuncts(span: Span) -> list[Span]:
    cuts = [span.start - 1, *(token.i for token in span if token.lower_ in ("and", ",", "&")), span.end]
    return [span.doc[start + 1 : end] for start, end in zip(cuts, cuts[1:], strict=False) if start + 1 < end]
