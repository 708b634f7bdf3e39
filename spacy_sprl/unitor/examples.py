"""Training sentences with their gold annotations, dealt into folds, and the official scores of held-out output."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from spacy.tokens import Doc

from ..core.errors import DataError
from ..core.records import Record, SpanRecord
from ..core.schema import role_spans
from ..scoring import official
from ..scoring.counting import Counts
from .candidates import Candidate
from .sentences import Mention, Sentence, read_sentences


class Relation(NamedTuple):
    """The part of a gold relation that is in one sentence."""

    candidate: Candidate
    general_type: str | None
    is_positive: bool  # it is all there, has a pivot and is scored


@dataclass
class Example:
    sentence: Sentence
    record: int
    fold: int
    mentions: set[Mention]
    relations: list[Relation]


class Examples(list[Example]):
    """Equal texts share a fold. With fewer texts than folds, as in the one IAPR file, equal sentences do."""

    def __init__(self, records: list[Record], docs: Iterable[Doc], folds: int) -> None:
        self.records, self.folds = records, folds
        by_text = len({record.text for record in records}) >= folds
        groups: dict[str, int] = {}
        for number, (record, doc) in enumerate(zip(records, docs, strict=True)):
            scored = set(official.scored_relations(record))
            for sentence in read_sentences(doc):
                text = record.text if by_text else record.text[sentence.words[0].start : sentence.words[-1].end]
                fold = groups.setdefault(text, len(groups)) % folds
                mentions = {sentence.mention(span.role, (span.start, span.end)) for span in record.spans}
                relations = list(_relations(sentence, record, scored))
                self.append(Example(sentence, number, fold, {m for m in mentions if m}, relations))
        if len({example.fold for example in self if any(r.is_positive for r in example.relations)}) < max(folds, 2):
            raise DataError(
                f"There is too little training data for {folds} folds: it takes at least two, "
                "each with a relation. Add data, or change tuning.folds."
            )

    def role_scores(self, found: Iterable[Iterable[Mention]]) -> dict[str, float]:
        """The F1 of each role, given the mentions found in each sentence."""
        predicted = [Record(record.text) for record in self.records]
        for example, mentions in zip(self, found, strict=True):
            predicted[example.record].spans += [SpanRecord(m.role, *example.sentence.offsets(m)) for m in set(mentions)]
        return _scores(predicted, [Record(record.text, spans=record.spans) for record in self.records])

    def relation_scores(self, found: Iterable[Iterable[Candidate]]) -> dict[str, float]:
        """The F1 of tasks B and D, given the relations found in each sentence."""
        predicted = [Record(record.text) for record in self.records]
        for example, candidates in zip(self, found, strict=True):
            predicted[example.record].relations += [candidate.record(example.sentence) for candidate in candidates]
        scores = _scores(predicted, [Record(record.text, relations=record.relations) for record in self.records])
        return {task: scores[task] for task in "BD"}


def _relations(sentence: Sentence, record: Record, scored: set) -> Iterator[Relation]:
    for relation in record.relations:
        mentions = [sentence.mention(role, span) for role, span in role_spans(relation)]
        if here := sorted(filter(None, mentions)):
            is_positive = all(mentions) and relation.pivot is not None and relation in scored
            yield Relation(Candidate(tuple(here), tuple(sorted(relation.implicit))), relation.general_type, is_positive)


def _scores(predicted: list[Record], gold: list[Record]) -> dict[str, float]:
    counts: Counts = Counter()
    for pair in zip(predicted, gold, strict=True):
        counts.update(official.count(*pair))
    return {measure: prf["f"] for measure, prf in official.summarize(counts).items() if prf}
