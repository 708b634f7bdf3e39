"""SVM-HMM (Altun, Tsochantaridis and Hofmann, 2003): a structural SVM over first-order label sequences.

It minimises |w|² / 2 + C Σᵢ max_y [loss(yᵢ, y) + w·Ψ(xᵢ, y) − w·Ψ(xᵢ, yᵢ)]. The dual is solved by
block-coordinate Frank-Wolfe (Lacoste-Julien, Jaggi, Schmidt and Pletscher, 2013), whose duality gap says when to stop.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from .labels import OUTSIDE

_FORBIDDEN = np.float32(-1e30)
_compiled = njit(cache=True, nogil=True, fastmath=True)


class Observed(NamedTuple):
    """One sequence, a row per word: the numbers of its binary features (-1 for none), and its vector."""

    features: np.ndarray
    vectors: np.ndarray


class Weights(NamedTuple):
    features: np.ndarray  # features × labels
    vectors: np.ndarray  # labels × dimensions
    transitions: np.ndarray  # from × to; the last row is the start, and the last column the end


def predict(weights: Weights, observed: Observed, allowed: np.ndarray) -> np.ndarray:
    scores = _emissions(weights.features, weights.vectors, *observed)
    return viterbi(scores, np.where(allowed, weights.transitions, _FORBIDDEN))


def fit(
    sequences: Sequence[Observed],
    labels: Sequence[np.ndarray],
    allowed: np.ndarray,
    feature_count: int,
    c: float,
    miss_cost: float = 1.0,
    *,
    tolerance: float = 0.03,
    max_epochs: int = 100,
) -> Weights:
    """Train until the duality gap is `tolerance` of the objective.

    In the Hamming loss, a wrong label costs `miss_cost` on a word of a role and 1 on any other word.
    """
    size = len(allowed) - 1
    features, vectors = (np.concatenate(part) for part in zip(*sequences, strict=True))
    gold = np.concatenate(labels)
    costs = np.where(gold == OUTSIDE, 1, miss_cost).astype(np.float32)
    bounds = np.cumsum([0, *map(len, labels)])
    shapes = (feature_count, size), (size, vectors.shape[1]), allowed.shape
    weights = Weights(*(np.zeros(shape, np.float32) for shape in shapes))
    # A sequence's dual variables are a distribution over labellings, and only its marginals matter.
    marginals = np.eye(size, dtype=np.float32)[gold]
    pair_marginals = np.stack([_transition_counts(sequence, size) for sequence in labels])
    barriers = np.where(allowed, np.float32(0), _FORBIDDEN)
    random = np.random.default_rng(0)
    for _ in range(max_epochs):
        order = random.permutation(len(labels))
        gap = _epoch(*weights, features, vectors, gold, costs, bounds, order, marginals, pair_marginals, barriers, c)
        expected_loss = costs @ (1 - marginals[np.arange(len(gold)), gold])
        dual = c * expected_loss - sum(np.vdot(part, part) for part in weights) / 2
        if gap <= tolerance * (dual + gap):
            break
    return weights


@_compiled
def viterbi(scores: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    length, size = scores.shape
    best = np.empty((length, size), np.float32)
    best[0] = scores[0] + transitions[size, :size]
    for at in range(1, length):
        best[at] = _FORBIDDEN
        for previous in range(size):
            for label in range(size):
                best[at, label] = max(best[at, label], best[at - 1, previous] + transitions[previous, label])
        for label in range(size):
            best[at, label] += scores[at, label]
    path = np.zeros(length, np.int32)
    following = size
    for at in range(length - 1, -1, -1):
        for label in range(size):
            if best[at, label] + transitions[label, following] > best[at, path[at]] + transitions[path[at], following]:
                path[at] = label
        following = path[at]
    return path


@_compiled
def _emissions(by_feature: np.ndarray, by_vector: np.ndarray, features: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    scores = np.empty((len(features), len(by_vector)), np.float32)
    for at in range(len(features)):
        for label in range(len(by_vector)):
            total = np.float32(0)
            for dimension in range(vectors.shape[1]):
                total += by_vector[label, dimension] * vectors[at, dimension]
            scores[at, label] = total
        for feature in features[at]:
            if feature >= 0:
                for label in range(len(by_vector)):
                    scores[at, label] += by_feature[feature, label]
    return scores


@_compiled
def _transition_counts(labels: np.ndarray, size: int) -> np.ndarray:
    counts = np.zeros((size + 1, size + 1), np.float32)
    previous = size
    for label in labels:
        counts[previous, label] += 1
        previous = label
    counts[previous, size] += 1
    return counts


@_compiled
def _squared_norm(change: np.ndarray, features: np.ndarray, vectors: np.ndarray) -> float:
    """|Σₜ xₜ ⊗ changeₜ|². A feature always has the same column, so words are compared column by column."""
    total = 0.0
    moved = [at for at in range(len(change)) if change[at].any()]
    for rank, one in enumerate(moved):
        for other in moved[: rank + 1]:
            labels = words = np.float32(0)
            for label in range(change.shape[1]):
                labels += change[one, label] * change[other, label]
            for column in range(features.shape[1]):
                words += np.float32(features[one, column] == features[other, column] and features[one, column] >= 0)
            for dimension in range(vectors.shape[1]):
                words += vectors[one, dimension] * vectors[other, dimension]
            total += float(labels * words) * (1 if one == other else 2)
    return total


@_compiled
def _epoch(
    by_feature: np.ndarray,
    by_vector: np.ndarray,
    transitions: np.ndarray,
    all_features: np.ndarray,
    all_vectors: np.ndarray,
    gold: np.ndarray,
    costs: np.ndarray,
    bounds: np.ndarray,
    order: np.ndarray,
    all_marginals: np.ndarray,
    pair_marginals: np.ndarray,
    barriers: np.ndarray,
    c: float,
) -> float:
    """Move each sequence's marginals towards its most violating labelling. Returns the sum of the gaps."""
    size = len(by_vector)
    total_gap = 0.0
    for number in order:
        start, end = bounds[number], bounds[number + 1]
        features, vectors, marginals = all_features[start:end], all_vectors[start:end], all_marginals[start:end]
        scores = _emissions(by_feature, by_vector, features, vectors)
        for at in range(end - start):  # the Hamming loss, less a constant
            scores[at, gold[start + at]] -= costs[start + at]
        violator = viterbi(scores, transitions + barriers)
        change = -marginals
        for at in range(end - start):
            change[at, violator[at]] += 1
        pair_change = _transition_counts(violator, size) - pair_marginals[number]
        gap = (change * scores).sum() + (pair_change * transitions).sum()
        if gap <= 1e-6:
            continue
        total_gap += c * gap
        curvature = c * (_squared_norm(change, features, vectors) + (pair_change * pair_change).sum())
        step = np.float32(gap / max(curvature, gap))
        rate = np.float32(c * step)
        pair_marginals[number] += step * pair_change
        transitions -= rate * pair_change
        for at in range(end - start):
            for label in range(size):
                if change[at, label] != 0:
                    marginals[at, label] += step * change[at, label]
                    amount = rate * change[at, label]
                    for feature in features[at]:
                        if feature >= 0:
                            by_feature[feature, label] -= amount
                    for dimension in range(vectors.shape[1]):
                        by_vector[label, dimension] -= amount * vectors[at, dimension]
    return total_gap
