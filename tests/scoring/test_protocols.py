from dataclasses import replace

import pytest
import spacy
from spacy.training import Example

from spacy_sprl.annotation.conversion import record_to_doc
from spacy_sprl.core.errors import DataError
from spacy_sprl.core.records import Record, RelationRecord, SpanRecord
from spacy_sprl.formats import plain
from spacy_sprl.scoring import bootstrap_interval, score_records
from spacy_sprl.scoring.examples import score_examples

TEXT = "The cat on a mat ran from home to school."
ON = "trajector: The cat | indicator: on | landmark: a mat"
RAN = "trajector: The cat | motion: ran | path: from home | path: to school"


def record(*lines):
    return plain.loads("\n- ".join([TEXT, *lines]))[0]


def score(*pairs):
    return score_records((record(*predicted), record(*gold)) for predicted, gold in pairs)


@pytest.mark.parametrize(
    ("predicted", "gold", "relaxed", "strict", "exact", "overlap"),
    [
        (ON, ON, 1, 1, 1, 1),
        (ON.replace("The cat", "cat"), ON, 1, 0, 0, 1),
        (ON.replace("The cat", "@0:8"), ON, 1, 0, 1, 1),
        (ON.replace("The cat", "@0:4"), ON.replace("The cat", "cat"), 1, 0, 0, 0),
        (ON.replace("The cat", "The"), ON.replace("The cat", "cat"), 0, 0, 0, 0),
        ("trajector: a mat | indicator: on | landmark: The cat", ON, 1, 1, 0, 0),
        (RAN.replace("path: from home", ""), RAN, 1, 1, 0, 0),
        ("trajector: ? | motion: ran", "trajector: ? | motion: ran", 1, 1, 1, 1),
        ("trajector: ? | motion: ran", "motion: ran", 0, 0, 0, 0),
        ("trajector: ? | motion: ran", "trajector: The cat | motion: ran", 0, 0, 0, 0),
    ],
    ids="same cut spaced touching apart swapped one-path implicit implicit-absent implicit-said".split(),  # noqa: SIM905
)
def test_what_each_protocol_forgives(predicted, gold, relaxed, strict, exact, overlap):
    scores = score(([predicted], [gold]))
    found = scores["official"]["D"], scores["official"]["D_strict"], scores["exact"]["D"]
    assert [prf["f"] for prf in (*found, scores["overlap"]["relations"])] == [relaxed, strict, exact, overlap]


@pytest.mark.parametrize("protocol", ["official", "exact"])
@pytest.mark.parametrize(("extra", "expected"), [("distance: home", [1, 0, 0]), ("type: DISTANCE", [1, 1, 0])])
def test_each_task_compares_its_own_slots(protocol, extra, expected):
    scores = score(([f"{ON} | {extra}"], [ON]))[protocol]
    assert [scores[task]["f"] for task in "BDE"] == expected


def test_a_gold_relation_is_matched_once():
    assert score(([ON, ON.replace("The cat", "cat")], [ON]))["official"]["B"] == {"p": 0.5, "r": 1, "f": 2 / 3}


def test_a_pathless_prediction_still_matches_after_meeting_several_paths():
    pathless = "trajector: The cat | motion: ran"
    assert score(([pathless], [RAN, pathless]))["official"]["D"]["p"] == 1


def test_identities_are_not_scored_by_the_task():
    scores = score(([ON], [ON, "trajector: home | indicator: to | landmark: school | rcc8: EQ"]))
    assert (scores["official"]["B"]["r"], scores["exact"]["B"]["r"], scores["overlap"]["relations"]["r"]) == (1, 1, 0.5)


def test_roles_count_characters_officially_and_spans_exactly():
    nested = [SpanRecord("TRAJECTOR", 0, 7), SpanRecord("TRAJECTOR", 4, 7), SpanRecord("TRAJECTOR", -1, -1)]
    scores = score_records([(Record(TEXT, nested[:1]), Record(TEXT, nested))])
    assert (scores["official"]["TRAJECTOR"]["r"], scores["official"]["A"]["r"]) == (0.7, 0.7)
    assert scores["exact"]["TRAJECTOR"]["r"] == 0.5
    assert scores["official"]["PATH"] is None


def test_everyday_shares():
    overlap = score(([], []), ([ON], []), ([RAN.replace("The cat", "a mat")], [RAN]))["overlap"]
    assert (overlap["non_spatial"], overlap["motions"], overlap["things_moved"]) == (0.5, 1, 0)


def test_a_value_where_there_should_be_none_is_wrong():
    meaning = score(
        ([f"{RAN} | goal: school | bearing: 0 | meters: 1609"], [f"{RAN} | goal: school | meters: 1609.344"]),
        ([f"{RAN} | goal: home | negated"], [f"{RAN} | goal: school | negated"]),
        ([RAN], [f"{RAN} | negated"]),
    )["meaning"]
    assert [meaning[name] for name in ("goal", "goal_cases", "bearing", "meters", "via")] == [0.5, 2, 0, 1, None]
    assert meaning["negated"] == {"p": 1, "r": 0.5, "f": 2 / 3}


def test_always_answering_the_commonest_class_scores_the_majority_figure():
    meaning = score(*(([f"{ON} | rcc8: EC"], [f"{ON} | rcc8: {gold}"]) for gold in ("EC", "EC", "DC")))["meaning"]
    assert (meaning["rcc8"], meaning["rcc8_majority"], meaning["rcc8_accuracy"]) == pytest.approx((0.4, 0.4, 2 / 3))


def test_unlabelled_fields_are_not_scored():
    gold = record(ON)
    gold.relations[0] = replace(gold.relations[0], unlabelled=frozenset(["rcc8"]))
    assert score_records([(record(f"{ON} | rcc8: EC"), gold)])["meaning"]["rcc8_cases"] == 0


def test_examples_are_scored_against_what_conversion_dropped():
    gold = record(ON)
    gold.relations.append(RelationRecord(trajector=(26, 30), landmark=(34, 40)))
    predicted, reference = (record_to_doc(each, spacy.blank("en"))[0] for each in (record(ON), gold))
    assert len(reference._.spatial_relations) == 1
    scores = score_examples([Example(predicted, reference)])
    assert (scores["sprl_b_p"], scores["sprl_b_r"], scores["sprl_exact_e_r"]) == (1, 0.5, 0.5)


def test_texts_that_differ_in_length_are_refused():
    with pytest.raises(DataError, match="ours.xml has a text of 3 characters and gold.xml"):
        score_records([(Record("abc", name="ours.xml"), Record("abcd", name="gold.xml"))])


def test_the_bootstrap_interval_matches_the_binomial_one():
    pairs = [(record(ON), record(ON)), (record(RAN), record(ON))] * 50
    assert bootstrap_interval(pairs, "B") == pytest.approx((0.402, 0.598), abs=0.015)
    assert bootstrap_interval(pairs[:1], "B") is None


def test_modality_is_scored_by_class_where_gold_has_one():
    def pair(*modalities):
        return tuple(
            Record("in", relations=[RelationRecord(spatial_indicator=(0, 2), modality=value)]) for value in modalities
        )

    pairs = [pair("ACTUAL", "ACTUAL"), pair("ACTUAL", "COMMAND"), pair("POSSIBLE", None)]
    meaning = score_records(pairs)["meaning"]
    assert (meaning["modality"], meaning["modality_cases"]) == (pytest.approx(1 / 3), 2)
