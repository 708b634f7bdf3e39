"""The forward pass of each network for one window, as an int8 ONNX graph."""

from typing import Any

import numpy as np

from ..core.errors import DataError
from .architectures import MAX_POSITION
from .quantized import Graph


def build_graph(cfg: dict[str, Any], weights: dict[str, np.ndarray], was_int8: bool) -> bytes:
    graph = Graph(weights, cfg["input_peaks"], was_int8)
    build = {"encoder": _encoder, "spans": _span_scorer, "reader": _marked_reader}[cfg["kind"]]
    return graph.to_bytes(build(graph, cfg))


def _indices(g: Graph, x: str) -> str:
    return g.op("Range", 0, g.op("Gather", g.op("Shape", x), 0), 1)


def _encoder(g: Graph, cfg: dict[str, Any]) -> str:
    config = cfg["transformer"]
    if config["model_type"] not in ("bert", "roberta") or config["hidden_act"] != "gelu":
        raise DataError(f"Only BERT and RoBERTa encoders with GELU can be exported, not {config['model_type']}.")
    epsilon = config["layer_norm_eps"]
    head_width = config["hidden_size"] // config["num_attention_heads"]
    pieces, pooling = g.input(np.int64, 1), g.input(np.float32, 2)
    first_position = config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0
    places = g.add(
        g.embed(g.op("Add", _indices(g, pieces), first_position), "embeddings.position_embeddings"),
        g.op("Gather", g.exact("embeddings.token_type_embeddings.weight"), 0),
    )
    words = g.embed(pieces, "embeddings.word_embeddings")
    x = g.add_and_norm(g.op("Unsqueeze", words, [0]), g.op("Unsqueeze", places, [0]), "embeddings.LayerNorm", epsilon)
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        projected = g.linear(x, *(f"{layer}.attention.self.{part}" for part in ("query", "key", "value")))
        parts = g.op("Split", projected, axis=2, outputs=3)
        heads = g.outputs_of(f"{layer}.attention.self.query") // head_width  # pruning leaves each layer its own number
        attended = g.op("MultiHeadAttention", *parts, num_heads=heads)
        attended = g.linear(attended, f"{layer}.attention.output.dense")
        x = g.add_and_norm(attended, x, f"{layer}.attention.output.LayerNorm", epsilon)
        hidden = g.op("Gelu", g.linear(x, f"{layer}.intermediate.dense"))
        x = g.add_and_norm(g.linear(hidden, f"{layer}.output.dense"), x, f"{layer}.output.LayerNorm", epsilon)
    return g.op("MatMul", pooling, g.op("Squeeze", x, [0]))


def _span_scorer(g: Graph, cfg: dict[str, Any]) -> str:
    vectors = g.input(np.float32, 2)
    hidden = g.op("Gelu", g.linear(vectors, "hidden"))
    first, last = (g.op("Reshape", g.linear(hidden, end), [0, cfg["outputs"], -1]) for end in ("first", "last"))
    matches = g.op("MatMul", g.op("Transpose", first, perm=[1, 0, 2]), g.op("Transpose", last, perm=[1, 2, 0]))
    opens, closes, inside = g.op("Split", g.op("Transpose", g.exact_linear(hidden, "edges")), axis=0, outputs=3)
    penalty = g.op("Softplus", g.op("Neg", inside))
    total = g.op("CumSum", penalty, 1)
    words = _indices(g, vectors)
    lengths = g.op("Clip", g.op("Sub", words, g.op("Unsqueeze", words, [1])), 0, MAX_POSITION)
    return g.add(
        matches,
        g.op("Unsqueeze", g.op("Sub", g.add(opens, total), penalty), [2]),
        g.op("Unsqueeze", g.op("Sub", closes, total), [1]),
        g.op("Transpose", g.op("Gather", g.exact("lengths.weight"), lengths), perm=[2, 0, 1]),
    )


def _marked_reader(g: Graph, cfg: dict[str, Any]) -> str:
    vectors, marks, positions = g.input(np.float32, 2), g.input(np.float32, 3), g.input(np.int64, 2)
    words = g.linear(vectors, "words")
    counts = g.op("Max", g.op("ReduceSum", marks, [1]), 1.0)
    means = g.op("Transpose", g.op("Div", marks, counts), perm=[0, 2, 1])
    context = g.linear(g.op("Reshape", g.op("MatMul", means, words), [0, 1, -1]), "marked_words")
    marked = g.add(g.exact_linear(marks, "marks"), words, context)
    states = inputs = g.add_and_norm(marked, g.op("Gather", g.exact("positions.weight"), positions), "norm", 1e-5)
    for number in range(cfg["depth"]):
        states = g.bilstm(states, f"forwards.{number}", f"backwards.{number}", cfg["hidden_width"])
    at_pivot = g.linear(g.op("MatMul", g.op("Gather", means, [0], axis=1), states), "at_pivot")
    hidden = g.add(g.linear(g.op("Concat", states, inputs, axis=2), "hidden"), at_pivot)
    return g.exact_linear(g.op("Gelu", hidden), "output")
