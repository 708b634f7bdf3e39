"""Noun phrases that say what an earlier one is: "Dan, the driver," and "Lyon is a city"."""

from .lexicon import NOMINAL, PREPOSITIONS, Kind
from .mentions import APPOSITION, PREDICATE, SUBJECT, Mention
from .passage import Passage

_BEING = {"is", "was", "'s", "are", "were"}
_ARTICLES = {"a", "an", "the"}
# "The shop is a block away" measures, and does not describe.
_MEASURING = {"away", "from", "to", "north", "south", "east", "west", "ahead", "behind", "above", "below", "off", "or"}


def mark_descriptions(passage: Passage, mentions: list[Mention]) -> None:
    """Set `describes` on each such mention."""
    ending_at: dict[int, Mention] = {}
    for mention in mentions:
        if mention.members or mention.parent:
            continue
        earlier = ending_at.get(mention.first - 1)
        if earlier and mention.kind in NOMINAL and not mention.clashes_with(earlier.parts):
            people = earlier.is_person and mention.is_person
            if _is_predicate(passage, earlier, mention) or (people and _in_apposition(passage, earlier, mention)):
                mention.describes = earlier
        ending_at[mention.end] = mention


def _is_predicate(passage: Passage, subject: Mention, mention: Mention) -> bool:
    return (
        passage.lower[subject.end] in _BEING
        and (subject.function, mention.function) == (SUBJECT, PREDICATE)
        and subject.kind is not Kind.THERE
        and passage.word(subject.first - 1) not in PREPOSITIONS  # "behind the barn is a well"
        and passage.lower[mention.first] in _ARTICLES
        and passage.word(mention.end) not in _MEASURING
    )


def _in_apposition(passage: Passage, first: Mention, second: Mention) -> bool:
    return (
        passage.lower[first.end] == ","
        and {first.kind, second.kind} == set(NOMINAL)
        and second.function == APPOSITION
        and passage.word(first.first - 1) != ","
        and "and" not in (passage.word(second.end), passage.word(second.end + 1))
    )
