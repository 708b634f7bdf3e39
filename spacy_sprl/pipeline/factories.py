"""Registers the components. spaCy loads this module for every pipeline in the environment, so it stays light."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model

from ..models import architectures  # noqa: F401 (registers them)
from ..scoring.examples import score_examples
from .encoder import Encoder
from .pivots import PivotTagger
from .relations import RelationBuilder
from .roles import MAX_SPAN_WORDS, RoleCategorizer, WindowSuggester
from .sentences import SentenceSplitter

COMPONENTS = ("sprl_sentences", "sprl_encoder", "sprl_roles", "sprl_pivots", "sprl_relations")
_ENCODER = {
    "@architectures": "spacy-sprl.TransformerEncoder.v1",
    "name": "sentence-transformers/all-MiniLM-L6-v2",
    "rate_factor": 0.15,
}
_READER = {"@architectures": "spacy-sprl.MarkedReader.v1"}


@registry.misc("spacy-sprl.window_suggester.v1")
def window_suggester(max_words: int = MAX_SPAN_WORDS) -> WindowSuggester:
    return WindowSuggester(max_words)


@registry.scorers("spacy-sprl.scorer.v1")
def make_scorer() -> Callable[..., dict[str, Any]]:
    return score_examples


@Language.factory("sprl_sentences", assigns=["token.is_sent_start"], default_config={"split_on_newline": False})
def make_sentences(nlp: Language, name: str, split_on_newline: bool) -> SentenceSplitter:
    return SentenceSplitter(name, split_on_newline=split_on_newline)


@Language.factory(
    "sprl_encoder",
    requires=["token.is_sent_start"],
    assigns=["doc._.sprl_encoding"],
    default_config={"model": _ENCODER},
)
def make_encoder(nlp: Language, name: str, model: Model) -> Encoder:
    return Encoder(nlp.vocab, model, name)


@Language.factory(
    "sprl_roles",
    requires=["doc._.sprl_encoding"],
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy-sprl.SpanScorer.v1"},
        "suggester": {"@misc": "spacy-sprl.window_suggester.v1"},
        "threshold": 0.5,
    },
)
def make_roles(nlp: Language, name: str, model: Model, suggester: Any, threshold: float) -> RoleCategorizer:
    return RoleCategorizer(nlp.vocab, model, suggester, name, threshold)


@Language.factory(
    "sprl_pivots",
    requires=["doc._.sprl_encoding", "doc.spans"],
    assigns=["doc._.sprl_frames"],
    default_config={"model": _READER},
)
def make_pivots(nlp: Language, name: str, model: Model) -> PivotTagger:
    return PivotTagger(nlp.vocab, model, name)


@Language.factory(
    "sprl_relations",
    requires=["doc._.sprl_encoding", "doc._.sprl_frames"],
    assigns=["doc._.spatial_relations", "doc.spans"],
    default_config={
        "model": _READER,
        "threshold": 0.5,
        "lone_span_threshold": 0.6,
        "verify": True,
        "scorer": {"@scorers": "spacy-sprl.scorer.v1"},
    },
    default_score_weights={
        "sprl_a_f": 0.0,
        "sprl_b_f": 0.25,
        "sprl_c_f": 0.25,
        "sprl_d_f": 0.25,
        "sprl_e_f": 0.25,
    },
)
def make_relations(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    lone_span_threshold: float,
    verify: bool,
    scorer: Callable | None,
) -> RelationBuilder:
    return RelationBuilder(
        nlp.vocab,
        model,
        name,
        threshold=threshold,
        lone_span_threshold=lone_span_threshold,
        verify=verify,
        scorer=scorer,
    )
