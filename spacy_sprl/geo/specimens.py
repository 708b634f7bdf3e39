"""Darwin Core rows, with coordinates added."""

import re
from collections import OrderedDict, deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from spacy.language import Language

from ..annotation.storage import stored_relations
from ..core.records import RelationRecord
from ..jobs import workers
from .columns import ADDED, DATUM, LATITUDE, LONGITUDE, REMARKS, UNCERTAINTY, area_of, as_records, cell, heading
from .gazetteer import Gazetteer, Source, as_gazetteer
from .localities import Unplaced, locate, needs_relations, tidy
from .regions import Area
from .spots import Spot

Fields = dict[str, Any]
PLACED, KEPT, LEFT = "placed", "kept", "left"
DIGITS = 5  # about a meter
_NOT_PLACED = "Not placed: "
_SEPARATOR = " | "
_BATCH_SIZE = 64
_REMEMBERED = 20_000
_MOST_UNREAD = 20
_LONGEST = 10_000  # characters


@dataclass
class _Locality:
    """One wording in one area, which many rows may share. It is read and placed once."""

    text: str
    area: Area
    relations: list[RelationRecord]
    outcome: Spot | Unplaced | None = None


def georeference(
    rows: Iterable[str | Mapping[str, Any]],
    nlp: Language,
    *,
    gazetteer: Gazetteer | Source | None = None,
    within: str | None = None,
    text_field: str = "locality",
    n_process: int = 1,
) -> Iterator[Fields]:
    """A copy of each row, in order, with Darwin Core's coordinates, datum, uncertainty and remarks.

    `rows` has dicts or bare localities, or is a DataFrame. `within` is the area of rows that give none, as in
    "Arizona, USA".
    """
    if isinstance(rows, str | Mapping):
        raise TypeError("georeference takes several rows. Put one in a list.")

    def with_locality(row: str | Mapping[str, Any]) -> tuple[Mapping[str, Any], str]:
        row = {text_field: row} if isinstance(row, str) else row
        if heading(row, text_field) is None:
            raise ValueError(f"A row has no field {text_field!r}. Give text_field one of {', '.join(map(repr, row))}.")
        return row, cell(row, text_field)

    chosen = as_gazetteer(gazetteer)
    placed = place_rows(map(with_locality, as_records(rows)), nlp, chosen, chosen.regions.within(within), n_process)
    return (row for row, _ in placed)


def place_rows(
    rows: Iterable[tuple[Mapping[str, Any], str]], nlp: Language, gazetteer: Gazetteer, within: Area, n_process: int
) -> Generator[tuple[Fields, str], None, None]:
    """Takes each row with its locality, and gives it back filled in, with PLACED, KEPT or LEFT."""
    with closing(_read(rows, nlp, gazetteer, within, n_process)) as read:
        for row, locality in read:
            if locality is None:
                yield _filled(row, {REMARKS: cell(row, REMARKS) or "Left as it was: the row has coordinates."}), KEPT
                continue
            outcome = locality.outcome = locality.outcome or _outcome(locality, gazetteer)
            yield _filled(row, _values(row, outcome)), PLACED if isinstance(outcome, Spot) else LEFT


def _read(
    rows: Iterable[tuple[Mapping[str, Any], str]], nlp: Language, gazetteer: Gazetteer, within: Area, n_process: int
) -> Generator[tuple[Mapping[str, Any], _Locality | None], None, None]:
    """Each row with its locality's relations, or None if it has coordinates. The model gets only what needs it."""
    known: OrderedDict[tuple[str, Area], _Locality] = OrderedDict()
    # For each text that the model is given: where its relations go, and the rows that are ready once it is read.
    waiting: deque[tuple[list[RelationRecord], list[tuple[Mapping[str, Any], _Locality | None]]]] = deque()

    def texts() -> Iterator[str]:
        ready: list[tuple[Mapping[str, Any], _Locality | None]] = []
        for row, text in rows:
            locality, is_read = None, False
            if not re.search(r"\d", cell(row, LATITUDE) + cell(row, LONGITUDE)):
                text = tidy(text or cell(row, "verbatimLocality"))
                key = text, area_of(row, gazetteer.regions, within)
                is_read = key not in known and len(text) <= _LONGEST and needs_relations(*key, gazetteer)
                locality = known.setdefault(key, _Locality(*key, []))
                known.move_to_end(key)
                if len(known) > _REMEMBERED:
                    known.popitem(last=False)
            ready.append((row, locality))
            if is_read or len(ready) == _MOST_UNREAD:  # an empty text lets rows that need no model pass
                waiting.append((locality.relations if locality and is_read else [], ready))
                ready = []
                yield text if is_read else ""
        waiting.append(([], ready))
        yield ""

    with closing(workers.pipe(nlp, texts(), n_process, _BATCH_SIZE)) as docs:
        for doc in docs:
            relations, ready = waiting.popleft()
            relations += stored_relations(doc)
            yield from ready


def _outcome(locality: _Locality, gazetteer: Gazetteer) -> Spot | Unplaced:
    if not locality.text:
        return Unplaced("the row has no locality")
    if len(locality.text) > _LONGEST:
        return Unplaced(f"the locality has over {_LONGEST:,} characters")
    return locate(locality.text, locality.relations, locality.area, gazetteer)


def _values(row: Mapping[str, Any], outcome: Spot | Unplaced) -> Fields:
    """The row's own remarks stay. Those of an earlier run that left it do not."""
    remarks = [part for part in cell(row, REMARKS).split(_SEPARATOR) if part and not part.startswith(_NOT_PLACED)]
    if isinstance(outcome, Unplaced):
        reason = outcome.reason.replace(_SEPARATOR, " ")
        return {REMARKS: _SEPARATOR.join([*remarks, f"{_NOT_PLACED}{reason}."])}
    values: Fields = {
        LATITUDE: round(outcome.point.latitude, DIGITS),
        LONGITUDE: round(outcome.point.longitude, DIGITS),
        DATUM: "WGS84",
        UNCERTAINTY: max(1, round(outcome.radius)),
    }
    remarks.append(outcome.remarks)
    olds = {name: cell(row, name) for name in (DATUM, UNCERTAINTY)}
    remarks += [f"{name} was {old}" for name, old in olds.items() if old not in ("", "NA", str(values[name]))]
    return values | {REMARKS: _SEPARATOR.join(remarks)}


def _filled(row: Mapping[str, Any], values: Fields) -> Fields:
    filled = dict(row)
    for name in ADDED:
        own = heading(row, name) or name
        filled[own] = values.get(name, filled.get(own))
    return filled
