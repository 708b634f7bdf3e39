"""The options that several commands share."""

from collections.abc import Mapping
from pathlib import Path

import click

from ..reading.files import FORMATS
from ..writing.destination import is_terminal

EXISTING = click.Path(exists=True, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path)


def _known_encoding(ctx: click.Context, param: click.Parameter, name: str | None) -> str | None:
    try:
        "a".encode(name or "utf-8")
    except LookupError:
        raise click.BadParameter(
            f"{name!r} is not an encoding. Some are utf-8, cp1252, cp1251 and mac-roman."
        ) from None
    return name


paths = click.argument(
    "paths", metavar="[FILE|FOLDER]...", nargs=-1, type=click.Path(exists=True, allow_dash=True, path_type=Path)
)
input_format = click.option(
    "--input-format",
    type=click.Choice(list(dict.fromkeys(FORMATS.values()))),
    show_default="by the file's name, else text",
)
lines = click.option("--lines", is_flag=True, help="Each line of plain text is a document.")
text_field = click.option(
    "--text-field", metavar="NAME", show_default="text", help="The column or JSON field with the text."
)
encoding = click.option(
    "--encoding", metavar="NAME", callback=_known_encoding, help="If it is not UTF-8 or UTF-16, such as cp1252."
)
model = click.option("--model", "-m", default="en_sprl", metavar="NAME", help="A pipeline's name or folder.")
# A string, because a Path would lose the final slash that marks a folder.
output = click.option(
    "--output",
    "-o",
    type=click.Path(readable=False, allow_dash=True),
    default="-",
    show_default="standard output",
    help="The file to write. With --format xml, a folder gets one file for each document.",
)
n_process = click.option(
    "--n-process", type=click.IntRange(min=1), default=1, metavar="N", help="Processes to run the model in."
)


def output_format(given: str | None, output: str, suffixes: Mapping[str, str], default: str) -> str:
    """The format that was asked for, else the one that the output's name implies."""
    suffix = Path(output).suffix.lower()
    if given is None and suffix and suffix not in suffixes:
        raise click.UsageError(f"Give --format, or end the output's name in one of {', '.join(suffixes)}.")
    chosen = given or suffixes.get(suffix, default)
    if chosen == "spacy" and is_terminal(output):
        raise click.UsageError("The spacy format is binary. Give --output a file.")
    if chosen != "xml" and (Path(output).is_dir() or output.endswith("/")):
        raise click.UsageError(f"--output {output} is a folder. Only --format xml writes to one.")
    return chosen
