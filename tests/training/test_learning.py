from dataclasses import replace

import numpy as np
import pytest
import spacy
import srsly
from spacy.training import Example

from spacy_sprl.annotation.conversion import doc_to_record, record_to_doc
from spacy_sprl.core.errors import DataError
from spacy_sprl.formats import plain
from spacy_sprl.pipeline.slots import ENCODINGS
from spacy_sprl.runtime.sessions import OnnxShim
from spacy_sprl.training import export, lessons, prune, run, surgery


def relations(nlp, records):
    docs = nlp.pipe(record.text for record in records)
    return [{replace(relation, score=1.0) for relation in doc_to_record(doc).relations} for doc in docs]


def gold(records):
    return [set(record.relations) for record in records]


def vectors(nlp, text):
    with nlp.select_pipes(enable=["sprl_sentences", "sprl_encoder"]):
        doc = nlp(text)
    return ENCODINGS[doc].windows[0].vectors


def test_the_categorizer_alone_learns_the_spans(trained, tiny_records):
    nlp = spacy.load(trained, disable=["sprl_pivots", "sprl_relations"])
    for record in tiny_records:
        assert set(doc_to_record(nlp(record.text)).spans) == set(record.spans)


def test_the_pivot_tagger_learns_each_pivots_own_arguments(trained, tiny_records):
    nlp = spacy.load(trained, config={"components.sprl_relations.verify": False})
    for record, found in zip(tiny_records, relations(nlp, tiny_records), strict=True):
        arguments = [
            {(r.pivot, r.trajector, r.landmark, r.paths, r.implicit) for r in s} for s in (found, record.relations)
        ]
        assert arguments[0] == arguments[1]


def test_the_relation_builder_learns_tuples_types_and_meanings(trained, tiny_records):
    assert relations(spacy.load(trained), tiny_records) == gold(tiny_records)


def test_the_encoder_learns_too(trained, tiny_encoder):
    from safetensors.numpy import load_file

    name = "encoder.layer.0.output.dense.weight"
    learned = spacy.load(trained).get_pipe("sprl_encoder").model.shims[0].weights()[name]
    assert np.abs(learned - load_file(tiny_encoder / "model.safetensors")[name]).max() > 0.01


def test_export_and_its_reverse_keep_what_was_learned(trained, tiny_records, tmp_path):
    nlp = spacy.load(trained)
    text = tiny_records[2].text
    export.exported(nlp, [record.text for record in tiny_records]).to_disk(tmp_path / "int8")
    small = spacy.load(tmp_path / "int8")
    assert isinstance(small.get_pipe("sprl_encoder").model.shims[0], OnnxShim)
    export.trainable(small).to_disk(tmp_path / "float")
    for copy in (small, spacy.load(tmp_path / "float")):
        assert relations(copy, tiny_records) == gold(tiny_records)
        assert np.linalg.norm(vectors(copy, text) - vectors(nlp, text)) < 0.05 * np.linalg.norm(vectors(nlp, text))


def test_a_pruned_encoder_relearns_its_vectors_and_survives_export(trained, tiny_records, tmp_path, monkeypatch):
    for name in lessons.LABELLED:
        (tmp_path / f"{name}.sprl").write_text(plain.dumps(tiny_records))
    for name in ("prose", "written", "recombined"):
        (tmp_path / f"{name}.txt").write_text("".join(f"{record.text}\n" for record in tiny_records))
    monkeypatch.setattr(prune, "_SENSITIVITY_SENTENCES", 40)
    monkeypatch.setattr(prune, "_PROBED_LESSONS", 3)
    whole = spacy.load(trained)
    lessons.record(whole, tmp_path, tmp_path, tmp_path / "lessons", 200)
    # Plain distance is no measure: training gives it up in the directions that the heads ignore.
    imitation = prune.Imitation(spacy.load(trained), tmp_path)
    errors = []
    for steps in (0, 100):
        prune.prune(spacy.load(trained), tmp_path, tmp_path / "lessons", tmp_path / "pruned", 0.5, steps, seed=0)
        pruned = spacy.load(tmp_path / "pruned")
        imitation.encoder = pruned.get_pipe("sprl_encoder").model.shims[0]
        imitation.encoder._model.eval()
        errors.append(sum(imitation.loss(lesson).item() for lesson in lessons.read_lessons(tmp_path / "lessons")))
    assert errors[1] < errors[0]
    small = export.exported(pruned, [record.text for record in tiny_records])
    restored = export.trainable(small)
    sizes = [surgery.size(nlp.get_pipe("sprl_encoder").model.shims[0]._model) for nlp in (whole, restored)]
    assert 0.25 < sizes[1] / sizes[0] <= 0.5
    assert relations(small, tiny_records) == relations(restored, tiny_records) == gold(tiny_records)


def test_export_keeps_a_change_far_smaller_than_an_int8_level(trained, tiny_records, tmp_path):
    def weights(nlp):
        encoder = nlp.get_pipe("sprl_encoder").model.shims[0]._model
        return encoder.encoder.layer[0].intermediate.dense.weight.data.numpy()

    texts = [record.text for record in tiny_records]
    export.trainable(export.exported(spacy.load(trained), texts)).to_disk(tmp_path)
    tuned = spacy.load(tmp_path)
    before = weights(tuned).copy()
    change = np.random.default_rng(1).choice([-1, 1], before.shape) * np.abs(before).max(1, keepdims=True) / 63 / 8
    weights(tuned)[:] += change
    kept = weights(export.trainable(export.exported(tuned, texts[:1]))) - before
    assert (kept * change).sum() / (change * change).sum() == pytest.approx(1, abs=0.15)


