"""What the encoder reads of each token."""

import re
import unicodedata
from functools import lru_cache

from spacy.attrs import IDX, LENGTH, ORTH, SPACY
from spacy.tokens import Doc

from .markup import INVISIBLE, without_markup

_LONGEST_WORD = 60
_PLAIN = str.maketrans({"‘": "'", "’": "'", "´": "'", "“": '"', "”": '"', "„": '"', "–": "-", "—": "-"})
_UNREAD = {"Cc", "Cf", "Co", "Cn", "So", "Sk", "Mn", "Me"}
_MAY_BE_MARKUP = re.compile(r"[<\[\]*_`~&#{†‡¹²³⁰⁴-⁹\0]")

_STUCK_STOP = re.compile(rf"(?<=\w)[.,;:!?]++(?=[ {INVISIBLE}]++\Z)|(?<=[\u0300-\u036f])[.,;:!?]\Z")


def readable_words(doc: Doc) -> list[str]:
    """One string for each token. It is empty for a token that is no word, such as whitespace, an emoji or a tag.

    Markup is found in the text, so it is hidden however the tokens cut it. A stop that a host's tokenizer left on a
    word because of it is hidden too: "lake.[1" is read as "lake".
    """
    strings = doc.vocab.strings
    words = [strings[orth] for orth in doc.to_array(ORTH).tolist()]
    if _MAY_BE_MARKUP.search("".join(words)):
        spaces, starts, lengths = doc.to_array([SPACY, IDX, LENGTH]).T.tolist()
        text = without_markup("".join(word + " " * space for word, space in zip(words, spaces, strict=True)))
        words = [text[start : start + length] for start, length in zip(starts, lengths, strict=True)]
    return list(map(_readable, words))


@lru_cache(maxsize=50_000)
def _readable(word: str) -> str:
    word = unicodedata.normalize("NFKC", _STUCK_STOP.sub("", word).translate(_PLAIN))
    parts = ("".join(c for c in part if c == "°" or unicodedata.category(c) not in _UNREAD) for part in word.split())
    return " ".join("link" if len(part) > _LONGEST_WORD else part for part in parts if part)
