"""The two tagging phases: first the indicators, then one pass for each that finds its other roles."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..core.schema import Role
from . import svm_hmm
from .features import pivot_features, word_features
from .labels import Labels
from .sentences import Frame, Mention, Sentence


@dataclass
class Phase:
    """One SVM-HMM, with its labels and the numbers of its features."""

    labels: Labels
    vector_weight: float
    index: dict[str, int] = field(default_factory=dict)
    weights: svm_hmm.Weights | None = None

    def observe(self, sentence: Sentence, rows: list[list[str]], *, grow: bool = False) -> svm_hmm.Observed:
        if grow:
            numbers = [[self.index.setdefault(feature, len(self.index)) for feature in row] for row in rows]
        else:
            numbers = [[self.index.get(feature, -1) for feature in row] for row in rows]
        return svm_hmm.Observed(np.array(numbers, np.int32), sentence.vectors * np.float32(self.vector_weight))

    def fit(self, sequences: Sequence[tuple[svm_hmm.Observed, np.ndarray]], c: float, miss_cost: float) -> None:
        observed, labels = zip(*sequences, strict=True)
        self.weights = svm_hmm.fit(observed, labels, self.labels.allowed, len(self.index), c, miss_cost)

    def tag(self, observed: svm_hmm.Observed) -> list[Mention]:
        assert self.weights is not None
        return self.labels.decode(svm_hmm.predict(self.weights, observed, self.labels.allowed))

    def to_data(self) -> dict[str, Any]:
        assert self.weights is not None
        used = np.asarray(self.weights.features.any(axis=1))
        return {
            "roles": list(map(str, self.labels.roles)),
            "vector_weight": self.vector_weight,
            "features": [feature for feature, number in self.index.items() if used[number]],
            "weights": list(self.weights._replace(features=self.weights.features[used])),
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Phase":
        index = {feature: number for number, feature in enumerate(data["features"])}
        weights = svm_hmm.Weights(*map(np.array, data["weights"]))
        return cls(Labels(list(map(Role, data["roles"]))), data["vector_weight"], index, weights)


@dataclass
class Tagger:
    indicators: Phase
    arguments: Phase
    # Whether a last pass, with no pivot, looks for relations that have no indicator ("the nearest village").
    pivotless: bool

    def frames(self, sentence: Sentence) -> list[Frame]:
        indicators = self.indicators.tag(self.indicators.observe(sentence, word_features(sentence)))
        return self.read(self.passes(sentence, indicators))

    def pivots(self, indicators: list[Mention]) -> list[Mention | None]:
        return [*indicators, None] if self.pivotless else [*indicators]

    def passes(self, sentence: Sentence, indicators: list[Mention]) -> list[tuple[Frame, svm_hmm.Observed]]:
        """The second phase's sequences, each with the start of its frame."""
        return [
            ([pivot] if pivot else [], self.arguments.observe(sentence, pivot_features(sentence, pivot, indicators)))
            for pivot in self.pivots(indicators)
        ]

    def read(self, passes: list[tuple[Frame, svm_hmm.Observed]]) -> list[Frame]:
        frames = (start + self.arguments.tag(observed) for start, observed in passes)
        return [frame for frame in frames if frame]

    def to_data(self) -> dict[str, Any]:
        return {"phases": [self.indicators.to_data(), self.arguments.to_data()], "pivotless": self.pivotless}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Tagger":
        indicators, arguments = map(Phase.from_data, data["phases"])
        return cls(indicators, arguments, data["pivotless"])
