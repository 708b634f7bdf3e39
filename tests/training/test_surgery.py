import pytest
import torch
from transformers import BertConfig, BertModel

from spacy_sprl.training import surgery

PIECES = torch.randint(50, (40, 12), generator=torch.Generator().manual_seed(0))


@pytest.fixture
def transformer():
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
    return BertModel(BertConfig(vocab_size=50, initializer_range=0.3, **sizes)).eval()


def shrink(transformer, target):
    def probe():
        states = transformer(PIECES).last_hidden_state
        states.backward(torch.randn_like(states))

    surgery.shrink(transformer, target, probe)
    return [branch.writer.in_features for branch in surgery.branches(transformer)]


def test_a_silent_head_goes_first(transformer):
    transformer.encoder.layer[1].attention.output.dense.weight.data[:, 8:16] = 0
    before = transformer(PIECES).last_hidden_state
    assert shrink(transformer, surgery.size(transformer) - 1) == [32, 64, 24, 64]
    assert torch.allclose(transformer(PIECES).last_hidden_state, before, atol=1e-4)


def test_the_units_that_stay_take_over_from_their_twins(transformer, monkeypatch):
    monkeypatch.setattr(surgery, "_UNITS_AT_ONCE", 1)
    units = transformer.encoder.layer[0].intermediate.dense
    units.weight.data[:8], units.bias.data[:8] = units.weight.data[8:16], units.bias.data[8:16]
    before = transformer(PIECES).last_hidden_state
    assert shrink(transformer, surgery.size(transformer) - 8 * 64)[1] < 60
    assert (transformer(PIECES).last_hidden_state - before).norm() < 0.01 * before.norm()


def test_every_layer_keeps_a_head_and_some_units(transformer):
    assert shrink(transformer, 0) == [8, 16, 8, 16]
