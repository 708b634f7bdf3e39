"""Turns a torch network into int8 ONNX graphs with torch.onnx and ONNX Runtime's quantizer, and back into weights."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
import safetensors.numpy
import torch
from onnx import numpy_helper
from onnx.utils import Extractor
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_dynamic, quantize_static
from onnxscript.optimizer import optimize
from torch import Tensor, nn

from ..models.batches import COLLATE, Inputs, by_length
from ..models.shims import WindowShim
from .sessions import OnnxShim

_OPSET = 23  # the first with an attention operator
_TRACED_OPSET = 20
_OUTLIER = 4
_DAMPING_POWER = -0.7
_LEVELS = 64  # of a seven-bit weight. At eight bits, the products overflow on processors without VNNI
_SMALLEST_MATRIX = 8000  # smaller ones cost little, and most make an output, where rounding shows
_SAMPLE_BATCH = 512
_STAGES = ("vectors", "states", "early", "gate")


def export(source: WindowShim, target: OnnxShim, samples: list[Inputs]) -> None:
    """Fill `target` with the graphs of `source`. The samples are inputs that show the range of each activation."""
    module, cfg = deepcopy(source.module).cpu().eval(), dict(source.cfg)
    collate = COLLATE[cfg["kind"]]
    batches = [collate([samples[number] for number in group]).arrays for group in by_length(samples, _SAMPLE_BATCH)]
    with torch.no_grad():
        if cfg["kind"] == "encoder":
            _prepare_encoder(module, cfg, batches)
            module.forward = partial(_stages, module)
        else:
            cfg.pop("input_peaks", None)  # in format 1 the heads were damped too
        weights = {name: values.numpy() for name, values in module.state_dict().items()}
        longest = max(samples, key=lambda window: len(window[0]))
        with _quiet():
            model = _graph(module, collate([longest, longest, samples[0]]).arrays, cfg)
            sources = _sources(model, weights) if cfg["kind"] == "encoder" else {}
            model = _quantized(model, batches, is_recurrent=cfg["kind"] == "reader")
    stored = {tensor.name for tensor in model.graph.initializer}
    # The encoder's matrices are too large to keep twice, so further training reads them from the graph.
    in_graph = {name: initializer for name, initializer in sources.items() if f"{initializer}_quantized" in stored}
    target.cfg = cfg | {"in_graph": in_graph}
    target.weights = safetensors.numpy.save({n: v.astype(np.float16) for n, v in weights.items() if n not in in_graph})
    target.graphs = [part.SerializeToString() for part in (_split(model) if cfg.get("exit_layer") else [model])]


def restore(source: OnnxShim, target: WindowShim) -> None:
    """Give `target` the weights of an exported network, as floats."""
    graphs = [onnx.load_from_string(graph).graph for graph in source.graphs]
    stored = {tensor.name: numpy_helper.to_array(tensor) for graph in graphs for tensor in graph.initializer}
    cfg = dict(source.cfg)
    if source.version == 1:
        target.restore(cfg, _format_1_weights(stored))
        return
    weights = {name: values.astype(np.float32) for name, values in safetensors.numpy.load(source.weights).items()}
    for name, initializer in cfg.pop("in_graph").items():
        levels, scale, zero = (stored[f"{initializer}_{part}"] for part in ("quantized", "scale", "zero_point"))
        matrix = (levels.astype(np.float32) - zero) * scale
        weights[name] = matrix if "embeddings" in name else matrix.T
    for name, peaks in cfg.get("input_peaks", {}).items():
        if (damping := _damping(peaks)) is not None:
            weights[f"{name}.weight"] = weights[f"{name}.weight"] * damping
    target.restore(cfg, weights)


def _format_1_weights(stored: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {
        name: values * stored[f"{name}:scale"][:, None] * stored.get(f"{name}:damping", 1)
        if f"{name}:scale" in stored
        else values
        for name, values in stored.items()
        if ":" not in name
    }


def _stages(module: Any, pieces: Tensor, mask: Tensor, words: Tensor) -> tuple[Tensor, ...]:
    stages = module.stages(pieces, mask, words)
    return tuple(stages[name] for name in _STAGES if name in stages)


def _prepare_encoder(module: Any, cfg: dict[str, Any], batches: list[list[np.ndarray]]) -> None:
    """Fit the early exit's estimate, and make the layers easy to quantize."""
    layers = {f"transformer.{n}": m for n, m in module.transformer.named_modules() if isinstance(m, nn.Linear)}
    peaks: dict[str, np.ndarray] = {}
    early: list[Tensor] = []

    def record(name: str, layer: nn.Module, inputs: tuple[Tensor]) -> None:
        peaks[name] = np.maximum(peaks.get(name, 0), inputs[0].abs().flatten(0, -2).amax(0).numpy())

    with ExitStack() as hooks:
        for name, layer in layers.items():
            hooks.enter_context(layer.register_forward_pre_hook(partial(record, name)))
        if module.exit_layer:
            hooks.enter_context(module.estimate.register_forward_pre_hook(lambda _, inputs: early.extend(inputs)))
        final = [module.stages(*map(torch.from_numpy, batch))["vectors"] for batch in batches]
    if module.exit_layer:
        _fit(module.estimate, *(torch.cat([part.flatten(0, 1) for part in parts]) for parts in (early, final)))
    # A network that was int8 before keeps its old peaks, and so its old levels: new ones would add rounding noise.
    was_int8 = cfg.get("input_peaks", {}).keys() == peaks.keys()
    cfg["input_peaks"] = cfg["input_peaks"] if was_int8 else peaks
    random = torch.Generator().manual_seed(0)
    for name, layer in layers.items():
        if (damping := _damping(cfg["input_peaks"][name])) is not None:
            factors = torch.tensor(damping)
            layer.weight /= factors
            layer.register_buffer("damping", factors, persistent=False)
            layer.register_forward_pre_hook(lambda layer, inputs: inputs[0] * layer.damping)
        if was_int8:
            _dither(layer.weight, random)


