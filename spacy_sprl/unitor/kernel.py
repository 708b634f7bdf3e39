"""The Smoothed Partial Tree Kernel (Croce, Moschitti and Basili, 2011), normalised.

K(T₁, T₂) sums Δ over all pairs of nodes. For two leaves Δ = μλσ. Otherwise Δ = μσ(λ² + Σ λ^(d₁+d₂) Π Δ(children)),
over all pairs of equally long child subsequences, where d is the number of children that a subsequence stretches over.
σ is the Word Space cosine for lexemes of one part of speech, and for other nodes it is 1 if their labels are equal.

Trees share most of their subtrees, so a Forest stores each distinct one once, and Δ is computed once for it.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numba import config, njit
from spacy.strings import get_string_id

from .trees import Tree

Embed = Callable[[list[str]], np.ndarray]
_compiled = njit(cache=True, nogil=True, fastmath=True)


class _Nodes(NamedTuple):
    """Distinct subtrees, with children before their parents."""

    labels: np.ndarray
    child_bounds: np.ndarray
    children: np.ndarray
    lexemes: np.ndarray  # the row of `lemmas` and `vectors`, or -1 for a node that is no lexeme
    lemmas: np.ndarray
    vectors: np.ndarray
    roots: np.ndarray
    widest: int  # the most children of a node


class Forest:
    """Trees to compare others with. `embed` gives a unit or zero vector for each of a list of lemmas."""

    def __init__(self, trees: Sequence[Tree], embed: Embed, mu: float, lam: float) -> None:
        self._embed = embed
        self._decay = float(mu), float(lam)
        self._labels: dict[str, int] = {}
        self._nodes = _pack(trees, self._labels, embed)
        self._norms = _norms(self._nodes, *self._decay)

    def similarities(self, trees: Sequence[Tree], *, all_cores: bool = False) -> np.ndarray:
        """The normalised kernel, with a row for each of `trees` and a column for each tree of the forest."""
        nodes = _pack(trees, dict(self._labels), self._embed)
        norms = _norms(nodes, *self._decay), self._norms
        result = np.empty((len(trees), len(self._norms)), np.float32)
        threads = config.NUMBA_NUM_THREADS if all_cores else 1  # type: ignore[attr-defined]

        def fill(first: int) -> None:
            _fill_rows(result, np.arange(first, len(trees), threads), nodes, self._nodes, norms, *self._decay)

        # Numba's own threads would not survive the fork of nlp.pipe(n_process=2).
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(fill, range(threads)))
        return result


def _pack(trees: Sequence[Tree], labels: dict[str, int], embed: Embed) -> _Nodes:
    lemmas: dict[str, int] = {}
    nodes: dict[tuple[int, int, tuple[int, ...]], int] = {}

    def add(tree: Tree) -> int:
        lexeme = -1 if tree.lemma is None else lemmas.setdefault(tree.lemma, len(lemmas))
        node = labels.setdefault(tree.label, len(labels)), lexeme, tuple(map(add, tree.children))
        return nodes.setdefault(node, len(nodes))

    roots = [add(tree) for tree in trees]
    return _Nodes(
        labels=np.array([label for label, _, _ in nodes], np.int64),
        child_bounds=np.cumsum([0, *(len(children) for _, _, children in nodes)], dtype=np.int64),
        children=np.array([child for _, _, children in nodes for child in children], np.int64),
        lexemes=np.array([lexeme for _, lexeme, _ in nodes], np.int64),
        lemmas=np.array([get_string_id(lemma) for lemma in lemmas], np.uint64),
        vectors=embed(list(lemmas)),
        roots=np.array(roots, np.int64),
        widest=max((len(children) for _, _, children in nodes), default=0),
    )


@_compiled
def _fill_rows(
    result: np.ndarray,
    rows: np.ndarray,
    ours: _Nodes,
    theirs: _Nodes,
    norms: tuple[np.ndarray, np.ndarray],
    mu: float,
    lam: float,
) -> None:
    """Until they are normalised, the sums of large trees do not fit in 32 bits."""
    child_bounds, children = theirs.child_bounds, theirs.children
    ranks = np.empty(len(theirs.labels), np.int64)
    members, labels = _group_by_label(theirs, np.arange(len(ranks)), ranks)
    sums = np.empty(len(ranks))
    for row in rows:
        sums[:] = 0
        _add_deltas(sums, ours, _descendants(ours, ours.roots[row]), theirs, members, labels, ranks, mu, lam)
        for node in range(len(sums)):
            for at in range(child_bounds[node], child_bounds[node + 1]):
                sums[node] += sums[children[at]]
        result[row] = sums[theirs.roots] / (norms[0][row] * norms[1])


@_compiled
def _norms(nodes: _Nodes, mu: float, lam: float) -> np.ndarray:
    norms = np.empty(len(nodes.roots))
    ranks = np.empty(len(nodes.labels), np.int64)
    sums = np.empty(len(ranks))
    for number, root in enumerate(nodes.roots):
        tree = _descendants(nodes, root)
        members, labels = _group_by_label(nodes, np.unique(tree), ranks)
        sums[tree] = 0
        _add_deltas(sums, nodes, tree, nodes, members, labels, ranks, mu, lam)
        norms[number] = np.sqrt(sums[tree].sum())
    return norms


@_compiled
def _descendants(nodes: _Nodes, root: int) -> np.ndarray:
    """A tree's nodes in ascending order, each as often as it occurs."""
    found = [root]
    done = 0
    while done < len(found):
        for at in range(nodes.child_bounds[found[done]], nodes.child_bounds[found[done] + 1]):
            found.append(nodes.children[at])
        done += 1
    return np.sort(np.array(found))


