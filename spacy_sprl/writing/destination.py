"""Where output goes. A file appears only when it is whole, so a failed run leaves an existing one as it was."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from tempfile import TemporaryDirectory
from typing import BinaryIO

from ..core.errors import DataError
from ..jobs.console import inert

STANDARD = "-"
_MOST_LINKS = 8


def write(pieces: Iterable[str | bytes], output: str | Path) -> None:
    """Write each piece as it comes. Text is UTF-8."""
    is_stream = not is_file(output)
    with _opened(output) as stream:
        terminal = stream.isatty()
        for piece in pieces:
            if isinstance(piece, str):
                piece = (inert(piece) if terminal else piece).encode(errors="backslashreplace")
            stream.write(piece)
            if is_stream:
                stream.flush()


def write_folder(files: Iterable[tuple[Path, str]], folder: Path, inputs: Iterable[Path]) -> None:
    """Write each content under its relative name, unless one would replace an input. The folder's other files stay."""
    with _staging(folder if folder.is_dir() else folder.parent, folder) as staging:
        names = []
        for name, content in files:
            (staging / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / name).write_text(content, encoding="utf-8", newline="")
            names.append(name)
        protect(inputs, *(folder / name for name in names))
        for name in names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            _replace(folder / name, staging / name)


def is_file(output: str | Path) -> bool:
    """Whether the output is a file to make or replace, and no device, pipe or stream that is open already."""
    return _descriptor(output) is None and (Path(output).is_file() or not Path(output).exists())


def names_folder(output: str) -> bool:
    path = Path(output)
    return output != STANDARD and (
        path.is_dir() or output.endswith(("/", os.sep)) or not (path.exists() or path.suffix)
    )


def is_terminal(output: str) -> bool:
    descriptor = _descriptor(output)
    return descriptor is not None and os.isatty(descriptor)


def protect(inputs: Iterable[Path], *outputs: str | Path) -> None:
    """Refuse to write over an input, whose bad records and other content would be lost. "-" is a standard stream."""
    read = {_identity(0 if str(path) == STANDARD else path) for path in inputs} - {None}
    for output in outputs:
        if _identity(1 if str(output) == STANDARD else output) in read:
            name = "standard output" if str(output) == STANDARD else output
            raise DataError(f"{name}: this is also an input. Name another output, outside any input folder.")


def _identity(place: int | str | Path) -> tuple[int, int] | None:
    """The same for each name of a file or a folder. A terminal or a pipe has none: it holds nothing to lose."""
    try:
        status = os.stat(sys.stdin.fileno() if place == 0 else place)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if S_ISREG(status.st_mode) or S_ISDIR(status.st_mode) else None


def _descriptor(output: str | Path) -> int | None:
    """The number of the open stream that a name such as /dev/stdout stands for. Opening it anew would empty a file."""
    if str(output) == STANDARD:
        return 1
    path = Path(output)
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


@contextmanager
def _opened(output: str | Path) -> Iterator[BinaryIO]:
    path, descriptor = Path(output), _descriptor(output)
    if str(output) == STANDARD:
        yield sys.stdout.buffer
    elif not is_file(output):
        with open(path if descriptor is None else descriptor, "wb", closefd=descriptor is None) as stream:
            yield stream
    else:
        target = Path(os.path.realpath(path))
        if target.exists() and not os.access(target, os.W_OK):  # replacing it would take no notice of that
            raise DataError(f"{output}: the file is read-only.")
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
