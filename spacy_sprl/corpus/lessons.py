"""Lessons on disk: sentences with a teacher's probabilities, in numbered parts that are read one at a time."""

import gzip
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import srsly

from ..core.errors import DataError

LESSONS = "lessons"  # their name among the shares of a mix
Lesson = tuple[str, list[dict[str, Any]]]  # a text, and what the teacher made of each of its windows


def part_path(folder: Path, number: int) -> Path:
    return folder / f"{number:05}.lessons"


def write_part(path: Path, lessons: list[Lesson]) -> None:
    """The file appears only when it is whole, so an interrupted run can trust those that it finds."""
    unfinished = path.with_suffix(".unfinished")
    unfinished.write_bytes(gzip.compress(srsly.msgpack_dumps(lessons), compresslevel=3, mtime=0))
    unfinished.replace(path)


def endless_lessons(folder: Path, random: Random) -> Iterator[Lesson]:
    parts = sorted(folder.glob("*.lessons"))
    if not parts:
        raise DataError(f"{folder} has no lessons. Run the workflow's earlier steps first.")
    while True:
        for part in random.sample(parts, len(parts)):
            lessons = list(srsly.msgpack_loads(gzip.decompress(part.read_bytes())))
            yield from random.sample(lessons, len(lessons))
