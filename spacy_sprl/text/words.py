"""What the encoder reads of each token."""

import unicodedata
from functools import lru_cache

from spacy.attrs import ORTH
from spacy.tokens import Doc

_LONGEST_WORD = 60
_PLAIN = str.maketrans({"‘": "'", "’": "'", "´": "'", "“": '"', "”": '"', "„": '"', "–": "-", "—": "-"})
_UNREAD = {"Cc", "Cf", "Co", "Cn", "So", "Sk", "Mn", "Me"}


def readable_words(doc: Doc) -> list[str]:
    """One string for each token. It is empty for a token that is no word, such as whitespace or an emoji."""
    strings = doc.vocab.strings
    return [_readable(strings[orth]) for orth in doc.to_array(ORTH).tolist()]


@lru_cache(maxsize=50_000)
def _readable(word: str) -> str:
    word = unicodedata.normalize("NFKC", word.translate(_PLAIN))
    parts = ("".join(c for c in part if c == "°" or unicodedata.category(c) not in _UNREAD) for part in word.split())
    return " ".join("link" if len(part) > _LONGEST_WORD else part for part in parts if part)
