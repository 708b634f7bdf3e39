"""The columns of a row, by Darwin Core's names or as people head them."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from .regions import Area, Regions

LATITUDE, LONGITUDE, DATUM = "decimalLatitude", "decimalLongitude", "geodeticDatum"
UNCERTAINTY, REMARKS = "coordinateUncertaintyInMeters", "georeferenceRemarks"
ADDED = (LATITUDE, LONGITUDE, DATUM, UNCERTAINTY, REMARKS)
_AREA = (("country",), ("countryCode",), ("stateProvince", "state", "province"), ("county",))
_MISSING = ("nan", "<NA>", "NaT")  # as pandas prints them


def heading(row: Iterable[str], *names: str) -> str | None:
    """The row's own heading for the first of these names that it has: "dwc:county" or "State/Province", say."""
    headings = _by_key(tuple(row))
    return next((headings[key] for name in names if (key := _key(name)) in headings), None)


def cell(row: Mapping[str, Any], *names: str) -> str:
    """A cell as text, which is empty if the row lacks it."""
    value = None if (found := heading(row, *names)) is None else row[found]
    is_missing = value is None or (not isinstance(value, str) and str(value) in _MISSING)
    return "" if is_missing else str(value).strip()


def area_of(row: Mapping[str, Any], regions: Regions, otherwise: Area) -> Area:
    country, code, state, county = (cell(row, *names) for names in _AREA)
    area = regions.area(country, code, state, county)
    if not (country or code) and otherwise.regions:
        if not state:
            return otherwise._replace(counties=tuple(regions.counties(county, otherwise.regions)) or otherwise.counties)
        return regions.area(otherwise.regions[0].place.country, "", state, county)
    return area


def as_records(rows: Any) -> Any:
    """A DataFrame as its rows. Anything else is left as it is."""
    return rows.to_dict("records") if hasattr(rows, "columns") and hasattr(rows, "to_dict") else rows


@lru_cache(maxsize=64)
def _by_key(headings: tuple[str, ...]) -> dict[str, str]:
    return {_key(str(name)): name for name in reversed(headings)}


@lru_cache(maxsize=1024)
def _key(name: str) -> str:
    return re.sub(r"^\w+:|^https?://\S+/|[\W_]", "", name.strip().casefold())
