"""`spacy-sprl check`."""

import sys
from pathlib import Path

import click

from ..jobs.console import Faults, counted
from . import options


@click.command(short_help="Check annotation files for faults.")
@click.argument("paths", metavar="FILE|FOLDER...", nargs=-1, required=True, type=options.EXISTING)
@options.encoding
def check(paths: tuple[Path, ...], encoding: str | None) -> None:
    """Check .sprl, XML, JSONL and .spacy annotation files.

    Each fault is listed with its file and line, and the exit status is 1 if there is one.
    """
    from ..formats.folder import annotation_files
    from ..reading.annotations import read_file

    fault = Faults()
    files = [file for path in paths for file in annotation_files(path)]
    texts = relations = 0
    for file in files:
        records, warned, errors = read_file(file, encoding)
        for message in (*warned, *errors):
            fault(message)
        texts += len(records)
        relations += sum(len(record.relations) for record in records)
    totals = {"file": len(files), "text": texts, "relation": relations, "fault": fault.count}
    click.echo(", ".join(counted(number, noun) for noun, number in totals.items()) + ".")
    if fault.count:
        sys.exit(1)
