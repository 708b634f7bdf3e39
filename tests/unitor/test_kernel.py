"""The kernel's dynamic programme against its definition: list every fragment of both trees, and compare them all."""

import math
import random
from itertools import combinations, product

import numpy as np
import pytest

pytest.importorskip("numba")

from spacy_sprl.unitor.kernel import Forest
from spacy_sprl.unitor.sentences import MAX_WORDS
from spacy_sprl.unitor.trees import Tree

VECTORS = {"chair": [1, 0], "table": [0.8, 0.6], "phone": [-0.6, 0.8], "zorb": [0, 0], "quux": [0, 0]}


def embed(lemmas):
    return np.array([VECTORS[lemma] for lemma in lemmas], np.float32).reshape(len(lemmas), 2)


def nodes(tree):
    yield tree
    for child in tree.children:
        yield from nodes(child)


def fragments(tree, mu, lam):
    """The partial trees with this root, each with its share of the weight of a matching pair."""
    yield tree._replace(children=()), math.sqrt(mu) * (lam if tree.children else math.sqrt(lam))
    for count in range(1, len(tree.children) + 1):
        for places in combinations(range(len(tree.children)), count):
            for parts in product(*(list(fragments(tree.children[at], mu, lam)) for at in places)):
                children, weights = zip(*parts, strict=True)
                stretch = places[-1] - places[0] + 1
                yield tree._replace(children=children), math.sqrt(mu) * lam**stretch * math.prod(weights)


def likeness(one, other):
    if one.label != other.label or len(one.children) != len(other.children):
        return 0
    if one.lemma != other.lemma:
        return np.dot(VECTORS[one.lemma], VECTORS[other.lemma])
    return math.prod(map(likeness, one.children, other.children))


def enumerated_gram(trees, mu, lam):
    listed = [[fragment for node in nodes(tree) for fragment in fragments(node, mu, lam)] for tree in trees]
    gram = np.array(
        [
            [sum(u * v * likeness(a, b) for (a, u), (b, v) in product(ours, theirs)) for theirs in listed]
            for ours in listed
        ]
    )
    return gram / np.sqrt(np.outer(gram.diagonal(), gram.diagonal()))


def random_tree(chance, size):
    """Few labels, so that subtrees repeat and subsequences match in several ways."""
    if size == 1:
        return Tree(chance.choice(["::n", "::n", "::v"]), lemma=chance.choice(list(VECTORS)))
    cuts = sorted(chance.sample(range(1, size - 1), chance.randrange(min(size - 1, 4))))
    sizes = np.diff([0, *cuts, size - 1])
    return Tree(chance.choice("AAB"), tuple(random_tree(chance, int(part)) for part in sizes))


def random_trees(seed, count):
    chance = random.Random(seed)
    return [random_tree(chance, chance.randint(1, 8)) for _ in range(count)]


def noun(lemma):
    return Tree("NN", (Tree("::n", lemma=lemma),))


@pytest.mark.parametrize(("seed", "mu", "lam"), [(0, 0.4, 0.4), (1, 0.8, 0.6), (2, 0.5, 0.9), (3, 1, 1)])
def test_the_kernel_equals_fragment_enumeration(seed, mu, lam):
    twins = Tree("A", (noun("chair"), Tree("implicit"), noun("chair")))
    trees = [*random_trees(seed, 9), twins]
    expected = enumerated_gram(trees, mu, lam)
    assert np.count_nonzero(expected) > expected.size / 2
    assert Forest(trees, embed, mu, lam).similarities(trees) == pytest.approx(expected, abs=1e-5)
    unseen = Forest(trees[:3], embed, mu, lam).similarities(trees[3:])
    assert unseen == pytest.approx(expected[3:, :3], abs=1e-5)


def test_a_value_worked_by_hand():
    # With no decay, NN over a lexeme has three fragments: NN, the lexeme, and both. Two of them carry the cosine.
    similarities = Forest([noun("chair")], embed, 1, 1).similarities([noun("table"), noun("zorb")])
    assert similarities[:, 0] == pytest.approx([(1 + 2 * 0.8) / 3, 1 / 3])


def test_without_a_word_space_only_equal_lemmas_match():
    forest = Forest([noun("chair")], lambda lemmas: np.zeros((len(lemmas), 0), np.float32), 1, 1)
    assert forest.similarities([noun("chair"), noun("table")])[:, 0] == pytest.approx([1, 1 / 3])


def test_all_cores_give_the_same_positive_semidefinite_matrix():
    trees = random_trees(4, 41)
    forest = Forest(trees, embed, 0.8, 0.8)
    gram = forest.similarities(trees, all_cores=True)
    assert (gram == forest.similarities(trees)).all()
    assert np.linalg.eigvalsh(gram).min() > -1e-5


def test_the_widest_tree_of_a_sentence_does_not_overflow():
    wide = Tree("ROOT", (Tree("compound", (noun("chair"),)),) * MAX_WORDS)
    assert Forest([wide], embed, 1, 1).similarities([wide])[0, 0] == pytest.approx(1)
