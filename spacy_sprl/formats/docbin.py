"""spaCy's binary format (.spacy). A user's fields are the plain entries of `doc.user_data`."""

import json
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..annotation.contents import GROUP_KEY
from ..annotation.conversion import GOLD_KEY, gold_record
from ..core.errors import DataError, DataWarning
from ..core.records import Record, packable
from ..core.schema import ROLES_KEY
from .jsonl import beside

SUFFIX = ".spacy"


def read(path: Path) -> list[Record]:
    return list(loads(path.read_bytes(), str(path)))


def loads(content: bytes, name: str) -> Iterator[Record]:
    """Each Doc's record. A gold Doc gives the whole record that it was made from."""
    for number, doc in enumerate(_docs(content, name), 1):
        try:
            record = gold_record(doc)
        except ValueError as error:
            raise DataError(f"{name}:{number}: {error}") from None
        except IndexError:
            raise DataError(f"{name}:{number}: a role span lies outside the Doc's tokens.") from None
        except (KeyError, TypeError):
            raise DataError(f"{name}:{number}: this Doc's stored annotations are damaged.") from None
        yield replace(record, name=f"{name}:{number}", meta=record.meta | _fields(doc))


def _docs(content: bytes, name: str) -> Iterator[Doc]:
    try:
        stored = DocBin(store_user_data=True).from_bytes(content)
        has_roles = has_stored = False
        for doc in stored.get_docs(Vocab()):
            has_roles |= bool(doc.spans.get(ROLES_KEY))
            has_stored |= GROUP_KEY in doc.spans
            yield doc
    except (ValueError, LookupError, TypeError):
        raise DataError(f"{name}: this is not a spaCy DocBin file, or it is damaged.") from None
    if has_roles and not has_stored and not any(stored.user_data):
        message = f"{name}: it has role spans, but no relations. Release 0.1 kept those only with store_user_data=True."
        warnings.warn(message, DataWarning, stacklevel=2)


def dumps(docs: Iterable[Doc]) -> bytes:
    return DocBin(store_user_data=True, docs=docs).to_bytes()


def set_fields(doc: Doc, meta: dict[str, Any]) -> None:
    doc.user_data |= packable(beside(meta, [GOLD_KEY]))


def _fields(doc: Doc) -> dict[str, Any]:
    found = {}
    for name, value in doc.user_data.items():
        if isinstance(name, str) and name != GOLD_KEY:
            try:
                found[name] = json.loads(json.dumps(value), parse_constant=lambda name: None)
            except TypeError:  # an array or bytes is some component's data, not a field
                continue
    return found
