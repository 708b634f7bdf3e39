"""Relations and entities as plain entries of `doc.user_data`, which `Span.as_doc` keeps.

A key is shaped like a Token extension's, so spaCy shifts it in `as_doc` and `Doc.from_docs`, and the offsets in an
entry count from there. `as_doc` also copies entries from outside the slice, so each key has a checksum of its words.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from spacy.tokens import Doc

from ..core.records import Cluster, RelationRecord

FORMAT_VERSION = 2
RELATIONS = "sprl_relations"
ENTITIES = "sprl_entities"
# A pronoun alone would be found in many wrong places, so a mention is checked with the words beside it. They stop
# at punctuation, which is where a Doc is usually cut.
_CONTEXT = 12
_WORDS = re.compile(r"(?: ?\w)*")
_OUTSIDE = -1  # the checksum of a stretch that the text does not hold

Entries = dict[Any, dict[str, Any]]


def check_version(version: int) -> None:
    if version > FORMAT_VERSION:
        raise ValueError(
            f"This Doc's spatial relations are stored in format {version}, and this version of "
            f"spacy-sprl reads formats up to {FORMAT_VERSION}. Upgrade spacy-sprl to read them."
        )


def keys(doc: Doc, *kinds: str) -> list[Any]:
    prefixes = tuple(f"{kind}:" for kind in kinds)
    return [key for key in doc.user_data if type(key) is tuple and len(key) == 4 and str(key[1]).startswith(prefixes)]


def relation_entries(text: str, records: Iterable[RelationRecord]) -> Entries:
    entries: Entries = {}
    for record in records:
        pivot, spans = record.pivot, record.all_spans()
        assert pivot is not None
        at, start, end = pivot[0], min(spans)[0], max(span[1] for span in spans)
        # With the checksum in the key, a stray entry that from_docs shifts here cannot overwrite this one.
        key = _key(RELATIONS, at, start - at, end - at, _checksum(text, start, end))
        entry = entries.setdefault(key, {"version": FORMAT_VERSION, "relations": ()})
        entry["relations"] += (record.to_data(shift=-at),)
    return entries


def read_relations(doc: Doc, text: str) -> list[RelationRecord]:
    return [
        RelationRecord.from_data(data, shift=at)
        for at, (start, end, checksum), entry in _read(doc, RELATIONS)
        if _checksum(text, at + start, at + end) == checksum
        for data in entry["relations"]
    ]


def entity_entries(text: str, clusters: Iterable[Cluster]) -> Entries:
    """An entry for each mention. A cluster is known by the way to its first mention, and a checksum of them all."""
    entries: Entries = {}
    for cluster in clusters:
        first = cluster[0][0]
        identity = zlib.crc32(repr([(start - first, text[start:end]) for start, end in cluster]).encode())
        for start, end in cluster:
            before = _words_length(text[max(0, start - _CONTEXT) : start][::-1])
            after = _words_length(text[end : end + _CONTEXT])
            checksums = _checksum(text, start, end), _checksum(text, start - before, end + after)
            key = _key(ENTITIES, start, end - start, before, after, *checksums)
            entry = entries.setdefault(key, {"version": FORMAT_VERSION, "entities": ()})
            entry["entities"] += ((first - start, identity),)
    return entries


def read_entities(doc: Doc, text: str) -> list[Cluster]:
    clusters = defaultdict(set)
    for at, (length, before, after, alone, in_context), entry in _read(doc, ENTITIES):
        context = _checksum(text, at - before, at + length + after)
        if _checksum(text, at, at + length) == alone and context in (in_context, _OUTSIDE):
            for to_first, identity in entry["entities"]:
                clusters[at + to_first, identity].add((at, at + length))
    return [tuple(sorted(mentions)) for mentions in clusters.values()]


def _key(kind: str, at: int, *numbers: int) -> tuple[str, str, int, None]:
    return "._.", ":".join([kind, *map(str, numbers)]), at, None


def _read(doc: Doc, kind: str) -> Iterator[tuple[int, list[int], dict[str, Any]]]:
    for key in keys(doc, kind):
        entry = doc.user_data[key]
        check_version(entry["version"])
        yield key[2], list(map(int, key[1].split(":")[1:])), entry


def _words_length(text: str) -> int:
    words = _WORDS.match(text)
    return words.end() if words else 0


def _checksum(text: str, start: int, end: int) -> int:
    return zlib.crc32(text[start:end].encode()) if 0 <= start < end <= len(text) else _OUTSIDE