def _fit(layer: nn.Linear, inputs: Tensor, outputs: Tensor) -> None:
    is_word = inputs.abs().sum(1) > 0
    rows = nn.functional.pad(inputs[is_word], (0, 1), value=1.0)
    solution = torch.linalg.solve(rows.T @ rows + torch.eye(rows.shape[1]), rows.T @ outputs[is_word])
    layer.weight[:], layer.bias[:] = solution[:-1].T, solution[-1]


def _damping(peaks: np.ndarray) -> np.ndarray | None:
    """One huge input channel would leave the others few of the 256 levels, so its size moves into the weights."""
    usual = np.median(peaks)
    return np.maximum(peaks / usual, 1) ** _DAMPING_POWER if peaks.max() > _OUTLIER * usual > 0 else None


def _dither(weight: Tensor, random: torch.Generator) -> None:
    """Fine-tuning moves a weight a fraction of a level, and rounding to the nearest would put every one back."""
    peak = weight.abs().amax(1, keepdim=True)
    noisy = weight + (torch.rand(weight.shape, generator=random) - 0.5) * 0.98 * peak / _LEVELS
    weight[:] = torch.where(weight.abs() == peak, weight, noisy.clamp(-peak, peak))


def _graph(module: nn.Module, example: list[np.ndarray], cfg: dict[str, Any]) -> onnx.ModelProto:
    inputs = tuple(map(torch.from_numpy, example))
    axes = {f"input{number}": range(min(2, array.ndim)) for number, array in enumerate(example)}
    names: dict[str, Any] = {
        "input_names": list(axes),
        "output_names": _STAGES if cfg.get("exit_layer") else ["output"],
    }
    if cfg["kind"] != "encoder":
        # Tracing, because torch.export fixes an LSTM's length.
        file: Any = BytesIO()
        free = {name: list(numbers) for name, numbers in axes.items()}
        torch.onnx.export(module, inputs, file, dynamo=False, dynamic_axes=free, opset_version=_TRACED_OPSET, **names)
        return optimize(onnx.load_from_string(file.getvalue()))
    shapes = [dict.fromkeys(numbers, torch.export.Dim.DYNAMIC) for numbers in axes.values()]
    program = torch.onnx.export(module, inputs, dynamic_shapes=shapes, opset_version=_OPSET, verbose=False, **names)
    assert program is not None
    optimize(program.model, input_size_limit=2**22, output_size_limit=2**22)  # by default large transposes stay
    model = program.model_proto
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer]
    for part in parts:
        del part.metadata_props[:]  # stack traces, with the folders of whoever exported
    return model


def _sources(model: onnx.ModelProto, weights: dict[str, np.ndarray]) -> dict[str, str]:
    """Which initializer holds each of the transformer's matrices. The exporter renames those that it transposes."""
    names = {hash(numpy_helper.to_array(tensor).tobytes()): tensor.name for tensor in model.graph.initializer}
    keys = {
        name: hash((values if "embeddings" in name else values.T).tobytes())
        for name, values in weights.items()
        if values.ndim == 2
    }
    return {name: names[key] for name, key in keys.items() if key in names}


class _Samples(CalibrationDataReader):
    def __init__(self, batches: list[list[np.ndarray]]) -> None:
        self._batches = iter(batches)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return {f"input{number}": array for number, array in enumerate(next(self._batches, ()))} or None


def _quantized(model: onnx.ModelProto, batches: list[list[np.ndarray]], is_recurrent: bool) -> onnx.ModelProto:
    """Static scales keep a window's output apart from its batch. ONNX Runtime has them for all but an LSTM."""
    large = {tensor.name for tensor in model.graph.initializer if np.prod(tensor.dims) >= _SMALLEST_MATRIX}

    def nodes(*kinds: str) -> list[str]:
        return [node.name for node in model.graph.node if node.op_type in kinds and large.intersection(node.input)]

    with TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        onnx.save(model, path)
        options = {"per_channel": True, "reduce_range": True, "weight_type": QuantType.QInt8}
        if is_recurrent:
            quantize_dynamic(path, path, ["MatMul", "LSTM"], nodes_to_quantize=nodes("MatMul", "LSTM"), **options)
            return onnx.load(path)
        if tables := nodes("Gather"):
            quantize_dynamic(path, path, ["Gather"], nodes_to_quantize=tables, weight_type=QuantType.QUInt8)
        if products := nodes("MatMul"):
            quantize_static(
                path,
                path,
                _Samples(batches),
                op_types_to_quantize=["MatMul"],
                nodes_to_quantize=products,
                activation_type=QuantType.QUInt8,
                extra_options={"OpTypesToExcludeOutputQuantization": ["MatMul"], "DedicatedQDQPair": True},
                **options,
            )
        return onnx.load(path)


def _split(model: onnx.ModelProto) -> list[onnx.ModelProto]:
    inputs = [given.name for given in model.graph.input]
    extractor = Extractor(model)
    return [
        extractor.extract_model(inputs, list(_STAGES[1:])),
        extractor.extract_model([*inputs, "states"], ["vectors"]),
    ]


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter and the quantizer print pages of advice that does not apply here."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)
