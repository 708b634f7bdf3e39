"""Cuts a trained encoder down, by what its own training loss says that it would miss."""

from itertools import islice
from typing import Any

from spacy.language import Language
from spacy.util import fix_random_seed, registry, resolve_dot_names

from ..core.errors import DataError
from . import surgery

# Each cut measures again, since the parts that stay have taken over from those that went.
_CUTS = 2
_PROBED_BATCHES = 16


def prune(nlp: Language, keep: float) -> None:
    """Leave the share `keep` of the layers' weights. The batches come from the pipeline's own training config."""
    if not 0 < keep <= 1:
        raise DataError(f"keep must be over 0 and at most 1, not {keep}.")
    config = nlp.config.interpolate()
    fix_random_seed(config["training"]["seed"])
    (corpus,) = resolve_dot_names(config, [config["training"]["train_corpus"]])
    batcher = registry.resolve({"batcher": config["training"]["batcher"]})["batcher"]
    encoder: Any = nlp.get_pipe("sprl_encoder")
    transformer = encoder.model.shims[0].module.transformer

    def probe() -> None:
        for batch in islice(batcher(corpus(nlp)), _PROBED_BATCHES):
            # False takes no step. spaCy's own training loop passes it too, though the annotation omits it.
            nlp.update(batch, sgd=False, annotates=["sprl_sentences"])  # type: ignore[arg-type]
            encoder.backpropagate()

    whole = surgery.size(transformer)
    for cut in range(1, _CUTS + 1) if keep < 1 else ():
        surgery.shrink(transformer, whole * keep ** (cut / _CUTS), probe)
        print(f"{surgery.size(transformer) / whole:.0%} of the weights are left.", flush=True)