def test_an_encoder_with_other_layer_names_than_bert_reloads(tiny_encoder, tmp_path):
    from transformers import AutoTokenizer, DistilBertConfig, DistilBertModel

    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    tokenizer.save_pretrained(tmp_path / "encoder")
    sizes = {"vocab_size": len(tokenizer), "dim": 16, "hidden_dim": 32, "n_layers": 1, "n_heads": 2}
    DistilBertModel(DistilBertConfig(**sizes)).save_pretrained(tmp_path / "encoder")
    nlp = spacy.blank("en")
    nlp.add_pipe("sprl_sentences")
    nlp.add_pipe("sprl_encoder", config={"model": {"name": str(tmp_path / "encoder")}})
    nlp.initialize()
    nlp.to_disk(tmp_path / "saved")
    text = "The inn is near the bridge."
    assert np.array_equal(vectors(spacy.load(tmp_path / "saved"), text), vectors(nlp, text))


def test_dequantizing_the_shipped_encoder_undoes_the_damping_of_its_outliers(nlp):
    text = "We drove north to a hut beside the river."
    restored = vectors(export.trainable(nlp), text)
    assert np.linalg.norm(restored - vectors(nlp, text)) < 0.15 * np.linalg.norm(restored)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_an_export_is_the_same_every_time(trained, tiny_records):
    first, second = (export.exported(spacy.load(trained), [tiny_records[0].text]).to_bytes() for _ in range(2))
    assert first == second


def test_the_runtime_loads_the_shipped_graphs_without_a_warning(capfd):
    spacy.load("en_sprl")
    assert capfd.readouterr().err == ""


def test_a_batch_with_no_relations_or_no_words_trains(trained, tiny_records):
    nlp = spacy.load(trained)
    optimizer = nlp.resume_training()
    optimizer.learn_rate = 1e-5
    for texts in (["Prices fell in May."], ["", " \n"]):
        losses = nlp.update([Example(nlp.make_doc(text), nlp.make_doc(text)) for text in texts], sgd=optimizer)
        assert np.isfinite(list(losses.values())).all()
    assert relations(nlp, tiny_records) == gold(tiny_records)


def test_an_exported_pipeline_says_how_to_go_on_training(nlp, tiny_records):
    reference, _ = record_to_doc(tiny_records[0], nlp)
    with pytest.raises(ValueError, match="finetune"):
        nlp.update([Example(nlp.make_doc(reference.text), reference)], sgd=False)


def test_a_corpus_with_no_relations_is_refused(tiny_configs, tiny_overrides, tmp_path):
    (tmp_path / "everyday.sprl").write_text("Prices fell in May.\n")
    overrides = tiny_overrides | {"paths.train": str(tmp_path)}
    with pytest.raises(DataError, match="no relations"):
        run.train(tiny_configs / "sprl.cfg", tmp_path / "output", overrides, gpu_id=-1, resume=False)


def test_the_same_seed_gives_the_same_weights(tiny_configs, tiny_overrides, tmp_path):
    weights = []
    for seed in (1, 1, 2):
        overrides = tiny_overrides | {"training.max_steps": 12, "system.seed": seed}
        run.train(tiny_configs / "sprl.cfg", tmp_path, overrides, gpu_id=-1, resume=False)
        weights.append((tmp_path / "model-last" / "sprl_pivots" / "model").read_bytes())
    assert weights[0] == weights[1] != weights[2]


def test_an_interrupted_run_resumes(tiny_configs, tiny_overrides, tiny_records, tmp_path, monkeypatch, capsys):
    def interrupt(nlp, step):
        if step == 200:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(run, "average_weights", interrupt)
        run.train(tiny_configs / "trf.cfg", tmp_path, tiny_overrides, gpu_id=-1, resume=True)
    run.train(tiny_configs / "trf.cfg", tmp_path, tiny_overrides, gpu_id=-1, resume=True)
    assert "Resuming after step 200 of 250" in capsys.readouterr().out
    assert srsly.read_json(tmp_path / "model-last" / "meta.json")["sprl_steps_done"] == 250
    assert relations(spacy.load(tmp_path / "model-last"), tiny_records) == gold(tiny_records)


def test_a_run_does_not_resume_from_another_runs_weights(tiny_configs, tiny_overrides, tmp_path, capsys):
    for config, steps in (("sprl.cfg", 4), ("trf.cfg", 8)):
        overrides = tiny_overrides | {"training.max_steps": steps, "training.eval_frequency": 4}
        run.train(tiny_configs / config, tmp_path, overrides, gpu_id=-1, resume=True)
    assert "Resuming" not in capsys.readouterr().out


def test_a_second_process_adds_what_it_learned(tiny_configs, tiny_overrides, tmp_path):
    weights = []
    for processes in (1, 2):
        overrides = tiny_overrides | {"training.max_steps": 20}
        run.train(tiny_configs / "sprl.cfg", tmp_path, overrides, gpu_id=-1, resume=False, processes=processes)
        shim = spacy.load(tmp_path / "model-last").get_pipe("sprl_roles").model.shims[0]
        weights.append(np.concatenate([values.ravel() for values in shim.weights().values()]))
    assert 0.01 < np.linalg.norm(weights[1] - weights[0]) / np.linalg.norm(weights[0]) < 0.5
