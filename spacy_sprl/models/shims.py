"""Thinc shims that run and train the networks with torch."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import safetensors.numpy
import srsly
import torch
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import Optimizer, PyTorchShim, get_torch_default_device
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers import AutoConfig, AutoModel

from .batches import COLLATE, Inputs, in_groups
from .encoder import WordEncoder
from .heads import HEADS

_AVERAGE_DECAY = 0.998
_PREDICTION_SIZE = 1000


class WindowShim(PyTorchShim):
    """Pads windows into a batch, and steps a fused AdamW at a multiple of the Thinc optimizer's rate."""

    rate_factor = 1.0
    _adam: torch.optim.AdamW | None = None
    _steps = 0

    def __call__(self, windows: list[Inputs], is_train: bool) -> tuple[list[np.ndarray], Callable[..., Any]]:
        if self._model is None:
            raise ValueError("This network has no weights. Initialize the pipeline, or load a trained one.")
        if self._model.training != is_train:
            self._model.train(is_train)
        if is_train:
            return self._run(windows)
        with torch.no_grad():
            return in_groups(lambda group: self._run(group)[0], windows, _PREDICTION_SIZE), lambda gradients: []

    def _run(self, windows: list[Inputs]) -> tuple[list[np.ndarray], Callable[..., Any]]:
        arrays, extents = COLLATE[self.cfg["kind"]](windows)
        tensors = [torch.from_numpy(array).to(self.device) for array in arrays]
        vectors = tensors[0].requires_grad_(self._model.training and tensors[0].is_floating_point())
        # On a CPU the fused attention's backward pass is several times slower than the plain one.
        attention = sdpa_kernel(SDPBackend.MATH) if self.device.type == "cpu" else contextlib.nullcontext()
        with attention, torch.autocast(self.device.type, torch.bfloat16, enabled=self._is_halved()):
            output = self._model(*tensors).float()
        padded = output.detach().cpu().numpy()

        def backprop(gradients: list[np.ndarray]) -> list[np.ndarray]:
            d_output = np.zeros_like(padded)
            for extent, gradient in zip(extents, gradients, strict=True):
                d_output[extent] = gradient
            output.backward(torch.from_numpy(d_output).to(self.device))
            if vectors.grad is None:
                return []
            return [rows[: len(window[0])] for rows, window in zip(vectors.grad.cpu().numpy(), windows, strict=True)]

        return [padded[extent] for extent in extents], backprop

    def _is_halved(self) -> bool:
        """Where bfloat16 is native it halves the time of a step. Where it is emulated it is slower than float32."""
        is_native = self.device.type == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        # A span's score is a difference of running totals, which bfloat16 would blur.
        return is_native and self._model.training and self.cfg["kind"] != "spans"

    @property
    def module(self) -> Any:
        return self._model

    def trained(self) -> list[torch.nn.Parameter]:
        return [parameter for parameter in self._model.parameters() if parameter.requires_grad]

    def restart_optimizer(self) -> None:
        """For after a change of the weights' shapes."""
        self._adam, self._steps = None, 0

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
                if self._steps == 1 or (self.id, "all") not in averages:
                    averages[self.id, "all"] = [parameter.clone() for parameter in parameters]
                weight = max(1 - _AVERAGE_DECAY, 10 / (self._steps + 9))
                torch._foreach_lerp_(averages[self.id, "all"], list(parameters), weight)

    @contextlib.contextmanager
    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:
        averages = params.get((self.id, "all"))
        if averages is None or not self._steps:
            yield
            return
        current = [parameter.data for parameter in self.trained()]
        backup = [values.clone() for values in current]
        torch._foreach_copy_(current, averages)
        try:
            yield
        finally:
            torch._foreach_copy_(current, backup)

    def weights(self) -> dict[str, np.ndarray]:
        return {name: values.cpu().numpy() for name, values in self._model.state_dict().items()}

    def restore(self, cfg: dict[str, Any], weights: dict[str, np.ndarray]) -> None:
        """Build the module that `cfg` describes, with these weights."""
        raise NotImplementedError

    def to_bytes(self) -> bytes:
        state = None if self._model is None else safetensors.numpy.save(self.weights())
        return srsly.msgpack_dumps({"cfg": self.cfg, "state": state})

    def from_bytes(self, data: bytes) -> "WindowShim":
        message = srsly.msgpack_loads(data)
        if state := message.get("state") or message.get("weights"):  # an encoder's key in format 1
            self.restore(message["cfg"], safetensors.numpy.load(state))
        return self


