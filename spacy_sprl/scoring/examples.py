"""The scores under flat keys, as spaCy's training log and `spacy evaluate` take them."""

from collections.abc import Iterable
from typing import Any

from spacy.training import Example

from ..annotation.conversion import doc_to_record, gold_record
from ..core.schema import MEANING_FIELDS, Role
from . import score_records


def score_examples(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """Score each predicted Doc against all of its gold record, also what conversion to a Doc dropped."""
    scores = score_records((doc_to_record(example.predicted), gold_record(example.reference)) for example in examples)
    official, overlap, meaning = scores["official"], scores["overlap"], scores["meaning"]
    prfs = {"overlap": overlap["relations"], "negated": meaning["negated"]}
    for prefix, protocol in (("", official), ("exact_", scores["exact"])):
        prfs |= {prefix + name.lower(): prf for name, prf in protocol.items() if name not in Role.__members__}
    return {
        **{f"sprl_{name}_{part}": prf and prf[part] for name, prf in prfs.items() for part in "prf"},
        **{f"sprl_{name}": meaning[name] for name in MEANING_FIELDS if name != "negated"},
        "sprl_non_spatial": overlap["non_spatial"],
        "sprl_roles_per_type": {str(role): official[role] for role in Role if official[role]},
        # `spacy evaluate` prints only keys that it knows. With `--spans-key sprl` this is one, and becomes a table.
        "spans_sprl_per_type": {name: prf for name, prf in official.items() if prf},
    }
