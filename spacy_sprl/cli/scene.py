"""`spacy-sprl scene`."""

import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..jobs.console import progress, say
from ..reading.files import STDIN
from ..writing import destination
from . import options

if TYPE_CHECKING:
    from ..scene import Scene
    from ..writing.scenes import Sections


@click.command(short_help="Say what is where, who went where, and what is to be done.")
@options.paths
@click.option("--facts", is_flag=True, help="Print what is where at the end of the text.")
@click.option("--itinerary", is_flag=True, help="Print one traveller's motions.")
@click.option("--plan", is_flag=True, help="Print the commands as steps.")
@click.option("--where", metavar="NAME", help="Print the facts of this thing, with those that follow.")
@click.option("--traveller", metavar="NAME", show_default='"I", else whoever moves most', help="Whose itinerary.")
@click.option("--together", is_flag=True, help="All the documents are about one scene.")
@click.option("--json", "as_json", is_flag=True, help="Write an object for each scene, one to a line.")
@click.option("--output", "-o", type=options.NEW_FILE, default="-", show_default="standard output")
@options.input_format
@options.lines
@options.text_field
@options.encoding
@options.model
@options.n_process
def scene(
    paths: tuple[Path, ...],
    facts: bool,
    itinerary: bool,
    plan: bool,
    where: str | None,
    traveller: str | None,
    together: bool,
    as_json: bool,
    output: Path,
    input_format: str | None,
    lines: bool,
    text_field: str | None,
    encoding: str | None,
    model: str,
    n_process: int,
) -> None:
    """Print the facts, the itinerary and the plan of each text, or only those that you ask for.

    It reads what `annotate` reads.

    \b
    spacy-sprl scene story.txt --where key
    spacy-sprl scene diary.txt --itinerary --json
    """
    from ..jobs.predictions import Annotated, predict, within_limit
    from ..reading.texts import Texts
    from ..scene import Scene
    from ..writing import scenes
    from .model import load

    asked = {"facts": facts or where is not None, "itinerary": itinerary or traveller is not None, "plan": plan}
    shown = [name for name, is_asked in asked.items() if is_asked] or list(asked)
    as_json = as_json or output.suffix.lower() in (".json", ".jsonl")
    texts = Texts(paths, str(output), input_format, lines, text_field, encoding)
    destination.protect(texts.files, output)
    if text_field and texts.formats == {"text"}:
        raise click.UsageError("Plain text has no field for --text-field. Give --input-format csv, tsv or jsonl.")
    nlp = load(model)
    if not paths and sys.stdin.isatty():
        say("Type a text, then Ctrl-D.")

    def each_scene(documents: Iterator[Annotated]) -> Iterator[tuple[str, dict[str, Any], Scene]]:
        counted = progress(documents, hidden=destination.is_terminal(str(output)))
        if together:
            yield "the scene", {}, Scene(doc for _, doc in counted)
        else:
            yield from ((record.name, record.meta, Scene(doc)) for record, doc in counted)

    def pieces(documents: Iterator[Annotated]) -> Iterator[str]:
        gap = ""
        for name, fields, found in each_scene(documents):
            try:
                sections = _sections(found, shown, where, traveller)
            except ValueError as ambiguous:
                texts.fault(f"{name}: {str(ambiguous).replace(', a Span or an Entity', '')}")
                continue
            yield (
                scenes.as_json(sections, found.entities, fields) if as_json else gap + scenes.as_text(sections, fields)
            )
            gap = "\n"

    records = within_limit(texts.records(), nlp, texts.fault)
    batch_size = 1 if texts.files == [STDIN] and n_process == 1 else 64
    with closing(predict(nlp, texts.fault.unless_all_bad(records), n_process, batch_size)) as documents:
        destination.write(texts.fault.unless_all_bad(pieces(documents)), output)
    if not texts.found_text:
        say("warning: the input holds no text.")
    texts.fault.finish()


def _sections(found: "Scene", shown: list[str], where: str | None, traveller: str | None) -> "Sections":
    parts: dict[str, Any] = {
        "facts": lambda: found.facts if where is None else found.where(where),
        "itinerary": lambda: found.itinerary(traveller),
        "plan": found.plan,
    }
    return {name: parts[name]() for name in shown}