@_compiled
def _group_by_label(nodes: _Nodes, chosen: np.ndarray, ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The chosen nodes sorted by label, and their labels. `ranks` gets each one's place in its group."""
    members = chosen[np.argsort(nodes.labels[chosen])]
    labels = nodes.labels[members]
    for at, node in enumerate(members):
        ranks[node] = ranks[members[at - 1]] + 1 if at and labels[at] == labels[at - 1] else 0
    return members, labels


@_compiled
def _add_deltas(
    sums: np.ndarray,
    ours: _Nodes,
    tree: np.ndarray,
    theirs: _Nodes,
    members: np.ndarray,
    member_labels: np.ndarray,
    ranks: np.ndarray,
    mu: float,
    lam: float,
) -> None:
    """Add Δ(n, m) to sums[m], for each node n of our tree and each of their members m. Other labels give 0."""
    their_labels, their_bounds, their_children = theirs.labels, theirs.child_bounds, theirs.children
    tree_labels = ours.labels[tree]
    firsts = np.searchsorted(member_labels, tree_labels)
    sizes = np.searchsorted(member_labels, tree_labels, side="right") - firsts
    starts = np.cumsum(sizes) - sizes
    deltas = np.empty(sizes.sum())  # at starts[place of n in the tree] + ranks[m]
    chains = np.empty(theirs.widest + 1)
    for place, node in enumerate(tree):
        children = np.searchsorted(tree, ours.children[ours.child_bounds[node] : ours.child_bounds[node + 1]])
        for rank in range(sizes[place]):
            other = members[firsts[place] + rank]
            first, width = their_bounds[other], their_bounds[other + 1] - their_bounds[other]
            if not len(children) and not width:
                delta = mu * lam * float(_sigma(ours, ours.lexemes[node], theirs, theirs.lexemes[other]))
            else:
                # chains[j] sums the subsequence pairs that end by their child j and the current one of ours,
                # decayed by the children skipped since.
                total = 0.0
                for j in range(width + 1):
                    chains[j] = 0
                for child in children:
                    diagonal = along = 0.0
                    for j in range(1, width + 1):
                        along *= lam
                        their_child = their_children[first + j - 1]
                        if their_labels[their_child] == tree_labels[child]:
                            ending_here = deltas[starts[child] + ranks[their_child]] * lam * lam * (1 + diagonal)
                            total += ending_here
                            along += ending_here
                        diagonal = chains[j]
                        chains[j] = lam * diagonal + along
                delta = mu * (lam * lam + total)
            deltas[starts[place] + rank] = delta
            sums[other] += delta


@njit(inline="always")
def _sigma(ours: _Nodes, one: int, theirs: _Nodes, other: int) -> np.float32:
    if one < 0 or other < 0:
        return np.float32(one == other)
    if ours.lemmas[one] == theirs.lemmas[other]:
        return np.float32(1)
    cosine = np.float32(0)
    for dimension in range(ours.vectors.shape[1]):
        cosine += ours.vectors[one, dimension] * theirs.vectors[other, dimension]
    return cosine
