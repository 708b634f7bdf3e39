"""Registers the components. spaCy loads this module for every pipeline in the environment, so it stays light."""

from collections.abc import Callable
from typing import Any

from spacy.glossary import GLOSSARY
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model

from ..core.schema import ROLE_MEANINGS
from ..decoding.spans import MAX_SPAN_WORDS
from ..scoring.examples import score_examples
from ..text import tokenizer  # noqa: F401 (registers it)
from . import architectures  # noqa: F401 (registers them)
from .cleanup import free_vectors
from .encoder import Encoder
from .entities import EntityLinker
from .pivots import PivotTagger
from .relations import RelationBuilder
from .roles import RoleCategorizer, WindowSuggester
from .sentences import SentenceSplitter

COMPONENTS = ("sprl_sentences", "sprl_encoder", "sprl_roles", "sprl_pivots", "sprl_relations")
# These follow, in a pipeline that has them.
LATER_COMPONENTS = ("sprl_entities", "sprl_cleanup")
_ENCODER = {
    "@architectures": "spacy-sprl.TransformerEncoder.v1",
    "name": "sentence-transformers/all-MiniLM-L6-v2",
    "rate_factor": 0.15,
}
_READER = {"@architectures": "spacy-sprl.MarkedReader.v1"}

for _role, _meaning in ROLE_MEANINGS.items():
    GLOSSARY.setdefault(str(_role), _meaning)  # for spacy.explain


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
    assigns=["doc._.sprl_encoding", "doc._.sprl_vectors"],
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
        "weakest_span": 0.02,
    },
)
def make_roles(
    nlp: Language, name: str, model: Model, suggester: Any, threshold: float, weakest_span: float
) -> RoleCategorizer:
    return RoleCategorizer(nlp.vocab, model, suggester, name, threshold, weakest_span)


@Language.factory(
    "sprl_pivots",
    requires=["doc._.sprl_encoding", "doc.spans"],
    assigns=["doc._.sprl_frames"],
    default_config={"model": _READER, "weakest_pivot": 0.1, "weakest_argument": 0.12, "categorizer_weight": 0.4},
)
def make_pivots(
    nlp: Language, name: str, model: Model, weakest_pivot: float, weakest_argument: float, categorizer_weight: float
) -> PivotTagger:
    return PivotTagger(
        nlp.vocab,
        model,
        name,
        weakest_pivot=weakest_pivot,
        weakest_argument=weakest_argument,
        categorizer_weight=categorizer_weight,
    )


@Language.factory(
    "sprl_relations",
    requires=["doc._.sprl_encoding", "doc._.sprl_frames"],
    assigns=["doc._.spatial_relations", "doc.spans"],
    default_config={
        "model": _READER,
        "threshold": 0.5,
        "lone_span_threshold": 0.6,
        "weakest_arguments": 0.1,
        "weakest_tuple": 0.04,
        "verify": True,
        "keep_vectors": False,
        "scorer": {"@scorers": "spacy-sprl.scorer.v1"},
    },
    default_score_weights={
        "sprl_overlap_f": 0.5,
        "sprl_b_f": 0.25,
        "sprl_d_f": 0.25,
    },
)
def make_relations(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    lone_span_threshold: float,
    weakest_arguments: float,
    weakest_tuple: float,
    verify: bool,
    keep_vectors: bool,
    scorer: Callable | None,
) -> RelationBuilder:
    return RelationBuilder(
        nlp.vocab,
        model,
        name,
        threshold=threshold,
        lone_span_threshold=lone_span_threshold,
        weakest_arguments=weakest_arguments,
        weakest_tuple=weakest_tuple,
        verify=verify,
        keep_vectors=keep_vectors,
        scorer=scorer,
    )


@Language.factory(
    "sprl_entities",
    requires=["doc._.sprl_encoding", "doc._.spatial_relations"],
    assigns=["doc._.spatial_entities"],
    default_config={
        "model": {"@architectures": "spacy-sprl.Linker.v1"},
        "threshold": 0.35,
        "clusters_prefix": "coref_clusters",
    },
)
def make_entities(
    nlp: Language, name: str, model: Model, threshold: float, clusters_prefix: str | None
) -> EntityLinker:
    return EntityLinker(nlp.vocab, model, name, threshold=threshold, clusters_prefix=clusters_prefix)


@Language.factory("sprl_cleanup")
def make_cleanup(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    return free_vectors
