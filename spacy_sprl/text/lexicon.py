"""What the sentence splitter knows of words. `training.lexicon` learns it from text.

No list of abbreviations is complete, so this knows the whole words, and judges any other word by its shape.
"""

import json
import re
from bisect import bisect_right
from functools import cache
from pathlib import Path

FILE = Path(__file__).with_name("lexicon.json")
_VOWEL = re.compile("[aeiouy]", re.IGNORECASE)


class Lexicon:
    def __init__(self, lists: dict[str, list[str]]) -> None:
        self._in_order = lists["whole"]
        self._endings = {word[-3:] for word in lists["whole"] if len(word) > 3}
        self.whole = frozenset(lists["whole"])
        self.clipped = frozenset(lists["clipped"])  # abbreviations
        self.never_last = frozenset(lists["never_last"])  # those that end no sentence: "Mr", "e.g"
        self.before_number = frozenset(lists["before_number"])  # whole words that are also clipped, as in "no. 5"
        self.openers = frozenset(lists["openers"])  # words whose capital shows that a sentence begins: "The", "Turn"

    def may_be_clipped(self, word: str) -> bool:
        """Whether the word's stop may be its own."""
        key = spelling(word)
        if key in self.clipped or "." in key:
            return True
        if not key.isascii():
            return False
        if key in self.whole:
            return not _VOWEL.search(key)
        # "Calif" begins a longer word, and no word ends as "Natl" does.
        return len(key) < 4 or (len(key) < 8 and self._begins_a_word(key)) or (len(key) < 6 and self._ends_oddly(key))

    def _begins_a_word(self, start: str) -> bool:
        at = bisect_right(self._in_order, start)
        return any(word.startswith(start) and len(word) > len(start) + 2 for word in self._in_order[at : at + 5])

    def _ends_oddly(self, word: str) -> bool:
        if len(word) == 4 and not _VOWEL.search(word, 2):
            return True
        return not _VOWEL.match(word[-1]) and word[-3:] not in self._endings


def spelling(word: str) -> str:
    """A word's entry. Only a short one keeps its capital, which tells "Fig" from "fig"."""
    return word if len(word) < 4 and word.istitle() and word.isalpha() else word.lower()


@cache
def lexicon() -> Lexicon:
    return Lexicon(json.loads(FILE.read_text(encoding="utf-8")))
