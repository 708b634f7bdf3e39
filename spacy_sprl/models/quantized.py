"""Builds ONNX graphs over int8 weights that keep their torch names, so that they can be read back."""

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

# Seven bits: at eight, the products overflow on processors without VNNI.
_LIMIT = 63
_OUTLIER = 6
_SCALE = ":scale"
_DAMPING = ":damping"
_CONSTANT = "constant:"
_CONTRIBUTED = {"DynamicQuantizeMatMul", "DynamicQuantizeLSTM", "MultiHeadAttention", "Gelu"}


class Graph:
    """Values are passed by name. Rearranging a weight is a node too, which the runtime folds on loading."""

    def __init__(self, weights: dict[str, np.ndarray], input_peaks: dict[str, np.ndarray], was_int8: bool) -> None:
        self._weights = weights
        self._input_peaks = input_peaks
        self._random = np.random.default_rng(0) if was_int8 else None
        self._stored: dict[str, np.ndarray] = {}
        self._nodes: list[onnx.NodeProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []

    def input(self, dtype: type, rank: int) -> str:
        name = f"input{len(self._inputs)}"
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, element, [None] * rank))
        return name

    def op(self, kind: str, *inputs: Any, outputs: int = 1, **attributes: Any) -> Any:
        """Add a node. An input that is not a name becomes a constant."""
        names = [f"{kind}{len(self._nodes)}_{number}" for number in range(outputs)]
        domain = "com.microsoft" if kind in _CONTRIBUTED else ""
        given = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self._nodes.append(helper.make_node(kind, given, names, domain=domain, **attributes))
        return names if outputs > 1 else names[0]

    def _constant(self, value: Any) -> str:
        name = f"{_CONSTANT}{len(self._stored)}"
        self._stored[name] = np.asarray(value, np.float32 if isinstance(value, float) else None)
        return name

    def outputs_of(self, layer: str) -> int:
        return len(self._weights[f"{layer}.bias"])

    def exact(self, name: str) -> str:
        self._stored[name] = self._weights[name]
        return name

    def int8(self, name: str, limit: int = _LIMIT) -> tuple[str, str]:
        """A matrix as int8, and the scale of each of its rows."""
        matrix = self._weights[name] / self._stored.get(name + _DAMPING, 1)
        scale = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / limit
        levels = matrix / scale[:, None]
        if self._random:
            # Fine-tuning moves a weight a fraction of a level. Rounding to the nearest would put every one back.
            levels += self._random.uniform(-0.5, 0.5, levels.shape)
        self._stored[name] = np.rint(levels).clip(-limit, limit).astype(np.int8)
        self._stored[name + _SCALE] = scale.astype(np.float32)
        return name, name + _SCALE

    def add(self, first: str, *others: str) -> str:
        for other in others:
            first = self.op("Add", first, other)
        return first

    def linear(self, x: str, *layers: str) -> str:
        """One or more linear layers on the same input, with their outputs side by side."""
        peaks = self._input_peaks.get(layers[0])
        if peaks is not None and peaks.max() > _OUTLIER * np.median(peaks) > 0:
            # One huge channel would leave the others few of the 256 levels, so its size moves into the weights.
            damping = np.maximum(peaks / np.median(peaks), 1) ** -0.7
            copies = {f"{layer}.weight{_DAMPING}": damping for layer in layers}
            self._stored.update(copies)
            # Each layer keeps a copy for dequantizing, and the runtime warns of any that no node uses.
            x = self.op("Mul", x, self.op("Max", *copies))
        parts = [(*self.int8(f"{layer}.weight"), self.exact(f"{layer}.bias")) for layer in layers]
        matrix, scale, bias = (self.op("Concat", *names, axis=0) for names in zip(*parts, strict=True))
        return self.op("DynamicQuantizeMatMul", x, self.op("Transpose", matrix), scale, "", bias)

    def exact_linear(self, x: str, layer: str) -> str:
        product = self.op("MatMul", x, self.op("Transpose", self.exact(f"{layer}.weight")))
        return self.add(product, self.exact(f"{layer}.bias"))

    def embed(self, ids: str, layer: str) -> str:
        table, scale = self.int8(f"{layer}.weight", limit=127)
        rows = self.op("Cast", self.op("Gather", table, ids), to=onnx.TensorProto.FLOAT)
        return self.op("Mul", rows, self.op("Unsqueeze", self.op("Gather", scale, ids), [-1]))

    def add_and_norm(self, x: str, skip: str, layer: str, epsilon: float) -> str:
        gain, bias = self.exact(f"{layer}.weight"), self.exact(f"{layer}.bias")
        return self.op("LayerNormalization", self.add(x, skip), gain, bias, epsilon=epsilon)

    def bilstm(self, x: str, forwards: str, backwards: str, hidden_width: int) -> str:
        """Two torch LSTMs as one, from [rows, words, width] to [rows, words, 2 * hidden_width]."""
        # torch orders the gates input, forget, cell, output; ONNX has input, output, forget, cell.
        gates = np.arange(4 * hidden_width).reshape(4, -1)[[0, 3, 1, 2]].ravel()

        def stack(*names: str) -> str:
            directions = (self.op("Unsqueeze", self.op("Gather", name, gates), [0]) for name in names)
            return self.op("Concat", *directions, axis=0)

        matrices, scaling, biases = [], [], []
        for kind in ("ih", "hh"):
            tables, scales = zip(
                *(self.int8(f"{lstm}.weight_{kind}_l0") for lstm in (forwards, backwards)), strict=True
            )
            matrices.append(self.op("Transpose", stack(*tables), perm=[0, 2, 1]))
            scaling += [stack(*scales), np.zeros((2, len(gates)), np.int8)]
            biases.append(stack(*(self.exact(f"{lstm}.bias_{kind}_l0") for lstm in (forwards, backwards))))
        inputs = [self.op("Transpose", x, perm=[1, 0, 2]), *matrices, self.op("Concat", *biases, axis=1)]
        states = self.op(
            "DynamicQuantizeLSTM",
            *inputs,
            "",
            "",
            "",
            "",
            *scaling,
            direction="bidirectional",
            hidden_size=hidden_width,
        )
        return self.op("Reshape", self.op("Transpose", states, perm=[2, 0, 1, 3]), [0, 0, -1])

    def to_bytes(self, output: str) -> bytes:
        stored = [numpy_helper.from_array(values, name) for name, values in self._stored.items()]
        result = helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "sprl", self._inputs, [result], stored)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()


def dequantized_weights(graph: bytes) -> dict[str, np.ndarray]:
    stored = {item.name: numpy_helper.to_array(item) for item in onnx.load_from_string(graph).graph.initializer}
    return {
        name: values * stored[name + _SCALE][:, None] * stored.get(name + _DAMPING, 1)
        if name + _SCALE in stored
        else values.copy()
        for name, values in stored.items()
        if not name.startswith(_CONSTANT) and not name.endswith((_SCALE, _DAMPING))
    }
