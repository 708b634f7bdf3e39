"""How well two blind labellings of the same sentences agree, for the real-text test set and the everyday corpus."""

from pathlib import Path

import srsly

from spacy_sprl.corpus.convert import real_sentences
from spacy_sprl.formats.folder import read_records
from spacy_sprl.scoring import score_records

ASSETS = Path(__file__).parents[1] / "assets"
EVERYDAY = ASSETS / "everyday"

real = (real_sentences(ASSETS / "real" / f"blind-{name}", ASSETS / "downloads") for name in ("first", "second"))
everyday = (
    read_records(EVERYDAY / "train") + read_records(EVERYDAY / "dev"),
    read_records(EVERYDAY / "second-labels.sprl"),
)
for corpus, (first, second) in {"real text": real, "everyday": everyday}.items():
    by_text = {record.text: record for record in first}
    scores = score_records([(record, by_text[record.text]) for record in second])
    print(f"# {corpus}, {len(second)} sentences")
    print(srsly.yaml_dumps({"strict": scores["official"]["D_strict"], **scores["overlap"], **scores["meaning"]}))
