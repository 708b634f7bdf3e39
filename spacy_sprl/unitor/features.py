"""The features of section 2 of the paper. In each phase every word has the same number of them."""

from ..core.schema import Role
from .sentences import Mention, Sentence

SYMBOLS = {Role.SPATIAL_INDICATOR: "SI", Role.MOTION_INDICATOR: "MI"}
_CONTEXT = 3
_FARTHEST = 10
_EDGE = ["#"] * _CONTEXT


def word_features(sentence: Sentence, pivot: Mention | None = None) -> list[list[str]]:
    """Lemma, tag, the words around and their tag n-grams. In those, the pivot is one symbol."""
    tags = [word.tag for word in sentence.words]
    lexemes = [f"{word.lemma}::{word.tag}" for word in sentence.words]
    places = list(range(len(tags)))
    if pivot is not None:
        tags[pivot.start : pivot.end] = lexemes[pivot.start : pivot.end] = [SYMBOLS[pivot.role]]
        places = [at - min(max(at - pivot.start, 0), pivot.end - pivot.start - 1) for at in places]
    tags, lexemes = _EDGE + tags + _EDGE, _EDGE + lexemes + _EDGE
    rows = []
    for word, place in zip(sentence.words, places, strict=True):
        at = place + _CONTEXT
        row = ["bias", f"lemma={word.lemma}", f"tag={word.tag}"]
        row += [f"word{gap:+}={lexemes[at + gap]}" for gap in range(-_CONTEXT, _CONTEXT + 1) if gap]
        for side, (a, b, c) in (("before", tags[at - _CONTEXT : at]), ("after", tags[at + 1 : at + 1 + _CONTEXT])):
            row += [f"{side}1={a}_{b}", f"{side}2={b}_{c}", f"{side}={a}_{b}_{c}"]
        rows.append(row)
    return rows


def pivot_features(sentence: Sentence, pivot: Mention | None, indicators: list[Mention]) -> list[list[str]]:
    """The word features, and each word's place by the pivot and by the nearest indicator of the other kind."""
    other = None
    if pivot is not None:
        others = [indicator for indicator in indicators if indicator.role != pivot.role]
        other = min(others, key=lambda indicator: abs(indicator.start - pivot.start), default=None)
    rows = word_features(sentence, pivot)
    for at, row in enumerate(rows):
        row += _place(sentence, at, pivot, "pivot ") + _place(sentence, at, other, "other ")
        for role, symbol in SYMBOLS.items():
            row.append(f"is {symbol}={any(m.role == role and m.start <= at < m.end for m in indicators)}")
    return rows


def _place(sentence: Sentence, at: int, indicator: Mention | None, prefix: str) -> list[str]:
    names = ("lemma", "distance", "side", "length")
    if indicator is None:
        return [f"{prefix}{name} absent" for name in names]
    distance = min(at - indicator.start, 0) + max(at - indicator.end + 1, 0)
    values = (
        "_".join(word.lemma for word in sentence.words[indicator.start : indicator.end]),
        max(-_FARTHEST, min(distance, _FARTHEST)),
        "before" if distance < 0 else "after" if distance else "within",
        indicator.end - indicator.start,
    )
    return [f"{prefix}{SYMBOLS[indicator.role]} {name}={value}" for name, value in zip(names, values, strict=True)]
