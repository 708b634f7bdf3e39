"""The steps that get and convert the data."""

from pathlib import Path

import click

from ..core.extras import needs_extra
from ..corpus import convert as converting
from ..corpus import fetch as fetching
from ..corpus import labels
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
@paths("folder", "downloads", "output")
def review(folder: Path, downloads: Path, output: Path) -> None:
    """Write the labels in FOLDER with their text, as .sprl files."""
    labels.write_for_review(folder, downloads, output)


@commands.command()
@paths("reviewed", "folder")
def accept(reviewed: Path, folder: Path) -> None:
    """Take the corrections in REVIEWED back into FOLDER."""
    print(f"{labels.take_back(reviewed, folder)} sentences changed.")
