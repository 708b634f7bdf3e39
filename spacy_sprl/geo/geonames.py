"""A GeoNames dump, such as allCountries.zip or US.txt."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from io import TextIOWrapper
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from ..core.errors import DataError
from .earth import KM, is_on_earth
from .index import Entry
from .place import FEATURE, TOWN, Place, town_extent

_COLUMNS = 19
_FIRST_LINE = re.compile(rb"(?:\xef\xbb\xbf)?\d+(?:\t[^\t\n]*){%d}" % (_COLUMNS - 1))
# A dump gives a feature one point, and a stream's is its mouth. These are kilometers, by feature code, else by class.
_EXTENTS = {
    **dict.fromkeys(("OCN", "SEA", "GULF", "DSRT", "RGN"), 300),
    **dict.fromkeys(("MTS", "PLAT", "PLN", "PEN", "ISLS", "FRST", "STRT"), 40),
    **dict.fromkeys(("STM", "CNL", "VAL", "HLLS", "ISL", "BAY", "SD"), 15),
    **dict.fromkeys(("SPNG", "WLL", "FLLS", "PND", "PK", "MT", "HLL", "CAPE", "PT", "PASS", "GAP"), 2),
    **{"H": 5, "L": 15, "R": 15, "S": 1, "T": 5, "U": 30, "V": 15},
}


def is_dump(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() == ".zip" or _FIRST_LINE.match(file.readline(100_000)) is not None


def read(path: Path) -> Iterator[Entry]:
    """Towns and features. States and counties are left to the default gazetteer."""
    for number, line in _lines(path):
        cells = line.rstrip("\r\n").split("\t")
        try:
            _, name, _, others, latitude, longitude, feature_class, code, country, _, state, _, _, _, people, *_ = cells
            point, population = (float(latitude), float(longitude)), max(0, int(people or 0))
            if len(cells) != _COLUMNS or not is_on_earth(*point):
                raise ValueError
        except ValueError:
            rule = f"It needs {_COLUMNS} cells with tabs between, and degrees in the fifth and sixth"
            raise DataError(f"{path}:{number}: this is not a row of a GeoNames dump. {rule}.") from None
        if feature_class == "P":
            place = Place(name, *point, town_extent(population), population, TOWN, country, state)
        elif feature_class in _EXTENTS:
            place = Place(name, *point, KM * _EXTENTS.get(code, _EXTENTS[feature_class]), 0, FEATURE, country, state)
        else:
            continue
        yield entry(place, others.split(","))


def entry(place: Place, alternate_names: list[str]) -> Entry:
    """Airport codes are left out, and so are the small-lettered forms that a program transliterated."""
    spoken = [name for name in alternate_names if name[:1].isupper() and (not name.isupper() or name == "NYC")]
    return Entry(place, spoken, len(alternate_names))


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    with ExitStack() as stack:
        try:
            if path.suffix.lower() == ".zip":
                archive = stack.enter_context(ZipFile(path))
                members = [member for member in archive.infolist() if member.filename.endswith(".txt")]
                if not members:
                    raise DataError(f"{path}: the archive holds no .txt file, so it is not a GeoNames dump.")
                stream = archive.open(max(members, key=lambda member: member.file_size))
            else:
                stream = path.open("rb")
            lines = stack.enter_context(TextIOWrapper(stream, "utf-8-sig", newline="\n"))
            yield from ((number, line) for number, line in enumerate(lines, 1) if line.strip())
        except (BadZipFile, UnicodeError) as error:
            raise DataError(f"{path}: {error}. Download the dump again.") from None
