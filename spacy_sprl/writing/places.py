"""Places as GeoJSON and as a map, and georeferenced rows as a sheet."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from ..geo import Gazetteer, geojson, maps
from ..geo.columns import ADDED, REMARKS, heading
from ..geo.geojson import Json
from ..jobs.console import counted, say
from ..jobs.predictions import Annotated
from ..reading.rows import as_text
from ..reading.texts import Texts
from . import destination

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
# "-110° 5' W" and "-3 m" must come out as they went in, and a spreadsheet has nothing in them to run.
_MEASUREMENT = re.compile(r"-|[+-] ?\.?\d[\w .,:°º'′\"″]*(?:(?<=[eE])[+-]\d+)?")


class Atlas:
    """The gazetteer and the area that a command was given, and the map that it is to draw, if any."""

    def __init__(
        self,
        sources: Sequence[Path],
        encoding: str | None,
        within: str | None,
        map_file: Path | None,
        together: bool = False,
    ) -> None:
        self.gazetteer = Gazetteer(*sources, encoding=encoding)
        self.area = self.gazetteer.regions.within(within)
        self.unplaced: list[Json] = []
        self._map_file, self._together = map_file, together
        self._marks: list[Json] = []

    def features(self, documents: Iterable[Annotated]) -> Iterator[Json]:
        docs = ((record.meta, doc) for record, doc in documents)
        for feature in geojson.story_features(docs, self.gazetteer, self.area, self._together, self.unplaced):
            self.mark(feature)
            yield feature

    def passing(self, documents: Iterable[Annotated]) -> Iterator[Annotated]:
        """The documents, for another format's writer, while their places go on the map."""
        story = []
        for document in documents:
            story.append(document)
            if not self._together:
                list(self.features([story.pop()]))
            yield document
        list(self.features(story))

    def mark(self, feature: Json, text_field: str = "locality") -> None:
        if self._map_file and (shown := maps.mark(feature, text_field)):
            self._marks.append(shown)

    def finish(self) -> None:
        if self.unplaced:
            say(f"{counted(len(self.unplaced), 'name')} not placed. First, {self.unplaced[0][REMARKS]}.")
        if self._map_file:
            destination.write([maps.draw(self._marks).get_root().render()], self._map_file)


def write_geojson(documents: Iterable[Annotated], output: str, texts: Texts, atlas: Atlas) -> None:
    destination.write(_collection(atlas.features(documents), atlas.unplaced), output)


def write_rows(rows: Iterable[Json], format_: str, output: str, same_fields: bool) -> None:
    if format_ == "geojson":
        destination.write(_collection(map(geojson.row_feature, rows)), output)
    elif format_ == "jsonl":
        destination.write((f"{_json(row)}\n" for row in rows), output)
    else:
        # Excel takes a file without a byte-order mark for a Windows encoding.
        mark = ["\ufeff"] if destination.is_file(output) else []
        separator = "\t" if format_ == "tsv" else ","
        destination.write(chain(mark, (_line(cells, separator) for cells in _table(iter(rows), same_fields))), output)


def _collection(features: Iterable[Json], unplaced: list[Json] | None = None) -> Iterator[str]:
    """One feature to a line. `unplaced` is read after the last."""
    yield '{"type": "FeatureCollection", "features": ['
    for number, feature in enumerate(features):
        yield f"{',' if number else ''}\n{_json(feature)}"
    yield "\n]}\n" if unplaced is None else f'\n], "unplaced": {_json(unplaced)}}}\n'


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _table(rows: Iterator[Json], same_fields: bool) -> Iterator[Iterable[Any]]:
    """Unless all rows have the `same_fields`, they wait on disk until the header is known."""
    if same_fields:
        first = next(rows, None)
        yield first or ("locality", *ADDED)
        yield from (row.values() for row in chain([first] if first else [], rows))
        return
    names: dict[str, None] = {}
    with TemporaryFile("w+", encoding="ascii") as waiting:
        for row in rows:
            names |= dict.fromkeys(row)
            print(json.dumps(row), file=waiting)
        waiting.seek(0)
        added = [heading(names, name) or name for name in ADDED]
        yield (header := [name for name in names if name not in added] + added)
        yield from (map(json.loads(line).get, header) for line in waiting)


def _line(values: Iterable[Any], separator: str) -> str:
    line = StringIO()
    csv.writer(line, delimiter=separator).writerow(map(_cell, values))
    return line.getvalue()


def _cell(value: Any) -> str:
    """A spreadsheet shows a cell that starts with an apostrophe as text, and does not run it."""
    text = as_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _MEASUREMENT.fullmatch(text) else text
