"""Between records, whose offsets are characters, and Docs, whose spans are tokens."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..core.records import Cluster, Offsets, Record, RelationRecord, SpanRecord
from ..core.schema import CLOSED_FIELDS, PLURAL_FIELDS, ROLES_KEY, SPAN_FIELDS, Role, field_spans
from . import user_data
from .contents import Contents, contents, replace_clusters
from .mentions import stored_entities
from .storage import GOLD_KEY, store_relations


def record_to_doc(record: Record, nlp: Language) -> tuple[Doc, list[str]]:
    """A Doc with the record's role spans, relations and entities, and a message for each thing that it could not hold.

    Spans lose their outer spaces and widen to whole tokens. The whole record is kept for `gold_record`.
    """
    doc = nlp.make_doc(record.text)
    dropped: list[str] = []
    doc.spans[ROLES_KEY] = list(_role_spans(record, doc, dropped))
    store_relations(doc, list(_relations(record, doc, dropped)))
    replace_clusters(doc, _clusters(record, doc, dropped))
    keep_gold(doc, record)
    return doc, [f"{record.name or '<record>'}: {message}" for message in dropped]


def doc_to_record(doc: Doc) -> Record:
    """The Doc's role spans, relations and entities. With no span group, the spans are those of the relations."""
    found = contents(doc) or Contents(doc.text)
    if ROLES_KEY in doc.spans:
        record = Record(found.text, [_span_record(span) for span in doc.spans[ROLES_KEY]], list(found.relations))
    else:
        record = Record.from_relations(found.text, found.relations)
    record.entities = list(found.clusters)
    return record


def _span_record(span: Span) -> SpanRecord:
    if span.label_ not in Role.__members__:
        raise ValueError(
            f"unknown label {span.label_!r} in doc.spans[{ROLES_KEY!r}]; the labels are {', '.join(Role)}."
        )
    return SpanRecord(Role(span.label_), span.start_char, span.end_char)


def keep_gold(doc: Doc, record: Record) -> None:
    """Keep the record on the Doc, so that scores also count what tokens cannot express."""
    doc.user_data[GOLD_KEY] = record.to_data()


def gold_record(doc: Doc) -> Record:
    """The kept record if it has the Doc's text, else the Doc's own annotations. Entities set since then count."""
    data = doc.user_data.get(GOLD_KEY)
    if data is None or data["text"] != doc.text:
        return doc_to_record(doc)
    record = Record.from_data(data)
    if record.entities or user_data.keys(doc, user_data.ENTITIES):
        record.entities = stored_entities(doc)
    return record


def trim(text: str, span: Offsets) -> Offsets:
    """The span without its outer whitespace. A blank span becomes empty, and an implicit one stays as it is."""
    words = text[span[0] : span[1]]
    start = span[0] + len(words) - len(words.lstrip())
    return start, start + len(words.strip())


def _tokens(doc: Doc, text: str, span: Offsets, label: str = "") -> Span | None:
    start, end = trim(text, span)
    return doc.char_span(start, end, label, alignment_mode="expand") if start < end else None


def _role_spans(record: Record, doc: Doc, dropped: list[str]) -> Iterator[Span]:
    seen = set()
    for span in sorted(record.spans, key=lambda span: (span.start, span.end)):
        if span.start < 0:  # an implicit role lives in its relation
            continue
        tokens = _tokens(doc, record.text, (span.start, span.end), str(span.role))
        if tokens is not None and (span.role, tokens.start, tokens.end) not in seen:
            seen.add((span.role, tokens.start, tokens.end))
            yield tokens
        else:
            why = "it holds no word" if tokens is None else "another has the same tokens"
            dropped.append(f"dropped the {span.role} at {span.start} to {span.end}: {why}")


def _clusters(record: Record, doc: Doc, dropped: list[str]) -> Iterator[Cluster]:
    for cluster in record.entities:
        mentions = []
        for start, end in cluster:
            if (tokens := _tokens(doc, record.text, (start, end))) is None:
                dropped.append(f"dropped the mention at {start} to {end}: it holds no word")
            else:
                mentions.append((tokens.start_char, tokens.end_char))
        if mentions:
            yield tuple(mentions)


def _relations(record: Record, doc: Doc, dropped: list[str]) -> Iterator[RelationRecord]:
    seen = set()
    for number, relation in enumerate(record.relations, 1):
        what = f"relation {relation.attrs.get('id', number)}"
        fitted, lost = _fit(relation, record.text, doc)
        if fitted.pivot is None:
            dropped.append(f"dropped {what}: it has no pivot (an indicator, a distance or a direction)")
        elif fitted in seen:
            dropped.append(f"dropped {what}: another has the same tokens and values")
        else:
            seen.add(fitted)
            dropped += [f"dropped from {what} {loss}" for loss in lost]
            yield fitted


def _fit(relation: RelationRecord, text: str, doc: Doc) -> tuple[RelationRecord, list[str]]:
    values: dict[str, Any] = {}
    lost = []
    for name in SPAN_FIELDS:
        spans = set()
        for start, end in field_spans(relation, name):
            if (tokens := _tokens(doc, text, (start, end))) is None:
                lost.append(f"the span of {name} at {start} to {end}: it holds no word")
            else:
                spans.add((tokens.start_char, tokens.end_char))
        values[name] = tuple(sorted(spans)) if name in PLURAL_FIELDS else min(spans, default=None)
    for name, choices in CLOSED_FIELDS.items():
        if (value := getattr(relation, name)) is not None and value not in choices.__members__:
            values[name] = choices.__members__.get(value.split("/")[0])
            lost.append(f"the {name} {value!r}, leaving {values[name]}: it is not one of {', '.join(choices)}")
    return replace(relation, **values, attrs={}), lost
