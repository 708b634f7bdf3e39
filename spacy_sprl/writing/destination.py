"""Where output goes. A file appears only when it is whole, so a failed run leaves an existing one as it was."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from ..core.errors import DataError
from ..jobs.console import inert

STANDARD = "-"


def write(pieces: Iterable[str | bytes], output: str | Path) -> None:
    """Write each piece as it comes. Text is UTF-8."""
    with _opened(output) as stream:
        terminal = stream.isatty()
        for piece in pieces:
            if isinstance(piece, str):
                piece = (inert(piece) if terminal else piece).encode(errors="backslashreplace")
            stream.write(piece)
            stream.flush()


def write_folder(files: Iterable[tuple[Path, str]], folder: Path) -> None:
    """Write each content under its relative name. The folder's other files stay."""
    with _staging(folder if folder.is_dir() else folder.parent, folder) as staging:
        for name, content in files:
            (staging / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / name).write_text(content, encoding="utf-8", newline="")
        for file in [file for file in staging.rglob("*") if file.is_file()]:
            target = folder / file.relative_to(staging)
            target.parent.mkdir(parents=True, exist_ok=True)
            _replace(target, file)


def names_folder(output: str) -> bool:
    path = Path(output)
    return output != STANDARD and (
        path.is_dir() or output.endswith(("/", os.sep)) or not (path.exists() or path.suffix)
    )


def is_terminal(output: str) -> bool:
    return output == STANDARD and sys.stdout.isatty()


def protect(inputs: Iterable[Path], output: str | Path) -> None:
    """Refuse to write over an input, whose bad records and other content would be lost."""
    if str(output) != STANDARD and Path(output).exists():
        for path in inputs:
            if path.exists() and path.samefile(output):
                raise DataError(f"{output}: this is also an input. Give the output another name.")


@contextmanager
def _opened(output: str | Path) -> Iterator[BinaryIO]:
    path = Path(output)
    if str(output) == STANDARD:
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():  # a device or a named pipe cannot be replaced
        with path.open("wb") as stream:
            yield stream
    else:
        target = path.resolve()
        with _staging(target.parent, path) as staging:
            with (staging / target.name).open("wb") as stream:
                yield stream
            _replace(target, staging / target.name)


@contextmanager
def _staging(parent: Path, output: Path) -> Iterator[Path]:
    try:
        folder = TemporaryDirectory(prefix=".sprl-", dir=parent)
    except OSError as error:
        raise DataError(f"{output}: cannot write in the folder {parent}: {error.strerror}.") from None
    with folder:
        yield Path(folder.name)


def _replace(target: Path, new: Path) -> None:
    if target.exists():
        shutil.copymode(target, new)
    new.replace(target)
