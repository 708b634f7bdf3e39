"""A span group that stays on its words when the Doc is retokenized.

spaCy leaves a group's token indices as they were, so after a merge its spans show other words, or cannot be read or
saved at all. Each span still has its character offsets, and this group goes back to them.
"""

import struct
from collections.abc import Iterator
from typing import Any

import srsly
from spacy.tokens import Doc, Span, SpanGroup

from ..core.records import Offsets

# A span in `SpanGroup.to_bytes`: id, kb_id, label, start, end, start_char, end_char.
_SAVED_SPAN = struct.Struct(">QQQllll")


def covering(doc: Doc, offsets: Offsets, label: str | int = 0) -> Span:
    """The tokens that hold these characters."""
    span = doc.char_span(*offsets, label, alignment_mode="expand")
    if span is None:
        raise IndexError(f"The characters {offsets[0]} to {offsets[1]} lie outside the Doc.")
    return span


class AnchoredGroup(SpanGroup):
    def __getitem__(self, index: int) -> Span:
        try:
            span = SpanGroup.__getitem__(self, index)
            if _is_in_place(span):
                return span
        except IndexError:
            if not -len(self) <= index < len(self):
                raise
        self._realign()
        return SpanGroup.__getitem__(self, index)

    def __iter__(self) -> Iterator[Span]:
        return map(self.__getitem__, range(len(self)))

    def to_bytes(self) -> bytes:
        list(self)  # reading realigns
        return SpanGroup.to_bytes(self)

    def copy(self, doc: Doc | None = None) -> SpanGroup:
        return _anchored_copy(SpanGroup.copy(self, doc))

    def _realign(self) -> None:
        # Saving is spaCy's one way to the offsets of a span whose tokens are gone.
        saved: Any = srsly.msgpack_loads(SpanGroup.to_bytes(self))
        doc = self.doc
        for index, (span_id, kb_id, label, _, _, start, end) in enumerate(map(_SAVED_SPAN.unpack, saved["spans"])):
            span = covering(doc, (start, end), label) if start < end else Span(doc, 0, 0, label)
            span.id, span.kb_id = span_id, kb_id  # type: ignore[misc]
            self[index] = span  # type: ignore[index]


def anchor(doc: Doc, key: str) -> None:
    """Have a group follow its words from now on. spaCy loads and builds plain groups."""
    group = doc.spans.get(key)
    if type(group) is SpanGroup:
        doc.spans[key] = _anchored_copy(group)


def _anchored_copy(group: SpanGroup) -> AnchoredGroup:
    copy = AnchoredGroup(group.doc, name=group.name)
    copy.extend(group)  # takes the attrs too, and reads no span
    return copy


def _is_in_place(span: Span) -> bool:
    if span.start == span.end:
        return True
    last = span.doc[span.end - 1]
    return span.doc[span.start].idx == span.start_char and last.idx + len(last) == span.end_char
