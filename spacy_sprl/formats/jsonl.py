"""JSON Lines: one object to a line, with `text`, `roles`, `relations` and any fields of the user's."""

import json
import math
import re
import sys
from collections.abc import Collection
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from ..annotation.relation import SpatialRelation
from ..core.entities import EntityIndex
from ..core.errors import DataError
from ..core.records import Cluster, Offsets, Record, RelationRecord, SpanRecord
from ..core.schema import (
    CLOSED_FIELDS,
    ENTITY_KEYS,
    MEANING_FIELDS,
    PLURAL_FIELDS,
    ROLE_FIELDS,
    SET_FIELDS,
    SPAN_FIELDS,
    Role,
    usual_type,
)
from ..meaning.predicates import relation_predicates
from .decoding import check_decoded, read_text
from .xml_text import are_attributes

SUFFIX = ".jsonl"
KEYS = ("text", "roles", "relations", "spatial_entities")
_RELATION_KEYS = [field.name for field in fields(SpatialRelation)]
# Written for the reader's convenience. They follow from the rest.
_DERIVED_KEYS = ("pivot", *ENTITY_KEYS)
_LIMITS = {"score": math.nextafter(1, 2), "bearing": 360, "meters": sys.float_info.max}
# JSON allows these as they are, but terminals act on them and some readers end a line at them.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029]")


def read(path: Path, encoding: str | None = None) -> list[Record]:
    """Read a file, or raise one DataError that lists each of its faults with the line."""
    return loads(read_text(path, encoding), str(path))


def loads(content: str, name: str = "<text>") -> list[Record]:
    if re.match(r"\s*[\[{]\s*\n", content):  # or each of its lines would be a fault
        raise DataError(f"{name}:1: this JSON is spread over lines. Write one object to a line (JSON Lines).")
    records, faults = [], []
    for number, line in enumerate(content.split("\n"), 1):
        if line.strip():
            try:
                records.append(_record(parse_line(line.lstrip("\ufeff")), f"{name}:{number}"))
            except ValueError as error:
                faults.append(f"{name}:{number}: {error}")
    if faults:
        raise DataError("\n".join(faults))
    return records


def parse_line(line: str) -> dict[str, Any]:
    """One line's object, or a ValueError that gives the cause. NaN, which pandas users write, is null."""
    check_decoded(line)
    try:
        data = json.loads(line, parse_constant=lambda name: None)
        json.dumps(data, ensure_ascii=False, allow_nan=False).encode()
    except json.JSONDecodeError as error:
        raise ValueError(f"broken JSON at column {error.pos + 1} ({error.msg}). Write one object to a line.") from None
    except UnicodeEncodeError as error:
        raise ValueError(f"\\u{ord(error.object[error.start]):x} is a lone surrogate, half of a character.") from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply.") from None
    if not isinstance(data, dict):
        raise ValueError('this is not a JSON object. Write one to a line, such as {"text": "..."}.')
    return data


def dumps(record: Record) -> str:
    """One line. A relation has the keys of `SpatialRelation.to_dict`, and two more where a corpus needs them."""
    roles = [
        {"label": str(span.role), **_span_data((span.start, span.end), record.text)}
        | ({"attrs": span.attrs} if span.attrs else {})
        for span in record.spans
    ]
    index = EntityIndex(record.text, record.entities)
    relations = [_relation_data(relation, record.text) | index.of_arguments(relation) for relation in record.relations]
    data = {**beside(record.meta, KEYS), "text": record.text, "roles": roles, "relations": relations}
    if record.entities:
        data["spatial_entities"] = [
            {"name": name, "mentions": [_span_data(mention, record.text) for mention in cluster]}
            for name, cluster in zip(index.names, record.entities, strict=True)
        ]
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(data, ensure_ascii=False)) + "\n"


def beside(meta: dict[str, Any], taken: Collection[str]) -> dict[str, Any]:
    """The user's fields, with `input_` before each name that the output uses itself."""
    renamed = {}
    for name, value in meta.items():
        free = name
        while free in taken or (free != name and free in meta):
            free = f"input_{free}"
        renamed[free] = value
    return renamed


def _span_data(span: Offsets, text: str) -> dict[str, Any]:
    return {"text": text[span[0] : span[1]], "start": span[0], "end": span[1]}


def _relation_data(relation: RelationRecord, text: str) -> dict[str, Any]:
    given = relation.to_data()
    return (
        {name: given.get(name, getattr(relation, name)) for name in _RELATION_KEYS}
        | relation.mapped_spans(lambda span: _span_data(span, text))
        | {"implicit": given.get("implicit", []), "pivot": relation.pivot and _span_data(relation.pivot, text)}
        | {"predicates": sorted(map(str, relation_predicates(relation, text)))}
        | {name: given[name] for name in ("unlabelled", "attrs") if name in given}
    )


