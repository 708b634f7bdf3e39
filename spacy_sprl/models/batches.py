"""How each kind of network takes a batch. Both runtimes use this, so it needs only NumPy.

A network maps a list of inputs, one tuple of arrays for each window, to one array for each window:

    encoder   (piece ids [P], each word's pieces [T, 2])           -> word vectors [T, D]
    spans     (vectors [T, D],)                                    -> logits [roles, first word, last word]
    reader    (vectors [T, D], marks [R, T, M], positions [R, T])  -> logits [R, T, outputs]

A reader goes through the window once for each of R rows, with some words marked. Mark 0 is the pivot.
An encoder with an early exit gives one more column: the logit that the word is in a pivot.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

Inputs = tuple[np.ndarray, ...]
# Distances from the pivot, in words, beyond which a reader tells no difference.
MAX_POSITION = 24


class Batch(NamedTuple):
    """The arguments of a module's `forward`, and for each window the index of its part of the output."""

    arrays: list[np.ndarray]
    extents: list[Any]


def pad(arrays: Sequence[np.ndarray]) -> np.ndarray:
    """Stack arrays that differ only in length."""
    if len(arrays) == 1:
        return arrays[0][None]
    padded = np.zeros((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), arrays[0].dtype)
    for row, array in enumerate(arrays):
        padded[row, : len(array)] = array
    return padded


def _encoder(windows: list[Inputs]) -> Batch:
    ids, words = zip(*windows, strict=True)
    pieces = pad(ids)
    mask = np.arange(pieces.shape[1]) < np.array([len(row) for row in ids])[:, None]
    return Batch([pieces, mask, pad(words)], [np.s_[row, : len(found)] for row, found in enumerate(words)])


def _spans(windows: list[Inputs]) -> Batch:
    vectors = [window[0] for window in windows]
    return Batch([pad(vectors)], [np.s_[row, :, : len(words), : len(words)] for row, words in enumerate(vectors)])


def _reader(windows: list[Inputs]) -> Batch:
    vectors = pad([window[0] for window in windows])
    edges = list(accumulate((len(window[1]) for window in windows), initial=0))
    rows, words = edges[-1], vectors.shape[1]
    owners = np.empty(rows, np.int64)
    marks = np.zeros((rows, words, windows[0][1].shape[2]), np.float32)
    positions = np.zeros((rows, words), np.int64)
    # Reversing each row within its own length is several times faster on a CPU than packed sequences.
    reverse = np.arange(rows * words, dtype=np.int64).reshape(rows, words)
    extents = [np.s_[edges[n] : edges[n + 1], : len(window[0])] for n, window in enumerate(windows)]
    for number, (window, extent) in enumerate(zip(windows, extents, strict=True)):
        owners[extent[0]], marks[extent], positions[extent] = number, *window[1:]
        reverse[extent] = reverse[extent][:, ::-1]
    return Batch([vectors, owners, marks, positions, reverse], extents)


COLLATE: dict[str, Callable[[list[Inputs]], Batch]] = {"encoder": _encoder, "spans": _spans, "reader": _reader}


def by_length(windows: list[Inputs], size: int) -> Iterator[list[int]]:
    """The windows' numbers, in groups of like length that take at most `size` with their padding."""
    group: list[int] = []
    for length, number in sorted((len(window[0]), number) for number, window in enumerate(windows)):
        if group and ((len(group) + 1) * length > size or length > 1.1 * len(windows[group[0]][0]) + 1):
            yield group
            group = []
        group.append(number)
    if group:
        yield group


def in_groups(
    predict: Callable[[list[Inputs]], list[np.ndarray]], windows: list[Inputs], size: int
) -> list[np.ndarray]:
    """Call `predict` on groups of like length, and return its results in the order of the windows."""
    results: list[Any] = [None] * len(windows)
    for group in by_length(windows, size):
        for number, result in zip(group, predict([windows[number] for number in group]), strict=True):
            results[number] = result
    return results
