"""Averages a fine-tuned pipeline with its base, which undoes more of the forgetting than of the learning."""

from pathlib import Path

import spacy
import torch

from ..errors import DataError
from ..pipeline.stage import Stage


def blend(base: Path, tuned: Path, share: float, output: Path) -> None:
    """Save the pipeline that lies SHARE of the way from BASE to TUNED."""
    if not 0 < share <= 1:
        raise DataError(f"blend must be above 0 and at most 1, not {share}.")
    before, nlp = spacy.load(base), spacy.load(tuned)
    for name, new in nlp.components:
        old = before.get_pipe(name)
        if isinstance(old, Stage) and isinstance(new, Stage):
            with torch.no_grad():
                torch._foreach_lerp_(_weights(new), _weights(old), 1 - share)
    output.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)


def _weights(stage: Stage) -> list[torch.Tensor]:
    return stage.model.shims[0].trained()  # type: ignore[attr-defined]
