"""The linker's layers: a fixed reduction of the encoder's vectors, and three small networks that read it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Dropout, Linear, Model, NumpyOps, Relu, chain, clone, expand_window, residual, with_array

from . import features
from .lexicon import Sort
from .mentions import TAG_WIDTH
from .passage import SPELLING_WIDTH

# Every encoder is reduced to this many principal components, so the other layers do not depend on its width.
REDUCED_WIDTH = 256


def build(width: int, depth: int, ranker_width: int, dropout: float) -> Model:
    """Its forward pass tags words. The `sorter` and the `ranker` are references, and read what is made of the tags."""
    look_around = residual(chain(expand_window(1), Relu(width, 3 * width, normalize=True, dropout=dropout)))
    layers: Model = chain(
        Dropout(dropout),
        Relu(width, REDUCED_WIDTH + SPELLING_WIDTH, normalize=True),
        clone(look_around, depth),
        Linear(TAG_WIDTH, width),
    )
    parts: dict[str, Any] = {
        "tagger": with_array(layers, pad=depth),
        "reducer": Linear(REDUCED_WIDTH),
        "sorter": chain(Dropout(2 * dropout), Linear(len(Sort), 2 * REDUCED_WIDTH + 4)),
        "ranker": chain(
            Relu(ranker_width, features.WIDTH, dropout=dropout),
            Relu(ranker_width // 2, ranker_width),
            Linear(1, ranker_width // 2),
        ),
    }
    model: Model = Model("sprl_linker", _forward, layers=list(parts.values()), refs=parts)
    for layer in model.walk():
        layer.ops = NumpyOps()  # the arrays are too small to gain from a GPU
    return model


def initialize(model: Model, sample: np.ndarray) -> None:
    """Fit the reduction to a sample of word vectors, and give the networks random weights."""
    reducer = model.get_ref("reducer")
    reducer.set_dim("nI", sample.shape[1], force=True)
    for layer in model.layers:
        layer.initialize()
    mean = sample.mean(axis=0)
    centred = sample - mean
    variances, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64) / len(sample))
    variances, axes = variances[::-1][:REDUCED_WIDTH].clip(1e-6), axes.T[::-1][:REDUCED_WIDTH]
    # Half-way to whitening: no direction drowns the rest, and the weakest are not blown up.
    scales = variances**-0.25 / (2 * np.sqrt(np.sqrt(variances).mean()))
    weights: Any = np.zeros((REDUCED_WIDTH, sample.shape[1]), np.float32)
    weights[: len(axes)] = axes * scales[:, None]
    reducer.set_param("W", weights)
    reducer.set_param("b", -weights @ mean)


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def in_grid(scores: np.ndarray, present: np.ndarray) -> np.ndarray:
    """The ranker's scores as a row for each pronoun, with minus infinity where it has no candidate."""
    grid = np.full(present.shape, -np.inf, np.float32)
    grid[present] = scores[:, 0]
    return grid


def _forward(model: Model, words: list[np.ndarray], is_train: bool) -> tuple[list[np.ndarray], Callable[..., Any]]:
    return model.get_ref("tagger")(words, is_train)
