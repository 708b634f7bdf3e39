"""Removes the attention heads and feed-forward units that a transformer misses least.

The method is Optimal Brain Surgeon (Hassibi and Stork, 1993) on whole heads and units, with the curvature taken as a
product of two moments: of a layer's inputs, and of the gradients at its outputs.
"""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import torch
from torch import Tensor, nn

from ..models.shims import set_weights

# Units go in groups, so that the matrices keep sizes that suit the processor.
_UNITS_AT_ONCE = 16
_DAMPING = 1e-3


class Branch:
    """A layer's attention or its feed-forward network: `readers` make the channels that `writer` adds to the stream."""

    def __init__(self, readers: list[nn.Linear], writer: nn.Linear, head_width: int | None) -> None:
        self.readers, self.writer, self.head_width = readers, writer, head_width
        self.step = head_width or _UNITS_AT_ONCE
        self.channel_size = (len(readers) + 1) * writer.out_features
        self._inputs: Any = 0
        self._gradients: Any = 0

    def size(self) -> int:
        return self.channel_size * self.writer.in_features

    def watch(self, layer: nn.Module, inputs: tuple[Tensor], output: Tensor) -> None:
        channels = nn.functional.pad(inputs[0].detach().flatten(0, 1).float(), (0, 1), value=1.0)

        def add(gradient: Tensor) -> None:
            gradient = gradient.flatten(0, 1).float()
            weighted = channels * gradient.norm(dim=1, keepdim=True)  # a word counts as much as it matters
            self._inputs += weighted.T @ weighted
            self._gradients += gradient.T @ gradient

        output.register_hook(add)

    def prepare(self) -> None:
        moments = (self._inputs / self._inputs[-1, -1]).double()
        self._mean = moments[-1, :-1]
        covariance = moments[:-1, :-1] - self._mean.outer(self._mean)
        covariance.diagonal().add_(_DAMPING * covariance.diagonal().mean())
        self._inverse = covariance.inverse()
        self._weight = self.writer.weight.double()
        self._kept = torch.arange(self.writer.in_features, device=self._weight.device)
        self._choose()

    def _choose(self) -> None:
        """Find the cheapest channels to lose next, and the loss for each weight saved."""
        weight = self._weight[:, self._kept]
        pulled = self._gradients.double() @ weight
        places = torch.arange(len(self._kept), device=weight.device)
        if self.head_width:
            options = list(places.split(self.step))
        else:
            options = [((weight * pulled).sum(0) / self._inverse.diagonal()[self._kept]).argsort()[: self.step]]
        losses = [
            float(torch.linalg.solve(self._block(self._kept[at]), weight[:, at].T @ pulled[:, at]).trace())
            for at in options
        ]
        self._next = self._kept[options[losses.index(min(losses))]]
        self.price = min(losses) / self.step / self.channel_size if len(self._kept) > self.step else float("inf")

    def _block(self, channels: Tensor) -> Tensor:
        return self._inverse[channels][:, channels]

    def remove_next(self) -> int:
        """The other channels take over what they can predict of the lost ones. Returns the weights saved."""
        stand_ins = torch.linalg.solve(self._block(self._next), self._inverse[self._next])
        self._weight -= self._weight[:, self._next] @ stand_ins
        self._inverse -= self._inverse[:, self._next] @ stand_ins
        self._kept = self._kept[~torch.isin(self._kept, self._next)]
        self._choose()
        return self.step * self.channel_size

    def finish(self) -> None:
        bias = self.writer.bias + (self.writer.weight - self._weight) @ self._mean
        set_weights(self.writer, self._weight[:, self._kept], bias)
        for reader in self.readers:
            set_weights(reader, reader.weight[self._kept], reader.bias[self._kept])


def branches(transformer: Any) -> list[Branch]:
    found = []
    for layer in transformer.encoder.layer:
        heads = layer.attention.self
        found += [
            Branch([heads.query, heads.key, heads.value], layer.attention.output.dense, heads.attention_head_size),
            Branch([layer.intermediate.dense], layer.output.dense, None),
        ]
    return found


def size(transformer: Any) -> int:
    """The number of weights that each word piece is multiplied by."""
    return sum(branch.size() for branch in branches(transformer))


def shrink(transformer: Any, target: float, probe: Callable[[], None]) -> None:
    """Cut the transformer to `target` weights. `probe` runs it forwards and backwards on a sample of text."""
    parts = branches(transformer)
    with ExitStack() as hooks:
        for part in parts:
            hooks.enter_context(part.writer.register_forward_hook(part.watch))
        probe()
    transformer.zero_grad()
    with torch.no_grad():
        for part in parts:
            part.prepare()
        left = size(transformer)
        while left > target and (cheapest := min(parts, key=lambda part: part.price)).price < float("inf"):
            left -= cheapest.remove_next()
        for part in parts:
            part.finish()
