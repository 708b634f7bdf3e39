"""Links noun phrases by their words: repeated and shortened names, and "the jar" after "a red jar"."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from .lexicon import CONTRASTS, DEFINITE, EMPTY_HEADS, GENITIVES, INDEFINITE, LANDFORMS, NOMINAL, TITLES, Kind
from .mentions import SUBJECT, Mention
from .passage import Passage

# In sentences. Beyond REACH a common noun must be repeated in full. Within NEAR a full repeat beats a later thing.
_REACH, _NEAR = 30, 5
_RIVALS = 12
_UNCOUNTED = DEFINITE | GENITIVES | {"a", "an", "of", "same", ",", "-", '"', "."}


@dataclass(eq=False, slots=True)
class _Wording:
    words: frozenset[str]  # without determiners and the owner
    owner: Hashable
    is_new: bool  # "a jar", "another jar"
    is_definite: bool


@dataclass(eq=False, slots=True)
class _Thing:
    number: int  # that of its first mention
    last: Mention
    words: frozenset[str]
    owner: Hashable
    is_name: bool
    is_person: bool
    gender: int | None
    sentence: int = 0
    parts: dict[int, str] = field(default_factory=dict)


def link_nouns(passage: Passage, mentions: list[Mention], identity: Callable[[Mention], Hashable]) -> list[int]:
    """For each mention, the number of the first with the same referent. `identity` tells owners apart."""
    chains = list(range(len(mentions)))
    by_word: dict[str, deque[_Thing]] = defaultdict(lambda: deque(maxlen=_RIVALS))
    by_wording: dict[tuple[frozenset[str], Hashable], _Thing] = {}
    for mention in mentions:
        head = passage.lower[mention.head]
        if mention.kind not in NOMINAL or (head in EMPTY_HEADS and not _is_label(passage, mention)):
            continue
        wording = _wording(passage, mention, identity)
        sentence = passage.sentences[mention.head]
        keys = {head, passage.lower[mention.first]} & wording.words if mention.kind is Kind.NAME else {head}
        thing = None
        if not wording.is_new:
            rivals = [thing for key in sorted(keys) for thing in by_word[key]]
            thing = _choose(mention, wording, sentence, by_wording.get((wording.words, wording.owner)), rivals)
        if thing is None:
            is_name = mention.kind is Kind.NAME
            thing = _Thing(mention.number, mention, wording.words, wording.owner, is_name, mention.is_person, None)
        thing.last, thing.sentence = mention, sentence
        thing.words |= wording.words
        thing.owner = wording.owner if thing.owner is None else thing.owner
        thing.gender = mention.likely_gender if thing.gender is None else thing.gender
        thing.parts.update(mention.parts)
        chains[mention.number] = thing.number
        by_wording[wording.words, wording.owner] = thing
        for key in wording.words if mention.kind is Kind.NAME else keys:
            if thing in by_word[key]:
                by_word[key].remove(thing)
            by_word[key].append(thing)
    return chains


def _wording(passage: Passage, mention: Mention, identity: Callable[[Mention], Hashable]) -> _Wording:
    first = mention.owner.head + 1 if mention.owner else mention.first
    before, after = passage.lower[first : mention.head], passage.lower[mention.head + 1 : mention.end]
    opener = before[0] if before else ""
    words = frozenset(before + after) - _UNCOUNTED | {passage.lower[mention.head]}
    is_definite = opener in DEFINITE or mention.owner is not None or _is_label(passage, mention)
    is_new = opener in INDEFINITE and "same" not in before
    return _Wording(words, identity(mention.owner) if mention.owner else None, is_new, is_definite)


def _is_label(passage: Passage, mention: Mention) -> bool:
    """ "A" in "box A"."""
    return len(passage.forms[mention.head]) == 1 and passage.forms[mention.head].isupper()


def _choose(
    mention: Mention, wording: _Wording, sentence: int, repeated: _Thing | None, rivals: list[_Thing]
) -> _Thing | None:
    if repeated and _told_apart(mention, repeated, sentence):
        repeated = None
    if repeated and repeated.words == wording.words and (repeated.is_name or sentence - repeated.sentence <= _NEAR):
        twins = [thing for thing in rivals if thing.words == wording.words and thing.last.place == mention.place]
        return twins[-1] if mention.place and twins and not _told_apart(mention, twins[-1], sentence) else repeated
    fitting = [
        thing
        for thing in dict.fromkeys(rivals)
        if _fits(mention, wording, thing, sentence) and not _told_apart(mention, thing, sentence)
    ]
    fitting.sort(key=lambda thing: thing.last.head)
    if len(fitting) > 1 and fitting[-1].sentence == fitting[-2].sentence and repeated not in fitting[-2:]:
        return None  # "a red jar and a blue jar ... the jar"
    return fitting[-1] if fitting else repeated


def _fits(mention: Mention, wording: _Wording, thing: _Thing, sentence: int) -> bool:
    if None not in (wording.owner, thing.owner) and wording.owner != thing.owner:
        return False
    if mention.kind is Kind.NAME and thing.is_name and len(max(wording.words, key=len)) > 1:
        if not (mention.is_person and thing.is_person):
            return wording.words - LANDFORMS == thing.words - LANDFORMS
        mine, its = wording.words - TITLES, thing.words - TITLES
        titles = wording.words & TITLES, thing.words & TITLES
        agree = len({mention.likely_gender, thing.gender} - {None}) < 2 and (not all(titles) or titles[0] <= titles[1])
        return agree and (mine <= its or (bool(its) and its <= mine))
    near = sentence - thing.sentence <= (_NEAR if wording.owner is not None and thing.owner is None else _REACH)
    return (
        near and wording.is_definite and wording.words <= thing.words and not (thing.words - wording.words) & CONTRASTS
    )


def _told_apart(mention: Mention, thing: _Thing, sentence: int) -> bool:
    """ "The cup beside the cup", or "the cup on the shelf is red, the cup on the table is blue"."""
    if mention.kind is Kind.NAME:
        return False
    other = thing.last
    placed_apart = bool(mention.place and other.place) and mention.place != other.place
    side_by_side = sentence == thing.sentence or mention.function == other.function == SUBJECT
    return mention.clashes_with(thing.parts) or (placed_apart and side_by_side)
