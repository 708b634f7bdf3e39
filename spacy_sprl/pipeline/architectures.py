"""The registered architectures: the one seam between the components and the runtime behind them."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
from spacy.util import registry
from thinc.api import Model, NumpyOps, Shim

from ..entities import network as linker
from ..models.batches import Inputs

Network = Model[list[Inputs], list[np.ndarray]]


@registry.architectures("spacy-sprl.TransformerEncoder.v1")
def transformer_encoder(
    name: str,
    layers: int | None = None,
    train_embeddings: bool = False,
    rate_factor: float = 1.0,
    frozen_layers: int = 0,
    dropout: float | None = None,
    exit_layer: int | None = None,
) -> Network:
    """A pretrained transformer, cut to its first `layers`, that learns at `rate_factor` times the optimizer's rate."""
    settings: dict[str, Any] = {"name": name, "layers": layers, "train_embeddings": train_embeddings}
    settings |= {"frozen_layers": frozen_layers, "dropout": dropout, "exit_layer": exit_layer}
    return _network("sprl_encoder", _torch_shims().EncoderShim(settings, rate_factor))


@registry.architectures("spacy-sprl.SpanScorer.v1")
def span_scorer(width: int = 256, key_width: int = 24, dropout: float = 0.1) -> Network:
    settings = {"kind": "spans", "width": width, "key_width": key_width, "dropout": dropout}
    return _network("sprl_spans", _torch_shims().HeadShim(settings))


@registry.architectures("spacy-sprl.MarkedReader.v1")
def marked_reader(width: int = 192, hidden_width: int = 128, depth: int = 1, dropout: float = 0.1) -> Network:
    settings = {"kind": "reader", "width": width, "hidden_width": hidden_width, "depth": depth, "dropout": dropout}
    return _network("sprl_reader", _torch_shims().HeadShim(settings))


@registry.architectures("spacy-sprl.Linker.v1")
def entity_linker(width: int = 96, depth: int = 2, ranker_width: int = 96, dropout: float = 0.15) -> Model:
    """The networks of `sprl_entities`. They run in Thinc, so they need no export."""
    return linker.build(width, depth, ranker_width, dropout)


@registry.architectures("spacy-sprl.OnnxNetwork.v1")
def onnx_network(threads: int = 1, exit_below: float = 0.03) -> Network:
    """Any exported network. An encoder with an exit takes it where no word is as likely a pivot as `exit_below`."""
    from ..runtime.sessions import OnnxShim

    return _network("sprl_onnx", OnnxShim(threads, exit_below))


def _network(name: str, shim: Shim) -> Network:
    # The arrays stay on the host; a shim moves each batch to its own device.
    return Model(name, _forward, shims=[shim], ops=NumpyOps())


def _forward(model: Network, inputs: list[Inputs], is_train: bool) -> tuple[list[np.ndarray], Callable[..., Any]]:
    if not inputs:
        return [], lambda gradients: []
    if "seen" in model.attrs:  # export is collecting samples
        model.attrs["seen"].extend(inputs)
    return model.shims[0](inputs, is_train)


def _torch_shims() -> ModuleType:
    try:
        from ..models import shims
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "To add the trained components to a pipeline, call spacy_sprl.add_to(nlp). A new, untrained one needs "
            f'{error.name}, as does an unexported pipeline: in a clone of spacy-sprl, run pip install ".[train]"'
        ) from error
    return shims
