"""The plain-text annotation format (.sprl): a sentence, then one "- " line for each of its relations."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any
from unicodedata import normalize

from ..core.errors import DataError
from ..core.records import Offsets, Record, RelationRecord
from ..core.schema import (
    CLOSED_FIELDS,
    IMPLICIT_ROLES,
    PLACE_FIELDS,
    PLURAL_FIELDS,
    ROLE_FIELDS,
    SPAN_FIELDS,
    Predicate,
    field_spans,
    implied_type,
)
from .decoding import read_text

SUFFIX = ".sprl"
# Key in the file -> field of the relation, in the order of writing.
KEYS = {
    "trajector": "trajector",
    "motion": "motion_indicator",
    "distance": "distance",
    "direction": "direction",
    "indicator": "spatial_indicator",
    "landmark": "landmark",
    "path": "paths",
    "source": "source",
    "goal": "goal",
    "via": "via",
    "rcc8": "rcc8",
    "orientation": "orientation",
    "frame": "frame_of_reference",
    "meters": "meters",
    "bearing": "bearing",
    "modality": "modality",
    "predicates": "predicates",
    "type": "general_type",
    "negated": "negated",
}
_IMPLICIT = {ROLE_FIELDS[role]: role for role in IMPLICIT_ROLES}
_RELATION_LINE = re.compile(r"-\s|-\s*(?:" + "|".join(KEYS) + r")\s*:", re.IGNORECASE)
_PART = re.compile(r"(?:\\.?|[^|\\])+")
_NUMBERED = re.compile(r"((?:\\.|[^\\])+?)\s*#(\d{1,6})")
_BY_OFFSET = re.compile(r"@(\d{1,9}):(\d{1,9})")
# Half of a surrogate pair is no character, so it is left as it is written.
_ESCAPE = re.compile(r"\\(u(?!d[89a-f])[0-9a-f]{4}|[n\\|#?@-])")


def read(path: Path, encoding: str | None = None) -> list[Record]:
    """Read a file, or raise one DataError that lists each of its faults with the line."""
    return loads(read_text(path, encoding), str(path))


def loads(content: str, name: str = "<text>") -> list[Record]:
    sentences: list[tuple[str, str, list[RelationRecord]]] = []
    faults = []
    for number, raw_line in enumerate(content.split("\n"), 1):
        line = raw_line.lstrip("\ufeff").strip()  # joined files have a byte-order mark at each join
        if not line or line.startswith("#"):
            continue
        try:
            if not _RELATION_LINE.match(line):
                sentences.append((_parse_sentence(line), f"{name}:{number}", []))
                continue
            if not sentences:
                raise ValueError("a relation needs a sentence above it")
            text, _, relations = sentences[-1]
            relation = _parse_relation(line[1:], text)
            if relation in relations:
                raise ValueError("this relation is given twice")
            relations.append(relation)
        except ValueError as error:
            faults.append(f"{name}:{number}: {error}")
    if faults:
        raise DataError("\n".join(faults))
    return [Record.from_relations(text, relations, place) for text, place, relations in sentences]


def dumps(records: Iterable[Record]) -> str:
    """Write records. Relations with no pivot and spans outside any relation cannot be written."""
    blocks = []
    for record in records:
        lines = [_format_relation(relation, record.text) for relation in record.relations if relation.pivot]
        sentence = re.sub(r"^(?=[#-])", r"\\", _escape(record.text, r"\\|"))
        blocks.append("\n".join([sentence, *dict.fromkeys(lines)]) + "\n")
    return "\n".join(blocks)


def _parse_sentence(line: str) -> str:
    if re.search(r"(?<!\\)\|\s*(?:" + "|".join(KEYS) + r")\s*:", line):
        raise ValueError('this looks like a relation, but does not start with "- "')
    return _unescape(line)


def _parse_relation(line: str, text: str) -> RelationRecord:
    given: dict[str, list[str]] = {}
    for part in filter(str.strip, _PART.findall(line)):
        key, _, value = (piece.strip() for piece in part.partition(":"))
        name = KEYS.get(key.lower())
        if name is None:
            raise ValueError(f"unknown key {key!r}; the keys are {', '.join(KEYS)}")
        if name in given and name not in PLURAL_FIELDS:
            raise ValueError(f"{key} is given twice; write one relation for each")
        if bool(value) == (name == "negated"):
            raise ValueError("write negated alone, with no value" if value else f"{key} has no value")
        given.setdefault(name, []).append(value)

    values: dict[str, Any] = {"implicit": frozenset(r for name, r in _IMPLICIT.items() if given.get(name) == ["?"])}
    for name in KEYS.values():
        if name not in given or _IMPLICIT.get(name) in values["implicit"]:
            continue
        if name in SPAN_FIELDS:
            within = values.get("paths", ()) if name in PLACE_FIELDS else None
            spans = sorted({_find(value, text, within) for value in given[name]})
            values[name] = tuple(spans) if name in PLURAL_FIELDS else spans[0]
        else:
            values[name] = _parse_value(name, given[name][0])
    relation = RelationRecord(**values)
    if relation.pivot is None:
        raise ValueError("a relation needs a motion, an indicator, a distance or a direction")
    return replace(relation, general_type=relation.general_type or implied_type(relation))


def _parse_value(name: str, value: str) -> Any:
    if name == "negated":
        return True
    if name == "predicates":
        names = set(re.findall(r"[^\s,]+", value.upper())) - {"NONE"}
        if unknown := names - Predicate.__members__.keys():
            raise ValueError(f"{min(unknown)!r} is not one of {', '.join(Predicate)}")
        return frozenset(map(Predicate, names))
    if name in CLOSED_FIELDS:
        choices = CLOSED_FIELDS[name].__members__
        if value.upper() not in choices:
            raise ValueError(f"{value!r} is not one of {', '.join(choices)}")
        return choices[value.upper()]
    limit = 360 if name == "bearing" else math.inf
    if not re.fullmatch(r"\d+(\.\d+)?(e[+-]?\d+)?", value) or float(value) >= limit:
        raise ValueError(f"{name} must be a number such as 22.5, from 0 up to {limit}, not {value!r}")
    return float(value)


def _occurrences(words: str, text: str) -> list[Offsets]:
    before = r"(?<!\w)" if words[0].isalnum() else ""
    after = r"(?!\w)" if words[-1].isalnum() else ""
    return [match.span() for match in re.finditer(before + re.escape(words) + after, text)]


def _inside(spans: list[Offsets], paths: tuple[Offsets, ...] | None) -> list[Offsets]:
    return [span for span in spans if paths is None or any(p[0] <= span[0] and span[1] <= p[1] for p in paths)]


def _find(value: str, text: str, paths: tuple[Offsets, ...] | None) -> Offsets:
    """Locate a span. A place is looked for inside `paths` alone."""
    if value == "?":
        raise ValueError("only a trajector or a landmark can be implicit")
    if match := _BY_OFFSET.fullmatch(value):
        start, end = int(match[1]), int(match[2])
        if not start < end <= len(text):
            raise ValueError(f"{value} is not a span of the sentence, which has {len(text)} characters")
        return start, end
    numbered = _NUMBERED.fullmatch(value)
    words = _unescape(numbered[1] if numbered else value)
    found = _occurrences(words, text)
    if not found and _occurrences(normalize("NFKC", words), normalize("NFKC", text)):
        raise ValueError(f"the sentence has {words!r} with another form of an accent or a space; copy it from there")
    if not found:
        raise ValueError(f"{words!r} is not in the sentence (letter case and whole words count)")
    if numbered:
        if not 1 <= int(numbered[2]) <= len(found):
            raise ValueError(f"there is no {value!r}: {words!r} occurs {len(found)} time(s)")
        found = [found[int(numbered[2]) - 1]]
    found = _inside(found, paths)
    if not found:
        raise ValueError(f"{words!r} is not inside a path of this relation")
    if len(found) > 1:
        everywhere = _occurrences(words, text)
        choices = (f"{words}#{n} ({text[max(0, s - 12) : e + 12]!r})" for n, (s, e) in enumerate(everywhere, 1))
        raise ValueError(f"{words!r} occurs more than once; write one of {', '.join(choices)}")
    return found[0]


def _format_relation(relation: RelationRecord, text: str) -> str:
    parts = []
    for key, name in KEYS.items():
        value = getattr(relation, name)
        if name in SPAN_FIELDS:
            within = relation.paths if name in PLACE_FIELDS else None
            parts += [f"{key}: {_format_span(span, text, within)}" for span in field_spans(relation, name)]
            if _IMPLICIT.get(name) in relation.implicit:
                parts.append(f"{key}: ?")
        elif name in CLOSED_FIELDS:
            if value in CLOSED_FIELDS[name].__members__ and (key != "type" or value != implied_type(relation)):
                parts.append(f"{key}: {value}")
        elif isinstance(value, frozenset):
            parts.append(f"{key}: {', '.join(sorted(value)) or 'none'}")
        elif value is True:
            parts.append(key)
        elif name != "negated" and value is not None:
            parts.append(f"{key}: {str(value).removesuffix('.0')}")
    return "- " + " | ".join(parts)


def _format_span(span: Offsets, text: str, paths: tuple[Offsets, ...] | None) -> str:
    words = text[span[0] : span[1]]
    found = _occurrences(words, text)
    candidates = _inside(found, paths)
    if span not in candidates:
        return f"@{span[0]}:{span[1]}"
    return _escape(words, r"\\|#?@") + (f"#{found.index(span) + 1}" if len(candidates) > 1 else "")


def _escape(text: str, special: str) -> str:
    text = re.sub(f"[{special}]", r"\\\g<0>", text).replace("\n", r"\n")
    # Lines are stripped on reading, so outer whitespace is spelled out, like anything invisible.
    return re.sub(r"^\s|\s\Z|[\x00-\x1f\ufeff]", lambda match: f"\\u{ord(match[0]):04x}", text)


def _unescape(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        code = match[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else code.replace("n", "\n")

    return _ESCAPE.sub(character, text)
