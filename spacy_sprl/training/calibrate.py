"""Fits the weights that turn a candidate's evidence into its score."""

import numpy as np
from spacy.language import Language

from ..core.errors import DataError
from ..core.records import Record
from ..decoding.candidates import from_gold
from ..pipeline.relations import UNCALIBRATED, RelationBuilder
from ..pipeline.stage import sigmoid

# Pulls the weights towards their defaults, which matters only with a tiny dev set.
_RIDGE = 2.0


def calibrate(nlp: Language, corpora: list[list[Record]]) -> None:
    """A logistic regression of being right on the evidence. Each corpus weighs the same, whatever its size."""
    builder = nlp.get_pipe("sprl_relations")
    assert isinstance(builder, RelationBuilder)
    with nlp.select_pipes(disable=["sprl_relations"]):
        tables = [np.array(rows) for records in corpora if (rows := _rows(nlp, builder, records))]
    if not tables:
        raise DataError("The pipeline proposes no relation on the dev data, so its scores cannot be calibrated.")
    table = np.concatenate(tables)
    share = np.concatenate([np.full(len(part), len(table) / len(tables) / len(part)) for part in tables])
    evidence, right = table[:, :-1], table[:, -1]
    weights = np.zeros(evidence.shape[1])
    for _ in range(25):  # Newton's method
        predicted = sigmoid(evidence @ weights)
        slope = evidence.T @ (share * (predicted - right)) + _RIDGE * (weights - UNCALIBRATED)
        curvature = (evidence.T * share * predicted * (1 - predicted)) @ evidence + _RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, slope)
    builder.cfg["calibration"] = weights.round(4).tolist()


def _rows(nlp: Language, builder: RelationBuilder, records: list[Record]) -> list[list[float]]:
    rows = []
    for record, doc in zip(records, nlp.pipe(record.text for record in records), strict=True):
        windows = builder.windows([doc])
        for window, judged in zip(windows, builder.judge(windows), strict=True):
            true = [candidate for relation in record.relations if (candidate := from_gold(relation, window))]
            rows += [[*row.evidence, any(map(row.candidate.matches, true))] for row in judged]
    return rows
