"""The options with which `annotate` and `georeference` put places on a map."""

from collections.abc import Iterable
from pathlib import Path

import click

from ..writing import destination

gazetteer = click.option(
    "--gazetteer",
    "sources",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    help="More places: a GeoNames dump, or a CSV of name, latitude and longitude. May be repeated.",
)
within = click.option(
    "--within", metavar="AREA", help='Where the places are, as in "Arizona, USA", if a row does not say.'
)
map_file = click.option(
    "--map", "map_file", type=click.Path(dir_okay=False, readable=False, path_type=Path), help="Also write an HTML map."
)


def check_outputs(inputs: Iterable[Path], output: str, map_file: Path | None) -> None:
    """Before any work is done."""
    destination.protect(inputs, output, *filter(None, [map_file]))
    if map_file and map_file.resolve() == Path(output).resolve():
        raise click.UsageError("--map and --output name the same file.")
    if map_file and not map_file.resolve().parent.is_dir():
        raise click.UsageError(f"--map {map_file}: there is no folder {map_file.parent}.")
