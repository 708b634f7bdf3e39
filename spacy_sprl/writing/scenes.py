"""What `spacy-sprl scene` prints: a scene's facts, itinerary and plan, to read or as JSON."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..formats import jsonl
from ..scene import Entity, Fact, Leg, Step
from .columns import wrapped
from .table import field_lines

Sections = Mapping[str, Sequence[Fact | Leg | Step]]


def as_json(sections: Sections, entities: list[Entity], fields: dict[str, Any]) -> str:
    data = {name: [item.to_dict() for item in items] for name, items in sections.items()}
    data = {"entities": [entity.to_dict() for entity in entities], **data}
    return json.dumps(jsonl.beside(fields, list(data)) | data) + "\n"


def as_text(sections: Sections, fields: dict[str, Any]) -> str:
    lines = field_lines(fields)
    for name, items in sections.items():
        lines += _section(name, items) if items else ()
    if not any(sections.values()):
        lines.append(f"No {', no '.join(sections)}.")
    return "".join(f"{line}\n" for line in lines)


def _section(name: str, items: Sequence[Fact | Leg | Step]) -> Iterator[str]:
    mover = items[0].mover if isinstance(items[0], Leg) else None
    yield from wrapped(f"{name.title()}{f' ({mover})' if mover else ''}")
    for number, item in enumerate(items, 1):
        lead = "  " if isinstance(item, Fact) else f"  {number:{len(str(len(items)))}}. "
        yield from wrapped(f"{item}{_notes(item) if isinstance(item, Leg) else ''}", lead, " " * (len(lead) + 2))


def _notes(leg: Leg) -> str:
    notes = [
        leg.meters is not None and f"{leg.meters:,.10g} m",
        leg.bearing is not None and f"bearing {leg.bearing:g}°",
        leg.goal and not leg.arrived and "headed there",
    ]
    return f" ({', '.join(note for note in notes if isinstance(note, str))})" if any(notes) else ""
