"""Which files to read, and the format that each one's name implies."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..core.errors import DataError
from ..jobs.console import counted, say

STDIN = Path("-")
FORMATS = {
    **dict.fromkeys([".txt", ".text", ".md"], "text"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **{f".{name}": name for name in ("csv", "tsv", "xlsx", "xml", "sprl", "spacy")},
}


def find_files(paths: Iterable[Path], output: str, any_suffix: bool) -> list[Path]:
    """The paths, with each folder replaced by its files. One that the shell just made for `> FILE` is left out."""
    from ..formats.folder import visible_files  # loads spaCy, which --help does without

    files = []
    for path in paths:
        if path == STDIN or not path.is_dir():
            files.append(path)
            continue
        # Office keeps a lock file beside one that is open.
        inside = [file for file in visible_files(path) if not file.name.startswith("~$")]
        inside = [file for file in inside if not (output == "-" and _is_empty_standard_output(file))]
        known = [file for file in inside if any_suffix or file.suffix.lower() in FORMATS]
        if not known:
            raise DataError(f"{path}: no file in the folder ends in {', '.join(FORMATS)}. Give --input-format.")
        if skipped := sorted(set(inside) - set(known)):
            say(f"{path}: skipped {counted(len(skipped), 'file')} of another kind, such as {skipped[0].name}.")
        files += known
    return files


def _is_empty_standard_output(file: Path) -> bool:
    return file.is_file() and not (status := file.stat()).st_size and os.path.samestat(status, os.fstat(1))
