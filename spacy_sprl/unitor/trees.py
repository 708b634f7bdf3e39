"""Grammatical Relation Centered Trees, marked with a candidate's roles and pruned as in section 3 of the paper."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from .candidates import Candidate
from .sentences import Sentence


class Tree(NamedTuple):
    """A lexeme is a leaf with a lemma, labelled with its part of speech."""

    label: str
    children: tuple["Tree", ...] = ()
    lemma: str | None = None

    @classmethod
    def from_data(cls, data: Sequence[Any]) -> "Tree":
        label, children, lemma = data
        return cls(label, tuple(map(cls.from_data, children)), lemma)


def grct(sentence: Sentence, candidate: Candidate) -> Tree:
    """Each word is a relation node, over its dependents and its tag; the tag is over its lexeme.

    A role marks the relation node of its head word. Only nodes with a word of some role under them are kept.
    """
    words = sentence.words
    marks: dict[int, str] = defaultdict(str)
    covered: set[int] = set()
    for role, start, end in candidate.mentions:
        covered.update(range(start, end))
        for at in range(start, end):
            if not start <= words[at].head < end:
                marks[at] += f"-{role}"
    dependents = defaultdict(set)
    for at in covered:
        while at >= 0:
            dependents[words[at].head].add(at)
            at = words[at].head

    def node(at: int) -> Tree:
        word = words[at]
        children = {dependent: node(dependent) for dependent in dependents[at]}
        if at in covered:
            children[at] = Tree(word.tag, (Tree(f"::{word.tag[:1].lower()}", lemma=word.lemma),))
        return Tree(word.relation + marks[at], tuple(children[place] for place in sorted(children)))

    implicit = [Tree(f"implicit-{role}") for role in candidate.implicit]
    return Tree("sentence", (*map(node, sorted(dependents[-1])), *implicit))
