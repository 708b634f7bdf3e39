import shutil

import numpy as np
import pytest
import spacy

from spacy_sprl.core.errors import DataError
from spacy_sprl.pipeline.stage import sigmoid
from spacy_sprl.pipeline.slots import ENCODINGS
from spacy_sprl.training import finetune, replay
from spacy_sprl.training.export import shims_of, trainable

HEADS = ("sprl_roles", "sprl_pivots", "sprl_relations")
OWN = "The tin is beside the key.\n- trajector: tin | indicator: beside | landmark: key | rcc8: DC\n"


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, tiny_overrides):
    folder = tmp_path_factory.mktemp("finetune")
    for name in ("iapr", "confluence", "everyday"):
        shutil.copy(f"{tiny_overrides['paths.train']}/everyday.sprl", folder / f"{name}.sprl")
    (folder / "own.sprl").write_text(OWN)
    (folder / "written.txt").write_text("A cup fell off the shelf.\nIt is in order.\n")
    return folder


def weights(nlp, name):
    return np.concatenate([values.ravel() for values in nlp.get_pipe(name).model.shims[0].weights().values()])


def scores(nlp, base, records, name):
    """What one of the base's heads makes of the vectors of `nlp`, for the rows that the base asks about."""
    docs = [list(model.pipe((record.text for record in records), disable=["sprl_relations"])) for model in (base, nlp)]
    head, found = base.get_pipe(name), []
    for old, new in zip(*docs, strict=True):
        if probe := head.probe(ENCODINGS[old].windows[0]):
            [logits] = head.model.predict([(ENCODINGS[new].windows[0].vectors, *probe.inputs[1:])])
            found.append((sigmoid(logits) * probe.weights).ravel())
    return np.concatenate(found)


def test_only_the_copys_encoder_changes(trained, corpus):
    base, untouched = spacy.load(trained), spacy.load(trained)
    tuned = finetune.finetuned(base, corpus, corpus, steps=5, seed=0)
    for nlp, expected in ((tuned, ["sprl_encoder"]), (base, [])):
        networks = ("sprl_encoder", *HEADS)
        changed = [name for name in networks if not np.array_equal(weights(nlp, name), weights(untouched, name))]
        assert changed == expected


def test_replay_holds_each_heads_scores_for_the_old_sentences(trained, corpus, tiny_records, monkeypatch):
    base = spacy.load(trained)
    monkeypatch.setattr(finetune, "_RATE", 2e-3)  # the tiny encoder barely moves at the real one's rate
    monkeypatch.setattr(replay, "_VECTOR_WEIGHT", 0)

    def drifts():
        tuned = finetune.finetuned(base, corpus, corpus, steps=100, seed=0)
        pairs = ([scores(nlp, base, tiny_records, name) for nlp in (tuned, base)] for name in HEADS)
        return np.array([np.linalg.norm(new - old) for new, old in pairs])

    held = drifts()
    monkeypatch.setattr(replay, "_SCORE_WEIGHT", 0)
    assert (held / drifts()).max() < 0.6


def test_replay_leaves_an_unchanged_encoder_alone(trained, corpus):
    base = spacy.load(trained)
    encoder = shims_of(trainable(base))["sprl_encoder"]

    def pull():
        encoder._model.zero_grad()
        replay.Replay(base, corpus, corpus, batch_size=10, seed=0).hold(encoder)
        return max(weight.grad.abs().max() for weight in encoder.trained() if weight.grad is not None)

    unchanged = pull()
    encoder._model.embeddings.LayerNorm.weight.data *= 1.2
    assert unchanged < 0.01 * pull()


def test_negative_steps_are_refused(trained, corpus):
    with pytest.raises(DataError, match="finetune_steps must be 0 or more, not -1"):
        finetune.finetuned(spacy.load(trained), corpus, corpus, steps=-1, seed=0)


def test_a_folder_with_nothing_to_replay_is_refused(trained, corpus, tmp_path):
    with pytest.raises(DataError, match=r"has no sentences in a \.txt file"):
        finetune.finetuned(spacy.load(trained), corpus, tmp_path, steps=1, seed=0)
