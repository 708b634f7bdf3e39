import re
import shutil
from pathlib import Path

import pytest
from spacy.util import load_config

from spacy_sprl.corpus.convert import write_docs
from spacy_sprl.formats import plain
from spacy_sprl.training import run

ROOT = Path(__file__).parents[2]
TINY = ROOT / "tests" / "samples" / "tiny.sprl"


@pytest.fixture(scope="session")
def tiny_records():
    return plain.read(TINY)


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
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_configs(tmp_path_factory, tiny_encoder):
    """The project's configs, on the tiny encoder and with short schedules."""
    folder = tmp_path_factory.mktemp("configs")
    for name in ("sprl", "trf", "student"):
        config = load_config(ROOT / "configs" / f"{name}.cfg")
        if name in ("sprl", "trf"):
            config["components"]["sprl_encoder"]["model"].update(name=str(tiny_encoder), rate_factor=0.5)
            for reader in ("sprl_pivots", "sprl_relations"):
                config["components"][reader]["model"].update(width=64, hidden_width=32, depth=1)
        config["training"]["optimizer"]["learn_rate"].update(initial_rate=0.006, warmup_steps=10)
        config["corpora"]["train"]["augment"] = False
        config["training"].update(max_steps=250, eval_frequency=50)
        config["training"]["batcher"].update(size=120, buffer=16)
        config.to_disk(folder / f"{name}.cfg", interpolate=False)
    return folder


@pytest.fixture(scope="session")
def tiny_overrides(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    shutil.copy(TINY, folder / "everyday.sprl")
    write_docs(plain.read(TINY), folder / "dev.spacy")
    shares = {"corpora.train.shares.iapr": 0, "corpora.train.shares.confluence": 0}
    return {"paths.train": str(folder), "paths.dev": str(folder / "dev.spacy"), **shares}


@pytest.fixture(scope="session")
def trained(tmp_path_factory, tiny_configs, tiny_overrides):
    """The folder of a pipeline that has learned the tiny corpus. Each test reloads it."""
    output = tmp_path_factory.mktemp("trained")
    run.train(tiny_configs / "sprl.cfg", output, tiny_overrides, gpu_id=-1, resume=False)
    return output / "model-last"
