"""The fields of a row or a JSON object: which one holds the text, and the others as strings."""

import json
from collections.abc import Iterable
from typing import Any


def text_key(names: Iterable[str], text_field: str | None) -> str | None:
    """The name that is the text field's, else the one that differs from it only in letter case."""
    wanted = text_field or "text"
    matches = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    if matches.count(wanted) == 1:
        return wanted
    if len(matches) > 1:
        raise ValueError(
            f"{' and '.join(map(repr, matches))} could each be the text. Rename one, or give --text-field."
        )
    return matches[0] if matches else None


def as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
