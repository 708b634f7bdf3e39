"""A user's own CSV of names and coordinates."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from ..core.errors import DataError
from ..formats.decoding import ADVICE, decoded
from ..reading import delimited
from ..reading.rows import Row
from .columns import LATITUDE, LONGITUDE, UNCERTAINTY, cell, heading
from .index import Entry
from .place import Place

_NAMES = ("name", "place", "place name", "placename", "locality")
_LATITUDES = ("latitude", "lat", LATITUDE)
_LONGITUDES = ("longitude", "lon", "lng", "long", LONGITUDE)
_RADII = ("radius", UNCERTAINTY)
_OTHER_NAMES = ("alternate_names", "other_names", "aliases")
_NEEDED = "A gazetteer is a GeoNames dump, or a CSV file with the columns name, latitude and longitude."
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[,\s']\d{3})+")
_TWO_READINGS = re.compile(r"[1-9]\d{0,2}\.\d\d0")  # 1.500 is 1500 in much of Europe


def read(path: Path, encoding: str | None) -> Iterator[Entry]:
    for row in _rows(path, encoding):
        for names in (_LATITUDES, _LONGITUDES):
            if heading(row.fields, *names) is None:
                raise DataError(f"{path}: there is no column {names[0]!r}. {_NEEDED}")
        if not row.text:
            raise DataError(f"{row.name}: the place has no name.")
        place = Place(row.text, _degrees(row, _LATITUDES, 90), _degrees(row, _LONGITUDES, 180))
        if radius := cell(row.fields, *_RADII):
            if _TWO_READINGS.fullmatch(radius):
                raise DataError(
                    f"{row.name}: the radius {radius!r} can be read in two ways. Write whole meters, as in 1500."
                )
            meters = _number(re.sub(r"\D", "", radius) if _GROUPED.fullmatch(radius) else radius)
            if not 0 < meters < 20_000_000:
                raise DataError(f"{row.name}: the radius must be a number of meters over 0, not {radius!r}.")
            place = place._replace(extent=meters)
        yield Entry(place, re.split("[|;,]", cell(row.fields, *_OTHER_NAMES)))


def _rows(path: Path, encoding: str | None) -> Iterator[Row]:
    for name in _NAMES:
        with path.open("rb") as stream:
            try:
                try:
                    rows = delimited.read(decoded(stream, encoding), str(path), name, _fail)
                except DataError:  # no row has this heading
                    continue
                yield from rows
                return
            except UnicodeError as error:
                raise DataError(f"{path}: {error}. {ADVICE}") from None
    raise DataError(f"{path}: there is no column 'name'. {_NEEDED}")


def _degrees(row: Row, names: tuple[str, ...], limit: int) -> float:
    value = cell(row.fields, *names)
    if not abs(degrees := _number(value)) <= limit:
        raise DataError(f"{row.name}: the {names[0]} must be a number from -{limit} to {limit}, not {value!r}.")
    return degrees


def _number(text: str) -> float:
    try:
        return float(text.replace(",", ".").replace("\u2212", "-").removesuffix("°"))
    except ValueError:
        return float("nan")


def _fail(message: str) -> NoReturn:
    raise DataError(message)
