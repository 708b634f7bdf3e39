"""Messages and progress, on standard error."""

import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from tqdm import tqdm

_Item = TypeVar("_Item")
# Control characters but for tab and line ends, those that reorder a line, and the bytes of an undecodable name.
_ACTIVE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]|\r(?!\n)")


def inert(text: str) -> str:
    """The text with each character that a terminal would act on spelled out, as in \\x1b."""
    return _ACTIVE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(message: str) -> None:
    tqdm.write(inert(message), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def progress(documents: Iterable[_Item], total: int | None = None, *, hidden: bool = False) -> Iterable[_Item]:
    """Counts documents while standard error is a terminal."""
    # tqdm would draw nothing on a terminal that reports no size, as in a container.
    columns, rows = shutil.get_terminal_size()
    return tqdm(documents, total=total, unit=" docs", ncols=columns, nrows=rows, leave=False, disable=hidden or None)


class Faults:
    """Reports bad input as it is met, and counts it, so that the run can go on and fail at its end."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, message: str) -> None:
        self.count += len(message.split("\n"))
        say(message)

    def unless_all_bad(self, items: Iterator[_Item]) -> Iterator[_Item]:
        """The items. If faults left none, the run ends here, before its output is touched."""
        first = list(islice(items, 1))
        if self.count and not first:
            sys.exit(1)
        return chain(first, items)

    def finish(self) -> None:
        """End with status 1 if there was a fault."""
        if self.count:
            say(f"{counted(self.count, 'bad record')} left out. The others are written.")
            sys.exit(1)
