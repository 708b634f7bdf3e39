"""JSON: one object to a line, an array of objects or of strings, or objects that are spread over lines."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from ..core.errors import DataError
from ..formats import jsonl
from .rows import Row, as_text, text_key

_SPACE = re.compile(r"[\s\ufeff]*")
_BETWEEN = re.compile(r"[\s\ufeff,]*")


def read(
    text: Iterable[str], name: str, text_field: str | None, fault: Callable[[str], None], text_optional: bool
) -> Iterator[Row]:
    for place, source in _sources(iter(text), name, text_field):
        try:
            yield _row(f"{name}:{place}", source, text_field, text_optional)
        except ValueError as error:
            fault(f"{name}:{place}: {error}")


def _sources(text: Iterator[str], name: str, text_field: str | None) -> Iterable[tuple[str, str]]:
    """Each document's place and JSON. JSON Lines are given as they come."""
    # Joined files have a byte-order mark at each join.
    lines = ((number, line.lstrip("\ufeff")) for number, line in enumerate(text, 1) if line.lstrip("\ufeff").strip())
    start, first = next(lines, (0, ""))
    if not first:
        return []
    if _is_object(first):
        return ((str(number), line) for number, line in chain([(start, first)], lines))
    content = "\n" * (start - 1) + first + "".join(text)
    try:
        return list(_values(content, text_field))
    except json.JSONDecodeError as error:
        is_comma = content[: error.pos].rstrip().endswith(",") and content.startswith(("]", "}"), error.pos)
        detail = "a comma stands before this bracket" if is_comma else error.msg
        cause = f"{name}:{error.lineno}: broken JSON at column {error.colno} ({detail})."
    except (RecursionError, ValueError):
        cause = f"{name}: the JSON is nested too deeply, or holds too long a number."
    numbered = [(str(number), line) for number, line in enumerate(content.split("\n"), 1) if line.strip()]
    if first.lstrip().startswith("[") or not any(_is_object(line) for _, line in numbered[1:3]):
        raise DataError(cause)
    return numbered  # JSON Lines whose first line is bad


def _is_object(line: str) -> bool:
    try:
        return line.lstrip().startswith("{") and isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def _values(content: str, text_field: str | None) -> Iterator[tuple[str, str]]:
    """The values, with an array's items in place of the array. One that shares its line has its position too."""
    decoder = json.JSONDecoder()
    at = _past(_SPACE, content, 0)
    line, counted, position = 1, 0, 0
    while at < len(content):
        value, end = decoder.raw_decode(content, at)
        is_array = isinstance(value, list)
        is_whole_file = not position and _past(_SPACE, content, end) == len(content)
        at += is_array
        for item in value if is_array else [value]:
            start = _past(_BETWEEN, content, at)
            at = decoder.raw_decode(content, start)[1]
            breaks = content.count("\n", counted, start)
            line, counted, position = line + breaks, start, position + 1
            is_text = is_array and is_whole_file and isinstance(item, str)
            yield (
                str(line) if breaks or position == 1 else f"{line}, item {position}",
                f"{{{json.dumps(text_field or 'text')}: {content[start:at]}}}" if is_text else content[start:at],
            )
        at = _past(_BETWEEN, content, end)


def _past(pattern: re.Pattern[str], content: str, at: int) -> int:
    return match.end() if (match := pattern.match(content, at)) else at


def _row(name: str, source: str, text_field: str | None, text_optional: bool) -> Row:
    data = jsonl.parse_line(source.removesuffix("\n"))
    key = text_key(data, text_field)
    if text_optional and (key is None or data[key] is None):
        key = key or text_field or "text"
        return Row(name, data | {key: None}, key)
    if key is None:
        raise ValueError(
            f"there is no field {text_field or 'text'!r}. The fields are {', '.join(map(repr, data))}. "
            "Name the one that holds the text with --text-field."
        )
    if not isinstance(text := data[key], str):
        raise ValueError(f"the field {key!r} must be a string, not {as_text(text)[:40] or 'null'}.")
    if isinstance(data.get("roles"), list) and isinstance(data.get("relations"), list):  # an earlier output
        data = {field: value for field, value in data.items() if field == "text" or field not in jsonl.KEYS}
    return Row(name, data, key)
