"""An HTML map of GeoJSON features."""

import math
import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from ..annotation.inputs import Docs
from ..core.extras import needs_extra
from .columns import REMARKS, UNCERTAINTY, cell
from .earth import KM
from .geojson import Json, Position, Rows, number, to_geojson

if TYPE_CHECKING:
    import folium

_POINT_COLOR = "#0b5cad"
_ROUTE_COLORS = ("#c2410c", "#15803d", "#7e22ce", "#be185d", "#a16207", "#0f766e")
_METERS_PER_DEGREE = 111_320
# A label passes through folium's templates, a script and HTML, and none of them may take it for code.
_ACTIVE = re.compile(r"[&<>\"'`{}$\\]")
_POINT_TO_LAYER = f"""(feature, at) => L.featureGroup([
    L.circle(at, {{
        radius: feature.properties.radius, interactive: false, color: "{_POINT_COLOR}", weight: 1, fillOpacity: 0.08,
    }}),
    L.circleMarker(at, {{radius: 5, color: "white", weight: 1.5, fillColor: "{_POINT_COLOR}", fillOpacity: 1}}),
])"""
_BIND_LABEL = "(feature, layer) => layer.bindPopup(feature.properties.label)"


def to_map(source: Json | Docs | Rows, **options: Any) -> "folium.Map":
    """A map of what `to_geojson` gave, or of what it takes. `options`, such as `tiles`, go to `folium.Map`."""
    collection: Any = source
    if not (isinstance(source, dict) and source.get("type") == "FeatureCollection"):
        collection = to_geojson(collection)
    return draw(filter(None, map(mark, collection["features"])), **options)


def mark(feature: Json, text_field: str = "locality") -> Json | None:
    """Only what the map shows of a feature, so that many rows fit in memory."""
    if (geometry := feature["geometry"]) is None:
        return None
    properties: Mapping[str, Any] = feature["properties"] or {}
    if geometry["type"] != "Point":
        parts = geometry["coordinates"] if geometry["type"] == "MultiLineString" else [geometry["coordinates"]]
        geometry = {"type": "LineString", "coordinates": [position for part in parts for position in part]}
        shown: Json = {"label": _label(cell(properties, "name"), " → ".join(properties.get("stops", ())))}
    else:
        radius = number(cell(properties, UNCERTAINTY))
        radius = radius if 0 < radius < math.inf else 0
        title = cell(properties, "name") if "sentence" in properties else cell(properties, "catalogNumber", "id")
        words = cell(properties, "sentence", text_field, "text") or cell(properties, "verbatimLocality")
        error = f"± {round(radius / KM, 1):g} km" if radius >= KM else f"± {radius:.0f} m" if radius else ""
        shown = {"label": _label(title, words, cell(properties, REMARKS), error), "radius": radius}
    return {"type": "Feature", "geometry": geometry, "properties": shown}


def draw(marks: Iterable[Json], **options: Any) -> "folium.Map":
    with needs_extra("geo"):
        import folium  # slow to load
        from folium.utilities import JsCode

    marks = _in_one_piece(list(marks))
    options = {"control_scale": True, "prefer_canvas": True, **options}
    drawn = folium.Map(**options)
    routes = [one for one in marks if one["geometry"]["type"] != "Point"]
    for rank, route in enumerate(routes):
        route["properties"]["style"] = {"color": _ROUTE_COLORS[rank % len(_ROUTE_COLORS)], "weight": 3}
    if marks:
        points = [one for one in marks if one["geometry"]["type"] == "Point"]
        collection = {"type": "FeatureCollection", "features": routes + points}
        folium.GeoJson(collection, on_each_feature=JsCode(_BIND_LABEL), point_to_layer=JsCode(_POINT_TO_LAYER)).add_to(
            drawn
        )
        drawn.fit_bounds(_bounds(marks), padding=(20, 20), max_zoom=13)
    return drawn


def _label(title: str, *lines: str) -> str:
    title, *others = (_ACTIVE.sub(lambda match: f"&#{ord(match[0])};", text) for text in (title, *lines))
    return "<br>".join(filter(None, [title and f"<b>{title}</b>", *others]))


def _positions(one: Json) -> list[Position]:
    geometry = one["geometry"]
    return [geometry["coordinates"]] if geometry["type"] == "Point" else geometry["coordinates"]


def _in_one_piece(marks: list[Json]) -> list[Json]:
    """The marks with longitudes that run on past 180, so that Fiji and Samoa are side by side."""
    longitudes = sorted({position[0] for one in marks for position in _positions(one)})
    gaps = [(east - west, east) for west, east in pairwise([longitudes[-1] - 360, *longitudes])] if marks else [(0, 0)]
    western_edge = max(gaps)[1]
    moved = []
    for one in marks:
        positions: list[Position] = []
        for longitude, latitude, *_ in _positions(one):
            turns = round((positions[-1][0] - longitude) / 360) if positions else longitude < western_edge
            positions.append([longitude + 360 * turns, latitude])
        kind = one["geometry"]["type"]
        moved.append(one | {"geometry": {"type": kind, "coordinates": positions[0] if kind == "Point" else positions}})
    return moved


def _bounds(marks: list[Json]) -> list[list[float]]:
    corners = [
        (latitude + side * degrees, longitude + side * degrees)
        for one in marks
        for degrees in [one["properties"].get("radius", 0) / _METERS_PER_DEGREE]
        for longitude, latitude in _positions(one)
        for side in (-1, 1)
    ]
    return [[extreme(axis) for axis in zip(*corners, strict=True)] for extreme in (min, max)]
