"""Cutting, joining and rewriting records so that their spans stay on their words."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

from ..annotation.conversion import trim
from ..core.records import Offsets, Record, SpanRecord
from .sentences import sentence_starts

Edit = tuple[int, int, str]  # start, exclusive end, and the text that takes their place


def sentences(record: Record) -> Iterator[Record]:
    """The record's sentences as the pipeline splits them, but joined where a relation crosses the boundary."""
    return _parts(record, sentence_starts(record.text))


def paragraphs(record: Record) -> Iterator[Record]:
    return _parts(record, [gap.end() for gap in re.finditer(r"\n\s*\n", record.text)])


def _parts(record: Record, boundaries: list[int]) -> Iterator[Record]:
    extents = [_extent(record.text, relation.all_spans()) for relation in record.relations]
    starts = [at for at in boundaries if not any(first < at < end for first, end in extents)]
    for span in zip([0, *starts], [*starts, len(record.text)], strict=True):
        start, end = trim(record.text, span)
        if start < end:
            yield excerpt(record, start, end)


def _extent(text: str, spans: list[Offsets]) -> Offsets:
    return trim(text, (min(span[0] for span in spans), max(span[1] for span in spans))) if spans else (0, 0)


def excerpt(record: Record, start: int, end: int) -> Record:
    """Part of the text, with the spans and relations that lie wholly in it."""

    def inside(span: Offsets) -> bool:
        return start <= span[0] < span[1] <= end

    def move(span: Offsets) -> Offsets:
        first, last = trim(record.text, span)
        return first - start, last - start

    spans = [
        SpanRecord(span.role, *move((span.start, span.end)))
        for span in record.spans
        if inside(trim(record.text, (span.start, span.end)))
    ]
    relations = [rel.moved(move) for rel in record.relations if inside(_extent(record.text, rel.all_spans()))]
    return Record(record.text[start:end], spans, relations, record.name)


def joined(first: Record, second: Record, between: str) -> Record:
    by = len(first.text) + len(between)
    return Record(
        first.text + between + second.text,
        first.spans + [SpanRecord(span.role, span.start + by, span.end + by) for span in second.spans],
        first.relations + [rel.moved(lambda span: (span[0] + by, span[1] + by)) for rel in second.relations],
    )


def edited(record: Record, edits: Iterable[Edit]) -> Record:
    """Apply edits, leaving out any that overlaps an earlier one, cuts across a span's edge or deletes a span."""
    spans = {(span.start, span.end) for span in record.spans}.union(*(rel.all_spans() for rel in record.relations))
    kept: list[Edit] = []
    for start, end, words in sorted(edits):
        harms = any(start < a < end or start < b < end or ((a, b) == (start, end) and not words) for a, b in spans)
        if not harms and (not kept or kept[-1][1] <= start):
            kept.append((start, end, words))
    if not kept:
        return record
    shifts = [0, *accumulate(len(words) - (end - start) for start, end, words in kept)]
    ends = [end for _, end, _ in kept]
    # Text inserted at a span's edge stays outside the span.
    ends_after_insertions = [end + (start == end) for start, end, _ in kept]

    def move(span: Offsets) -> Offsets:
        start, end = span
        return start + shifts[bisect_right(ends, start)], end + shifts[bisect_right(ends_after_insertions, end)]

    parts = [record.text[done:start] + words for done, (start, _, words) in zip([0, *ends], kept, strict=False)]
    return replace(
        record,
        text="".join(parts) + record.text[ends[-1] :],
        spans=[SpanRecord(span.role, *move((span.start, span.end))) for span in record.spans],
        relations=[relation.moved(move) for relation in record.relations],
    )