def _record(data: dict[str, Any], name: str) -> Record:
    if "text" not in data:
        raise ValueError(f'there is no key "text". The keys are {json.dumps(list(data))[:200]}.')
    text = _typed(data["text"], str, '"text" must be a string')
    relations = _typed(data.get("relations"), list, '"relations" must be a list, empty if the text has none')
    record = Record.from_relations(text, (_relation(relation, text) for relation in relations), name)
    if data.get("roles") is not None:
        record.spans = [_role(span, text) for span in _typed(data["roles"], list, '"roles" must be a list')]
    if data.get("spatial_entities") is not None:
        entities = _typed(data["spatial_entities"], list, '"spatial_entities" must be a list')
        record.entities = [_cluster(entity, text) for entity in entities]
    record.meta = {key: value for key, value in data.items() if key not in KEYS}
    return record


def _typed(value: Any, kind: type, rule: str) -> Any:
    if kind is int and type(value) is float and value.is_integer():  # as pandas writes a column with gaps
        return int(value)
    if type(value) is not kind:
        raise ValueError(f"{rule}, not {json.dumps(value)[:40]}.")
    return value


def _choice(value: Any, choices: Collection[str], what: str) -> str:
    if value not in list(choices):
        raise ValueError(f"{what} {value!r} is not one of {', '.join(choices)}.")
    return value


def _attrs(data: dict[str, Any]) -> dict[str, str]:
    attrs = _typed(data.get("attrs", {}), dict, "attrs must be an object")
    for name, value in attrs.items():
        if not are_attributes({name: value}):
            raise ValueError(f"attrs holds XML attributes, and {name!r}: {value!r} cannot be one.")
    return attrs


def _role(data: Any, text: str) -> SpanRecord:
    role = Role(_choice(_typed(data, dict, "a role must be an object").get("label"), list(Role), "the label"))
    implicit = data.get("start") == data.get("end") == -1
    start, end = (-1, -1) if implicit else _span(data, text, role)
    attrs = _attrs(data)
    if attrs.keys() & {"start", "end"}:
        raise ValueError(f"the offsets of {role} belong in its start and end, not in attrs.")
    return SpanRecord(role, start, end, attrs)


def _cluster(data: Any, text: str) -> Cluster:
    mentions = _typed(data, dict, "an entity must be an object").get("mentions")
    if not _typed(mentions, list, "the mentions of an entity must be a list"):
        raise ValueError("an entity needs a mention.")
    return tuple(sorted({_span(mention, text, "a mention") for mention in mentions}))


def _span(data: Any, text: str, what: str) -> Offsets:
    _typed(data, dict, f"{what} must be an object with start and end")
    start, end = (_typed(data.get(edge), int, f"the {edge} of {what} must be an integer") for edge in ("start", "end"))
    if not 0 <= start < end <= len(text):
        raise ValueError(f"{what} has bad offsets: {start} to {end}, in a text of {len(text)} characters.")
    if data.get("text", text[start:end]) != text[start:end]:
        raise ValueError(f"{what} is {data['text']!r}, but its offsets {start} to {end} give {text[start:end]!r}.")
    return start, end


def _relation(data: Any, text: str) -> RelationRecord:
    values: dict[str, Any] = {"attrs": _attrs(_typed(data, dict, "a relation must be an object"))}
    for name, value in data.items():
        _choice(name, [*_RELATION_KEYS, *_DERIVED_KEYS, "unlabelled", "attrs"], "the key")
        if value is not None and name not in (*_DERIVED_KEYS, "attrs"):
            values[name] = _value(name, value, text, from_corpus=bool(values["attrs"]))
    if "general_type" not in data:
        directed = bool(values.keys() & {"motion_indicator", "direction", "orientation", "bearing"})
        values["general_type"] = usual_type(directed=directed, has_distance="distance" in values)
    for role in values.get("implicit", ()):
        if values.get(ROLE_FIELDS[role]):
            raise ValueError(f"{role} cannot be implicit and have a span.")
    relation = RelationRecord(**values)
    derived = replace(relation, predicates=None)
    return derived if relation.predicates in (None, relation_predicates(derived, text)) else relation


def _value(name: str, value: Any, text: str, from_corpus: bool) -> Any:
    if name in (*PLURAL_FIELDS, *SET_FIELDS, "unlabelled"):
        _typed(value, list, f"{name} must be a list")
    if name in PLURAL_FIELDS:
        return tuple(sorted(_span(span, text, name) for span in value))
    if name in SPAN_FIELDS:
        return _span(value, text, name)
    if name == "implicit":
        return frozenset(Role(_choice(role, list(Role), "the implicit role")) for role in value)
    if name in SET_FIELDS:
        return frozenset(SET_FIELDS[name](_choice(item, list(SET_FIELDS[name]), f"in {name},")) for item in value)
    if name == "unlabelled":
        return frozenset(_choice(field, MEANING_FIELDS, "the unlabelled field") for field in value)
    if name == "general_type" and from_corpus:  # which has double types, such as REGION/DIRECTION
        return _typed(value, str, "general_type must be a string")
    if name in CLOSED_FIELDS:
        return CLOSED_FIELDS[name](_choice(value, list(CLOSED_FIELDS[name]), name))
    if name == "negated":
        return _typed(value, bool, "negated must be true or false")
    if type(value) not in (int, float) or not 0 <= value < _LIMITS[name]:
        raise ValueError(f"{name} must be a number from 0 up to {_LIMITS[name]:g}, not {value!r}.")
    return float(value)
