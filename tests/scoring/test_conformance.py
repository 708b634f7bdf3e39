import pytest

from spacy_sprl.core.schema import Role
from spacy_sprl.formats import semeval
from spacy_sprl.scoring import score_records

pytestmark = pytest.mark.filterwarnings("ignore::spacy_sprl.core.errors.DataWarning")
RELATIONS = ("B", "B_strict", "D", "D_strict", "E", "E_strict")
# The roles, B and IAPR D come from the organisers' program, and the rest from a second implementation.
TABLE = [
    ("iapr", "IAPR TC-12", (0.784, 0.829, 0.946, None, None, None, None), (0.706, 0.56, 0.705, 0.56, 0.687, 0.55)),
    (
        "confluence",
        "ConfluenceProject",
        (0.712, 0.708, 0.649, 0.798, 0.765, 0.618, 0.793),
        (0.623, 0.542, 0.542, 0.396, 0.522, 0.380),
    ),
]


@pytest.mark.parametrize(("system", "corpus", "roles", "relations"), TABLE, ids=["iapr", "confluence"])
def test_official_reproduces_the_conformance_table(corpora, system, corpus, roles, relations):
    outputs = corpora.parent / "scoring" / "system" / system
    if not outputs.is_dir():
        pytest.skip("The conformance files are absent: they belong in scoring/system beside the SPRL_DATA folder.")
    golds = sorted((corpora / "sprl2013" / corpus / "gold").glob("*.xml"))
    scores = score_records((semeval.read(outputs / gold.name), semeval.read(gold)) for gold in golds)["official"]
    expected = {name: f1 for name, f1 in zip((*Role, *RELATIONS), (*roles, *relations), strict=True) if f1}
    assert {name: round(scores[name]["f"], 3) for name in expected} == expected
