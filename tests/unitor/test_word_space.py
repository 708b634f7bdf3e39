import math
from itertools import product

import numpy as np
import pytest

pytest.importorskip("sklearn")

from scipy import sparse

from spacy_sprl.core.errors import DataError
from spacy_sprl.unitor import word_space


def write(folder, **texts):
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    return sorted(folder.iterdir())


def test_left_and_right_neighbours_count_apart_and_up_to_three_words_away(tmp_path):
    counts = word_space.count_neighbours(write(tmp_path, one="A b\nrare c d e"), list("abcde"), contexts=4).toarray()
    assert counts.tolist() == [
        [0, 0, 0, 0, 0, 1, 1, 0],
        [1, 0, 0, 0, 0, 0, 1, 1],
        [1, 1, 0, 0, 0, 0, 0, 1],
        [0, 1, 1, 0, 0, 0, 0, 0],
        [0, 0, 1, 1, 0, 0, 0, 0],
    ]


def test_words_of_different_files_are_no_neighbours(tmp_path):
    assert word_space.count_neighbours(write(tmp_path, one="a", two="b"), ["a", "b"]).nnz == 0


def test_a_decomposed_accent_stays_in_its_word(tmp_path):
    files = write(tmp_path, one="nai\u0308ve cafe\u0301")
    assert word_space.count_neighbours(files, ["na\xefve", "caf\xe9"]).nnz == 2


def test_streaming_in_batches_changes_no_count(tmp_path, monkeypatch):
    files = write(tmp_path, one="a b c\nc a\nb b a c\n" * 5, two="c a b\n" * 4)
    whole = word_space.count_neighbours(files, list("abc")).toarray()
    monkeypatch.setattr(word_space, "_BATCH_TOKENS", 4)
    assert word_space.count_neighbours(files, list("abc")).toarray().tolist() == whole.tolist()


def test_pmi_keeps_what_is_more_frequent_than_chance():
    pmi = word_space.positive_pmi(sparse.csr_array(np.array([[3, 1], [0, 4]], np.float32))).toarray()
    assert pmi == pytest.approx(np.array([[math.log(3 * 8 / (4 * 3)), 0], [0, math.log(4 * 8 / (4 * 5))]]))


def test_words_in_the_same_contexts_get_close_unit_vectors(tmp_path):
    sitting = product(["we sat on a", "they stood by the"], ["chair", "bench"], ["of oak all day", "near it"])
    ringing = product(["she rang his", "he dialled her"], ["phone", "mobile"], ["twice at noon", "and waited"])
    write(tmp_path, text=" . ".join(map(" ".join, [*sitting, *ringing])) + " . once")
    vocab = word_space.build(tmp_path, min_count=2, dimensions=8).vocab
    assert vocab.vectors_length == 8
    assert np.linalg.norm(vocab.vectors.data, axis=1) == pytest.approx(1)
    assert vocab["chair"].similarity(vocab["bench"]) > 0.95
    assert vocab["chair"].similarity(vocab["phone"]) < 0.5
    assert not vocab.has_vector("once")


def test_a_folder_without_text_says_how_to_get_some(tmp_path):
    with pytest.raises(DataError, match="nowhere: this is not a folder with files.*dict-gcide"):
        word_space.build(tmp_path / "nowhere", min_count=1)


def test_too_little_text_is_refused(tmp_path):
    write(tmp_path, text="a b a b c")
    with pytest.raises(DataError, match="only 2 words occur 2 times or more"):
        word_space.build(tmp_path, min_count=2)


@pytest.mark.parametrize("content", ["a chair".encode("utf-16"), b"\x1f\x8b\x08\x00\x00"], ids=["utf-16", "gzip"])
def test_a_file_that_is_not_utf8_text_is_named(tmp_path, content):
    (tmp_path / "book").write_bytes(content)
    with pytest.raises(DataError, match="book: this is not UTF-8 text"):
        word_space.build(tmp_path, min_count=1)
