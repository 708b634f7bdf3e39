"""The registered architectures: the one seam between the components and the runtime behind them.

A network maps a list of inputs, one tuple of NumPy arrays per window, to one array per window:

    encoder   (piece ids [P], pooling [T, P])                      -> word vectors [T, D]
    spans     (vectors [T, D],)                                    -> logits [roles, first word, last word]
    reader    (vectors [T, D], marks [R, T, M], positions [R, T])  -> logits [R, T, outputs]

A reader goes through the window once for each of R rows, with some words marked. Mark 0 is the pivot.
"""

from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
from spacy.util import registry
from thinc.api import Model, NumpyOps, Shim

Inputs = tuple[np.ndarray, ...]
Network = Model[list[Inputs], list[np.ndarray]]
# Distances from the pivot, in words, beyond which a reader tells no difference.
MAX_POSITION = 24


@registry.architectures("spacy-sprl.TransformerEncoder.v1")
def transformer_encoder(
    name: str, layers: int | None = None, train_embeddings: bool = False, rate_factor: float = 1.0
) -> Network:
    """A pretrained transformer, cut to its first `layers`, that learns at `rate_factor` times the optimizer's rate."""
    settings = {"name": name, "layers": layers, "train_embeddings": train_embeddings}
    return _network("sprl_encoder", _torch_runtime().EncoderShim(settings, rate_factor))


@registry.architectures("spacy-sprl.SpanScorer.v1")
def span_scorer(width: int = 256, key_width: int = 24, dropout: float = 0.1) -> Network:
    settings = {"kind": "spans", "width": width, "key_width": key_width, "dropout": dropout}
    return _network("sprl_spans", _torch_runtime().HeadShim(settings))


@registry.architectures("spacy-sprl.MarkedReader.v1")
def marked_reader(width: int = 192, hidden_width: int = 128, depth: int = 1, dropout: float = 0.1) -> Network:
    settings = {"kind": "reader", "width": width, "hidden_width": hidden_width, "depth": depth, "dropout": dropout}
    return _network("sprl_reader", _torch_runtime().HeadShim(settings))


@registry.architectures("spacy-sprl.OnnxNetwork.v1")
def onnx_network(threads: int = 1) -> Network:
    """Any exported network. It predicts but cannot learn."""
    from ..runtime.sessions import OnnxShim

    return _network("sprl_onnx", OnnxShim(threads))


def _network(name: str, shim: Shim) -> Network:
    # The arrays stay on the host; a torch shim moves each batch to its own device.
    return Model(name, _forward, shims=[shim], ops=NumpyOps())


def _forward(model: Network, inputs: list[Inputs], is_train: bool) -> tuple[list[np.ndarray], Callable[..., Any]]:
    if not inputs:
        return [], lambda gradients: []
    return model.shims[0](inputs, is_train)


def _torch_runtime() -> ModuleType:
    try:
        from . import torch_runtime
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"Training and unexported pipelines need {error.name}. "
            'Install the train extra, in a clone of spacy-sprl: pip install ".[train]"'
        ) from error
    return torch_runtime
