"""Registers the components. spaCy loads this module for every pipeline in the environment, so it imports no extra."""

from spacy.language import Language
from spacy.pipeline import Pipe

from ..core.extras import needs_extra

_PARSE = ["token.tag", "token.lemma", "token.dep", "token.head", "token.is_sent_start"]


@Language.factory("sprl_unitor_roles", requires=_PARSE, assigns=["doc.spans"])
def make_roles(nlp: Language, name: str) -> Pipe:
    with needs_extra("unitor"):
        from .components import RoleTagger
    return RoleTagger(nlp.vocab, name)


@Language.factory(
    "sprl_unitor_relations",
    requires=[*_PARSE, "doc.spans"],
    assigns=["doc._.spatial_relations"],
    default_config={"verify": True, "pool_roles": False},
)
def make_relations(nlp: Language, name: str, verify: bool, pool_roles: bool) -> Pipe:
    with needs_extra("unitor"):
        from .components import RelationVerifier
    return RelationVerifier(nlp.vocab, name, verify=verify, pool_roles=pool_roles)
