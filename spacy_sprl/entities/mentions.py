"""Turns the tagger's scores and the relations' arguments into mentions."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from ..core.entities import is_pronoun
from ..core.records import Offsets, RelationRecord
from ..core.schema import field_spans
from .lexicon import (
    EXISTENTIAL,
    GENDERS,
    GENITIVES,
    NOMINAL,
    POSSESSIVES,
    PREPOSITIONS,
    PRONOUNS,
    SINGULAR_ENDINGS,
    TITLES,
    Kind,
)
from .passage import Passage

FUNCTIONS = ("subject", "object", "prepositional", "possessor", "conjunct", "apposition", "predicate", "other")
# The tagger's columns. JOINS says that a word is in the noun phrase of a later head.
HEAD, JOINS, PLURAL, PROPER, *FUNCTION_COLUMNS = range(4 + len(FUNCTIONS))
SUBJECT, OBJECT, _, POSSESSOR, CONJUNCT, APPOSITION, PREDICATE, _ = range(len(FUNCTIONS))
TAG_WIDTH = 4 + len(FUNCTIONS)
# What a mention can be in a relation.
PARTS = ("trajector", "mover", "landmark", "goal", "source", "via")
_LONGEST_PHRASE = 10
_SURE = 0.98
_PERSONAL = (Kind.HE, Kind.SHE, Kind.I)


@dataclass(eq=False, slots=True)
class Mention:
    """A noun phrase, in word numbers. `end` takes in an "of" phrase after the head."""

    first: int
    head: int
    end: int
    kind: Kind
    function: int
    number: int = -1  # its place among the passage's mentions
    gender: int | None = None  # a Sort, where a word or a first name tells it
    is_person: bool = False
    likely_gender: int | None = None  # the same, or else a guess for a full name
    owner: "Mention | None" = None  # "Anna" for "Anna's bag"
    parent: "Mention | None" = None  # "a cup" for the "tea" in "a cup of tea"
    describes: "Mention | None" = None  # "Lyon" for "a city" in "Lyon is a city"
    members: tuple["Mention", ...] = ()
    arguments: list[Offsets] = field(default_factory=list)  # the spans of relations that it heads
    parts: dict[int, str] = field(default_factory=dict)  # its part in each relation, by the relation's number
    place: str = ""  # "on table" for "the cup on the table"

    def clashes_with(self, parts: Mapping[int, str]) -> bool:
        """Whether being one with a thing that has these parts would place or move that thing relative to itself."""
        return any(
            relation in parts and (part in PARTS[:2]) != (parts[relation] in PARTS[:2])
            for relation, part in self.parts.items()
        )


def find_mentions(
    passage: Passage, tags: np.ndarray, relations: list[RelationRecord], first_names: Mapping[str, int]
) -> list[Mention]:
    """The passage's pronouns and noun phrases, in the order of their heads. Spelling corrects the tags' number."""
    heads, joins, proper = (tags[:, [HEAD, JOINS, PROPER]] > 0.5).T.tolist()
    functions = tags[:, FUNCTION_COLUMNS].argmax(axis=1).tolist()
    for relation in relations:
        for span in (relation.spatial_indicator, relation.motion_indicator, relation.direction, relation.distance):
            if span and (words := passage.words(span)):
                heads[slice(*words)] = [False] * (words[1] - words[0])
    arguments = [
        (number, part, span, list(_phrases(passage, heads, span)))
        for number, relation in enumerate(relations)
        for part, span in _arguments(relation)
    ]
    extents = {head: (first, end) for *_, phrases in arguments for first, head, end in phrases}
    for head, (first, _) in extents.items():
        heads[first:head] = [heads[word] and passage.lower[word + 1] in GENITIVES for word in range(first, head)]

    by_head: dict[int, Mention] = {}
    for head, word in enumerate(passage.lower):
        kind = _pronoun(passage, head, head in extents, head > 0 and joins[head - 1]) if word in PRONOUNS else None
        if kind is not None:
            by_head[head] = Mention(head, head, head + 1, kind, functions[head], is_person=kind in _PERSONAL)
        elif head in extents or (heads[head] and word != "there" and word[0].isalnum()):
            first, end = extents.get(head) or (_first_word(passage, joins, head), head + 1)
            named = passage.forms[head][0].isupper() and (proper[head] or not passage.opens_sentence(head))
            if named and passage.word(first - 1) in TITLES and passage.forms[first - 1][0].isupper():
                first -= 1
            mention = by_head[head] = Mention(first, head, end, Kind.NAME if named else Kind.NOUN, functions[head])
            mention.gender = _gender(passage, mention, first_names)
            if not named and word.endswith("s") and not word.endswith(SINGULAR_ENDINGS):
                tags[head, PLURAL] = max(tags[head, PLURAL], _SURE)
    _attach(passage, by_head)
    for number, part, span, phrases in arguments:
        for mention in (by_head[head] for _, head, _ in phrases):
            mention.parts[number] = part
            if span not in mention.arguments:
                mention.arguments.append(span)
            if part == "trajector":
                mention.place = mention.place or _place(passage, mention, relations[number])
    return list(by_head.values())


def with_groups(passage: Passage, mentions: list[Mention]) -> list[Mention]:
    """The mentions, each followed by any group that it completes, and numbered."""
    found: list[Mention] = []
    run: list[Mention] = []
    subject = None
    for mention in mentions:
        found.append(mention)
        if mention.parent or mention.kind is Kind.THERE:
            continue
        gap = passage.lower[run[-1].end : mention.first] if run else []
        joined = gap in (["and"], [",", "and"], ["&"])
        # In "Mary saw the lake and Dan left", "and" joins clauses.
        if joined and (mention.function != SUBJECT or run[0].function == SUBJECT):
            found.append(_group(Kind.LIST, [*run, mention]))
            subject = None
        elif mention.is_person and subject and passage.sentences[subject.head] == passage.sentences[mention.head]:
            if subject.kind != mention.kind or subject.kind in NOMINAL:
                found.append(_group(Kind.PAIR, [subject, mention]))
        elif mention.is_person and mention.function == SUBJECT:
            subject = mention
        alike = gap == [","] and (
            mention.function in (CONJUNCT, APPOSITION) or run[-1].kind is mention.kind is Kind.NAME
        )
        run = [*run[-_LONGEST_PHRASE:], mention] if alike else [mention]
    for number, mention in enumerate(found):
        mention.number = number
    return found


def _group(kind: Kind, members: list[Mention]) -> Mention:
    return Mention(members[0].first, members[-1].head, members[-1].end, kind, members[0].function, members=(*members,))


def _arguments(relation: RelationRecord) -> Iterator[tuple[str, Offsets]]:
    for name in ("trajector", *PARTS[2:]):
        for span in field_spans(relation, name):
            yield "mover" if name == "trajector" and relation.motion_indicator else name, span


def _phrases(passage: Passage, heads: list[bool], span: Offsets) -> Iterator[tuple[int, int, int]]:
    """The first word, head and end of each thing that an argument names: one, or two for "the bed and the wall"."""
    if not (words := passage.words(span)):
        return
    if is_pronoun(passage.text[slice(*span)]):
        yield from [(word, word, word + 1) for word in range(*words) if passage.lower[word] in PRONOUNS][:1]
        return
    inner = range(words[0] + 1, words[1] - 1)
    cuts = [word for word in inner if passage.lower[word] == "and" and heads[word - 1]]
    for before, end in pairwise([words[0] - 1, *cuts, words[1]]):
        first = before + 1
        after = next((word for word in range(first + 1, end) if passage.lower[word] in PREPOSITIONS
                      and passage.starts[word] > passage.ends[word - 1]), end)  # fmt: skip
        head = next((word for word in reversed(range(first, after)) if passage.lower[word][0].isalnum()), None)
        if head is not None:
            yield first, head, end


def _pronoun(passage: Passage, index: int, is_argument: bool, ends_phrase: bool) -> Kind | None:
    word = passage.lower[index]
    if word == "there" and not is_argument and passage.word(index + 1) in EXISTENTIAL:
        return None
    if passage.forms[index] == "US" or (word == "mine" and ends_phrase):
        return None
    return PRONOUNS[word]


def _first_word(passage: Passage, joins: list[bool], head: int) -> int:
    first = head
    while first and joins[first - 1] and head - first < _LONGEST_PHRASE and not passage.opens_sentence(first):
        first -= 1
    return first


def _gender(passage: Passage, mention: Mention, first_names: Mapping[str, int]) -> int | None:
    if mention.kind is Kind.NOUN:
        word = passage.lower[mention.head]
        return GENDERS.get("woman" if word.endswith("woman") else "man" if word.endswith("man") else word)
    for index in range(mention.first, mention.head + 1):
        word = passage.lower[index]
        if passage.forms[index][0].isupper() and (word in GENDERS or word not in TITLES):
            return GENDERS.get(word, first_names.get(word))
    return None


def _attach(passage: Passage, by_head: dict[int, Mention]) -> None:
    """Join each possessor and "of" phrase to its head."""
    for mention in by_head.values():
        if mention.kind not in NOMINAL:
            continue
        for word in range(mention.first, mention.head):
            if word in by_head and (passage.lower[word] in POSSESSIVES or passage.lower[word + 1] in GENITIVES):
                mention.owner = by_head[word]
                mention.owner.parent = mention
    for mention in reversed(by_head.values()):
        before = by_head.get(mention.first - 2)
        if before and before.kind in NOMINAL and not mention.parent and passage.lower[mention.first - 1] == "of":
            mention.parent = before
            if mention.end - before.head <= _LONGEST_PHRASE:
                before.end = max(before.end, mention.end)


def _place(passage: Passage, mention: Mention, relation: RelationRecord) -> str:
    words = passage.words(relation.spatial_indicator) if relation.spatial_indicator else None
    if words is None or words[0] != mention.end:
        return ""
    landmark: Iterable[int] = (relation.landmark and passage.words(relation.landmark)) or words
    return f"{passage.lower[words[1] - 1]} {passage.lower[max(landmark) - 1]}"
