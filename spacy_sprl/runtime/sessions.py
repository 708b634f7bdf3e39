"""The shim that runs an exported network with ONNX Runtime."""

import math
import os
from collections.abc import Callable
from typing import Any

import numpy as np
import onnxruntime
import srsly
from thinc.api import CupyOps, Shim, get_current_ops

from ..models.batches import COLLATE, Inputs, in_groups, pad

FORMAT_VERSION = 2
# In pieces or words. On a CPU a larger batch falls out of the cache.
_CPU_BATCH, _GPU_BATCH = 256, 8192
# On a CPU this fused operator takes several times as long as its parts.
_SLOWER = ["SkipLayerNormFusion"]
# A session inherited through fork has lost its threads, and would wait for them when used or freed.
_inherited_sessions: list[Any] = []


class OnnxShim(Shim):
    """`cfg` holds the settings of the torch network that was exported, and `weights` what its graphs do not give back.

    An encoder with an early exit has two graphs, for the layers below and above it.
    """

    def __init__(self, threads: int, exit_below: float) -> None:
        if threads < 1:
            raise ValueError(f"threads must be 1 or more, not {threads}.")
        if not 0 <= exit_below < 1:
            raise ValueError(f"exit_below must be from 0 up to 1, not {exit_below}.")
        super().__init__(None)
        self.threads = threads
        self.exit_logit = math.log(exit_below / (1 - exit_below)) if exit_below else -math.inf
        self.version = FORMAT_VERSION
        self.graphs: list[bytes] = []
        self.weights = b""
        self._sessions: list[Any] = []
        self._process = 0
        self._batch_size = _CPU_BATCH

    def sessions(self) -> list[Any]:
        if self.threads > 1 and self._process != os.getpid():
            _inherited_sessions.extend(self._sessions)
            self._sessions = []
        if not self._sessions:
            if not self.graphs:
                raise ValueError(
                    "This component has no weights. Use spacy_sprl.add_to(nlp) to add the trained components."
                )
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = self.threads
            options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            providers = execution_providers()
            self._process = os.getpid()
            self._batch_size = _GPU_BATCH if len(providers) > 1 else _CPU_BATCH
            self._sessions = [
                onnxruntime.InferenceSession(graph, options, providers, disabled_optimizers=_SLOWER)
                for graph in self.graphs
            ]
        return self._sessions

    def __call__(self, windows: list[Inputs], is_train: bool) -> tuple[list[np.ndarray], Callable[..., Any]]:
        if is_train:
            raise ValueError("An exported pipeline cannot learn. Use `spacy-sprl finetune` to go on from it.")
        sessions = self.sessions()
        if self.version == 1:
            outputs = [sessions[0].run(None, _feed(self._format_1_inputs(window)))[0] for window in windows]
        elif len(sessions) == 2:
            outputs = self._with_exit(windows, *sessions)
        else:
            # An int8 LSTM scales its states over a whole call, so in a batch a window would depend on its neighbours.
            size = 0 if self.cfg["kind"] == "reader" else self._batch_size
            outputs = in_groups(self._run, windows, size)
        return outputs, lambda gradients: []

    def _run(self, windows: list[Inputs]) -> list[np.ndarray]:
        arrays, extents = COLLATE[self.cfg["kind"]](windows)
        (output,) = self._sessions[0].run(None, _feed(arrays))
        return [output[extent] for extent in extents]

    def _with_exit(self, windows: list[Inputs], lower: Any, upper: Any) -> list[np.ndarray]:
        """A window that stops early gets minus infinity for its gate: none of its words is a pivot."""

        def run_lower(group: list[Inputs]) -> list[Any]:
            arrays, extents = COLLATE["encoder"](group)
            states, early, gate = lower.run(None, _feed(arrays))
            output = np.concatenate([early, gate], axis=2)
            return [(output[extent], states[extent[0]]) for extent in extents]

        def run_upper(group: list[Inputs]) -> list[np.ndarray]:
            arrays, extents = COLLATE["encoder"]([window[:2] for window in group])
            states = pad([window[2] for window in group])
            feed = _feed(arrays) | {"states": states}
            (vectors,) = upper.run(None, {given.name: feed[given.name] for given in upper.get_inputs()})
            return [vectors[extent] for extent in extents]

        outputs, going_on, inputs = [], [], []
        for window, (output, states) in zip(windows, in_groups(run_lower, windows, self._batch_size), strict=True):
            outputs.append(output)
            if output[:, -1].max() >= self.exit_logit:
                going_on.append(output)
                inputs.append((*window, states[: len(window[0])]))
            else:
                output[:, -1] = -np.inf
        for output, vectors in zip(going_on, in_groups(run_upper, inputs, self._batch_size), strict=True):
            output[:, :-1] = vectors
        return outputs

    def _format_1_inputs(self, window: Inputs) -> Inputs:
        """Those graphs take one window with no batch axis, and the encoder's takes a matrix that pools the pieces."""
        if self.cfg["kind"] != "encoder":
            return window
        ids, words = window
        places = np.arange(len(ids))
        pooling = ((places >= words[:, :1]) & (places < words[:, 1:])).astype(np.float32)
        return ids, pooling / pooling.sum(axis=1, keepdims=True)

    def build(self, **sizes: int) -> None:
        raise ValueError(
            "Initializing would discard this exported component's weights. "
            "Initialize your own components first, then call spacy_sprl.add_to(nlp)."
        )

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_sessions": []}

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps({name: getattr(self, name) for name in ("version", "cfg", "graphs", "weights")})

    def from_bytes(self, data: bytes) -> "OnnxShim":
        message = srsly.msgpack_loads(data)
        if message["version"] > FORMAT_VERSION:
            raise ValueError(f"This pipeline is stored in format {message['version']}. Upgrade spacy-sprl to load it.")
        self.version, self.cfg, self.weights = message["version"], message["cfg"], message.get("weights", b"")
        self.graphs = list(message["graphs"] if "graphs" in message else filter(None, [message["graph"]]))
        self._sessions = []
        if self.graphs:
            self.sessions()
        return self


def execution_providers() -> list[Any]:
    """The GPU that `spacy.prefer_gpu()` chose, if this build of ONNX Runtime can use it, and the CPU."""
    ops = get_current_ops()
    if isinstance(ops, CupyOps) and "CUDAExecutionProvider" in onnxruntime.get_available_providers():
        return [("CUDAExecutionProvider", {"device_id": ops.device_id}), "CPUExecutionProvider"]
    return ["CPUExecutionProvider"]


def _feed(arrays: Any) -> dict[str, np.ndarray]:
    return {f"input{number}": array for number, array in enumerate(arrays)}
