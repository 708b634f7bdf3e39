"""Gets the public data from its pinned commits, or from the folder in SPRL_DATA, and verifies each file."""

import csv
import os
import re
from hashlib import sha256
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

from ..core.errors import DataError

HOST = "https://raw.githubusercontent.com"
NLTK = "nltk_data"  # this comes from a folder that the user installs
_TIMEOUT_SECONDS = 60


def fetch(destination: Path, checksums: Path, origins: Path, nltk_data: Path) -> list[str]:
    """Put each file that `checksums` lists under `destination`. Files that are already right are left alone.

    `origins` gives each folder's repository, commit and path there. Returns a checksum line for each file.
    """
    with origins.open(encoding="utf-8", newline="") as lines:
        addresses = {
            row["folder"]: f"{HOST}/{row['repository']}/{row['commit']}/{row['path']}"
            for row in csv.DictReader(lines, delimiter="\t", restval="")
        }
    listed = _read_checksums(checksums, [*addresses, NLTK])
    if not nltk_data.is_dir() and any(folder == NLTK for folder, _ in listed.values()):
        print(f"There is no {nltk_data}, so MASC and FrameNet are left out. docs/training.md says how to get them.")
        listed = {name: entry for name, entry in listed.items() if entry[0] != NLTK}
    for number, (name, (folder, expected)) in enumerate(listed.items(), 1):
        target = destination / name
        if target.is_file() and sha256(target.read_bytes()).hexdigest() == expected:
            continue
        print(f"[{number}/{len(listed)}] {name}", flush=True)
        inner = name.removeprefix(f"{folder}/")
        if folder == NLTK:
            origin, content = _copy(name, [nltk_data / inner], f"{nltk_data}")
        elif local := os.environ.get("SPRL_DATA"):
            places = [Path(local, name), Path(local).resolve().parent / name]
            origin, content = _copy(name, places, f"{local}, the folder that SPRL_DATA names, nor beside it")
        else:
            origin, content = _download(name, addresses[folder] + quote(inner))
        if (found := sha256(content).hexdigest()) != expected:
            raise DataError(f"{name}: bad checksum. {checksums} lists {expected}, and {origin} has {found}.")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
    print(f"{len(listed)} files verified in {destination}")
    return [f"{expected}  {name}\n" for name, (_, expected) in listed.items()]


def _read_checksums(path: Path, folders: list[str]) -> dict[str, tuple[str, str]]:
    """Each file's folder and checksum."""
    pattern = re.compile(rf"([0-9a-f]{{64}}) [ *](({'|'.join(map(re.escape, folders))})/.+)")
    listed = {}
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        if not line.strip():
            continue
        match = pattern.fullmatch(line.strip())
        if not match or ".." in Path(match[2]).parts:
            raise DataError(f"{path}:{number}: expected a SHA-256, and a file in a folder whose origin is listed.")
        listed[match[2]] = match[3], match[1]
    if not listed:
        raise DataError(f"{path}: it lists no file.")
    return listed


def _copy(name: str, places: list[Path], where: str) -> tuple[str, bytes]:
    for path in places:
        if path.is_file():
            return str(path), path.read_bytes()
    raise DataError(f"{name}: it is not in {where}.")


def _download(name: str, url: str) -> tuple[str, bytes]:
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            return url, response.read()
    except (OSError, HTTPException) as error:
        raise DataError(
            f"{name}: cannot download {url}: {error}. Run this again, or set SPRL_DATA to a folder with the corpora."
        ) from None
