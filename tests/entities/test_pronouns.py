import numpy as np
from marked_text import linked, read

from spacy_sprl.entities import features


def test_a_chain_of_pronouns_reaches_its_noun():
    assert linked("a+ mug/o | it/o | it/s", {"a mug": 1}, {"it": 1}) == [["a mug", "it", "it"]]


def test_a_doubtful_pronoun_stays_unresolved():
    assert linked("a+ mug/o | a+ pan/o | a+ pot/o | it/o", {"a mug": 0.34, "a pan": 0.33, "a pot": 0.33}) == []


def test_a_pronoun_may_stand_for_nothing():
    assert linked("a+ mug/o | it/s rains", {None: 0.9, "a mug": 0.1}) == []


def test_mentions_of_one_thing_pool_their_probability():
    ranking = {"a mug": 0.3, "the mug": 0.3, "a pan": 0.4}
    assert linked("a+ mug/o | the+ mug/o | a+ pan/o | it/o", ranking) == [["a mug", "the mug", "it"]]


def test_a_plural_is_in_each_members_cluster():
    marked = "Mary/sF and Dan/cM left | they/s ran"
    assert linked(marked, {"Mary and Dan": 1}) == [["Mary", "they"], ["Dan", "they"]]
    assert linked("Mary/sF met Dan/oM | they/s ran", {"Mary met Dan": 1}) == [["Mary", "they"], ["Dan", "they"]]


def test_a_pronoun_is_not_the_thing_that_is_in_it():
    relations = [{"trajector": (3, 5), "spatial_indicator": 5, "landmark": 6}]
    ranking = {"a spoon": 0.7, "a bowl": 0.3}
    assert linked("a+ bowl/o with a+ spoon/p in it/p", ranking, relations=relations) == [["a bowl", "it"]]


def test_he_is_seldom_she():
    marked = "Kim/sF saw Lee/oM | she/s | he/s"
    assert linked(marked, {"Kim": 1}, {"Kim": 0.6, "Lee": 0.4}) == [["Kim", "she"], ["Lee", "he"]]


def test_owners_tell_their_things_apart():
    marked = "Tom/sM has his+ hat/o | Bill/sM has his+ hat/o | it/s | his+ hat/s"
    clusters = linked(marked, {"Tom": 1}, {"Bill": 1}, {"his hat": 1}, {"Bill": 1})
    assert ["his hat", "it", "his hat"] in clusters
    assert sum(cluster.count("his hat") for cluster in clusters) == 2


def test_i_is_the_narrator_or_the_speaker():
    marked = "I/s sat | ¶“ I/s left , ” said Carla/sF | ¶“ I/s too ” | ¶I/s rose"
    assert linked(marked) == [["I", "I"], ["I", "Carla"]]
    assert linked("I/s sat | ¶“ I/s left , ” I/s said") == [["I", "I", "I"]]


def test_we_is_a_group_that_was_just_named():
    assert linked("Dan/sM and I/c left | we/s ran") == [["Dan", "we"], ["I", "we"]]
    assert linked("I/s left | we/s ran | we/s sat") == [["we", "we"]]


def test_candidates_agree_with_the_pronoun_and_are_bounded():
    text = read(" | ".join(["a+ mug/o"] * 40 + ["Tom/sM", "he/s", "it/s"]))
    ((grid, rows),) = features.choices(text)
    assert grid[0].tolist() == [41, 40, *[-1] * (features.CANDIDATES - 1)]
    assert grid[1].tolist() == [42, *range(40, 40 - features.CANDIDATES, -1)]
    assert rows.shape == ((grid >= 0).sum(), features.WIDTH)
    assert np.isfinite(rows).all()
