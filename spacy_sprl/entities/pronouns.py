"""Decides what each pronoun stands for: by the ranker's probabilities, or for "I", "we" and "you" by who speaks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from .lexicon import NOMINAL, RANKED, SAYING, Kind, Sort
from .mentions import PLURAL, Mention
from .reading import Sorted

# The numbers of the mentions that something goes back to: one, or several for a group. A new thing is its own root.
Roots = tuple[int, ...]
# Each candidate's mention number and probability. The pronoun's own number stands for "no antecedent".
Ranking = list[tuple[int, float]]

_KEPT = 4
# The ranker learns from earlier pronouns that are linked rightly. Here they may not be, so a noun counts for more.
_NOUN_FACTOR = 2
_DISAGREEMENT = 3
# "We" is the last "Dan and I" for this many sentences after it or after another such "we".
_GROUP_REACH = 3
_TAG_WORDS = 4


def resolve(text: Sorted, rankings: Mapping[int, Ranking], threshold: float) -> list[Roots]:
    """The roots of each mention."""
    resolver = _Resolver(text, threshold)
    speaking = []
    for mention in text.mentions:
        if mention.number in rankings:
            resolver.rank(mention, rankings[mention.number])
        elif mention.kind in NOMINAL:
            first = text.chains[mention.number]
            same = first if first < mention.number else _described(text, mention, resolver.roots)
            resolver.settle(mention, (first,) if same is None else resolver.roots[same])
        elif mention.members:
            resolver.settle(mention, _joined(resolver.roots, mention))
        else:
            resolver.settle(mention, (mention.number,))
        if mention.kind in (Kind.I, Kind.WE, Kind.YOU, Kind.LIST):
            speaking.append(mention)
    _resolve_speakers(text, speaking, resolver.roots)
    return [tuple(sorted({root for first in roots for root in resolver.roots[first]})) for roots in resolver.roots]


class _Resolver:
    """Each mention keeps several possible referents, so that one doubtful pronoun does not break a chain."""

    def __init__(self, text: Sorted, threshold: float) -> None:
        self.mentions = text.mentions
        self.plural = (text.tags[:, PLURAL] > 0.9).tolist()
        self.threshold = threshold
        self.roots: list[Roots] = []
        self.beliefs: list[list[tuple[Roots, float]]] = []
        self.parts: dict[Roots, dict[int, str]] = defaultdict(dict)
        self.called: dict[Roots, dict[Kind, float]] = defaultdict(lambda: defaultdict(float))

    def settle(self, mention: Mention, roots: Roots, beliefs: list[tuple[Roots, float]] | None = None) -> None:
        self.roots.append(roots)
        self.beliefs.append(beliefs or [(roots, 1.0)])
        if mention.parts:
            self.parts[roots].update(mention.parts)
        if mention.gender is not None:
            self.called[roots][Kind.HE if mention.gender == Sort.MALE else Kind.SHE] += 1
        elif mention.kind is Kind.NOUN and self.plural[mention.head]:
            self.called[roots][Kind.THEY] += 2

    def rank(self, pronoun: Mention, ranking: Ranking) -> None:
        own = (pronoun.number,)
        weights: dict[Roots, float] = defaultdict(float, {own: 1e-6})
        for candidate, probability in ranking:
            probability *= 1 if self.mentions[candidate].kind in RANKED else _NOUN_FACTOR
            for roots, belief in [(own, 1.0)] if candidate == pronoun.number else self.beliefs[candidate]:
                weights[roots] += probability * belief
        for roots in weights:
            weights[roots] *= self._allowed(pronoun, roots)
        total = sum(weights.values())
        beliefs = sorted(((roots, weight / total) for roots, weight in weights.items()), key=lambda pair: -pair[1])
        roots, belief = beliefs[0]
        if pronoun.kind is not Kind.THERE:
            self.called[roots][pronoun.kind] += belief
        self.settle(pronoun, roots if belief >= self.threshold else own, beliefs[:_KEPT])

    def _allowed(self, pronoun: Mention, roots: Roots) -> float:
        """What was "he" is seldom "she" later, a plural is not "it", and nothing is in or beside itself."""
        if roots in self.parts and pronoun.clashes_with(self.parts[roots]):
            return 0.0
        if pronoun.kind is Kind.THERE or roots not in self.called:
            return 1.0
        same = self.called[roots][pronoun.kind]
        return (1 + same) / (1 + same + _DISAGREEMENT * (sum(self.called[roots].values()) - same))


def _described(text: Sorted, mention: Mention, roots: list[Roots]) -> int | None:
    """The mention that it describes, unless that is an "it" that stands for nothing."""
    if (other := mention.describes) and len(roots[other.number]) == 1:
        return other.number if text.mentions[roots[other.number][0]].kind in NOMINAL else None
    return None


def _joined(roots: list[Roots], group: Mention) -> Roots:
    return tuple(sorted({root for member in group.members for root in roots[member.number]}))


def _resolve_speakers(text: Sorted, mentions: list[Mention], roots: list[Roots]) -> None:
    """The narrator is one voice, and the quotations of each paragraph are another."""
    passage = text.passage
    speakers = dict(_speakers(text))
    known: dict[tuple[int | None, Kind], Roots] = {}
    groups: dict[int | None, tuple[Roots, int]] = {}
    for mention in mentions:
        sentence = passage.sentences[mention.head]
        voice = passage.paragraphs[mention.head] if passage.quotations[mention.head] else None
        speaker = None if voice is None else speakers.get(voice)
        if speaker and speaker.kind is Kind.I:
            voice = None if mention.kind is not Kind.YOU else voice
        if mention.kind is Kind.LIST:
            roots[mention.number] = _joined(roots, mention)
            if any(member.kind is Kind.I for member in mention.members):
                groups[voice] = roots[mention.number], sentence
        elif mention.kind is Kind.WE and voice in groups and sentence - groups[voice][1] <= _GROUP_REACH:
            roots[mention.number] = groups[voice][0]
            groups[voice] = groups[voice][0], sentence
        elif mention.kind is Kind.I and speaker and speaker.kind is not Kind.I:
            roots[mention.number] = roots[speaker.number]
        else:
            roots[mention.number] = known.setdefault((voice, mention.kind), (mention.number,))


def _speakers(text: Sorted) -> Iterator[tuple[int, Mention]]:
    """Each paragraph with one person who "said" its quotations, and that person."""
    passage = text.passage
    tags: dict[int, list[Mention]] = defaultdict(list)
    for mention in text.mentions:
        if mention.is_person and not passage.quotations[mention.head] and not mention.parent:
            says = passage.word(mention.end) in SAYING or (
                passage.word(mention.first - 1) in SAYING and passage.word(mention.first - 2) in ('"', "'", ",")
            )
            if says and any(passage.quotations[max(0, mention.first - _TAG_WORDS) : mention.end + _TAG_WORDS]):
                tags[passage.paragraphs[mention.head]].append(mention)
    for paragraph, found in tags.items():
        if len({passage.lower[mention.head] for mention in found}) == 1:
            yield paragraph, found[0]
