import shutil

import numpy as np
import pytest
import spacy

from spacy_sprl.errors import DataError
from spacy_sprl.pipeline.windows import ENCODINGS
from spacy_sprl.training import finetune

OWN = "The tin is beside the key.\n- trajector: tin | indicator: beside | landmark: key | rcc8: DC\n"


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, tiny_overrides):
    folder = tmp_path_factory.mktemp("finetune")
    for name in ("iapr", "confluence", "everyday"):
        shutil.copy(f"{tiny_overrides['paths.train']}/everyday.sprl", folder / f"{name}.sprl")
    (folder / "own.sprl").write_text(OWN)
    return folder


def weights(nlp, name):
    return np.concatenate([values.ravel() for values in nlp.get_pipe(name).model.shims[0].weights().values()])


def vectors(nlp, records):
    with nlp.select_pipes(enable=["sprl_sentences", "sprl_encoder"]):
        docs = list(nlp.pipe(record.text for record in records))
    return np.concatenate([ENCODINGS[doc].windows[0].vectors for doc in docs])


def test_only_the_copys_encoder_changes(trained, corpus):
    base, untouched = spacy.load(trained), spacy.load(trained)
    tuned = finetune.finetuned(base, corpus, steps=5, seed=0)
    for nlp, expected in ((tuned, ["sprl_encoder"]), (base, [])):
        networks = ("sprl_encoder", "sprl_roles", "sprl_pivots", "sprl_relations")
        changed = [name for name in networks if not np.array_equal(weights(nlp, name), weights(untouched, name))]
        assert changed == expected


def test_replay_holds_the_old_sentences_near_their_vectors(trained, corpus, tiny_records, monkeypatch):
    base = spacy.load(trained)
    monkeypatch.setattr(finetune, "_RATE", 2e-3)  # the tiny encoder barely moves at the real one's rate

    def drift():
        tuned = finetune.finetuned(base, corpus, steps=100, seed=0)
        return np.linalg.norm(vectors(tuned, tiny_records) - vectors(base, tiny_records))

    held = drift()
    monkeypatch.setattr(finetune, "_HOLD", 0)
    assert held < 0.6 * drift()


def test_negative_steps_are_refused(trained, corpus):
    with pytest.raises(DataError, match="finetune_steps must be 0 or more, not -1"):
        finetune.finetuned(spacy.load(trained), corpus, steps=-1, seed=0)
