"""Finds the labels that are likely to be wrong, by a good pipeline's confident disagreement."""

from spacy.language import Language

from ..core.records import Record
from ..text.windows import overlap
from .evaluate import predicted_pairs

_SURE = 0.85


def disputed(nlp: Language, records: list[Record]) -> list[Record]:
    """The sentences in which the pipeline is sure of a relation whose pivot and trajector no label has."""
    return [
        labelled
        for predicted, labelled in predicted_pairs(nlp, records)
        if any(
            ours.score >= _SURE
            and not any(
                overlap(ours.pivot, theirs.pivot)
                and (ours.trajector == theirs.trajector or overlap(ours.trajector, theirs.trajector))
                for theirs in labelled.relations
            )
            for ours in predicted.relations
        )
    ]
