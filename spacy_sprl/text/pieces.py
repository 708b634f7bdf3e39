"""Turns words into word pieces, one word at a time, so that spacing and line wraps never reach the encoder."""

import unicodedata
from functools import lru_cache

import numpy as np
from tokenizers import Tokenizer

from ..models.architectures import Inputs

MAX_WORD_PIECES = 16
_LONGEST_WORD = 60
_PLAIN = str.maketrans({"‘": "'", "’": "'", "´": "'", "“": '"', "”": '"', "„": '"', "–": "-", "—": "-"})
_UNREAD = {"Cc", "Cf", "Co", "Cn", "So", "Sk", "Mn", "Me"}


class WordPieces:
    def __init__(self, tokenizer: str) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a text is only text
        self._opening, self._closing = self._tokenizer.encode("").ids
        self.of_word = lru_cache(maxsize=50_000)(self._of_word)

    def _of_word(self, word: str) -> tuple[int, ...]:
        """No pieces for whitespace, emoji and invisible characters, and few for a very long word."""
        word = unicodedata.normalize("NFKC", word.translate(_PLAIN))
        parts = (
            "".join(c for c in part if c == "°" or unicodedata.category(c) not in _UNREAD) for part in word.split()
        )
        word = " ".join("link" if len(part) > _LONGEST_WORD else part for part in parts if part)
        if not word:
            return ()
        if word.isupper() and len(word) > 3:
            word = word.lower()
        return tuple(self._tokenizer.encode(" " + word, add_special_tokens=False).ids[:MAX_WORD_PIECES])

    def encoder_inputs(self, words: list[tuple[int, ...]]) -> Inputs:
        """The piece ids of a window, and the matrix that averages them into its words."""
        ids = np.array([self._opening, *(piece for word in words for piece in word), self._closing], np.int64)
        counts = np.array([len(word) for word in words])
        owners = np.repeat(np.arange(len(words)), counts)
        pooling = np.zeros((len(words), len(ids)), np.float32)
        pooling[owners, np.arange(1, len(ids) - 1)] = 1 / counts[owners]
        return ids, pooling
