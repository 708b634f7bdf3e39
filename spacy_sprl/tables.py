"""Relations as flat rows."""

from typing import TYPE_CHECKING, Any

from spacy.tokens import Span, Token

from .annotation.inputs import Docs, each_doc
from .annotation.mentions import entity_index
from .annotation.relation import SpatialRelation
from .core.extras import needs_extra
from .core.schema import CLOSED_FIELDS, ENTITY_KEYS, FIELDS, NUMBER_FIELDS, SET_FIELDS, SPAN_FIELDS, field_spans

if TYPE_CHECKING:
    import pandas

COLUMNS = (*FIELDS, "pivot", "pivot_start", "pivot_end", "sentence", *ENTITY_KEYS)
_SEPARATOR = " | "
# How many characters of a sentence a row has on each side of the pivot. A text with no stops is one long sentence.
_REACH = 300
# Stated, so that a column with no values has the same type as a full one. The others are strings.
_DTYPES = {
    **dict.fromkeys(("doc", "pivot_start", "pivot_end"), "int64"),
    **dict.fromkeys(NUMBER_FIELDS, "float64"),
    **{name: "bool" for name, field in FIELDS.items() if field.kind is bool},
}


def relation_row(relation: SpatialRelation) -> dict[str, Any]:
    """One string, number, bool or None for each of COLUMNS. Several values in a field are joined by " | "."""
    pivot = relation.pivot
    row = {name: getattr(relation, name, None) for name in COLUMNS}
    row |= {name: _SEPARATOR.join(span.text for span in field_spans(relation, name)) or None for name in SPAN_FIELDS}
    row |= {name: row[name] and str(row[name]) for name in CLOSED_FIELDS}
    row |= {name: _SEPARATOR.join(sorted(getattr(relation, name))) or None for name in SET_FIELDS}
    entities = entity_index(pivot.doc).of_arguments(relation)
    row |= {key: _SEPARATOR.join(names) or None for key, names in entities.items()}
    return row | {
        "pivot": pivot.text,
        "pivot_start": pivot.start_char,
        "pivot_end": pivot.end_char,
        "sentence": _sentence(pivot) if pivot.doc.has_annotation("SENT_START") else None,
    }


def _sentence(pivot: Span) -> str:
    """The pivot's sentence, with "…" in place of what is out of reach."""
    doc = pivot.doc

    def edge(at: int, step: int) -> tuple[int, str]:
        while 0 < at < len(doc) and not doc[at].is_sent_start:
            passed: Token = doc[min(at, at + step)]
            if max(pivot.start_char - passed.idx, passed.idx + len(passed) - pivot.end_char) > _REACH:
                return at, "…"
            at += step
        return at, ""

    (start, before), (end, after) = edge(pivot.start, -1), edge(pivot.end, 1)
    return before + doc[start:end].text.strip() + after


def to_dataframe(docs: Docs) -> "pandas.DataFrame":
    """One row per relation: `doc`, the position of its Doc in `docs`, and then COLUMNS."""
    with needs_extra("pandas"):
        import pandas

    rows = [
        {"doc": position, **relation_row(relation)}
        for position, doc in enumerate(each_doc(docs))
        for relation in doc._.spatial_relations
    ]
    dtypes = {name: _DTYPES.get(name, "string") for name in ("doc", *COLUMNS)}
    return pandas.DataFrame(rows, columns=list(dtypes)).astype(dtypes)
