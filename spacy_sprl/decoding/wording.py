"""A window's words as the meaning of its relations is read from them."""

from ..core.records import Offsets
from ..core.schema import Role
from ..meaning.places import names_nothing
from ..text.markup import without_markup
from ..text.windows import Window, Words
from .candidates import Candidate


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
        return self.text[slice(*self.offsets(words))]

    def of_role(self, candidate: Candidate, role: Role) -> str:
        return " ".join(map(self.of, candidate.filling(role)))

    def is_hollow(self, words: Words) -> bool:
        """Whether a span is only an article or punctuation. "a" is an article unless a clause can go on from it."""
        if self.of(words) == "a" and words[1] < len(self.window.tokens):
            following = self.of((words[1], words[1] + 1))
            return following.isalpha() and following not in ("is", "was", "and", "or", "lies", "sits", "to", "on", "in")
        return names_nothing(self.of(words))
