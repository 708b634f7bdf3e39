"""Get the public corpora from their pinned commits, or from the folder in SPRL_DATA, and verify each file."""

import argparse
import os
import re
import sys
from hashlib import sha256
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

from ..core.errors import DataError

_GITHUB = "https://raw.githubusercontent.com"
# A corpus's folder -> the address of its files.
SOURCES = {
    "sprl2013": f"{_GITHUB}/kolomiyets/sprl2013/429a7efb1c4ee02f8f6804a5fbc38b43747f6c29",
    "msprl2017": f"{_GITHUB}/HLR/DomiKnowS/ff75d49fc597440ae0806c87be2550c32cd9c1c0/examples/SpRL/data",
}
_TIMEOUT_SECONDS = 60


def fetch(destination: Path, checksums: Path) -> None:
    """Put each file that `checksums` lists under `destination`. Files that are already right are left alone."""
    listed = _read_checksums(Path(checksums))
    for number, (name, expected) in enumerate(listed.items(), 1):
        target = Path(destination, name)
        if target.is_file() and sha256(target.read_bytes()).hexdigest() == expected:
            continue
        print(f"[{number}/{len(listed)}] {name}", flush=True)
        origin, content = _get(name)
        if (found := sha256(content).hexdigest()) != expected:
            raise DataError(f"{name}: bad checksum. {checksums} lists {expected}, and {origin} has {found}.")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
    print(f"{len(listed)} files verified in {destination}")


def _read_checksums(path: Path) -> dict[str, str]:
    listed = {}
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        if not line.strip():
            continue
        match = re.fullmatch(r"([0-9a-f]{64}) [ *](([^/]+)/.+)", line.strip())
        if not match or match[3] not in SOURCES or ".." in Path(match[2]).parts:
            raise DataError(f"{path}:{number}: expected a SHA-256 and a file under {' or '.join(SOURCES)}.")
        listed[match[2]] = match[1]
    if not listed:
        raise DataError(f"{path}: it lists no file.")
    return listed


def _get(name: str) -> tuple[str, bytes]:
    """Where the file came from, and its content."""
    if folder := os.environ.get("SPRL_DATA"):
        path = Path(folder, name)
        if not path.is_file():
            raise DataError(f"{name}: it is not in {folder}, the folder that SPRL_DATA names.")
        return str(path), path.read_bytes()
    corpus, _, inner = name.partition("/")
    url = f"{SOURCES[corpus]}/{quote(inner)}"
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            return url, response.read()
    except (OSError, HTTPException) as error:
        raise DataError(
            f"{name}: cannot download {url}: {error}. Run this again, or set SPRL_DATA to a folder with the corpora."
        ) from None


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m spacy_sprl.corpus.fetch", description=__doc__)
    parser.add_argument("destination", type=Path, help="the folder to fill")
    parser.add_argument("checksums", type=Path, help="the list of files, as sha256sum writes it")
    arguments = parser.parse_args()
    try:
        fetch(arguments.destination, arguments.checksums)
    except (DataError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
