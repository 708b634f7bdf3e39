"""Running a pipeline on the raw text of records."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import tee

from spacy.language import Language
from spacy.tokens import Doc

from ..annotation.conversion import doc_to_record
from ..annotation.storage import store_relations, stored_relations
from ..core.records import Record, RelationRecord
from ..core.schema import ROLES_KEY, role_spans
from . import workers

Annotated = tuple[Record, Doc]


def within_limit(records: Iterable[Record], nlp: Language, fault: Callable[[str], None]) -> Iterator[Record]:
    for record in records:
        if len(record.text) <= nlp.max_length:
            yield record
        else:
            size = f"{len(record.text):,} characters, over the limit of {nlp.max_length:,}"
            fault(f"{record.name}: the text has {size}. Split it; --lines makes each line of a text file a document.")


def predict(
    nlp: Language, records: Iterable[Record], n_process: int = 1, batch_size: int = 64, min_score: float = 0
) -> Generator[Annotated, None, None]:
    """What the model finds in each text, as a record with the given one's name and fields, and as a Doc."""
    records, ahead = tee(records)
    with closing(workers.pipe(nlp, (record.text for record in ahead), n_process, batch_size)) as docs:
        for doc, record in zip(docs, records, strict=True):
            if min_score:
                _drop_below(min_score, doc)
            yield replace(doc_to_record(doc), name=record.name, meta=record.meta), doc


def _drop_below(min_score: float, doc: Doc) -> None:
    """Remove the relations that score less, and the role spans that only they use."""

    def used(relations: list[RelationRecord]) -> set[tuple[str, int, int]]:
        return {(role, start, end) for relation in relations for role, (start, end) in role_spans(relation)}

    found = stored_relations(doc)
    kept = [relation for relation in found if relation.score >= min_score]
    store_relations(doc, kept)
    if ROLES_KEY in doc.spans:
        gone = used(found) - used(kept)
        spans = doc.spans[ROLES_KEY]
        doc.spans[ROLES_KEY] = [span for span in spans if (span.label_, span.start_char, span.end_char) not in gone]
