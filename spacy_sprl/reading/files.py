"""Which files to read, and the format that each one's name implies."""

from collections.abc import Iterable
from pathlib import Path

from ..core.errors import DataError
from ..jobs.console import counted, say

STDIN = Path("-")
FORMATS = {
    **dict.fromkeys([".txt", ".text", ".md"], "text"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **{f".{name}": name for name in ("csv", "tsv", "xml", "sprl", "spacy")},
}


def find_files(paths: Iterable[Path], output: Path, any_suffix: bool) -> list[Path]:
    """The paths, with each folder replaced by its files. An earlier output in the folder is left out."""
    from ..formats.folder import visible_files  # loads spaCy, which --help does without

    files = []
    for path in paths:
        if path == STDIN or not path.is_dir():
            files.append(path)
            continue
        inside = visible_files(path)
        if path.resolve() in output.resolve().parents:
            inside = [file for file in inside if not file.resolve().is_relative_to(output.resolve())]
        known = [file for file in inside if any_suffix or file.suffix.lower() in FORMATS]
        if not known:
            raise DataError(f"{path}: no file in the folder ends in {', '.join(FORMATS)}. Give --input-format.")
        if skipped := sorted(set(inside) - set(known)):
            say(f"{path}: skipped {counted(len(skipped), 'file')} of another kind, such as {skipped[0].name}.")
        files += known
    return files
