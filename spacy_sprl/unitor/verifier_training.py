"""Tune and fit the verifier. Gold relations are its positive examples, and wrong held-out candidates the negative."""

from collections.abc import Iterator
from itertools import product
from operator import itemgetter
from statistics import fmean
from typing import Any

import numpy as np
from sklearn.svm import SVC

from ..core.schema import GeneralType, Role
from .candidates import Candidate, combine, common_shapes, cross_product, pooled, select
from .examples import Examples
from .kernel import Embed, Forest
from .sentences import Frame
from .trees import grct
from .verifier import Verifier

_Machine = tuple[np.ndarray, float]  # a coefficient for every tree, and an intercept


def train_verifier(
    examples: Examples,
    frames: list[list[Frame]],
    embed: Embed,
    report: dict[str, Any],
    *,
    folds: int,
    max_negatives: int,
    mu: list[float],
    lam: list[float],
    c: list[float],
    threshold: list[float],
    role_bonus: list[float],
    type_c: list[float],
) -> Verifier:
    positives = [(example, relation) for example in examples for relation in example.relations if relation.is_positive]
    shapes = common_shapes(relation.candidate for _, relation in positives)
    by_sentence = [combine(found, shapes) for found in frames]
    candidates = [(example, one) for example, ones in zip(examples, by_sentence, strict=True) for one in ones]
    wrong = [(e, one) for e, one in candidates if not any(one.matches(gold.candidate) for gold in e.relations)]
    negatives = [wrong[at] for at in np.sort(np.random.default_rng(0).permutation(len(wrong))[:max_negatives])]
    labelled = [(example, relation.candidate) for example, relation in positives] + negatives
    is_positive = np.arange(len(labelled)) < len(positives)
    trees, candidate_trees = ([grct(e.sentence, one) for e, one in pairs] for pairs in (labelled, candidates))
    tree_folds, candidate_folds = (np.array([e.fold % folds for e, _ in pairs]) for pairs in (labelled, candidates))

    def trials() -> Iterator[tuple[dict[str, float], dict[str, float]]]:
        for one_mu, one_lam in product(mu, lam):
            forest = Forest(trees, embed, one_mu, one_lam)
            gram, to_candidates = (forest.similarities(rows, all_cores=True) for rows in (trees, candidate_trees))
            for one_c in c:
                margins = np.zeros(len(candidates))
                for fold in range(folds):
                    coefficients, intercept = _fit(gram, tree_folds != fold, is_positive, one_c)
                    margins[candidate_folds == fold] = to_candidates[candidate_folds == fold] @ coefficients + intercept
                for cut, bonus in product(threshold, role_bonus):
                    settings = {"mu": one_mu, "lam": one_lam, "c": one_c, "threshold": cut, "role_bonus": bonus}
                    yield settings, examples.relation_scores(_kept(by_sentence, margins, cut, bonus))

    best, scores = max(trials(), key=lambda trial: fmean(trial[1].values()))
    report["verifier"] = best | {
        "positives": len(positives),
        "negatives": len(negatives),
        "f1": scores,
        "f1_of_cross_product": examples.relation_scores(map(cross_product, frames)),
        "f1_of_pooled_cross_product": examples.relation_scores(map(cross_product, map(pooled, frames))),
    }

    gram = Forest(trees, embed, best["mu"], best["lam"]).similarities(trees, all_cores=True)
    # Every motion has the same type, so only static relations teach the types.
    gold_types = [None if r.candidate.filling(Role.MOTION_INDICATOR) else r.general_type for _, r in positives]
    types, machines = _train_types(gram, gold_types + [None] * len(negatives), tree_folds, type_c, report)
    machines.insert(0, _fit(gram, np.ones(len(trees), bool), is_positive, best["c"]))
    coefficients, intercepts = _stacked(machines)
    used = np.flatnonzero(coefficients.any(axis=1))
    chosen = {name: value for name, value in best.items() if name != "c"}
    support = [trees[at] for at in used]
    return Verifier(embed, shapes, support, types, coefficients[used], intercepts, **chosen)


def _train_types(
    gram: np.ndarray, gold: list[str | None], folds: np.ndarray, c: list[float], report: dict[str, Any]
) -> tuple[list[str], list[_Machine]]:
    """The general types, and an SVM for each against the rest, with the C of best held-out accuracy."""
    types = [str(name) for name in GeneralType if name in gold]
    if not types:
        return [], []
    answers = np.array([types.index(name) if name in types else -1 for name in gold])
    typed = answers >= 0

    def fit(chosen: np.ndarray, one_c: float) -> list[_Machine]:
        return [_fit(gram, chosen, answers == number, one_c) for number in range(len(types))]

    def accuracy(one_c: float) -> float:
        right = 0
        for held_out in (folds == fold for fold in set(folds)):
            coefficients, intercepts = _stacked(fit(typed & ~held_out, one_c))
            right += np.sum((gram[held_out] @ coefficients + intercepts).argmax(axis=1) == answers[held_out])
        return float(right / typed.sum())

    report["types"] = max(({"c": one_c, "accuracy": accuracy(one_c)} for one_c in c), key=itemgetter("accuracy"))
    return types, fit(typed, report["types"]["c"])


def _stacked(machines: list[_Machine]) -> tuple[np.ndarray, np.ndarray]:
    coefficients, intercepts = zip(*machines, strict=True)
    return np.stack(coefficients, axis=1), np.array(intercepts)


def _fit(gram: np.ndarray, chosen: np.ndarray, is_positive: np.ndarray, c: float) -> _Machine:
    """An SVM on the chosen trees."""
    rows = np.flatnonzero(chosen)
    coefficients = np.zeros(len(gram), np.float32)
    if len(set(is_positive[rows])) < 2:
        return coefficients, 1.0 if is_positive[rows].all() else -1.0
    machine = SVC(C=c, kernel="precomputed").fit(gram[np.ix_(rows, rows)], is_positive[rows])
    coefficients[rows[machine.support_]] = machine.dual_coef_[0]
    return coefficients, float(machine.intercept_[0])


def _kept(
    by_sentence: list[list[Candidate]], margins: np.ndarray, threshold: float, role_bonus: float
) -> Iterator[list[Candidate]]:
    parts = np.split(margins, np.cumsum([len(candidates) for candidates in by_sentence])[:-1])
    for candidates, part in zip(by_sentence, parts, strict=True):
        yield [candidates[at] for at in select(candidates, part, threshold, role_bonus)]
