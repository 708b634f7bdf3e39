"""`spacy-sprl annotate`."""

import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

import click

from ..jobs.console import progress, say
from ..reading.files import STDIN
from ..writing import destination
from ..writing.formats import FORMATS
from . import map_options, options


@click.command(short_help="Find the spatial relations in texts.")
@options.paths
@click.option(
    "--format", "-f", "format_", type=click.Choice(list(FORMATS)), show_default="by the output's name, else table"
)
@options.output
@options.input_format
@options.lines
@options.text_field
@options.encoding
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
@map_options.map_file
@map_options.gazetteer
@map_options.within
@click.option("--together", is_flag=True, help="For a map, the documents are one story, as a diary's entries are.")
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
    map_file: Path | None,
    sources: tuple[Path, ...],
    within: str | None,
    together: bool,
) -> None:
    """Find the spatial relations in files, folders or standard input.

    It reads plain text, CSV, TSV, .xlsx, JSON, SemEval XML, .sprl and .spacy. A bad record is reported with its
    file and line, the others are still written, and the exit status is 1.

    \b
    echo "The cat is under the table." | spacy-sprl annotate
    spacy-sprl annotate reports.csv --output relations.csv
    """
    format_ = options.output_format(format_, output, {entry.suffix: name for name, entry in FORMATS.items()}, "table")
    is_mapped = format_ == "geojson" or map_file is not None
    if not is_mapped and (sources or within or together):
        raise click.UsageError("--gazetteer, --within and --together need --format geojson or --map.")

    from ..jobs.predictions import predict, within_limit
    from ..reading.texts import Texts
    from .model import load

    texts = Texts(paths, output, input_format, lines, text_field, encoding)
    map_options.check_outputs([*texts.files, *sources], output, map_file)
    if text_field and texts.formats == {"text"}:
        raise click.UsageError("Plain text has no field for --text-field. Give --input-format csv, tsv or jsonl.")
    write = resolve_name(FORMATS[format_].writer)
    atlas = None
    if is_mapped:
        from ..writing.places import Atlas

        atlas = Atlas(sources, encoding, within, map_file, together)
        write = partial(write, atlas=atlas) if format_ == "geojson" else write
    nlp = load(model)
    if not paths and sys.stdin.isatty():
        say("Type a text, then Ctrl-D.")
    records = texts.fault.unless_all_bad(within_limit(texts.records(), nlp, texts.fault))
    batch_size = batch_size or (1 if texts.files == [STDIN] and n_process == 1 else 64)
    with closing(predict(nlp, records, n_process, batch_size, min_score)) as documents:
        shown = progress(documents, hidden=destination.is_terminal(output))
        write(atlas.passing(shown) if atlas and format_ != "geojson" else shown, output, texts)
    if atlas:
        atlas.finish()
    if not texts.found_text:
        say("warning: the input holds no text.")
    texts.fault.finish()
