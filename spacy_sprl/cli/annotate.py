"""`spacy-sprl annotate`."""

import sys
from contextlib import closing
from itertools import chain
from pathlib import Path

import click

from . import destination, options
from .console import Faults, counted, progress, say

_FORMATS = ("table", "jsonl", "csv", "xml", "html", "spacy")
_SUFFIXES = {".txt": "table", **{f".{name}": name for name in _FORMATS[1:]}}


def _known_encoding(ctx: click.Context, param: click.Parameter, name: str | None) -> str | None:
    try:
        "a".encode(name or "utf-8")
    except LookupError:
        raise click.BadParameter(
            f"{name!r} is not an encoding. Some are utf-8, cp1252, cp1251 and mac-roman."
        ) from None
    return name


@click.command(short_help="Find the spatial relations in texts.")
@click.argument(
    "paths", metavar="[FILE|FOLDER]...", nargs=-1, type=click.Path(exists=True, allow_dash=True, path_type=Path)
)
@click.option("--format", "-f", "format_", type=click.Choice(_FORMATS), show_default="by the output's name, else table")
@options.output
@click.option(
    "--input-format",
    type=click.Choice(["text", "jsonl", "csv", "tsv", "xml", "sprl", "spacy"]),
    show_default="by the file's name, else text",
)
@click.option("--lines", is_flag=True, help="Each line of plain text is a document.")
@click.option("--text-field", metavar="NAME", show_default="text", help="The column or JSON field with the text.")
@click.option(
    "--encoding", metavar="NAME", callback=_known_encoding, help="If it is not UTF-8, UTF-16 or Windows-1252."
)
@options.model
@click.option("--min-score", type=click.FloatRange(0, 1), default=0.0, help="Leave out relations that score less.")
@options.n_process
@click.option(
    "--batch-size",
    type=click.IntRange(min=1),
    metavar="N",
    show_default="64, or 1 for standard input",
    help="Documents to a batch.",
)
def annotate(
    paths: tuple[Path, ...],
    format_: str | None,
    output: str,
    input_format: str | None,
    lines: bool,
    text_field: str | None,
    encoding: str | None,
    model: str,
    min_score: float,
    n_process: int,
    batch_size: int | None,
) -> None:
    """Find the spatial relations in files, folders or standard input.

    It reads plain text, JSONL, CSV, TSV, SemEval XML, .sprl and .spacy. A bad record is reported with its file
    and line, the others are still written, and the exit status is 1.

    \b
    echo "The cat is under the table." | spacy-sprl annotate
    spacy-sprl annotate reports.csv --output relations.csv
    """
    format_ = options.output_format(format_, output, _SUFFIXES, "table")
    typing = not paths and sys.stdin.isatty()

    from .model import load, predict, within_limit
    from .sources import STDIN, Reader, find_files
    from .writers import write

    files = find_files(paths or [STDIN], Path(output), any_suffix=input_format is not None)
    destination.protect(files, output)
    fault = Faults()
    reader = Reader(input_format, lines, text_field, encoding, fault)
    formats = {reader.format_of(file) for file in files}
    if text_field and formats == {"text"}:
        raise click.UsageError("Plain text has no field for --text-field. Give --input-format csv, tsv or jsonl.")
    nlp = load(model)
    if typing:
        say("Type a text, then Ctrl-D.")
    name_files = len(paths) > 1 or any(path.is_dir() for path in paths)
    records = within_limit(reader.read(files, name_files), nlp, fault)
    first = next(records, None)
    if first is None and fault.count:
        sys.exit(1)  # before the output is touched
    records = chain([first] if first else [], records)
    batch_size = batch_size or (1 if files == [STDIN] and n_process == 1 else 64)
    same_fields = formats == {"text"} or (len(files) == 1 and formats <= {"csv", "tsv", "sprl"})
    with closing(predict(nlp, records, n_process, batch_size, min_score)) as documents:
        write(progress(documents, hidden=destination.is_terminal(output)), format_, output, files, same_fields)
    if not reader.found_text:
        say("warning: the input holds no text.")
    if fault.count:
        say(f"{counted(fault.count, 'bad record')} left out. The others are written.")
        sys.exit(1)
