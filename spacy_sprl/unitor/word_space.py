"""The Word Space: PMI with left and right neighbours, reduced by SVD. It is kept as the vectors of a Vocab."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import spacy
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from spacy.language import Language
from spacy.vectors import Vectors

from ..core.errors import DataError
from ..formats.folder import visible_files

WINDOW = 3
CONTEXTS = 20_000
DIMENSIONS = 100
HOW_TO_GET_TEXT = (
    "It needs a few million words of plain English text, such as Debian's dict-gcide; docs/unitor.md has the commands."
)
_TOKEN = re.compile(r"\w+|[.,;:!?]")
_BATCH_TOKENS = 2_000_000


def build(folder: Path, min_count: int, dimensions: int = DIMENSIONS) -> Language:
    """A blank pipeline with a unit vector for each word that occurs `min_count` times in the folder's files."""
    if not (files := visible_files(folder)):
        raise DataError(f"{folder}: this is not a folder with files. {HOW_TO_GET_TEXT}")
    frequencies = Counter(chain.from_iterable(tokens for file in files for tokens in _lines(file)))
    words = [word for word, count in frequencies.most_common() if count >= min_count]
    if len(words) <= dimensions:
        raise DataError(
            f"{folder}: only {len(words)} words occur {min_count} times or more, "
            f"which is too few for {dimensions} dimensions. Add text, or lower --min-count."
        )
    left, strengths, _ = randomized_svd(positive_pmi(count_neighbours(files, words)), dimensions, random_state=0)
    nlp = spacy.blank("en")
    keys = [nlp.vocab.strings.add(word) for word in words]
    nlp.vocab.vectors = Vectors(strings=nlp.vocab.strings, data=normalize(left * strengths), keys=keys)
    nlp.meta["description"] = f"A Word Space of {len(words):,} words from {frequencies.total():,} tokens"
    return nlp


def count_neighbours(files: list[Path], words: list[str], contexts: int = CONTEXTS) -> sparse.csr_array:
    """A row per word. The first `contexts` words have a column as left neighbours, then one as right neighbours."""
    contexts = min(contexts, len(words))
    counts = sparse.csr_array((len(words), 2 * contexts), dtype=np.float32)
    for ids in _batches(files, {word: number for number, word in enumerate(words)}):
        rows, columns = [], []
        for gap in range(1, WINDOW + 1):
            earlier, later = ids[WINDOW - gap : -gap], ids[WINDOW:]
            for target, context, first in ((later, earlier, 0), (earlier, later, contexts)):
                known = (target >= 0) & (context >= 0) & (context < contexts)
                rows.append(target[known])
                columns.append(context[known] + first)
        cells = np.concatenate(rows), np.concatenate(columns)
        counts += sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), shape=counts.shape)
    return counts


def positive_pmi(counts: sparse.csr_array) -> sparse.csr_array:
    cells = counts.tocoo()
    word_totals, context_totals = (counts.sum(axis=axis, dtype=np.float64) for axis in (1, 0))
    pmi = np.log(cells.data * word_totals.sum() / (word_totals[cells.row] * context_totals[cells.col]))
    kept = pmi > 0
    return sparse.csr_array((pmi[kept].astype(np.float32), (cells.row[kept], cells.col[kept])), shape=counts.shape)


def _lines(file: Path) -> Iterator[list[str]]:
    # Large collections hold stray bytes, and one costs only the word that it is in.
    with file.open(encoding="utf-8", errors="replace") as lines:
        for line in lines:
            if "\0" in line:
                raise DataError(f"{file}: this is not UTF-8 text. Unpack it, save it as UTF-8 or remove it.")
            # \w matches no combining accent, so a decomposed one would split its word.
            yield _TOKEN.findall(unicodedata.normalize("NFC", line).lower())


def _batches(files: list[Path], index: dict[str, int]) -> Iterator[np.ndarray]:
    """Word numbers, with -1 for rare words and between files. A batch starts with the last window before it."""
    ids = [-1] * WINDOW
    for file in files:
        for tokens in _lines(file):
            ids += [index.get(token, -1) for token in tokens]
            if len(ids) >= _BATCH_TOKENS:
                yield np.array(ids, np.int32)
                ids = ids[-WINDOW:]
        ids += [-1] * WINDOW
    yield np.array(ids, np.int32)
