"""Moves a pipeline across the seam: from torch to int8 ONNX, and back for further training."""

from contextlib import ExitStack
from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_config

from ..models.graphs import build_graph
from ..models.quantized import dequantized_weights
from ..pipeline.stage import Stage
from ..runtime.sessions import OnnxShim

_TRAINABLE = {
    "encoder": ("spacy-sprl.TransformerEncoder.v1", ("name", "layers", "train_embeddings")),
    "spans": ("spacy-sprl.SpanScorer.v1", ("width", "key_width", "dropout")),
    "reader": ("spacy-sprl.MarkedReader.v1", ("width", "hidden_width", "depth", "dropout")),
}
_ENCODER_RATE_FACTOR = 0.15


def exported(nlp: Language, texts: list[str]) -> Language:
    """A copy of a trained pipeline that runs without torch. The texts show which activations are outliers."""
    shims = {name: shim for name, shim in shims_of(nlp).items() if not isinstance(shim, OnnxShim)}
    copy = _rebuilt(nlp, {name: {"@architectures": "spacy-sprl.OnnxNetwork.v1", "threads": 1} for name in shims})
    with ExitStack() as recording:
        peaks = {name: recording.enter_context(shim.input_peaks()) for name, shim in shims.items()}
        list(nlp.pipe(texts))
    for name, shim in shims.items():
        target = shims_of(copy)[name]
        # A dequantized network keeps its old peaks, and so its old levels: new ones would add rounding noise.
        target.cfg = {"input_peaks": peaks[name]} | shim.cfg
        target.graph = build_graph(target.cfg, shim.weights(), was_int8="input_peaks" in shim.cfg)
    return copy


def trainable(nlp: Language) -> Language:
    """A copy of a pipeline that can learn. Exported networks are dequantized."""
    shims = {name: shim for name, shim in shims_of(nlp).items() if isinstance(shim, OnnxShim)}
    models: dict[str, dict[str, Any]] = {}
    for name, shim in shims.items():
        architecture, settings = _TRAINABLE[shim.cfg["kind"]]
        models[name] = {"@architectures": architecture, **{key: shim.cfg[key] for key in settings}}
        if shim.cfg["kind"] == "encoder":
            models[name]["rate_factor"] = _ENCODER_RATE_FACTOR
    copy = _rebuilt(nlp, models)
    for name, shim in shims.items():
        shims_of(copy)[name].restore(dict(shim.cfg), dequantized_weights(shim.graph))
    return copy


def shims_of(nlp: Language) -> dict[str, Any]:
    return {name: pipe.model.shims[0] for name, pipe in nlp.components if isinstance(pipe, Stage)}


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
