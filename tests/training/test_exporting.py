import subprocess
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
import spacy
import torch
import transformers
from tokenizers import ByteLevelBPETokenizer
from tokenizers.processors import RobertaProcessing

from spacy_sprl.runtime.sessions import OnnxShim
from spacy_sprl.training import exporting, run
from spacy_sprl.training.exporting import shims_of

FORMAT_1 = Path(__file__).parents[1] / "samples" / "pipelines-format-1.zip"
INN = "The inn is near the bridge."


def vectors(nlp, text):
    with nlp.select_pipes(enable=["sprl_sentences", "sprl_encoder"]):
        return nlp(text)._.sprl_vectors


def error(nlp, original, text=INN):
    return np.linalg.norm(vectors(nlp, text) - vectors(original, text)) / np.linalg.norm(vectors(original, text))


def test_export_and_its_reverse_keep_what_was_learned(trained, exported, knows_tiny, tmp_path):
    small = spacy.load(exported)
    assert all(isinstance(shim, OnnxShim) for shim in shims_of(small).values())
    exporting.trainable(small).to_disk(tmp_path)
    for copy in (small, spacy.load(tmp_path)):
        knows_tiny(copy)
        assert error(copy, spacy.load(trained)) < 0.05


def test_an_export_is_the_same_every_time(trained, exported, tiny_records):
    again = exporting.exported(spacy.load(trained), [record.text for record in tiny_records])
    for name, shim in shims_of(spacy.load(exported)).items():
        assert shim.graphs == shims_of(again)[name].graphs


def test_only_a_sentence_with_no_pivot_leaves_the_encoder_early(exported):
    exiting, whole = (
        spacy.load(exported, config={"components.sprl_encoder.model.exit_below": below}) for below in (0.2, 0)
    )
    assert error(exiting, whole) == 0 < error(exiting, whole, "Prices fell in May.")


def test_export_keeps_a_change_far_smaller_than_an_int8_level(exported, tiny_records):
    def weights(nlp):
        return shims_of(nlp)["sprl_encoder"].module.transformer.encoder.layer[0].intermediate.dense.weight.data.numpy()

    tuned = exporting.trainable(spacy.load(exported))
    before = weights(tuned).copy()
    change = np.random.default_rng(1).choice([-1, 1], before.shape) * np.abs(before).max(1, keepdims=True) / 63 / 8
    weights(tuned)[:] += change
    kept = weights(exporting.trainable(exporting.exported(tuned, [tiny_records[0].text]))) - before
    assert (kept * change).sum() / (change * change).sum() == pytest.approx(1, abs=0.15)


def test_dequantizing_the_shipped_encoder_undoes_the_damping_of_its_outliers(nlp):
    assert error(nlp, exporting.trainable(nlp), "We drove north to a hut beside the river.") < 0.15


def test_the_runtime_loads_the_shipped_graphs_without_a_warning(capfd):
    spacy.load("en_sprl")
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("family", ["Roberta", "ModernBert"])
def test_other_encoders_train_export_and_run_without_torch(
    family, tiny_configs, tiny_overrides, tiny_records, clean_python, tmp_path
):
    pieces = ByteLevelBPETokenizer()
    texts = [record.text for record in tiny_records]
    pieces.train_from_iterator([f" {text}" for text in texts], min_frequency=1, special_tokens=["<s>", "<pad>", "</s>"])
    pieces.post_processor = RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer, pad_token="<pad>")
    tokenizer.save_pretrained(tmp_path / "encoder")
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 2}
    marks = {"bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2, "cls_token_id": 0, "sep_token_id": 2}
    config = getattr(transformers, f"{family}Config")(vocab_size=len(tokenizer), **sizes, **marks)
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path / "encoder")

    overrides = {"paths.encoder": str(tmp_path / "encoder"), "training.max_steps": 150}
    run.train(tiny_configs / "trf.cfg", tmp_path / "run", tiny_overrides | overrides)
    original = spacy.load(tmp_path / "run" / "model-last")
    exporting.exported(original, texts).to_disk(tmp_path / "int8")
    assert error(spacy.load(tmp_path / "int8"), original) < 0.05
    program = f"import spacy; print(*(r.landmark for r in spacy.load('int8')({INN!r})._.spatial_relations))"
    assert subprocess.check_output([clean_python, "-I", "-c", program], cwd=tmp_path, text=True) == "the bridge\n"


@pytest.mark.parametrize("kind", ["int8", "float"])
def test_a_pipeline_in_format_1_loads_saves_and_exports_again(kind, tiny_records, tmp_path):
    def arguments(nlp):
        relations = [relation for record in tiny_records for relation in nlp(record.text)._.spatial_relations]
        assert {relation.modality for relation in relations} == {None}
        return [(r.pivot.text, r.rcc8, r.goal and r.goal.text, r.landmark and r.landmark.text) for r in relations]

    ZipFile(FORMAT_1).extractall(tmp_path)
    nlp = spacy.load(tmp_path / kind)
    found = arguments(nlp)
    assert len(found) == sum(len(record.relations) for record in tiny_records)
    assert {("on", "EC", None, "a chair"), ("drove", None, "a hut", None)} < set(found)
    nlp.to_disk(tmp_path / "saved")
    assert arguments(spacy.load(tmp_path / "saved")) == found
    if kind == "int8":
        assert arguments(exporting.exported(exporting.trainable(nlp), [r.text for r in tiny_records])) == found
