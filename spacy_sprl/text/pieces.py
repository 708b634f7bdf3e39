"""Turns words into the word pieces that the encoder was pretrained on."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

MAX_WORD_PIECES = 16
_MAX_RUN_WORDS = 12


class Pieces(NamedTuple):
    """A word's own pieces, and whether it also has a part in the piece before them, as "n't" has in "don"."""

    ids: tuple[int, ...]
    shares: bool


class WordPieces:
    """Cuts each run of words with no space between them as a whole, so the kind and amount of space change nothing.

    With `word_by_word`, each word is cut as if it stood alone. Pipelines in format 1 were trained so.
    """

    def __init__(self, tokenizer: str, word_by_word: bool) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a text is only text
        self._opening, self._closing = self._tokenizer.encode("").ids
        self._word_by_word = word_by_word
        self._of_run = lru_cache(maxsize=50_000)(self._cut)

    def of_sentence(self, words: list[str], joins_previous: list[bool]) -> list[Pieces]:
        if self._word_by_word:
            return [self._of_run(word.lower() if word.isupper() and len(word) > 3 else word)[0] for word in words]
        if len(words) > 3 and "".join(words).isupper():  # a cased encoder has seen little text in capitals
            words = [word.lower() for word in words]
        pieces: list[Pieces] = []
        first = 0
        for end in range(1, len(words) + 1):
            if end == len(words) or not joins_previous[end] or end - first == _MAX_RUN_WORDS:
                pieces += self._of_run(*words[first:end])
                first = end
        return pieces

    def _cut(self, *words: str) -> list[Pieces]:
        encoded = self._tokenizer.encode(" " + "".join(words), add_special_tokens=False)
        ids, starts, ends = encoded.ids, [start for start, _ in encoded.offsets], [end for _, end in encoded.offsets]
        pieces: list[Pieces] = []
        done = 0
        edges = list(accumulate(map(len, words), initial=1))
        for start, end in zip(edges, edges[1:], strict=False):
            until = bisect_left(starts, end)
            shares = bool(pieces) and bisect_right(ends, start) < done
            pieces.append(Pieces(tuple(ids[done:until][:MAX_WORD_PIECES]), shares))
            done = until
        return pieces

    def encoder_inputs(self, words: list[Pieces]) -> tuple[np.ndarray, np.ndarray]:
        """The piece ids of a window, and each word's first piece and exclusive end."""
        ids = [self._opening]
        extents: list[int] = []
        for own, shares in words:
            first = len(ids) - (shares or not own)
            ids += own
            extents += (first, len(ids))
        ids.append(self._closing)
        return np.array(ids, np.int64), np.array(extents, np.int64).reshape(-1, 2)
