"""Keeps a Doc's relations and entities, as character offsets.

No one place on a Doc survives everything: a plain DocBin drops `user_data`, and `Span.as_doc` drops span groups. So
they are kept in both. The first read of a Doc that spaCy has loaded, cut or joined restores either from the other.
"""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

from spacy.tokens import Doc, Span, SpanGroup

from ..core.entities import EntityIndex
from ..core.records import Cluster, Offsets, RelationRecord
from ..core.schema import ROLES_KEY
from . import labelled_spans, user_data
from .anchored import AnchoredGroup, anchor, covering

GROUP_KEY = "sprl_stored"


class Contents:
    """Relations and clusters in text order, and the text that they index. It is never changed."""

    def __init__(self, text: str, relations: Iterable[RelationRecord] = (), clusters: Iterable[Cluster] = ()) -> None:
        self.text = text
        self.relations = sorted(relations, key=lambda record: (record.pivot, record.all_spans()))
        self.clusters = sorted({tuple(sorted(set(cluster))) for cluster in clusters})
        self._index: tuple[int, EntityIndex] | None = None

    @cached_property
    def _pivot_starts(self) -> list[int]:
        return [record.pivot[0] for record in self.relations if record.pivot]

    def relations_within(self, start: int, end: int) -> list[RelationRecord]:
        """Those whose pivot starts in this range of characters."""
        return self.relations[bisect_left(self._pivot_starts, start) : bisect_left(self._pivot_starts, end)]

    def entity_index(self, doc: Doc) -> EntityIndex:
        """It also knows each mention as the Doc's tokens widen it."""
        if self._index is None or self._index[0] != len(doc):
            index = EntityIndex(self.text, self.clusters)
            for number, cluster in enumerate(self.clusters):
                for mention in cluster:
                    index.add(_widened(doc, mention), number)
            self._index = len(doc), index
        return self._index[1]


class _StoredGroup(AnchoredGroup):
    """Holds the contents, and makes its spans only once something asks for them, as saving does."""

    def __init__(self, doc: Doc, contents: Contents) -> None:
        super().__init__(doc, name=GROUP_KEY)
        self.contents = contents

    def __len__(self) -> int:
        if not SpanGroup.__len__(self):
            doc, labelled = self.doc, labelled_spans.write(self.contents.relations, self.contents.clusters)
            self.extend([covering(doc, offsets, label) for offsets, label in labelled])
        return SpanGroup.__len__(self)

    def __getitem__(self, index: int) -> Span:
        len(self)
        return super().__getitem__(index)

    def copy(self, doc: Doc | None = None) -> SpanGroup:
        return super().copy() if doc is None else _StoredGroup(doc, self.contents)


def contents(doc: Doc) -> Contents | None:
    """What the Doc holds, or None if that is nothing."""
    anchor(doc, ROLES_KEY)
    group = doc.spans.get(GROUP_KEY)
    if isinstance(group, _StoredGroup):
        return group.contents
    if group is None and not user_data.keys(doc, user_data.RELATIONS, user_data.ENTITIES):
        return None
    return _keep(doc, _restore(doc))


def replace_relations(doc: Doc, records: Iterable[RelationRecord]) -> None:
    """Each record must have a pivot."""
    records, old = list(records), contents(doc)
    if records or old:
        old = old or Contents(doc.text)
        _replace_entries(doc, user_data.RELATIONS, user_data.relation_entries(old.text, records))
        _keep(doc, Contents(old.text, records, old.clusters))


def replace_clusters(doc: Doc, clusters: Iterable[Cluster]) -> None:
    clusters, old = list(clusters), contents(doc)
    if clusters or old:
        old = old or Contents(doc.text)
        new = Contents(old.text, old.relations, clusters)
        _replace_entries(doc, user_data.ENTITIES, user_data.entity_entries(new.text, new.clusters))
        _keep(doc, new)


def _replace_entries(doc: Doc, kind: str, entries: user_data.Entries) -> None:
    for key in user_data.keys(doc, kind):
        del doc.user_data[key]
    doc.user_data.update(entries)


def _keep(doc: Doc, new: Contents) -> Contents:
    if new.relations or new.clusters:
        doc.spans[GROUP_KEY] = _StoredGroup(doc, new)
    elif GROUP_KEY in doc.spans:
        del doc.spans[GROUP_KEY]
    return new


def _restore(doc: Doc) -> Contents:
    """Read both places, since each part of a joined Doc may have brought only one."""
    text = doc.text
    relations, clusters = user_data.read_relations(doc, text), user_data.read_entities(doc, text)
    anchor(doc, GROUP_KEY)
    group_relations, group_clusters = labelled_spans.read(doc.spans.get(GROUP_KEY, ()))
    pivots = {_widened(doc, record.pivot) for record in relations if record.pivot}
    mentions = {_widened(doc, mention) for cluster in clusters for mention in cluster}
    more_relations = [record for record in group_relations if record.pivot not in pivots]
    more_clusters = [cluster for cluster in group_clusters if not mentions.issuperset(cluster)]
    doc.user_data.update(user_data.relation_entries(text, more_relations))
    doc.user_data.update(user_data.entity_entries(text, more_clusters))
    return Contents(text, relations + more_relations, clusters + more_clusters)


def _widened(doc: Doc, offsets: Offsets) -> Offsets:
    span = covering(doc, offsets)
    return span.start_char, span.end_char
