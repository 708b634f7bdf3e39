"""Relations and entities as a list of labelled spans, which a plain DocBin and `Doc.from_docs` keep.

`from_docs` drops a group's attrs, so all is said in the spans' order and labels. A head opens each relation or entity.
A span field follows as a span with the field's name, and any other as the pivot with a label such as `meters=5.0`.
"""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from spacy.tokens import Span

from ..core.records import Cluster, Offsets, RelationRecord
from ..core.schema import PLURAL_FIELDS, SPAN_FIELDS
from .user_data import FORMAT_VERSION, check_version


def write(relations: Iterable[RelationRecord], clusters: Iterable[Cluster]) -> Iterator[tuple[Offsets, str]]:
    for relation in relations:
        pivot = relation.pivot
        assert pivot is not None
        yield pivot, f"relation.v{FORMAT_VERSION}"
        for name, value in relation.to_data().items():
            if name in SPAN_FIELDS:
                yield from ((span, name) for span in (value if name in PLURAL_FIELDS else [value]))
            else:
                yield pivot, f"{name}={json.dumps(value)}"
    for first, *others in clusters:
        yield first, f"entity.v{FORMAT_VERSION}"
        yield from ((mention, "mention") for mention in others)


def read(spans: Iterable[Span]) -> tuple[list[RelationRecord], list[Cluster]]:
    relations: list[dict[str, Any]] = []
    clusters: list[list[Offsets]] = []
    for span in spans:
        offsets = span.start_char, span.end_char
        name, is_value, value = span.label_.partition("=")
        if is_value:
            relations[-1][name] = json.loads(value)
        elif name in PLURAL_FIELDS:
            relations[-1].setdefault(name, []).append(offsets)
        elif name in SPAN_FIELDS:
            relations[-1][name] = offsets
        elif name == "mention":
            clusters[-1].append(offsets)
        else:
            kind, _, version = name.partition(".v")
            check_version(int(version))
            if kind == "relation":
                relations.append({})
            else:
                clusters.append([offsets])
    return list(map(RelationRecord.from_data, relations)), list(map(tuple, clusters))
