"""What is known of a text before any pronoun is resolved."""

from dataclasses import dataclass

import numpy as np

from .descriptions import mark_descriptions
from .lexicon import NOMINAL, TITLES, Kind, Sort
from .mentions import PLURAL, Mention, with_groups
from .nouns import link_nouns
from .passage import Passage


@dataclass
class Tagged:
    passage: Passage
    vectors: np.ndarray  # a row for each word, reduced
    tags: np.ndarray
    mentions: list[Mention]

    def nouns(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.kind in NOMINAL]

    def sorter_inputs(self) -> np.ndarray:
        """For each noun phrase: the vectors of its head and a name's first word, and signs of number and gender."""
        nouns = self.nouns()
        heads = [noun.head for noun in nouns]
        firsts = [noun.first if noun.kind is Kind.NAME else noun.head for noun in nouns]
        cues = [(noun.gender == Sort.MALE, noun.gender == Sort.FEMALE, noun.kind is Kind.NAME) for noun in nouns]
        # The factor lets so few inputs weigh against the vectors.
        known = 4 * np.column_stack([np.reshape(cues, (-1, 3)), self.tags[heads, PLURAL]])
        return np.hstack([self.vectors[heads], self.vectors[firsts], known], dtype=np.float32)


@dataclass
class Sorted(Tagged):
    """Its mentions include groups, and each list here has an entry for each."""

    sorts: np.ndarray  # the probability of each Sort
    chains: list[int]  # the first mention with the same words

    @classmethod
    def of(cls, tagged: Tagged, noun_sorts: np.ndarray) -> "Sorted":
        passage, nouns = tagged.passage, tagged.nouns()
        for noun, (male, female) in zip(nouns, noun_sorts[:, : Sort.PEOPLE].tolist(), strict=True):
            noun.is_person = male + female > 0.5
            noun.likely_gender = noun.gender
            if noun.gender is None and noun.head - noun.first > (passage.lower[noun.first] in TITLES):
                noun.likely_gender = Sort.MALE if male > female else Sort.FEMALE
        mentions = with_groups(passage, tagged.mentions)
        mark_descriptions(passage, mentions)
        # Until pronouns are resolved, no two of them are known to be one owner.
        chains = link_nouns(passage, mentions, lambda of: passage.lower[of.head] if of.kind in NOMINAL else of.number)
        sorts = np.zeros((len(mentions), len(Sort)), np.float32)
        sorts[[noun.number for noun in nouns]] = noun_sorts
        # One mention of a name may show what another does not.
        totals = np.zeros_like(sorts)
        np.add.at(totals, chains, sorts)
        sorts = totals[chains] / np.maximum(totals[chains].sum(axis=1, keepdims=True), 1e-6)
        return cls(passage, tagged.vectors, tagged.tags, mentions, sorts, chains)
