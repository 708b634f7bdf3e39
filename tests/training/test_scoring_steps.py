import spacy

from spacy_sprl.formats import plain
from spacy_sprl.scoring import score_records
from spacy_sprl.training.disputes import disputed
from spacy_sprl.training.evaluate import offsets_right, summary

OFFSET = """2 km S of Moab, Utah
- trajector: ? | distance: 2 km | direction: S | indicator: of | landmark: {} | meters: {} | bearing: {}"""


def test_the_summary_has_a_row_for_each_corpus(tiny_records):
    scores = score_records([(record, record) for record in tiny_records])
    rows = summary({"iapr": scores, "real: news": scores}).strip().splitlines()[2:]
    assert [row.split()[:-6] for row in rows] == [["iapr"], ["real:", "news"]]
    assert rows[0].split()[1:] == ["1.000"] * 6


def test_an_offset_is_right_only_with_its_landmark_distance_and_bearing():
    readings = [("Moab", 2000, 180), ("Utah", 2000, 180), ("Moab", 200, 180), ("Moab", 2000, 0)]
    records = [plain.loads(OFFSET.format(*reading))[0] for reading in readings]
    assert offsets_right([(record, records[0]) for record in records]) == {"right": 1, "cases": 4}


def test_a_label_that_leaves_out_a_relation_is_disputed(trained, tiny_records):
    unlabelled = plain.loads("The inn is near the bridge.")
    assert disputed(spacy.load(trained), tiny_records + unlabelled) == unlabelled
