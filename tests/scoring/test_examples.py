import spacy
from spacy.cli.evaluate import evaluate
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_sprl.annotation.conversion import record_to_doc
from spacy_sprl.formats import plain
from spacy_sprl.scoring.examples import score_examples

(CUP,) = plain.loads("The cup is on the table.\n- trajector: The cup | indicator: on | landmark: the table")


def gold():
    return record_to_doc(CUP, spacy.blank("en"))[0]


def test_spacy_evaluate_prints_relation_scores_with_no_flag(tmp_path, capsys):
    DocBin(docs=[gold()]).to_disk(tmp_path / "gold.spacy")
    evaluate("en_sprl", tmp_path / "gold.spacy", silent=False)
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["SPAN", "F", "100.00"] in lines and ["relations", *["100.00"] * 3] in lines


def test_a_span_categorizer_keeps_its_own_scores():
    predicted = gold()
    predicted.spans["sc"] = []
    scores = score_examples([Example(predicted, gold())])
    assert scores["spans_sprl_f"] == 1 and not any(key.startswith("spans_sc") for key in scores)
