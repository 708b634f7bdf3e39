"""Lists each pronoun's possible antecedents, and describes each pair to the ranker."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .lexicon import DEFINITE, GENITIVES, INDEFINITE, POSSESSIVES, PREPOSITIONS, RANKED, SAYING, Kind, Sort
from .mentions import PARTS, PLURAL, SUBJECT, TAG_WIDTH, Mention
from .passage import Passage
from .reading import Sorted

CANDIDATES = 20
_LEAST_FIT = 0.02
_PRONOUN_VECTOR, _CANDIDATE_VECTOR = 32, 12
_PRONOUNS_AT_ONCE = 256

_BEFORE = dict.fromkeys(PREPOSITIONS, 0) | dict.fromkeys(SAYING, 1) | {"into": 2, "inside": 2, "onto": 3}
_BEFORE |= {word: n for n, word in enumerate(("in", "on", "of", "to", "with", "from", "at", "and", ",", '"'), 2)}
_AFTER = dict.fromkeys(PREPOSITIONS, 0) | dict.fromkeys(SAYING, 1) | dict.fromkeys(("who", "which", "that"), 2)
_AFTER |= dict.fromkeys(("is", "was", "'s", "are", "were"), 3) | dict.fromkeys(("up", "out", "down", "back", "off"), 4)
_AFTER |= {"of": 5, "and": 6, ",": 7, ".": 8, "with": 9, "!": 8, "?": 8, "in": 10, "on": 10}
_OPENERS = dict.fromkeys(DEFINITE, 0) | dict.fromkeys(INDEFINITE, 1) | dict.fromkeys(POSSESSIVES, 2)
# A mention has one value in each of these groups, and the last of a group stands for "none".
_GROUPS = np.array([len(Kind), 13, 12, 4, 3, 3, len(PARTS) + 1, 3, 4])
_GROUP_STARTS = np.cumsum(_GROUPS) - _GROUPS
_MENTION_WIDTH = int(_GROUPS.sum()) + TAG_WIDTH + len(Sort) + 4
_STEPS = {
    "rank": (1, 2, 3, 5, 8),
    "words": (2, 3, 4, 6, 10, 16, 28, 50, 100),
    "sentences": (1, 2, 3, 5),
    "paragraphs": (1, 2),
    "subjects": (1, 2, 3, 5),
    "commas": (1, 2),
}
_PAIR_WIDTH = sum(map(len, _STEPS.values())) + 18
WIDTH = 2 * _MENTION_WIDTH + _PRONOUN_VECTOR + _CANDIDATE_VECTOR + _PAIR_WIDTH


class Choices(NamedTuple):
    """Some pronouns, each with a row of candidates: first itself, for "no antecedent", then the nearest onwards."""

    candidates: np.ndarray  # mention numbers, and -1 where a row is short
    features: np.ndarray  # a row for each candidate that is not -1


def choices(text: Sorted) -> Iterator[Choices]:
    kinds = np.array([mention.kind for mention in text.mentions])
    pronouns = np.flatnonzero(kinds <= RANKED[-1])
    if len(pronouns):
        table = _Table(text, kinds)
        for start in range(0, len(pronouns), _PRONOUNS_AT_ONCE):
            yield table.choices(pronouns[start : start + _PRONOUNS_AT_ONCE])


class _Table:
    """The mentions as columns."""

    def __init__(self, text: Sorted, kinds: np.ndarray) -> None:
        passage, mentions = text.passage, text.mentions
        self.kinds, self.chains, self.vectors = kinds, np.array(text.chains), text.vectors
        rows = np.array([_columns(passage, mention) for mention in mentions]).T
        self.heads, self.sentences, self.paragraphs, self.quotations, self.functions, self.relations = rows[:6]
        self.firsts, self.ends, self.mains = rows[6:9]
        self.subjects = np.cumsum((self.functions == SUBJECT) & (kinds != Kind.LIST) & (kinds != Kind.PAIR))
        self.commas = np.cumsum([word in (",", ";", ":") for word in passage.lower])[self.heads]
        self.fit = _fit(kinds, text.sorts, text.tags[self.heads, PLURAL])
        self.fitting = [np.flatnonzero(fit > _LEAST_FIT) for fit in self.fit]
        seen: Counter[int] = Counter()
        counts = []
        for chain in text.chains:
            counts.append(seen[chain])
            seen[chain] += 1
        categories = np.zeros((len(mentions), _GROUPS.sum()), np.float32)
        np.put_along_axis(categories, rows[9:].T + _GROUP_STARTS, 1, axis=1)
        opening = np.diff(self.sentences, prepend=-1) > 0
        more = [np.log1p(np.minimum(counts, 20)), opening, self.quotations > 0, np.log1p(self.ends - self.firsts)]
        self.rows = np.hstack([categories, text.tags[self.mains], text.sorts, np.transpose(more)], dtype=np.float32)

    def choices(self, pronouns: np.ndarray) -> Choices:
        grid = np.full((len(pronouns), 1 + CANDIDATES), -1)
        grid[:, 0] = pronouns
        for row, pronoun in enumerate(pronouns.tolist()):
            fitting = self.fitting[self.kinds[pronoun]]
            end = int(fitting.searchsorted(pronoun))
            nearest = fitting[max(0, end - CANDIDATES) : end]
            grid[row, 1 : 1 + len(nearest)] = nearest[::-1]
        row_of, column = np.nonzero(grid >= 0)
        pronoun, candidate = pronouns[row_of], grid[row_of, column]
        real = (column > 0)[:, None]
        own, other = self.vectors[self.heads[pronoun]], self.vectors[self.mains[candidate]]
        pair = np.column_stack([*self._distances(pronoun, candidate, column), *self._rivalry(grid, row_of, column),
                                *self._likeness(pronoun, candidate), _cosine(own, other)])  # fmt: skip
        parts = [self.rows[pronoun], own[:, :_PRONOUN_VECTOR], ~real, pair * real]
        parts += [self.rows[candidate] * real, other[:, :_CANDIDATE_VECTOR] * real]
        return Choices(grid, np.hstack(parts, dtype=np.float32))

    def _distances(self, pronoun: np.ndarray, candidate: np.ndarray, column: np.ndarray) -> Iterator[np.ndarray]:
        gaps = {
            "rank": column - 1,
            "words": self.heads[pronoun] - self.heads[candidate],
            "sentences": self.sentences[pronoun] - self.sentences[candidate],
            "paragraphs": self.paragraphs[pronoun] - self.paragraphs[candidate],
            "subjects": self.subjects[pronoun - 1] - self.subjects[candidate],
            "commas": self.commas[pronoun] - self.commas[candidate],
        }
        for name, steps in _STEPS.items():
            yield gaps[name][:, None] >= steps
        yield np.log1p(np.minimum(gaps["words"], 1000)) / 2

    def _rivalry(self, grid: np.ndarray, row_of: np.ndarray, column: np.ndarray) -> Iterator[np.ndarray]:
        """How well the candidate agrees with the pronoun, and what stands between them."""
        real = grid >= 0
        real[:, 0] = False
        fit = self.fit[self.kinds[grid[:, :1]], grid] * real
        yield fit[row_of, column]
        yield np.log(fit[row_of, column] + _LEAST_FIT) / 2
        for rivals in (fit, fit * (self.functions[grid] == SUBJECT), fit * (self.kinds[grid] > RANKED[-1])):
            nearer = (rivals.cumsum(axis=1) - rivals)[row_of, column]
            yield np.minimum(nearer, 1)
            yield np.log1p(nearer)
        chains = np.where(real, self.chains[grid], -1)
        repeats = chains[row_of] == chains[row_of, column][:, None]
        yield np.log1p(repeats.sum(axis=1))
        yield repeats.argmax(axis=1) == column

    def _likeness(self, pronoun: np.ndarray, candidate: np.ndarray) -> Iterator[np.ndarray]:
        yield self.quotations[pronoun] == self.quotations[candidate]
        yield self.functions[pronoun] == self.functions[candidate]
        yield (self.relations[pronoun] == self.relations[candidate]) & (self.relations[pronoun] >= 0)
        yield self.ends[candidate] > self.heads[pronoun]
        # The words before them are often their verbs.
        yield _cosine(*(self.vectors[np.maximum(self.firsts[side] - 1, 0)] for side in (pronoun, candidate)))


def _columns(passage: Passage, mention: Mention) -> tuple[int, ...]:
    """Its place in the text, then its value in each of the groups."""
    head, main = mention.head, mention.members[0] if mention.members else mention
    word = passage.lower[head]
    relation, part = next(reversed(main.parts.items()), (-1, None))
    return (
        *(head, passage.sentences[head], passage.paragraphs[head], passage.quotations[head], mention.function),
        *(relation, mention.first, mention.end, main.head),
        mention.kind,
        _BEFORE.get(passage.word(mention.first - 1), 12),
        _AFTER.get(passage.word(head + 1), 11),
        _OPENERS.get(passage.lower[mention.first], 3) if mention.first < head else 3,
        0
        if word.endswith(("self", "selves"))
        else 1
        if word in POSSESSIVES or passage.word(head + 1) in GENITIVES
        else 2,
        2 if mention.gender is None else mention.gender,
        PARTS.index(part) if part else len(PARTS),
        0 if main.place else 1 if len(main.parts) > 1 else 2,
        3 if mention.parent is None else min(mention.parent.function, 2),
    )


def _fit(kinds: np.ndarray, sorts: np.ndarray, plural: np.ndarray) -> np.ndarray:
    """For each kind of pronoun, how well each mention agrees with it, from 0 to 1."""
    male, female, people, thing, place = sorts.T
    unsure = 0.1 * (kinds == Kind.NAME)  # a name can be anyone's or anything's
    fit = np.stack(
        [
            male + 0.1 * female + unsure,
            female + 0.1 * male + unsure,
            (thing + place + 0.2 * people) * (1 - 0.95 * plural) + unsure,
            np.maximum(people, plural * sorts.sum(axis=1)) + 0.1 * (male + female) + unsure,
            place + 0.3 * thing + unsure,
        ]
    )
    for kind in RANKED:
        fit[kind, kinds == kind] = 1
    fit[Kind.IT, kinds == Kind.THERE] = fit[Kind.THERE, kinds == Kind.IT] = 0.5
    fit[Kind.THEY, kinds == Kind.LIST] = 1
    fit[Kind.THEY, kinds == Kind.PAIR] = 0.3
    return fit


def _cosine(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    lengths = np.einsum("ij,ij->i", first, first) * np.einsum("ij,ij->i", second, second)
    return 3 * np.einsum("ij,ij->i", first, second) / np.sqrt(lengths + 1e-6)
