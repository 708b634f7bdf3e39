import re

from spacy_sprl.scoring import score_records
from spacy_sprl.training.evaluate import summary


def word_ends(line):
    return [match.end() for match in re.finditer(r"\S+", line)]


def test_scores_stand_under_their_corpus_however_long_its_name(tiny_records):
    scores = score_records([(record, record) for record in tiny_records])
    names = ["iapr", "meanings-test", "a-corpus-with-a-longer-name", "msprl"]
    header, *_, relations = summary(dict.fromkeys(names, scores)).splitlines()
    assert header.split() == names
    assert relations.split()[2:] == ["1.000"] * len(names)
    assert word_ends(relations)[2:] == word_ends(header)
