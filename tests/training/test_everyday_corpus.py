from pathlib import Path

from spacy_sprl.formats.folder import read_records
from spacy_sprl.training.distill import word_runs


def test_no_everyday_training_sentence_is_also_held_out():
    # One model wrote all the splits, and left to itself it writes the same stock sentences again.
    folder = Path(__file__).parents[2] / "assets" / "everyday"
    splits = ("dev", "test", "new-domains", "tuning", "finetune-test")
    held_out = {run for split in splits for r in read_records(folder / split) for run in word_runs(r.text)}
    assert [r.name for r in read_records(folder / "train") if not held_out.isdisjoint(word_runs(r.text))] == []
