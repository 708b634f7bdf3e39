"""The shim that runs an exported network."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
import onnxruntime
import srsly
from thinc.api import Shim

from ..models.architectures import Inputs

FORMAT_VERSION = 1
# A session inherited through fork has lost its threads, and would wait for them when used or freed.
_inherited_sessions: list[onnxruntime.InferenceSession] = []


class OnnxShim(Shim):
    """`cfg` holds the settings of the torch network that was exported, so that it can be rebuilt."""

    def __init__(self, threads: int) -> None:
        if threads < 1:
            raise ValueError(f"threads must be 1 or more, not {threads}.")
        super().__init__(None)
        self.threads = threads
        self.graph = b""
        self._session: onnxruntime.InferenceSession | None = None
        self._process = 0

    def session(self) -> onnxruntime.InferenceSession:
        if self._session is not None and self.threads > 1 and self._process != os.getpid():
            _inherited_sessions.append(self._session)
            self._session = None
        if self._session is None:
            if not self.graph:
                raise ValueError(
                    "This component has no weights. Use spacy_sprl.add_to(nlp) to add the trained components."
                )
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = self.threads
            options.enable_mem_pattern = False  # it would keep a plan for every window length
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            self._process = os.getpid()
            self._session = onnxruntime.InferenceSession(self.graph, options, providers=["CPUExecutionProvider"])
        return self._session

    def __call__(self, windows: list[Inputs], is_train: bool) -> tuple[list[np.ndarray], Callable[..., Any]]:
        if is_train:
            raise ValueError("An exported pipeline cannot learn. Use `spacy project run finetune` to go on from it.")
        session = self.session()
        # Dynamic int8 scales activations over a whole call, so one window per call keeps neighbours out of a result.
        feeds = ({f"input{number}": array for number, array in enumerate(window)} for window in windows)
        return [session.run(None, feed)[0] for feed in feeds], lambda gradients: []

    def build(self, **sizes: int) -> None:
        raise ValueError(
            "Initializing would discard this exported component's weights. "
            "Initialize your own components first, then call spacy_sprl.add_to(nlp)."
        )

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_session": None}

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps({"version": FORMAT_VERSION, "cfg": self.cfg, "graph": self.graph})

    def from_bytes(self, data: bytes) -> "OnnxShim":
        message = srsly.msgpack_loads(data)
        if message["version"] > FORMAT_VERSION:
            raise ValueError(f"This pipeline is stored in format {message['version']}. Upgrade spacy-sprl to load it.")
        self.cfg, self.graph, self._session = message["cfg"], message["graph"], None
        if self.graph:
            self.session()
        return self
