"""How well the second, blind labelling of a sample agrees with the everyday corpus."""

from pathlib import Path

import srsly

from spacy_sprl.formats.folder import read_records
from spacy_sprl.scoring import score_records

EVERYDAY = Path(__file__).parents[1] / "assets" / "everyday"

first = {record.text: record for split in ("train", "dev") for record in read_records(EVERYDAY / split)}
pairs = [(record, first[record.text]) for record in read_records(EVERYDAY / "second-labels.sprl")]
scores = score_records(pairs)
print(f"{len(pairs)} sentences")
print(srsly.yaml_dumps({"strict": scores["official"]["D_strict"], **scores["overlap"], **scores["meaning"]}))
