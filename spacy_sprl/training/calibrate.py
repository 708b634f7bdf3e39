"""Fits the weights that turn a candidate's evidence into its score."""

import numpy as np
from spacy.language import Language

from ..core.errors import DataError
from ..core.records import Record
from ..decoding.candidates import from_gold
from ..decoding.spans import sigmoid
from ..decoding.tuples import UNCALIBRATED
from ..pipeline.factories import COMPONENTS
from ..pipeline.relations import RelationBuilder

# Pulls the weights towards their defaults, which matters only with a tiny dev set.
_RIDGE = 2.0


def calibrate(nlp: Language, records: list[Record]) -> None:
    """A logistic regression of being right on the evidence."""
    builder = nlp.get_pipe("sprl_relations")
    assert isinstance(builder, RelationBuilder)
    with nlp.select_pipes(enable=COMPONENTS[:-1]):
        table = np.array(_rows(nlp, builder, records))
    if not len(table):
        raise DataError("The pipeline proposes no relation on the dev data, so its scores cannot be calibrated.")
    evidence, right = table[:, :-1], table[:, -1]
    weights = np.zeros(evidence.shape[1])
    for _ in range(25):  # Newton's method
        predicted = sigmoid(evidence @ weights)
        slope = evidence.T @ (predicted - right) + _RIDGE * (weights - UNCALIBRATED)
        curvature = (evidence.T * predicted * (1 - predicted)) @ evidence + _RIDGE * np.eye(len(weights))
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
