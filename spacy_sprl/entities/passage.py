"""A text as the linker reads it: its words, with their sentences, paragraphs and quotations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..text.windows import Window

_PLAIN = str.maketrans("‘’“”", "''\"\"")
_ENDINGS = ("s", "ss", "ed", "ing", "ly", "er", "ion", "al", "y", "en", "est", "ous")
_COMMON = str.split(
    ", . \" - 's the a an this that of in on to with from at by for and or but is was are were be had have has not "
    "it he she they i you we him her them his its their my your there which who when as up out down"
)
_WEIGHT = 3  # so that the one or two inputs that are set weigh against a whole vector
SPELLING_WIDTH = len(_COMMON) + len(_ENDINGS) + 4


@dataclass
class Passage(Window):
    text: str
    forms: list[str]
    lower: list[str]  # with plain quotation marks, and no full stop after an abbreviation
    sentences: list[int]
    paragraphs: list[int]
    quotations: list[int]  # numbered from 1, and 0 outside them

    @classmethod
    def of(cls, text: str, windows: Sequence[Window]) -> "Passage":
        tokens: list[int] = []
        starts: list[int] = []
        ends: list[int] = []
        sentences: list[int] = []
        sentence = -1
        for window in windows:
            owned = slice(window.owned.start, window.owned.stop)
            sentence += owned.start == 0
            tokens += window.tokens[owned]
            starts += window.starts[owned]
            ends += window.ends[owned]
            sentences += [sentence] * len(window.owned)
        forms = [text[start:end] for start, end in zip(starts, ends, strict=True)]
        breaks = [start - end > 1 and text.count("\n", end, start) > 1 for end, start in zip([0, *ends], starts)]  # noqa: B905
        paragraphs = np.cumsum(breaks).tolist()
        quotations = list(_quotations(text, forms, starts, breaks))
        lower = list(map(plain, forms))
        return cls(tokens, starts, ends, range(len(tokens)), text, forms, lower, sentences, paragraphs, quotations)

    def word(self, index: int) -> str:
        """In lower case, and empty beyond either end."""
        return self.lower[index] if 0 <= index < len(self.lower) else ""

    def opens_sentence(self, index: int) -> bool:
        return index == 0 or self.sentences[index - 1] != self.sentences[index] or self.lower[index - 1] == '"'

    def spellings(self) -> np.ndarray:
        """What the encoder blurs or never sees: capitals, endings and the commonest words."""
        return np.frombuffer(b"".join(map(_spelling, self.forms)), np.uint8).reshape(-1, SPELLING_WIDTH) * _WEIGHT


@lru_cache(maxsize=50_000)
def plain(form: str) -> str:
    return form.lower().translate(_PLAIN).rstrip(".") or "."


@lru_cache(maxsize=50_000)
def _spelling(form: str) -> bytes:
    word = plain(form)
    row = bytearray(SPELLING_WIDTH)
    if word in _COMMON:
        row[_COMMON.index(word)] = 1
    else:
        row[len(_COMMON) : -4] = map(word.endswith, _ENDINGS)
    row[-4:] = form[0].isupper(), form.isupper(), form[0].isdigit(), not form[0].isalnum()
    return bytes(row)


def _quotations(text: str, forms: list[str], starts: list[int], breaks: list[bool]) -> Iterator[int]:
    count, closers = 0, ""
    for form, start, new_paragraph in zip(forms, starts, breaks, strict=True):
        if new_paragraph:
            closers = ""
        if form in "\"“”'‘’":
            before, after = text[start - 1 : start], text[start + 1 : start + 2]
            opens = form in "“‘" or (form in "\"'" and before.strip() in "(—-" and bool(after.strip()))
            if opens and (not closers or (form in '"“') == ('"' in closers)):
                count, closers = count + 1, '"”' if form in '"“' else "'’"
            elif form in closers and not (form in "'’" and before.isalnum()):
                closers = ""
        yield count if closers else 0
