"""Moves a pipeline across the seam: from torch to int8 ONNX, and back for further training."""

from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_config

from ..core.errors import DataError
from ..models.batches import Inputs
from ..pipeline.stage import Stage
from ..runtime.export import export, restore
from ..runtime.sessions import OnnxShim

_TRAINABLE = {
    "encoder": ("spacy-sprl.TransformerEncoder.v1", ("name", "layers", "train_embeddings", "exit_layer")),
    "spans": ("spacy-sprl.SpanScorer.v1", ("width", "key_width", "dropout")),
    "reader": ("spacy-sprl.MarkedReader.v1", ("width", "hidden_width", "depth", "dropout")),
}
_ENCODER_RATE_FACTOR = 0.15


def exported(nlp: Language, texts: list[str]) -> Language:
    """A copy of a trained pipeline that runs without torch. The texts show the range of each activation."""
    shims = {name: shim for name, shim in shims_of(nlp).items() if not isinstance(shim, OnnxShim)}
    copy = _rebuilt(nlp, {name: {"@architectures": "spacy-sprl.OnnxNetwork.v1"} for name in shims})
    for name, samples in _network_inputs(nlp, list(shims), texts).items():
        if not samples:
            raise DataError(f"'{name}' finds nothing to read in the sample texts, so it cannot be exported.")
        export(shims[name], shims_of(copy)[name], samples)
    return copy


def trainable(nlp: Language) -> Language:
    """A copy of a pipeline whose encoder and three stages can learn. Exported networks are dequantized."""
    shims = {name: s for name, s in shims_of(nlp).items() if isinstance(s, OnnxShim) and s.cfg["kind"] in _TRAINABLE}
    models: dict[str, dict[str, Any]] = {}
    for name, shim in shims.items():
        architecture, settings = _TRAINABLE[shim.cfg["kind"]]
        models[name] = {"@architectures": architecture, **{key: shim.cfg.get(key) for key in settings}}
        if shim.cfg["kind"] == "encoder":
            models[name]["rate_factor"] = _ENCODER_RATE_FACTOR
    copy = _rebuilt(nlp, models)
    for name, shim in shims.items():
        restore(shim, shims_of(copy)[name])
    return copy


def shims_of(nlp: Language) -> dict[str, Any]:
    return {name: pipe.model.shims[0] for name, pipe in nlp.components if isinstance(pipe, Stage)}


def _network_inputs(nlp: Language, names: list[str], texts: list[str]) -> dict[str, list[Inputs]]:
    """What each of these components gives its network while the pipeline reads the texts."""
    seen: dict[str, list[Inputs]] = {name: [] for name in names}
    networks = {name: nlp.get_pipe(name).model for name in names}  # type: ignore[attr-defined]
    for name, network in networks.items():
        network.attrs["seen"] = seen[name]
    try:
        list(nlp.pipe(texts))
    finally:
        for network in networks.values():
            del network.attrs["seen"]
    return seen


def _rebuilt(nlp: Language, models: dict[str, dict[str, Any]]) -> Language:
    """The same pipeline with new, empty networks in `models`, and without the training data's strings."""
    config = nlp.config.interpolate()  # nlp.update() reads the optimizer's block without filling in its variables
    for name, model in models.items():
        config["components"][name]["model"] = model
    copy = load_model_from_config(config, auto_fill=True)
    for (name, source), (_, target) in zip(nlp.components, copy.components, strict=True):
        if hasattr(source, "to_bytes"):
            exclude = ["vocab", "model"] if name in models else ["vocab"]
            target.from_bytes(source.to_bytes(exclude=exclude), exclude=exclude)  # type: ignore[attr-defined]
    return copy