class HeadShim(WindowShim):
    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__(None, settings)

    def build(self, **sizes: int) -> None:
        self.cfg.update(sizes)
        settings = {key: value for key, value in self.cfg.items() if key != "input_peaks"}
        self._model = HEADS[settings.pop("kind")](**settings).to(get_torch_default_device())
        self.restart_optimizer()

    def restore(self, cfg: dict[str, Any], weights: dict[str, np.ndarray]) -> None:
        self.cfg = cfg
        self.build()
        self._model.load_state_dict({name: torch.tensor(values) for name, values in weights.items()})


class EncoderShim(WindowShim):
    """A transformer that spacy-transformers loads. It is saved with its weights' own shapes, so it can be pruned."""

    def __init__(self, settings: dict[str, Any], rate_factor: float) -> None:
        super().__init__(None, settings)
        self.rate_factor = rate_factor

    def build(self) -> None:
        loaded = huggingface_from_pretrained(self.cfg["name"], {"use_fast": True}, self._overrides())
        transformer = loaded.transformer.float()
        transformer.config.name_or_path = ""  # it may be a folder, which exports would record
        self.cfg.update(
            kind="encoder",
            width=transformer.config.hidden_size,
            transformer=srsly.json_loads(transformer.config.to_json_string(use_diff=False)),
            tokenizer=loaded.tokenizer.backend_tokenizer.to_str(),
            cuts_runs=True,
        )
        self._adopt(transformer)

    def _overrides(self) -> dict[str, Any]:
        config = AutoConfig.from_pretrained(self.cfg["name"]).to_dict()
        dropout, layers = self.cfg["dropout"], self.cfg["layers"]
        overrides = {key: dropout for key in config if "dropout" in key and dropout is not None}
        if layers:
            overrides["num_hidden_layers"] = layers
            if config.get("layer_types"):
                overrides["layer_types"] = config["layer_types"][:layers]
        return overrides

    def restore(self, cfg: dict[str, Any], weights: dict[str, np.ndarray]) -> None:
        self.cfg = cfg | self.cfg
        if not any(name.startswith("transformer.") for name in weights):  # format 1 held the bare transformer
            weights = {f"transformer.{name}": values for name, values in weights.items() if "pooler." not in name}
        self._adopt(AutoModel.from_config(AutoConfig.for_model(**cfg["transformer"])).float(), weights)

    def _adopt(self, transformer: Any, weights: dict[str, np.ndarray] | None = None) -> None:
        transformer.pooler = None
        self._model = WordEncoder(transformer, self.cfg["exit_layer"])
        if weights:
            state = {name: torch.tensor(values) for name, values in weights.items()}
            for name, layer in self._model.named_modules():
                if isinstance(layer, torch.nn.Linear) and state[f"{name}.weight"].shape != layer.weight.shape:
                    set_weights(layer, state[f"{name}.weight"], state[f"{name}.bias"])
            self._model.load_state_dict(state)
        self._model.to(get_torch_default_device())
        if frozen := self.cfg["frozen_layers"]:
            transformer.embeddings.requires_grad_(False)
            next(m for m in transformer.modules() if isinstance(m, torch.nn.ModuleList))[:frozen].requires_grad_(False)
        transformer.get_input_embeddings().requires_grad_(self.cfg["train_embeddings"])
        self.restart_optimizer()


def set_weights(layer: torch.nn.Linear, weight: torch.Tensor, bias: torch.Tensor) -> None:
    """Replace a layer's weights with others of any size."""
    learns = layer.weight.requires_grad
    layer.weight, layer.bias = (torch.nn.Parameter(values.float().contiguous(), learns) for values in (weight, bias))
    layer.out_features, layer.in_features = weight.shape
