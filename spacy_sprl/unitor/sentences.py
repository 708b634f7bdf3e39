"""What the learners see of a parsed Doc: sentences of words, with no whitespace tokens."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from ..core.records import Offsets
from ..core.schema import Role

# The work on a sentence grows faster than its length, so a longer one is read in parts.
MAX_WORDS = 120


class Word(NamedTuple):
    lemma: str
    tag: str
    relation: str
    head: int  # -1 for a root
    start: int
    end: int


class Mention(NamedTuple):
    """A role on the words from `start` up to `end` of a sentence."""

    role: Role
    start: int
    end: int

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end


# What one pass of the second phase gives: an indicator, if the pass had one, and the roles found for it.
Frame = list[Mention]


@dataclass(eq=False)
class Sentence:
    words: list[Word]
    vectors: np.ndarray

    def offsets(self, mention: Mention) -> Offsets:
        return self.words[mention.start].start, self.words[mention.end - 1].end

    def mention(self, role: Role, offsets: Offsets) -> Mention | None:
        """The words that the characters touch, if any."""
        start = bisect_right(self.words, offsets[0], key=lambda word: word.end)
        end = bisect_left(self.words, offsets[1], key=lambda word: word.start)
        return Mention(role, start, end) if start < end else None


def read_sentences(doc: Doc) -> list[Sentence]:
    if not doc.text.strip():
        return []
    if not all(doc.has_annotation(attribute) for attribute in ("TAG", "LEMMA", "DEP")):
        raise ValueError(
            "UNITOR needs tags, lemmas and a dependency parse. Put the tok2vec, tagger, parser, attribute_ruler and "
            "lemmatizer of en_core_web_sm (python -m spacy download en_core_web_sm) before it, and leave them enabled."
        )
    return [sentence for span in doc.sents for sentence in _parts(span)]


def unit_vectors(vocab: Vocab, lemmas: list[str]) -> np.ndarray:
    """A row per lemma: zeros for an unknown one, and no columns without a Word Space."""
    vectors = np.zeros((len(lemmas), vocab.vectors_length), np.float32)
    if vectors.size:
        vectors[:] = [vocab.get_vector(lemma) for lemma in lemmas]
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


def _parts(span: Span) -> list[Sentence]:
    tokens = [token for token in span if not token.is_space]
    sentences = []
    for first in range(0, len(tokens), MAX_WORDS):
        part = tokens[first : first + MAX_WORDS]
        numbers = {token.i: number for number, token in enumerate(part)}
        words = [_word(token, numbers) for token in part]
        sentences.append(Sentence(words, unit_vectors(span.vocab, [word.lemma for word in words])))
    return sentences


def _word(token: Token, numbers: dict[int, int]) -> Word:
    head = next((numbers[above.i] for above in token.ancestors if above.i in numbers), -1)
    return Word(token.lemma_.lower(), token.tag_, token.dep_, head, token.idx, token.idx + len(token))
