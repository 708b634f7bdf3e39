"""From a config and annotated records to a trained pipeline."""

from functools import partial
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import load_model_from_config
from spacy.vectors import BaseVectors
from thinc.api import Config

from ..core.errors import DataError
from ..core.records import Record
from .examples import Examples
from .sentences import unit_vectors
from .tagger_training import train_tagger
from .verifier_training import train_verifier
from .word_space import HOW_TO_GET_TEXT

_COMPONENTS = ["sprl_unitor_roles", "sprl_unitor_relations"]


def train(config: Config, records: list[Record]) -> Language:
    """`meta["cross_validation"]` of the result has the chosen settings and their held-out scores."""
    settings = config.interpolate()
    nlp = _assemble(config, **{name: settings["paths"][name] for name in ("parser", "word_space")})
    roles: Any = nlp.get_pipe(_COMPONENTS[0])
    relations: Any = nlp.get_pipe(_COMPONENTS[1])
    tuning = settings["tuning"]
    report: dict[str, Any] = {}

    docs = nlp.pipe((record.text for record in records), disable=_COMPONENTS, batch_size=16)
    examples = Examples(records, docs, tuning["folds"])
    tagger, frames = train_tagger(examples, report, **tuning["tagger"])
    roles.set_learner(tagger)
    offered = list(map(relations.offered, frames))
    embed = partial(unit_vectors, nlp.vocab)
    relations.set_learner(train_verifier(examples, offered, embed, report, **tuning["verifier"]))
    nlp.meta.update(name="sprl_unitor", cross_validation=report)
    return nlp


def _assemble(config: Config, parser: str, word_space: str | None) -> Language:
    vectors = None if word_space is None else _load_word_space(word_space)
    try:
        lookups = spacy.load(parser).vocab.lookups
    except OSError:
        raise DataError(f"The parser {parser} is not installed. Run: python -m spacy download {parser}") from None
    nlp = load_model_from_config(config, auto_fill=True)
    nlp.vocab.lookups = lookups  # the parser was trained on these word norms, and sourcing leaves them behind
    if vectors is not None:
        nlp.vocab.vectors = vectors  # type: ignore[assignment]
    return nlp


def _load_word_space(name: str) -> BaseVectors:
    advice = f"Build one with `spacy project run unitor-word-space`. {HOW_TO_GET_TEXT}"
    try:
        vocab = spacy.load(name).vocab
    except OSError:
        raise DataError(f"{name}: there is no Word Space here. {advice}") from None
    if not vocab.vectors_length:
        raise DataError(f"{name}: this pipeline has no vectors, so it is no Word Space. {advice}")
    return vocab.vectors
