"""`spacy-sprl convert`."""

from pathlib import Path

import click

from ..writing import destination
from . import options

_SUFFIXES = {f".{name}": name for name in ("xml", "sprl", "jsonl", "spacy")}


@click.command(short_help="Move annotations to another format.")
@click.argument("paths", metavar="FILE|FOLDER...", nargs=-1, required=True, type=options.EXISTING)
@click.option(
    "--format",
    "-f",
    "format_",
    type=click.Choice(["xml", "msprl", "sprl", "jsonl", "spacy"]),
    show_default="by the output's name, else jsonl",
    help="xml is SemEval XML, and msprl is mSpRL XML.",
)
@options.output
@options.encoding
def convert(paths: tuple[Path, ...], format_: str | None, output: str, encoding: str | None) -> None:
    """Move annotations between SemEval XML, mSpRL XML, .sprl, JSONL and .spacy.

    What the target cannot hold is listed on standard error. If an input has a fault, nothing is written.

    \b
    spacy-sprl convert corpus/ --output corpus.jsonl
    """
    format_ = options.output_format(format_, output, _SUFFIXES, "jsonl")

    from ..reading.annotations import read_all
    from ..writing.annotations import write

    files, records = read_all(paths, encoding)
    destination.protect(files, output)
    write(records, format_, output, files)
