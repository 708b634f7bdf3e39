"""A stand-in for the model whose output is known: "X on Y" scores 0.9, and "X near Y" 0.5.

Run as a script, it is the command line with this component registered.
"""

import os
import signal
import sys
import time

from spacy.language import Language
from spacy.tokens import Span

from spacy_sprl import Modality, SpatialRelation
from spacy_sprl.annotation import storage  # noqa: F401
from spacy_sprl.cli import main
from spacy_sprl.core.schema import role_spans

SCORES = {"on": 0.9, "near": 0.5}


@Language.component("rule_relations", assigns=["doc._.spatial_relations"])
def rule_relations(doc):
    if "BOOM" in doc.text:
        raise RuntimeError("the model broke")
    if "KILL" in doc.text:
        os.kill(os.getpid(), signal.SIGKILL)
    if "STALL" in doc.text:
        print("stalled", file=sys.stderr, flush=True)
        for _ in range(60_000):
            time.sleep(0.01)
    relations = [
        SpatialRelation(
            trajector=doc[word.i - 1 : word.i],
            spatial_indicator=doc[word.i : word.i + 1],
            landmark=doc[word.i + 1 : word.i + 2],
            score=SCORES[word.text],
            modality=Modality.COMMAND if doc[0].text == "Put" else None,
        )
        for word in doc[1:-1]
        if word.text in SCORES
    ]
    doc._.spatial_relations = relations
    spans = {(span.start, span.end, str(role)) for relation in relations for role, span in role_spans(relation)}
    doc.spans["sprl_roles"] = [Span(doc, *span) for span in sorted(spans)]
    return doc


if __name__ == "__main__":
    main()
