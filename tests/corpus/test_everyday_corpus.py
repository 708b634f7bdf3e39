from pathlib import Path

import pytest

from spacy_sprl.formats.folder import read_records
from spacy_sprl.training.distill import word_runs
from spacy_sprl.training.prose import written_sentences

ASSETS = Path(__file__).parents[2] / "assets"


@pytest.fixture(scope="module")
def held_out():
    # One model wrote all the splits, and left to itself it writes the same stock sentences again.
    splits = ("dev", "test", "new-domains", "tuning", "finetune-test", "meanings-test")
    return {run for split in splits for r in read_records(ASSETS / "everyday" / split) for run in word_runs(r.text)}


def test_no_everyday_training_sentence_is_also_held_out(held_out):
    training = read_records(ASSETS / "everyday" / "train")
    assert [r.name for r in training if not held_out.isdisjoint(word_runs(r.text))] == []


def test_no_replayed_unlabelled_sentence_is_also_held_out(held_out):
    assert [text for text in written_sentences(ASSETS / "unlabelled") if not held_out.isdisjoint(word_runs(text))] == []
