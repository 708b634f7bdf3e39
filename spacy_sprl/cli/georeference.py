"""`spacy-sprl georeference`."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..core.errors import DataError
from ..jobs.console import counted, progress, say
from ..writing import destination
from . import map_options, options

if TYPE_CHECKING:
    from ..reading.rows import Row

_SUFFIXES = {f".{name}": name for name in ("csv", "tsv", "jsonl", "geojson")}
_HEADER = re.compile(r'(?:^|[\t,;])"?locality"?[\t,;]|[\t,;]"?locality"?$', re.IGNORECASE)


@click.command(short_help="Add coordinates to specimen localities.")
@options.paths
@click.option(
    "--format",
    "-f",
    "format_",
    type=click.Choice(list(_SUFFIXES.values())),
    show_default="by the output's name, else csv",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True),
    default="-",
    show_default="standard output",
    help="The file to write.",
)
@map_options.map_file
@map_options.gazetteer
@map_options.within
@options.input_format
@click.option("--lines", is_flag=True, hidden=True, expose_value=False)  # here, plain text is always read so
@click.option("--text-field", metavar="NAME", default="locality", help="The column or JSON field with the locality.")
@options.encoding
@options.model
@options.n_process
def georeference(
    paths: tuple[Path, ...],
    format_: str | None,
    output: str,
    map_file: Path | None,
    sources: tuple[Path, ...],
    within: str | None,
    input_format: str | None,
    text_field: str,
    encoding: str | None,
    model: str,
    n_process: int,
) -> None:
    """Give localities such as "6 mi. NE of Benson" a point and a radius, offline.

    It reads Darwin Core's locality, with country or countryCode, stateProvince and county where they exist, from any
    file that annotate reads. In plain text each line is a locality. It writes every row with its columns, and adds
    decimalLatitude, decimalLongitude, geodeticDatum, coordinateUncertaintyInMeters and georeferenceRemarks.
    Coordinates that a row has are never changed.

    \b
    spacy-sprl georeference specimens.csv --output placed.csv --map placed.html
    echo "6 mi. NE of Benson" | spacy-sprl georeference --within Arizona
    """
    format_ = options.output_format(format_, output, _SUFFIXES, "csv")

    from ..geo.geojson import row_feature
    from ..geo.specimens import KEPT, LEFT, PLACED, place_rows
    from ..reading.texts import Texts
    from ..writing import places
    from .model import load

    texts = Texts(paths, output, input_format, True, text_field, encoding, text_optional=True)
    map_options.check_outputs([*texts.files, *sources], output, map_file)
    rows = texts.fault.unless_all_bad(map(_with_locality, texts.rows()))
    atlas = places.Atlas(sources, encoding, within, map_file)
    nlp = load(model)
    if "sprl_entities" in nlp.pipe_names:  # a locality has no pronouns to link
        nlp.disable_pipe("sprl_entities")
    counts: Counter[str] = Counter()

    def tallied(placed: Iterator[tuple[dict[str, Any], str]]) -> Iterator[dict[str, Any]]:
        for row, status in progress(placed, hidden=destination.is_terminal(output)):
            counts[status] += 1
            if map_file:
                atlas.mark(row_feature(row), text_field)
            yield row

    with closing(place_rows(rows, nlp, atlas.gazetteer, atlas.area, n_process)) as placed:
        places.write_rows(tallied(placed), format_, output, texts.same_fields)
    atlas.finish()
    kept = f" {counts[KEPT]:,} had coordinates already." if counts[KEPT] else ""
    left = f" georeferenceRemarks says why {counts[LEFT]:,} could not be." if counts[LEFT] else ""
    say(f"Placed {counts[PLACED]:,} of {counted(counts.total(), 'row')}.{left}{kept}")
    texts.fault.finish()


def _with_locality(row: "Row") -> tuple[dict[str, Any], str]:
    """A Darwin Core archive calls its table occurrence.txt, whose rows must not be read as bare localities."""
    if row.name.endswith(":1") and row.key == "text" and _HEADER.search(row.text):
        raise DataError(f"{row.name}: this looks like a table's header. Give --input-format csv or tsv.")
    return row.fields, row.text
