"""The trained tree-kernel SVMs: one verifies a candidate, and one for each general type classifies it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..core.records import RelationRecord
from ..core.schema import GeneralType, Role
from .candidates import Candidate, Shape, combine, cross_product, select
from .kernel import Embed, Forest
from .sentences import Frame, Sentence
from .trees import Tree, grct


@dataclass
class Verifier:
    embed: Embed
    shapes: list[Shape]
    support: list[Tree]
    types: list[str]
    coefficients: np.ndarray  # a row per support tree; the verifier's column, then one for each type
    intercepts: np.ndarray
    mu: float
    lam: float
    threshold: float
    role_bonus: float

    @cached_property
    def _forest(self) -> Forest:
        return Forest(self.support, self.embed, self.mu, self.lam)

    def relations(self, sentence: Sentence, frames: list[Frame], *, verify: bool = True) -> list[RelationRecord]:
        candidates = combine(frames, self.shapes) if verify else cross_product(frames)
        if not candidates:
            return []
        similarities = self._forest.similarities([grct(sentence, candidate) for candidate in candidates])
        margins = similarities @ self.coefficients + self.intercepts
        scores = 1 / (1 + np.exp(-margins[:, 0]))
        kept = select(candidates, margins[:, 0], self.threshold, self.role_bonus) if verify else range(len(candidates))
        return [
            candidates[at].record(sentence, self._type(candidates[at], margins[at, 1:]), float(scores[at]))
            for at in kept
        ]

    def _type(self, candidate: Candidate, margins: np.ndarray) -> str:
        if candidate.filling(Role.MOTION_INDICATOR):
            return GeneralType.DIRECTION
        return self.types[margins.argmax()] if self.types else GeneralType.REGION

    def to_data(self) -> dict[str, Any]:
        data = {name: getattr(self, name) for name in self.__dataclass_fields__ if name != "embed"}
        return data | {"shapes": [[list(map(str, roles)) for roles in shape] for shape in self.shapes]}

    @classmethod
    def from_data(cls, data: dict[str, Any], embed: Embed) -> "Verifier":
        shapes = [Shape(*(tuple(map(Role, roles)) for roles in shape)) for shape in data["shapes"]]
        restored: dict[str, Any] = {"shapes": shapes, "support": list(map(Tree.from_data, data["support"]))}
        return cls(embed, **data | restored)
