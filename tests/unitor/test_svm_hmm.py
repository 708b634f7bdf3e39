"""Sequences short enough that every labelling can be listed."""

from itertools import pairwise, product

import numpy as np
import pytest

pytest.importorskip("numba")

from scipy.optimize import minimize

from spacy_sprl.core.schema import Role
from spacy_sprl.unitor import svm_hmm
from spacy_sprl.unitor.labels import OUTSIDE, Labels
from spacy_sprl.unitor.sentences import Mention

LABELS = Labels([Role.TRAJECTOR])
SIZE, FEATURES, DIMENSIONS = len(LABELS), 4, 2
SHAPES = (FEATURES, SIZE), (SIZE, DIMENSIONS), (SIZE + 1, SIZE + 1)


def labellings(length):
    every = product(range(SIZE), repeat=length)
    return [labels for labels in every if all(LABELS.allowed[step] for step in pairwise([SIZE, *labels, SIZE]))]


def random_sequence(random, length):
    features = np.stack([random.integers(-1, 2, length), random.integers(2, 4, length)], axis=1)
    return svm_hmm.Observed(features.astype(np.int32), random.normal(size=(length, DIMENSIONS)).astype(np.float32))


def flat(parts):
    return np.concatenate([part.ravel() for part in parts])


def joint_features(observed, labels):
    features, vectors, transitions = map(np.zeros, SHAPES)
    for row, vector, label in zip(*observed, labels, strict=True):
        features[row[row >= 0], label] += 1
        vectors[label] += vector
    for step in pairwise([SIZE, *labels, SIZE]):
        transitions[step] += 1
    return flat([features, vectors, transitions])


def test_the_notation_is_the_papers():
    labels = Labels([Role.TRAJECTOR, Role.LANDMARK])
    mentions = [Mention(Role.TRAJECTOR, 0, 2), Mention(Role.LANDMARK, 3, 6), Mention(Role.LANDMARK, 6, 7)]
    encoded = labels.encode(mentions, 7)
    assert [labels.names[label][:3] for label in encoded] == ["B-T", "O-T", "_", "B-L", "I-L", "O-L", "B-L"]
    assert labels.decode(encoded) == mentions


def test_of_overlapping_mentions_the_longest_is_encoded():
    short, long = Mention(Role.TRAJECTOR, 0, 2), Mention(Role.TRAJECTOR, 1, 4)
    assert LABELS.decode(LABELS.encode([short, long], 4)) == [long]


def test_the_allowed_labellings_are_the_ways_to_place_mentions():
    assert len(labellings(4)) == 34  # a word is outside, or a mention of any length starts at it: 1, 2, 5, 13, 34
    for labels in labellings(4):
        assert tuple(LABELS.encode(LABELS.decode(np.array(labels)), 4)) == labels


@pytest.mark.parametrize("length", [1, 2, 3, 5])
def test_viterbi_finds_the_best_allowed_labelling(length):
    random = np.random.default_rng(length)
    for _ in range(10):
        weights = svm_hmm.Weights(*(random.normal(size=shape).astype(np.float32) for shape in SHAPES))
        observed = random_sequence(random, length)
        scores = {labels: flat(weights) @ joint_features(observed, labels) for labels in labellings(length)}
        assert tuple(svm_hmm.predict(weights, observed, LABELS.allowed)) == max(scores, key=scores.get)


@pytest.mark.parametrize(("c", "miss_cost"), [(0.1, 1), (1, 1), (0.5, 3)])
def test_training_solves_the_structural_svms_quadratic_programme(c, miss_cost):
    random = np.random.default_rng(0)
    gold = [np.array(labels, np.int32) for labels in [(1, 3, 0), (1, 2, 3), (0, 1), (0,)]]
    sequences = [random_sequence(random, len(labels)) for labels in gold]
    # One constraint for each sequence and labelling: w·(Ψ(gold) − Ψ(other)) + slack ≥ loss.
    rows, losses = [], []
    for slack, observed, labels in zip(np.eye(len(gold)), sequences, gold, strict=True):
        for other in labellings(len(labels)):
            rows.append([*joint_features(observed, labels) - joint_features(observed, other), *slack])
            losses.append(np.where(labels == OUTSIDE, 1, miss_cost) @ (labels != other))
    rows, size = np.array(rows), len(rows[0]) - len(gold)
    solution = minimize(
        lambda x: x[:size] @ x[:size] / 2 + c * x[size:].sum(),
        np.zeros(rows.shape[1]),
        jac=lambda x: np.array([*x[:size], *[c] * len(gold)]),
        constraints={"type": "ineq", "fun": lambda x: rows @ x - losses, "jac": lambda x: rows},
        method="SLSQP",
        tol=1e-10,
    )
    weights = svm_hmm.fit(sequences, gold, LABELS.allowed, FEATURES, c, miss_cost, tolerance=1e-4, max_epochs=5000)
    assert np.abs(solution.x[:size]).max() > 0.1
    assert flat(weights) == pytest.approx(solution.x[:size], abs=0.01)
