from spacy_sprl.core.schema import Role
from spacy_sprl.unitor.candidates import Candidate, Shape, combine, cross_product, pooled, select
from spacy_sprl.unitor.sentences import Mention
from spacy_sprl.unitor.trees import grct

MAN = Mention(Role.TRAJECTOR, 0, 2)
ON, ON_AGAIN = Mention(Role.SPATIAL_INDICATOR, 4, 5), Mention(Role.SPATIAL_INDICATOR, 9, 10)
CHAIR, PHONE = Mention(Role.LANDMARK, 5, 7), Mention(Role.LANDMARK, 10, 12)


def candidate(*mentions, implicit=()):
    return Candidate(tuple(sorted(mentions)), implicit)


def bracketed(tree):
    if not tree.children:
        return f"{tree.lemma or ''}{tree.label}"
    return f"({tree.label} {' '.join(map(bracketed, tree.children))})"


def test_roles_mark_their_heads_and_the_rest_is_pruned(sentence):
    assert bracketed(grct(sentence, candidate(MAN, ON, CHAIR))) == (
        "(sentence (ROOT (nsubj-TRAJECTOR (det (DT a::d)) (NN man::n)) "
        "(prep-SPATIAL_INDICATOR (IN on::i) (pobj-LANDMARK (det (DT a::d)) (NN chair::n)))))"
    )


def test_the_way_to_a_far_role_stays_without_its_words(sentence):
    assert bracketed(grct(sentence, candidate(MAN, ON_AGAIN, PHONE))) == (
        "(sentence (ROOT (nsubj-TRAJECTOR (det (DT a::d)) (NN man::n)) "
        "(conj (prep-SPATIAL_INDICATOR (IN on::i) (pobj-LANDMARK (det (DT the::d)) (NN phone::n))))))"
    )


def test_an_implicit_role_is_a_leaf(sentence):
    assert bracketed(grct(sentence, candidate(MAN, ON, implicit=(Role.LANDMARK,)))) == (
        "(sentence (ROOT (nsubj-TRAJECTOR (det (DT a::d)) (NN man::n)) (prep-SPATIAL_INDICATOR (IN on::i))) "
        "implicit-LANDMARK)"
    )


def test_candidates_obey_the_papers_constraints():
    bare = candidate(MAN, ON, implicit=(Role.LANDMARK,))
    shapes = [candidate(MAN, ON, CHAIR).shape, bare.shape]
    assert set(combine([[ON, MAN, CHAIR, PHONE]], shapes)) == {
        candidate(MAN, ON, CHAIR),
        candidate(MAN, ON, PHONE),
        bare,
    }
    assert combine([[ON, CHAIR]], shapes) == []
    assert combine([[ON, MAN, MAN._replace(role=Role.LANDMARK)]], shapes) == [bare]


def test_pooling_offers_every_indicator_every_role():
    frames = pooled([[ON, MAN, CHAIR], [ON_AGAIN, PHONE]])
    assert set(cross_product(frames)) == {candidate(MAN, on, it) for on in (ON, ON_AGAIN) for it in (CHAIR, PHONE)}


def test_a_motion_takes_several_paths():
    went, here, there = Mention(Role.MOTION_INDICATOR, 2, 3), Mention(Role.PATH, 3, 5), Mention(Role.PATH, 5, 7)
    whole = candidate(MAN, went, here, there)
    assert combine([[went, MAN, here, there]], [Shape(whole.shape.roles)]) == [whole]
    assert cross_product([[went, here, there]]) == [candidate(went, here, there, implicit=(Role.TRAJECTOR,))]


def test_one_reading_of_a_relation_is_kept_and_each_other_landmark():
    readings = [candidate(MAN, ON, implicit=(Role.LANDMARK,)), candidate(MAN, ON, CHAIR), candidate(MAN, ON, PHONE)]
    assert select(readings, [0.5, 0.9, 0.1], threshold=0, role_bonus=0) == [1, 2]
    assert select(readings, [0.5, 0.9, 0.1], threshold=0.2, role_bonus=0) == [1]
    assert select(readings, [1.0, 0.9, 0.1], threshold=0, role_bonus=0) == [0]
    assert select(readings, [1.0, 0.9, -0.1], threshold=0, role_bonus=0.5) == [1]
