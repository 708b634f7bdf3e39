"""The steps that get and convert the data."""

from functools import partial
from pathlib import Path

import click
import spacy

from ..core.extras import needs_extra
from ..corpus import convert as converting
from ..corpus import fetch as fetching
from ..corpus import labels
from ..training.disputes import disputed
from ..training.lexicon import write_lexicon
from .arguments import paths

commands = click.Group()


@commands.command()
@paths("destination", "checksums", "origins", "nltk_data", "receipt")
def fetch(destination: Path, checksums: Path, origins: Path, nltk_data: Path, receipt: Path) -> None:
    """Fill DESTINATION with the files that CHECKSUMS lists. RECEIPT lists those that it has, for the later steps."""
    receipt.write_text("".join(fetching.fetch(destination, checksums, origins, nltk_data)), encoding="utf-8")


@commands.command()
@paths("downloads", "assets", "output")
def convert(downloads: Path, assets: Path, output: Path) -> None:
    """Write the train, dev and test sets."""
    with needs_extra("train"):
        converting.convert(downloads, assets, output)


@commands.command()
@paths("downloads", "output")
def lexicon(downloads: Path, output: Path) -> None:
    """Learn which words the sentence splitter takes for whole words, and which for abbreviations."""
    write_lexicon(downloads, output)


@commands.command()
@paths("folder", "downloads", "output")
@click.option("--disputed-by", help="A pipeline. Only the sentences where it is sure of something else are written.")
def review(folder: Path, downloads: Path, output: Path, disputed_by: str | None) -> None:
    """Write the labels in FOLDER with their text, as .sprl files."""
    choose = partial(disputed, spacy.load(disputed_by)) if disputed_by else list
    labels.write_for_review(folder, downloads, output, choose)


@commands.command()
@paths("reviewed", "folder")
def accept(reviewed: Path, folder: Path) -> None:
    """Take the corrections in REVIEWED back into FOLDER."""
    print(f"{labels.take_back(reviewed, folder)} sentences changed.")
