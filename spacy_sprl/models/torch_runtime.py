"""Shims that run and train the networks with torch. Only this side of the seam imports it."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import safetensors.numpy
import safetensors.torch
import srsly
import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import Optimizer, PyTorchShim, get_torch_default_device
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

from .architectures import Inputs
from .heads import MarkedReader, SpanScorer

_AVERAGE_DECAY = 0.998


class WindowShim(PyTorchShim):
    """Pads windows into a batch, and steps a fused AdamW at a multiple of the Thinc optimizer's rate."""

    rate_factor = 1.0
    _adam: torch.optim.AdamW | None = None
    _steps = 0

    def run(self, lengths: torch.Tensor, *inputs: torch.Tensor) -> torch.Tensor:
        return self._model(lengths, *inputs)

    def extent(self, inputs: Inputs) -> tuple[slice, ...]:
        """The part of a padded output that belongs to one window."""
        raise NotImplementedError

    def __call__(self, windows: list[Inputs], is_train: bool) -> tuple[list[np.ndarray], Callable[..., Any]]:
        if self._model is None:
            raise ValueError("This network has no weights. Initialize the pipeline, or load a trained one.")
        device = self.device
        lengths, *tensors = batch_of(windows, device)
        vectors = tensors[0].requires_grad_(is_train and tensors[0].is_floating_point())
        if self._model.training != is_train:
            self._model.train(is_train)
        with torch.set_grad_enabled(is_train):
            output = self.run(lengths, *tensors)
        extents: list[Any] = [(row, *self.extent(window)) for row, window in enumerate(windows)]
        padded = output.detach().cpu().numpy()

        def backprop(gradients: list[np.ndarray]) -> list[np.ndarray]:
            d_output = np.zeros_like(padded)
            for extent, gradient in zip(extents, gradients, strict=True):
                d_output[extent] = gradient
            output.backward(torch.from_numpy(d_output).to(device))
            if vectors.grad is None:
                return []
            return [rows[: len(window[0])] for rows, window in zip(vectors.grad.cpu().numpy(), windows, strict=True)]

        return [padded[extent] for extent in extents], backprop

    def trained(self) -> list[torch.nn.Parameter]:
        return [parameter for parameter in self._model.parameters() if parameter.requires_grad]

    def finish_update(self, optimizer: Optimizer) -> None:
        parameters = self.trained()
        if self._adam is None:
            self._adam = torch.optim.AdamW(
                parameters, betas=(optimizer.b1, optimizer.b2), eps=optimizer.eps, fused=True
            )
        self._adam.param_groups[0].update(lr=optimizer.learn_rate * self.rate_factor, weight_decay=optimizer.L2)
        if optimizer.grad_clip:
            torch.nn.utils.clip_grad_norm_(parameters, optimizer.grad_clip)
        self._adam.step()
        self._adam.zero_grad()
        self._steps += 1
        if optimizer.averages is not None:
            averages: Any = optimizer.averages
            with torch.no_grad():
                if (self.id, "all") not in averages:
                    averages[self.id, "all"] = [parameter.clone() for parameter in parameters]
                weight = max(1 - _AVERAGE_DECAY, 10 / (self._steps + 9))
                torch._foreach_lerp_(averages[self.id, "all"], list(parameters), weight)

    @contextlib.contextmanager
    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:
        averages = params.get((self.id, "all"))
        if averages is None:
            yield
            return
        current = [parameter.data for parameter in self.trained()]
        backup = [values.clone() for values in current]
        torch._foreach_copy_(current, averages)
        try:
            yield
        finally:
            torch._foreach_copy_(current, backup)

    @contextlib.contextmanager
    def input_peaks(self) -> Iterator[dict[str, np.ndarray]]:
        """Meanwhile, record the largest magnitude of each input channel of each linear layer."""
        peaks: dict[str, np.ndarray] = {}

        def record(name: str, layer: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
            peaks[name] = np.maximum(peaks.get(name, 0), inputs[0].abs().flatten(0, -2).amax(0).float().cpu().numpy())

        with contextlib.ExitStack() as hooks:
            for name, layer in self._model.named_modules():
                if isinstance(layer, torch.nn.Linear):
                    hooks.enter_context(layer.register_forward_pre_hook(partial(record, name)))
            yield peaks

    def weights(self) -> dict[str, np.ndarray]:
        return {name: values.cpu().numpy() for name, values in self._model.state_dict().items()}


class HeadShim(WindowShim):
    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__(None, settings)

    def build(self, **sizes: int) -> None:
        self.cfg.update(sizes)
        settings = {key: value for key, value in self.cfg.items() if key != "input_peaks"}
        module = {"spans": SpanScorer, "reader": MarkedReader}[settings.pop("kind")]
        self._model = module(**settings).to(get_torch_default_device())
        self._adam = None

    def restore(self, cfg: dict[str, Any], weights: dict[str, Any]) -> None:
        self.cfg = cfg
        self.build()
        self._model.load_state_dict({name: torch.as_tensor(values) for name, values in weights.items()})

    def extent(self, inputs: Inputs) -> tuple[slice, ...]:
        words = slice(len(inputs[0]))
        return (slice(None), words, words) if self.cfg["kind"] == "spans" else (slice(len(inputs[1])), words)

    def to_bytes(self) -> bytes:
        state = None if self._model is None else {name: v.clone() for name, v in self._model.state_dict().items()}
        return srsly.msgpack_dumps({"cfg": self.cfg, "state": state and safetensors.torch.save(state)})

    def from_bytes(self, data: bytes) -> "HeadShim":
        message = srsly.msgpack_loads(data)
        if message["state"]:
            self.restore(message["cfg"], safetensors.torch.load(message["state"]))
        return self


class EncoderShim(WindowShim, HFShim):
    """A spacy-transformers model that pools its word pieces into words."""

    def __init__(self, settings: dict[str, Any], rate_factor: float) -> None:
        HFShim.__init__(self, HFObjects(None, None, None), settings)
        self.rate_factor = rate_factor

    def build(self) -> None:
        config = {"num_hidden_layers": self.cfg["layers"]} if self.cfg["layers"] else {}
        self._adopt(huggingface_from_pretrained(self.cfg["name"], {"use_fast": True}, config))

    def restore(self, cfg: dict[str, Any], weights: dict[str, Any]) -> None:
        self.cfg = cfg | self.cfg
        transformer = AutoModel.from_config(AutoConfig.for_model(**cfg["transformer"]))
        # Export leaves out the pooler, which nothing here uses.
        state = {name: values for name, values in transformer.state_dict().items() if name.startswith("pooler.")}
        for name, layer in transformer.named_modules():
            stored = weights.get(f"{name}.weight")
            # A pruned encoder's layers are smaller than its config says.
            if isinstance(layer, torch.nn.Linear) and stored is not None and stored.shape != layer.weight.shape:
                set_weights(layer, torch.as_tensor(stored), torch.as_tensor(weights[f"{name}.bias"]))
        transformer.load_state_dict(state | {name: torch.as_tensor(values) for name, values in weights.items()})
        tokenizer = PreTrainedTokenizerFast(tokenizer_object=Tokenizer.from_str(cfg["tokenizer"]))
        self._adopt(HFObjects(tokenizer, transformer, None))

    def _adopt(self, loaded: HFObjects) -> None:
        self._hfmodel = loaded
        self._model = loaded.transformer.float().to(get_torch_default_device())
        self._model.get_input_embeddings().requires_grad_(self.cfg["train_embeddings"])
        self._adam = None
        self._model.config.name_or_path = ""  # after loading it is a temporary folder, which exports would record
        self.cfg.update(
            kind="encoder",
            width=self._model.config.hidden_size,
            transformer=srsly.json_loads(self._model.config.to_json_string(use_diff=False)),
            tokenizer=loaded.tokenizer.backend_tokenizer.to_str(),
        )

    def to_bytes(self) -> bytes:
        # spacy-transformers builds a model from its config alone, which cannot describe a pruned one.
        if self._model is None:
            return HFShim.to_bytes(self)
        return srsly.msgpack_dumps({"cfg": self.cfg, "weights": safetensors.numpy.save(self.weights())})

    def from_bytes(self, data: bytes) -> "EncoderShim":
        message = srsly.msgpack_loads(data)
        if "weights" in message:
            self.restore(message["cfg"], safetensors.numpy.load(message["weights"]))
            return self
        HFShim.from_bytes(self, data)
        if self._hfmodel.transformer is not None:
            self._adopt(self._hfmodel)
        return self

    def run(self, lengths: torch.Tensor, *inputs: torch.Tensor) -> torch.Tensor:
        pieces, pooling = inputs
        mask = torch.arange(pieces.shape[1], device=pieces.device) < lengths[:, None]
        halved = pieces.is_cuda or (self._model.training and _cpu_has_bfloat16())
        with torch.autocast(pieces.device.type, torch.bfloat16, enabled=halved):
            states = self._model(input_ids=pieces, attention_mask=mask).last_hidden_state
        return pooling @ states.float()

    def extent(self, inputs: Inputs) -> tuple[slice, ...]:
        return (slice(len(inputs[1])),)


def set_weights(layer: torch.nn.Linear, weight: torch.Tensor, bias: torch.Tensor) -> None:
    """Replace a layer's weights with others of any size."""
    layer.weight, layer.bias = (torch.nn.Parameter(values.float().contiguous()) for values in (weight, bias))
    layer.out_features, layer.in_features = weight.shape


def _cpu_has_bfloat16() -> bool:
    """Where it is native it halves the time of a step; where it is emulated it is slower than float32."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def batch_of(windows: list[Inputs], device: torch.device | str) -> list[torch.Tensor]:
    """The arguments of a shim's `run`: the windows' lengths, then each of their inputs, padded."""
    lengths = torch.tensor([len(window[0]) for window in windows], device=device)
    return [lengths, *(torch.from_numpy(pad(arrays)).to(device) for arrays in zip(*windows, strict=True))]


def pad(arrays: Sequence[np.ndarray]) -> np.ndarray:
    padded = np.zeros((len(arrays), *np.max([array.shape for array in arrays], axis=0)), arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return padded
