"""Windows: the stretches of text that the networks see."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from ..core.records import Offsets

# In word pieces. A longer sentence is cut into overlapping windows, each with a margin of context.
WINDOW_PIECES = 112
MARGIN_PIECES = 30

Words = tuple[int, int]  # a span of a window's words, with an exclusive end


@dataclass
class Window:
    """The words of a sentence, or of part of a long one: each one's token index and character offsets."""

    tokens: list[int]
    starts: list[int]
    ends: list[int]
    # The words that this window answers for. The rest is context, and belongs to a neighbour.
    owned: range

    def offsets(self, words: Words) -> Offsets:
        return self.starts[words[0]], self.ends[words[1] - 1]

    def words(self, offsets: Offsets) -> Words | None:
        """The words that a character span touches, if any."""
        first, end = bisect_right(self.ends, offsets[0]), bisect_left(self.starts, offsets[1])
        return (first, end) if first < end else None


def cut(piece_counts: list[int]) -> Iterator[tuple[range, range]]:
    """Cut a sentence into windows: the words of each, and the words that it owns. Every word has one owner."""
    before = [0, *accumulate(max(count, 1) for count in piece_counts)]
    done = 0
    while done < len(piece_counts):
        first = bisect_left(before, before[done] - MARGIN_PIECES)
        end = bisect_right(before, before[first] + WINDOW_PIECES) - 1
        owned_end = end if end == len(piece_counts) else bisect_right(before, before[end] - MARGIN_PIECES) - 1
        yield range(first, end), range(done, owned_end)
        done = owned_end


def overlap(a: Words | None, b: Words | None) -> bool:
    return a is not None and b is not None and a[0] < b[1] and b[0] < a[1]
