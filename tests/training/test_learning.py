import shutil

import numpy as np
import pytest
import spacy
import srsly
from safetensors.numpy import load_file
from spacy.training import Example

from spacy_sprl.annotation.conversion import doc_to_record, record_to_doc
from spacy_sprl.core.errors import DataError
from spacy_sprl.training import parallel, run


def test_the_categorizer_alone_learns_the_spans(trained, tiny_records):
    nlp = spacy.load(trained, disable=["sprl_pivots", "sprl_relations"])
    for record in tiny_records:
        assert set(doc_to_record(nlp(record.text)).spans) == set(record.spans)


def test_the_pivot_tagger_learns_each_pivots_own_arguments(trained, tiny_records):
    nlp = spacy.load(trained, config={"components.sprl_relations.verify": False})
    for record in tiny_records:
        found, labelled = (
            {(r.pivot, r.trajector, r.landmark, r.paths, r.implicit) for r in relations}
            for relations in (doc_to_record(nlp(record.text)).relations, record.relations)
        )
        assert found == labelled


def test_the_relation_builder_learns_tuples_types_meanings_and_modality(trained, knows_tiny):
    knows_tiny(spacy.load(trained))


def test_the_encoder_learns_too(trained, tiny_encoder):
    name = "encoder.layer.0.output.dense.weight"
    learned = spacy.load(trained).get_pipe("sprl_encoder").model.shims[0].weights()[f"transformer.{name}"]
    assert np.abs(learned - load_file(tiny_encoder / "model.safetensors")[name]).max() > 0.01


def test_a_batch_with_no_relations_or_no_words_trains(trained, knows_tiny):
    nlp = spacy.load(trained)
    optimizer = spacy.util.registry.optimizers.get("Adam.v1")(1e-5)
    for texts in (["Prices fell in May."], ["", " \n"]):
        losses = nlp.update([Example(nlp.make_doc(text), nlp.make_doc(text)) for text in texts], sgd=optimizer)
        assert np.isfinite(list(losses.values())).all()
    knows_tiny(nlp)


def test_an_exported_pipeline_says_how_to_go_on_training(nlp, tiny_records):
    reference, _ = record_to_doc(tiny_records[0], nlp)
    with pytest.raises(ValueError, match="finetune"):
        nlp.update([Example(nlp.make_doc(reference.text), reference)], sgd=False)


def test_a_corpus_with_no_relations_is_refused(tiny_configs, tiny_overrides, tmp_path):
    corpus = shutil.copytree(tiny_overrides["paths.train"], tmp_path / "corpus")
    for file in corpus.glob("*.sprl"):
        file.write_text("Prices fell in May.\n")
    with pytest.raises(DataError, match="no relations"):
        run.train(tiny_configs / "sprl.cfg", tmp_path / "output", tiny_overrides | {"paths.train": str(corpus)})


def test_the_same_seed_gives_the_same_weights(tiny_configs, tiny_overrides, tmp_path):
    weights = []
    for seed in (1, 1, 2):
        run.train(tiny_configs / "sprl.cfg", tmp_path, tiny_overrides | {"training.max_steps": 12, "system.seed": seed})
        weights.append((tmp_path / "model-last" / "sprl_pivots" / "model").read_bytes())
    assert weights[0] == weights[1] != weights[2]


@pytest.fixture
def interrupted(tiny_configs, tiny_overrides, tmp_path, monkeypatch):
    """The folder of a run that stopped soon after its checkpoint at step 200."""

    def interrupt(nlp, step):
        if step == 200:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(parallel, "average_weights", interrupt)
        run.train(tiny_configs / "trf.cfg", tmp_path / "run", tiny_overrides)
    return tmp_path / "run"


def test_an_interrupted_run_resumes_and_another_does_not(
    interrupted, tiny_configs, tiny_overrides, knows_tiny, tmp_path, capsys
):
    other = shutil.copytree(interrupted, tmp_path / "other")
    run.train(tiny_configs / "trf.cfg", other, tiny_overrides | {"system.seed": 1, "training.max_steps": 202})
    assert "Resuming" not in capsys.readouterr().out
    run.train(tiny_configs / "trf.cfg", interrupted, tiny_overrides | {"training.max_steps": 260})
    assert "Resuming after step 200 of 260" in capsys.readouterr().out
    assert srsly.read_json(interrupted / "model-last" / "meta.json")["sprl_steps_done"] == 260
    knows_tiny(spacy.load(interrupted / "model-last"))


def test_a_second_process_adds_what_it_learned(tiny_configs, tiny_overrides, tmp_path):
    weights = []
    for processes in (1, 2):
        run.train(tiny_configs / "sprl.cfg", tmp_path, tiny_overrides | {"training.max_steps": 20}, processes=processes)
        shim = spacy.load(tmp_path / "model-last").get_pipe("sprl_roles").model.shims[0]
        weights.append(np.concatenate([values.ravel() for values in shim.weights().values()]))
    assert 0.01 < np.linalg.norm(weights[1] - weights[0]) / np.linalg.norm(weights[0]) < 0.5
