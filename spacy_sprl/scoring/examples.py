"""The scores under flat keys, as spaCy's training log and `spacy evaluate` take them."""

from collections.abc import Iterable
from typing import Any

from spacy.training import Example

from ..annotation.conversion import doc_to_record, gold_record
from ..core.schema import MEANING_FIELDS, Role
from . import score_records

_DEFAULT_SPANS_KEY = "sc"


def score_examples(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """Score each predicted Doc against all of its gold record, also what conversion to a Doc dropped."""
    examples = list(examples)
    scores = score_records((doc_to_record(example.predicted), gold_record(example.reference)) for example in examples)
    official, overlap, meaning = scores["official"], scores["overlap"], scores["meaning"]
    prfs = {"overlap": overlap["relations"], "negated": meaning["negated"]}
    for prefix, protocol in (("", official), ("exact_", scores["exact"])):
        prfs |= {prefix + name.lower(): prf for name, prf in protocol.items() if name not in Role.__members__}
    flat = {
        **{f"sprl_{name}_{part}": prf and prf[part] for name, prf in prfs.items() for part in "prf"},
        **{f"sprl_{name}": meaning[name] for name in MEANING_FIELDS if name != "negated"},
        "sprl_non_spatial": overlap["non_spatial"],
        "sprl_roles_per_type": {str(role): official[role] for role in Role if official[role]},
    }
    # `spacy evaluate` prints only keys that it knows, and those of a span categorizer are the nearest.
    table = {"relations": overlap["relations"], **official}
    is_taken = any(_DEFAULT_SPANS_KEY in example.predicted.spans for example in examples)
    for key in ("sprl",) if is_taken else ("sprl", _DEFAULT_SPANS_KEY):
        flat |= {f"spans_{key}_{part}": flat[f"sprl_overlap_{part}"] for part in "prf"}
        flat[f"spans_{key}_per_type"] = {name: prf for name, prf in table.items() if prf}
    return flat
