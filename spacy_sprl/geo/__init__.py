"""Places on a map: gazetteers, specimen localities, routes, GeoJSON and HTML maps. It needs the `geo` extra."""

from ..core.extras import needs_extra

with needs_extra("geo"):
    from .gazetteer import Gazetteer
    from .geojson import to_geojson
    from .maps import to_map
    from .place import Place
    from .specimens import georeference
    from .toponyms import geocode

__all__ = ["Gazetteer", "Place", "geocode", "georeference", "to_geojson", "to_map"]
