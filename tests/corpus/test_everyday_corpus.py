from pathlib import Path

import pytest

import spacy_sprl
from spacy_sprl.corpus.unlabelled import word_runs
from spacy_sprl.formats.folder import read_records

EVERYDAY = Path(__file__).parents[2] / "assets" / "everyday"


@pytest.fixture(scope="module")
def held_out():
    # One model wrote all the splits, and left to itself it writes the same stock sentences again.
    splits = ("dev", "test", "new-domains", "meanings-test")
    return {run for split in splits for record in read_records(EVERYDAY / split) for run in word_runs(record.text)}


def test_no_everyday_training_sentence_is_also_held_out(held_out):
    assert [r.name for r in read_records(EVERYDAY / "train") if not held_out.isdisjoint(word_runs(r.text))] == []


def test_no_replayed_sentence_is_also_held_out(held_out):
    replayed = (Path(spacy_sprl.__file__).parent / "training" / "replay.txt").read_text(encoding="utf-8")
    assert [text for text in replayed.splitlines() if not held_out.isdisjoint(word_runs(text))] == []
