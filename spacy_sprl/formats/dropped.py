"""What a format could not hold, found by comparing a record with the one that reads back from it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ..core.records import Record, RelationRecord
from ..core.schema import FIELDS, ROLE_FIELDS, role_spans

_VALUES = [name for name in FIELDS if name not in ROLE_FIELDS.values()]


def losses(before: Record, after: Record | None) -> Iterator[tuple[str, str]]:
    """Each loss as what is lost and the kind of thing that loses it, such as ("goal", "relation")."""
    if after is None:
        yield "an empty text", "document"
        return
    for name, value in before.meta.items():
        if name not in after.meta or after.meta[name] != value:
            yield f"the field {name!r}", "document"
    if before.entities and not after.entities:
        yield "which mentions are one entity", "document"
    kept_spans = {(span.role, span.start, span.end): span for span in after.spans}
    for span in before.spans:
        if span.start < 0:  # an implicit role is compared in its relation
            continue
        if (kept := kept_spans.get((span.role, span.start, span.end))) is None:
            yield "a role outside any relation", "span"
        elif span.attrs and not kept.attrs:
            yield "XML ids and attributes", "span"
    kept_relations = defaultdict(list)
    for relation in after.relations:
        kept_relations[_roles(relation)].append(relation)
    for relation in before.relations:
        if same := kept_relations[_roles(relation)]:
            yield from ((what, "relation") for what in _relation_losses(relation, same.pop(0)))
        else:
            yield "a repeated relation" if relation.pivot else "a relation with no pivot", "relation"


def _roles(relation: RelationRecord) -> tuple[Any, ...]:
    return tuple(role_spans(relation))


def _relation_losses(before: RelationRecord, after: RelationRecord) -> Iterator[str]:
    given = before.to_data()
    yield from (name for name in _VALUES if name in given and getattr(before, name) != getattr(after, name))
    if before.attrs and not after.attrs:
        yield "XML ids and attributes"
    if before.unlabelled - after.unlabelled:
        yield "which meaning fields are unlabelled, so they read as empty"
