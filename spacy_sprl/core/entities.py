"""Which entities a stretch of text mentions, and what they are called."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from .records import Cluster, Offsets
from .schema import ENTITY_KEYS, field_spans

_DETERMINERS = re.compile(
    r"(?:(?:the|an?|this|that|these|those|my|your|his|her|its|our|their|thy|some|any|no|each|every|another|all|both)"
    r"\s+(?!of\b|other$|another$|(?:and|or)\b)(?=\S))+",
    re.IGNORECASE,
)
_PERSONAL = (
    r"i|me|my|mine|you|yours?|ye|thou|thee|thy|he|him|his|she|hers?|it|its|we|(?!(?-i:US)$)us|['’]s|ours?|they|them"
    r"|['’]?em|theirs?|(?:my|your|thy|him|her|it|our|them|one)sel(?:f|ves)"
)
_PRONOUN = re.compile(
    rf"(?:(?:all|both|each|(?:the )?(?:two|three)) of )?(?:{_PERSONAL})(?: all| both| each| two| \w+sel(?:f|ves))?"
    r"|this|that|these|those|(?:(?:this|that|the|these|those) )?ones?|all|both|each|each other|one another"
    r"|the (?:former|latter)|(?:(?:over|up|down|in|out|back) )?t?here|thence|hence|thither|hither|where|whence"
    r"|which|whom?|whose",
    re.IGNORECASE,
)


def is_pronoun(words: str) -> bool:
    """Whether the words only point at a thing: "it", "both of them", "there"."""
    return _PRONOUN.fullmatch(" ".join(words.split())) is not None


def without_determiner(words: str) -> str:
    determiners = _DETERMINERS.match(words)
    return words[determiners.end() :] if determiners else words


def fullest_name(mentions: Iterable[str]) -> str | None:
    """The mention of most words that is no pronoun, without its determiner. A tie goes to a capital, then the first."""
    names = (without_determiner(words).split() for words in mentions if not is_pronoun(words))
    fullest = max(filter(None, names), key=lambda name: (len(name), name[0][0].isupper()), default=())
    return " ".join(fullest) or None


class EntityIndex:
    """Looks up the clusters of a text by a mention. "The jar" and the "jar" in it are the same mention."""

    def __init__(self, text: str, clusters: Sequence[Cluster]) -> None:
        self._text = text
        self._numbers: dict[Offsets, list[int]] = defaultdict(list)
        for number, cluster in enumerate(clusters):
            for mention in cluster:
                self.add(mention, number)
        # "The two women" stands in Mary's cluster and in Anna's, and names neither if they have a name of their own.
        self.names = [
            fullest_name(text[start:end] for start, end in cluster if len(self.numbers((start, end))) == 1)
            or fullest_name(text[start:end] for start, end in cluster)
            for cluster in clusters
        ]

    def add(self, mention: Offsets, number: int) -> None:
        if number not in (numbers := self._numbers[self._key(mention)]):
            numbers.append(number)

    def numbers(self, mention: Offsets) -> list[int]:
        return sorted(self._numbers.get(self._key(mention), ()))

    def names_of(self, mention: Offsets) -> list[str]:
        """A mention that is in no cluster is a thing of its own, unless it is a pronoun."""
        names = [self.names[number] for number in self.numbers(mention)]
        return list(filter(None, names or [fullest_name([self._text[mention[0] : mention[1]]])]))

    def of_arguments(self, relation: Any) -> dict[str, list[str]]:
        """For each of ENTITY_KEYS, the names of what the argument mentions. It takes a relation or its record."""
        return {
            key: [name for span in field_spans(relation, field) for name in self.names_of(_offsets(span))]
            for key, field in ENTITY_KEYS.items()
        }

    def _key(self, mention: Offsets) -> Offsets:
        start, end = mention
        determiners = _DETERMINERS.match(self._text, start, end)
        return determiners.end() if determiners else start, end


def _offsets(span: Any) -> Offsets:
    return span if isinstance(span, tuple) else (span.start_char, span.end_char)
