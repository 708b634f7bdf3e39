"""Stories and georeferenced rows as GeoJSON (RFC 7946)."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import Any

from spacy.tokens import Doc, Span

from ..annotation.inputs import Docs, each_doc
from ..formats.jsonl import beside
from .columns import LATITUDE, LONGITUDE, REMARKS, UNCERTAINTY, area_of, as_records, cell
from .earth import Point, is_on_earth
from .gazetteer import Gazetteer, Source, as_gazetteer
from .regions import Area
from .routes import chart
from .specimens import DIGITS

Json = dict[str, Any]
Rows = Iterable[Mapping[str, Any]]
Position = list[float]  # longitude, latitude


def to_geojson(
    source: Docs | Rows,
    *,
    gazetteer: Gazetteer | Source | None = None,
    within: str | None = None,
    together: bool = False,
) -> Json:
    """A FeatureCollection of the places and routes in Docs, or of the rows that `georeference` gave.

    With `together`, several Docs are one story, and a route runs on from each to the next.
    """
    items: Iterator[Any] = iter([source] if isinstance(source, Doc | Span | str | Mapping) else as_records(source))
    first = next(items, None)
    items = chain([] if first is None else [first], items)
    if first is None or isinstance(first, Mapping):
        return {"type": "FeatureCollection", "features": list(map(row_feature, items))}
    chosen = as_gazetteer(gazetteer)
    unplaced: list[Json] = []
    documents: Iterator[tuple[Json, Doc | Span]] = (({}, doc) for doc in each_doc(items))
    features = list(story_features(documents, chosen, chosen.regions.within(within), together, unplaced))
    return {"type": "FeatureCollection", "features": features, "unplaced": unplaced}


def story_features(
    documents: Iterable[tuple[Mapping[str, Any], Doc | Span]],
    gazetteer: Gazetteer,
    within: Area,
    together: bool,
    unplaced: list[Json],
) -> Iterator[Json]:
    """Takes each Doc with its fields. Names that have no point are added to `unplaced`, with the reason."""
    for first, story in [(0, list(documents))] if together else enumerate([one] for one in documents):
        fields = [row for row, _ in story]
        area = area_of(fields[0], gazetteer.regions, within) if len(story) == 1 else within
        found = chart([doc for _, doc in story], gazetteer, area)
        for site in found.sites:
            own = {
                "name": site.name,
                "sentence": site.sentence,
                UNCERTAINTY: round(site.spot.radius),
                REMARKS: site.spot.remarks,
            }
            own |= {"doc": first + site.part, "start": site.start, "end": site.end}
            yield _feature(_point(site.spot.point), own, fields[site.part])
        for traveller, stops in found.routes:
            own = {"name": traveller, "stops": [stop.name for stop in stops], "doc": first + stops[0].part}
            yield _feature(line([stop.spot.point for stop in stops]), own, {} if together else fields[0])
        unplaced += [{"name": name, "doc": first + part, REMARKS: reason} for name, part, reason in found.doubts]


def row_feature(row: Mapping[str, Any]) -> Json:
    """A row with no coordinates has no geometry."""
    point = Point(number(cell(row, LATITUDE)), number(cell(row, LONGITUDE)))
    return _feature(_point(point) if is_on_earth(*point) else None, {}, row)


def number(text: str) -> float:
    """NaN for what is none."""
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def line(points: Sequence[Point]) -> Json:
    """Each leg goes the shorter way round, and the line is cut where it crosses the antimeridian."""
    parts = [[_position(points[0])]]
    for start, end in pairwise(points):
        if abs(end.longitude - start.longitude) > 180:
            edge = math.copysign(180, start.longitude)
            width = end.longitude + 2 * edge - start.longitude
            latitude = start.latitude + (end.latitude - start.latitude) * (
                (edge - start.longitude) / width if width else 0
            )
            parts[-1].append(_position(Point(latitude, edge)))
            parts.append([_position(Point(latitude, -edge))])
        parts[-1].append(_position(end))
    return (
        {"type": "MultiLineString", "coordinates": parts}
        if parts[1:]
        else {"type": "LineString", "coordinates": parts[0]}
    )


def _feature(geometry: Json | None, own: Json, fields: Mapping[str, Any]) -> Json:
    # JSON has no NaN, with which pandas fills empty cells.
    values = {
        name: None if isinstance(value, float) and not math.isfinite(value) else value for name, value in fields.items()
    }
    return {"type": "Feature", "geometry": geometry, "properties": own | beside(values, own)}


def _point(point: Point) -> Json:
    return {"type": "Point", "coordinates": _position(point)}


def _position(point: Point) -> Position:
    return [round(point.longitude, DIGITS), round(point.latitude, DIGITS)]
