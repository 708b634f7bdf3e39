"""A row of a sheet, or a JSON object: its fields in order, and which of them holds the text."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ..core.records import Record
from ..formats.jsonl import beside


@dataclass
class Row:
    """`fields` has every column, the text's too, which is under `key`. `name` is the file and the line."""

    name: str
    fields: dict[str, Any]
    key: str

    @property
    def text(self) -> str:
        return self.fields[self.key] or ""

    def with_first(self, field: str, value: str) -> "Row":
        """The row with one more field in front. A column of the same name is renamed."""
        fields = beside(self.fields, [field])
        return Row(self.name, {field: value, **fields}, list(fields)[list(self.fields).index(self.key)])

    def record(self) -> Record:
        meta = {name: value for name, value in self.fields.items() if name != self.key}
        return Record(self.text, name=self.name, meta=meta)


def text_key(names: Iterable[str], text_field: str | None) -> str | None:
    """The name that is the text field's, else the one that differs from it only in letter case and spacing."""
    wanted = text_field or "text"
    matches = [name for name in names if name.casefold().split() == wanted.casefold().split()]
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
