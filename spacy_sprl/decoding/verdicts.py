"""The verifier's outputs: what each column says, and what it should say for a labelled relation.

Each word has a column for each place field. The other columns are read at the pivot's first word: one for each value of
each closed field, and one that says whether the tuple is valid.
"""

from typing import Any

import numpy as np

from ..core.records import RelationRecord
from ..core.schema import PLACE_FIELDS, RCC8, FrameOfReference, GeneralType, Modality, Orientation, Role, field_spans
from ..text.windows import Window
from .candidates import Candidate
from .spans import sigmoid

# A new field goes last. A network that was trained before it then has no columns for it, and leaves it empty.
CHOICES: dict[str, tuple[Any, ...]] = {
    "general_type": tuple(GeneralType),
    "rcc8": (None, *RCC8),
    "orientation": (None, *Orientation),
    "frame_of_reference": (None, *FrameOfReference),
    "negated": (False, True),
    "valid": (True,),
    "modality": tuple(Modality),
}
_EDGES = np.cumsum([len(PLACE_FIELDS), *map(len, CHOICES.values())]).tolist()
_COLUMNS = dict(zip(CHOICES, map(slice, _EDGES, _EDGES[1:]), strict=False))
VALID: int = _COLUMNS.pop("valid").start
VERDICT_OUTPUTS: int = _EDGES[-1]
# How much a path's word counts in a loss, beside a choice.
_PLACE_WEIGHT = 0.5


def choice_logits(candidate: Candidate, logits: np.ndarray) -> dict[str, dict[Any, float]]:
    """For each closed field that the network knows, the logit of each of its values."""
    scores = logits[candidate.pivot[1][0]].tolist()
    return {
        name: dict(zip(CHOICES[name], scores[columns], strict=True))
        for name, columns in _COLUMNS.items()
        if columns.stop <= len(scores)
    }


def verdict_probabilities(logits: np.ndarray) -> np.ndarray:
    probabilities = sigmoid(logits)
    for columns in _COLUMNS.values():
        if columns.stop <= logits.shape[-1]:
            odds = np.exp(logits[..., columns] - logits[..., columns].max(axis=-1, keepdims=True))
            probabilities[..., columns] = odds / odds.sum(axis=-1, keepdims=True)
    return probabilities


def verdict_truth(window: Window, rows: dict[Candidate, RelationRecord | None]) -> tuple[np.ndarray, np.ndarray]:
    """The right outputs, and how much each counts in the loss. A field that is not labelled counts for nothing."""
    truth = np.zeros((len(rows), len(window.tokens), VERDICT_OUTPUTS), np.float32)
    known = np.ones((len(rows), 1, VERDICT_OUTPUTS), np.float32)
    for row, (candidate, gold) in enumerate(rows.items()):
        if gold is None:
            continue
        at = candidate.pivot[1][0]
        truth[row, at, VALID] = 1
        for column, name in enumerate(PLACE_FIELDS):
            known[row, 0, column] = name not in gold.unlabelled
            for words in filter(None, map(window.words, field_spans(gold, name))):
                truth[row, slice(*words), column] = 1
        for name, columns in _COLUMNS.items():
            if name not in gold.unlabelled and (value := getattr(gold, name)) in CHOICES[name]:
                truth[row, at, columns.start + CHOICES[name].index(value)] = 1
            else:
                known[row, 0, columns] = 0
    return truth, known * verdict_weights(list(rows), truth)


def verdict_weights(candidates: list[Candidate], truth: np.ndarray) -> np.ndarray:
    """How much each output counts in the loss. Meanings count as far as the tuple is a valid one."""
    weights = np.zeros_like(truth)
    for row, candidate in enumerate(candidates):
        at = candidate.pivot[1][0]
        valid = truth[row, at, VALID]
        weights[row, at, len(PLACE_FIELDS) :] = valid
        weights[row, at, VALID] = 1
        for words in candidate.filling(Role.PATH):
            weights[row, slice(*words), : len(PLACE_FIELDS)] = _PLACE_WEIGHT * valid
    return weights
