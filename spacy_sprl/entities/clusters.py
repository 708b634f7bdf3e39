"""Gathers linked mentions into the clusters that a Doc keeps."""

from collections import defaultdict
from collections.abc import Iterable

from ..core.records import Cluster, Offsets
from .lexicon import NOMINAL, Kind
from .mentions import Mention
from .nouns import link_nouns
from .passage import Passage
from .pronouns import Roots
from .reading import Sorted, Tagged


def linked_clusters(text: Sorted, roots: list[Roots]) -> list[Cluster]:
    """The things that take part in a relation and have more than one mention."""
    chains = text.chains
    if any(mention.owner for mention in text.mentions):
        # Only now is it known whether "his bag" and "his bag" have one owner.
        chains = link_nouns(text.passage, text.mentions, lambda owner: roots[owner.number])
    things: dict[int, list[Mention]] = defaultdict(list)
    keys: list[set[int]] = []
    for mention, found in zip(text.mentions, roots, strict=True):
        number = mention.number
        if mention.kind in NOMINAL and (chains[number] < number or not mention.describes):
            found = (chains[number],)
        keys.append({key for root in found for key in (keys[root] if root < number else {root})})
        # A mere description is left out, or "Dan" would come to be called "young driver".
        is_description = mention.describes and mention.kind is Kind.NOUN and keys[number] != {number}
        if not mention.members and (mention.arguments or not is_description):
            for key in keys[number]:
                things[key].append(mention)
    return _clusters(text.passage, things.values())


def adopted_clusters(text: Tagged, given: Iterable[Iterable[Offsets]]) -> list[Cluster]:
    """Another component's clusters, with each mention also as the relations span it."""
    by_head = {mention.head: mention for mention in text.mentions}
    clusters = []
    for cluster in given:
        spans = set()
        for span in cluster:
            inside = (by_head[word] for word in range(*text.passage.words(span) or (0, 0)) if word in by_head)
            main = next((mention for mention in inside if not _owns_within(text.passage, mention, span)), None)
            is_list = main and text.passage.word(main.end) == "and" and text.passage.ends[main.end] < span[1]
            spans.update(main.arguments if main and main.arguments and not is_list else [span])
        if len(spans) > 1:
            clusters.append(tuple(sorted(spans)))
    return clusters


def _owns_within(passage: Passage, mention: Mention, span: Offsets) -> bool:
    """Whether it is only the "Anna" of "Anna's bag"."""
    parent = mention.parent
    return parent is not None and parent.owner is mention and passage.ends[parent.head] <= span[1]


def _clusters(passage: Passage, things: Iterable[list[Mention]]) -> list[Cluster]:
    return [
        tuple(sorted({span for mention in mentions for span in _spans(passage, mention)}))
        for mentions in things
        if (len(mentions) > 1 or _is_conjunct(passage, mentions[0])) and any(mention.arguments for mention in mentions)
    ]


def _spans(passage: Passage, mention: Mention) -> list[Offsets]:
    own = passage.offsets((mention.first, mention.end))
    return [own, *mention.arguments] if _is_conjunct(passage, mention) else mention.arguments or [own]


def _is_conjunct(passage: Passage, mention: Mention) -> bool:
    """Whether it is one side of an argument such as "the bed and the wall"."""
    if not mention.arguments:
        return False
    first, end = passage.words(mention.arguments[0]) or (0, 0)
    return (first < mention.first and passage.lower[mention.first - 1] == "and") or (
        mention.end < end and passage.lower[mention.end] == "and"
    )
