"""What the benchmarks of scenes share: their arguments, and the labelled passages in assets/scenes."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import srsly
from measuring import DOWNLOADS

from spacy_sprl.core.errors import DataError
from spacy_sprl.corpus.labels import labelled_text

LABELS = Path(__file__).parents[1] / "assets" / "scenes"


def scene_arguments(description: str | None, limit: str, *, splits: bool = False) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--model", default="en_sprl", help="a package name or a folder")
    parser.add_argument("--limit", type=int, help=limit)
    parser.add_argument("--mistakes", action="store_true", help="list what is wrong")
    if splits:
        parser.add_argument("--split", choices=["dev", "test"], default="dev")
    return parser.parse_args()


def downloaded(pattern: str) -> Path:
    missing = f"{DOWNLOADS} has no {pattern}. Run `spacy project run fetch`."
    return next(DOWNLOADS.glob(pattern), None) or sys.exit(missing)


def passages(kind: str, split: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each passage's text, with its line of labels."""
    for file in sorted((LABELS / kind / split).glob("*.jsonl")):
        for number, line in enumerate(srsly.read_jsonl(file), 1):
            try:
                text = labelled_text(file, number, line, DOWNLOADS)
            except DataError as error:
                sys.exit(str(error))
            yield text, line
