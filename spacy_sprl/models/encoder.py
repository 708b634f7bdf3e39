"""The torch module that gives each word a vector."""

from typing import Any

import torch
from torch import Tensor, nn

_GATE_WIDTH = 128


class WordEncoder(nn.Module):
    """Any Hugging Face encoder, with each word the mean of its pieces.

    After `exit_layer` layers, a gate says how likely each word is to be in a pivot. An exported encoder stops there for
    a window with no such word, and gives it a linear estimate of the final vectors.
    """

    def __init__(self, transformer: Any, exit_layer: int | None) -> None:
        super().__init__()
        self.transformer = transformer
        self.exit_layer = exit_layer
        if exit_layer:
            width = transformer.config.hidden_size
            self.gate = nn.Sequential(nn.Linear(width, _GATE_WIDTH), nn.GELU(), nn.Linear(_GATE_WIDTH, 1))
            self.estimate = nn.Linear(width, width).requires_grad_(False)  # export fits it

    def stages(self, pieces: Tensor, mask: Tensor, words: Tensor) -> dict[str, Tensor]:
        """The final `vectors`. With an exit, also the pieces' `states` there, and the words' `early` and `gate`."""
        places = torch.arange(pieces.shape[1], device=pieces.device)
        pooling = ((places >= words[..., :1]) & (places < words[..., 1:])).float()
        pooling = pooling / pooling.sum(2, keepdim=True).clamp(min=1)
        # ONNX's rotary embedding does not broadcast one row of positions over a batch.
        positions = {"position_ids": places.expand_as(pieces)} if hasattr(self.transformer, "rotary_emb") else {}
        output = self.transformer(pieces, attention_mask=mask, output_hidden_states=bool(self.exit_layer), **positions)
        with torch.autocast(pieces.device.type, enabled=False):
            stages = {"vectors": pooling @ output.last_hidden_state.float()}
            if self.exit_layer:
                states = output.hidden_states[self.exit_layer]
                early = pooling @ states.float()
                stages |= {"states": states, "early": self.estimate(early), "gate": self.gate(early)}
        return stages

    def forward(self, pieces: Tensor, mask: Tensor, words: Tensor) -> Tensor:
        stages = self.stages(pieces, mask, words)
        return torch.cat([stages["vectors"], stages["gate"]], dim=2) if self.exit_layer else stages["vectors"]
