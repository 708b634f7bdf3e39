import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from spacy.util import load_config

from spacy_sprl.annotation.conversion import doc_to_record
from spacy_sprl.corpus.convert import write_docs
from spacy_sprl.formats import plain
from spacy_sprl.training import exporting, run

ROOT = Path(__file__).parents[2]
TINY = ROOT / "tests" / "samples" / "tiny.sprl"


@pytest.fixture(scope="session")
def tiny_records():
    return plain.read(TINY)


@pytest.fixture(scope="session")
def knows_tiny(tiny_records):
    """Asserts that a pipeline gives every label of the tiny corpus."""

    def check(nlp):
        for record, doc in zip(tiny_records, nlp.pipe(record.text for record in tiny_records), strict=True):
            found = {replace(relation, score=1.0, predicates=None) for relation in doc_to_record(doc).relations}
            assert found == set(record.relations)

    return check


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, tiny_records):
    """An untrained BERT that knows only the tiny corpus's words, so that no test downloads one."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    words = {word for record in tiny_records for word in re.findall(r"\w+|\S", record.text.lower())}
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    BertTokenizer({word: number for number, word in enumerate(vocabulary)}).save_pretrained(folder)
    torch.manual_seed(0)
    # Wide enough for its matrices to be quantized.
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_configs(tmp_path_factory, tiny_encoder):
    """The project's configs, on the tiny encoder and with short schedules."""
    folder = tmp_path_factory.mktemp("configs")
    shutil.copytree(ROOT / "configs", folder, dirs_exist_ok=True)
    for name in ("sprl", "trf", "student"):
        config = load_config(folder / f"{name}.cfg")
        config["paths"]["encoder"] = str(tiny_encoder)
        if name != "student":
            exit_layer = 1 if name == "sprl" else None
            encoder = {"layers": None, "frozen_layers": 0, "exit_layer": exit_layer, "rate_factor": 0.5}
            config["components"]["sprl_encoder"]["model"].update(encoder)
            for reader in ("sprl_pivots", "sprl_relations"):
                config["components"][reader]["model"].update(width=64, hidden_width=32)
        config["training"]["optimizer"]["learn_rate"].update(initial_rate=0.006, warmup_steps=10)
        config["corpora"]["train"]["augment"] = False
        config["training"].update(max_steps=100 if name == "student" else 250, eval_frequency=50)
        config["training"]["batcher"].update(size=140, buffer=16)
        config.to_disk(folder / f"{name}.cfg", interpolate=False)
    return folder


@pytest.fixture(scope="session")
def tiny_overrides(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for name in ("real", "everyday", "iapr", "confluence"):
        shutil.copy(TINY, folder / f"{name}.sprl")
    write_docs(plain.read(TINY), folder / "dev.spacy")
    return {"paths.train": str(folder), "paths.dev": str(folder / "dev.spacy")}


@pytest.fixture(scope="session")
def trained(tmp_path_factory, tiny_configs, tiny_overrides):
    """The folder of a pipeline that has learned the tiny corpus. Each test reloads it."""
    output = tmp_path_factory.mktemp("trained")
    run.train(tiny_configs / "sprl.cfg", output, tiny_overrides)
    return output / "model-last"


@pytest.fixture(scope="session")
def exported(tmp_path_factory, trained, tiny_records):
    """The folder of that pipeline's int8 export."""
    output = tmp_path_factory.mktemp("exported")
    exporting.exported(spacy.load(trained), [record.text for record in tiny_records]).to_disk(output)
    return output
