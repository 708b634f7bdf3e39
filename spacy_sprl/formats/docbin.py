"""spaCy's binary format (.spacy). A user's fields are the plain entries of `doc.user_data`."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..conversion import GOLD_KEY, gold_record
from ..errors import DataError
from ..records import Record

SUFFIX = ".spacy"


def read(path: Path) -> list[Record]:
    return list(loads(path.read_bytes(), str(path)))


def loads(content: bytes, name: str) -> Iterator[Record]:
    """Each Doc's record. A gold Doc gives the whole record that it was made from."""
    try:
        docs = DocBin(store_user_data=True).from_bytes(content).get_docs(Vocab())
    except (ValueError, KeyError, TypeError):
        raise DataError(f"{name}: this is not a spaCy DocBin file, or it is damaged.") from None
    for number, doc in enumerate(docs, 1):
        try:
            record = gold_record(doc)
        except ValueError as error:
            raise DataError(f"{name}:{number}: {error}") from None
        yield replace(record, name=f"{name}:{number}", meta=record.meta | _fields(doc))


def dumps(docs: Iterable[Doc]) -> bytes:
    return DocBin(store_user_data=True, docs=docs).to_bytes()


def set_fields(doc: Doc, meta: dict[str, Any]) -> None:
    # msgpack has no integer over 64 bits, so such an id is kept as its digits.
    doc.user_data |= json.loads(json.dumps(meta), parse_int=lambda n: int(n) if abs(int(n)) < 2**63 else n)


def _fields(doc: Doc) -> dict[str, Any]:
    found = {}
    for name, value in doc.user_data.items():
        if isinstance(name, str) and name != GOLD_KEY:
            try:
                found[name] = json.loads(json.dumps(value), parse_constant=lambda name: None)
            except TypeError:  # an array or bytes is some component's data, not a field
                continue
    return found
