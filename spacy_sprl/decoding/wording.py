"""A window's words as the meaning of its relations is read from them."""

import re

from ..core.records import Offsets
from ..core.schema import Role
from ..meaning.places import names_nothing
from ..text.lexicon import lexicon
from ..text.markup import PADDING, without_markup
from ..text.windows import Window, Words
from .candidates import Candidate

# A lone "a" may be a name, as in "a is left of b". It is an article before a word that no clause would go on with.
_AFTER_A_NAME = re.compile(r"is|was|has|and|or|to|on|in|at|by|of|from|with|near|sat|left|right|\w+(?:[^su]s|ed)")
_LETTER_NAME = re.compile(r"(?<![\w'’])[B-HJ-Zb-z](?!\w)")
_POSSESSIVES = ("my", "your", "our", "their", "its")
_CLOSERS = {")": "(", "]": "[", "”": "“", '"': '"', "’": "‘", "'": "'"}
_OPENERS = {opener: closer for closer, opener in _CLOSERS.items()}


class Wording:
    """The text of a window, with spaces in the place of markup. Its offsets count from the window's first word."""

    def __init__(self, window: Window, text: str) -> None:
        self.window = window
        self._shift = window.starts[0]
        self.text = without_markup(text[self._shift : window.ends[-1]])

    def offsets(self, words: Words) -> Offsets:
        start, end = self.window.offsets(words)
        return start - self._shift, end - self._shift

    def words(self, offsets: Offsets) -> Words | None:
        return self.window.words((offsets[0] + self._shift, offsets[1] + self._shift))

    def of(self, words: Words) -> str:
        return self.text[slice(*self.offsets(words))].replace(PADDING, "")

    def of_role(self, candidate: Candidate, role: Role) -> str:
        return " ".join(map(self.of, candidate.filling(role)))

    def is_hollow(self, words: Words) -> bool:
        """Whether a span is only an article or punctuation."""
        text = self.of(words)
        if text in ("a", "A") and words[1] < len(self.window.tokens):
            following = self.of((words[1], words[1] + 1))
            may_be_name = _AFTER_A_NAME.fullmatch(following) or (text == "A" and words[0] > 0)
            return following.isalpha() and not may_be_name and not _LETTER_NAME.search(self.text)
        return names_nothing(text)

    def has_hollow_argument(self, candidate: Candidate) -> bool:
        """A possessive is a whole landmark only where it owns the next span, as in "to my north"."""
        starts = [first for _, (first, _) in candidate.spans]
        return any(
            self.is_hollow(words)
            or (role is Role.LANDMARK and self.of(words).lower() in _POSSESSIVES and words[1] not in starts)
            for role, words in candidate.spans
            if role is not Role.SPATIAL_INDICATOR
        )

    def trimmed(self, words: Words) -> Words:
        """A span without the marks at its ends, but for an abbreviation's stop, and quotes or brackets in pairs."""
        first, end = words
        while end - first > 1 and not (mark := self.of((end - 1, end)))[-1:].isalnum():
            word = self.of((end - 2, end - 1))
            is_own_stop = mark == "." and len(word) > 1 and word.isalpha() and lexicon().may_be_clipped(word)
            is_paired = mark in _CLOSERS and _CLOSERS[mark] in self.of((first, end - 1))
            if is_own_stop or is_paired or mark.strip(".,;:!?…|-–—([“‘" + "".join(_CLOSERS)):
                break
            end -= 1
        while end - first > 1 and not (mark := self.of((first, first + 1)))[:1].isalnum():
            is_paired = mark in _OPENERS and _OPENERS[mark] in self.of((first + 1, end))
            if is_paired or mark.strip(".,;:!?…|-–—•" + "".join(_OPENERS)):
                break
            first += 1
        return first, end
