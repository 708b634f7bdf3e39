"""Tune and fit the two SVM-HMMs. The same folds give the held-out tagging that the verifier learns from."""

from collections.abc import Callable
from itertools import product
from statistics import fmean
from typing import Any

import numpy as np

from ..core.errors import DataError
from ..core.schema import Role
from .examples import Example, Examples
from .features import SYMBOLS, pivot_features, word_features
from .labels import Labels
from .sentences import Frame, Mention
from .svm_hmm import Observed
from .tagger import Phase, Tagger

Sequences = list[tuple[Observed, np.ndarray]]


def train_tagger(
    examples: Examples, report: dict[str, Any], *, c: list[float], miss_cost: list[float], vector_weight: float
) -> tuple[Tagger, list[list[Frame]]]:
    """The tagger, and each sentence's frames from a tagger that has not seen its fold."""
    present = {mention.role for example in examples for mention in example.mentions}
    first = Phase(Labels([role for role in Role if role in present and role in SYMBOLS]), vector_weight)
    second = Phase(Labels([role for role in Role if role in present and role not in SYMBOLS]), vector_weight)
    if not first.labels.roles or not second.labels.roles:
        raise DataError("The training data must have spatial or motion indicators, and some other role.")
    tagger = Tagger(first, second, pivotless=any(_arguments(example, None) for example in examples))
    grid = list(product(c, miss_cost))

    sequences = [[_indicator_sequence(first, example)] for example in examples]
    indicators, report["indicators"] = _tune(
        first, examples, sequences, grid, lambda at: [first.tag(sequences[at][0][0])]
    )

    argument_sequences = [_argument_sequences(tagger, example) for example in examples]
    passes = [tagger.passes(example.sentence, found) for example, (found,) in zip(examples, indicators, strict=True)]
    frames, report["arguments"] = _tune(second, examples, argument_sequences, grid, lambda at: tagger.read(passes[at]))
    return tagger, frames


def _indicator_sequence(phase: Phase, example: Example) -> tuple[Observed, np.ndarray]:
    observed = phase.observe(example.sentence, word_features(example.sentence), grow=True)
    return observed, phase.labels.encode(_indicators(example), len(example.sentence.words))


def _argument_sequences(tagger: Tagger, example: Example) -> Sequences:
    phase, sentence, indicators = tagger.arguments, example.sentence, _indicators(example)
    return [
        (
            phase.observe(sentence, pivot_features(sentence, pivot, indicators), grow=True),
            phase.labels.encode(_arguments(example, pivot), len(sentence.words)),
        )
        for pivot in tagger.pivots(indicators)
    ]


def _indicators(example: Example) -> list[Mention]:
    return sorted(mention for mention in example.mentions if mention.role in SYMBOLS)


def _arguments(example: Example, pivot: Mention | None) -> set[Mention]:
    """The other roles of the pivot's relations; for None, those of the relations with no indicator."""
    arguments: set[Mention] = set()
    for relation in example.relations:
        mentions = set(relation.candidate.mentions)
        others = {mention for mention in mentions if mention.role not in SYMBOLS}
        if pivot in mentions if pivot else relation.is_positive and others == mentions:
            arguments |= others
    return arguments


def _tune(
    phase: Phase,
    examples: Examples,
    sequences: list[Sequences],
    grid: list[tuple[float, float]],
    tag: Callable[[int], list[Frame]],
) -> tuple[list[list[Frame]], dict[str, Any]]:
    """Leave the phase fitted with the settings of best mean F1. Returns their held-out output and a report."""

    def fit(settings: tuple[float, float], held_out: int | None) -> None:
        rest = (ones for example, ones in zip(examples, sequences, strict=True) if example.fold != held_out)
        phase.fit([one for ones in rest for one in ones], *settings)

    trials = []
    for settings in grid:
        found: list[list[Frame]] = [[] for _ in examples]
        for fold in range(examples.folds):
            fit(settings, fold)
            for at, example in enumerate(examples):
                if example.fold == fold:
                    found[at] = tag(at)
        scores = examples.role_scores([mention for frame in frames for mention in frame] for frames in found)
        trials.append((settings, found, {str(role): scores[role] for role in phase.labels.roles}))
    settings, found, scores = max(trials, key=lambda trial: fmean(trial[2].values()))
    fit(settings, None)
    return found, {"c": settings[0], "miss_cost": settings[1], "f1": scores}
