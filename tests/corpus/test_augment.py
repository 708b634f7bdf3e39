from pathlib import Path
from random import Random

import pytest

from spacy_sprl.core.schema import role_spans
from spacy_sprl.corpus.augment import Augmenter
from spacy_sprl.formats import plain
from spacy_sprl.text.editing import sentences

CORPUS = plain.read(Path(__file__).parents[2] / "assets" / "everyday" / "train" / "routes-1.sprl")


def letters(record, span):
    return "".join(filter(str.isalnum, record.text[slice(*span)].lower()))


def filled(record):
    return [[(role, letters(record, span)) for role, span in role_spans(relation)] for relation in record.relations]


@pytest.mark.parametrize("change", ["respace", "drop_punctuation", "recase", "wrap"])
def test_typography_changes_and_the_spans_keep_their_words(change):
    varied = list(map(getattr(Augmenter(CORPUS, Random(0)), change), CORPUS))
    assert sum(new.text != old.text for new, old in zip(varied, CORPUS, strict=True)) > 10
    assert list(map(filled, varied)) == list(map(filled, CORPUS))


def test_a_swapped_noun_takes_the_place_of_the_old_one_in_every_span():
    trip, other = plain.loads(
        "We walked to the old mill.\n- trajector: We | motion: walked | path: to the old mill | goal: the old mill\n\n"
        "She walked to a pond.\n- trajector: She | motion: walked | path: to a pond | goal: a pond\n"
    )
    swapped = Augmenter([other], Random(0)).swap_nouns(trip, chance=1)
    (relation,) = swapped.relations
    assert swapped.text == "We walked to a pond."
    assert [swapped.text[slice(*span)] for span in (*relation.paths, relation.goal)] == ["to a pond", "a pond"]


def test_mirroring_changes_the_word_and_the_field_but_not_the_verb():
    written = (
        "We left the bag on the {}.\n- trajector: the bag | indicator: on the {} | landmark: ? | orientation: {}\n"
    )
    (left,), (right,) = (plain.loads(written.format(side, side, side.upper())) for side in ("left", "right"))
    mirrored = Augmenter([], Random(0)).mirror(left)
    assert (mirrored.text, mirrored.relations, mirrored.spans) == (right.text, right.relations, right.spans)


def test_sentences_stay_together_where_a_relation_crosses():
    (record,) = plain.loads(
        "It rained. We saw a hut. Behind was a pond.\n- trajector: a pond | indicator: Behind | landmark: a hut\n"
    )
    first, second = sentences(record)
    assert (first.text, first.relations) == ("It rained.", [])
    assert filled(second) == filled(record)
