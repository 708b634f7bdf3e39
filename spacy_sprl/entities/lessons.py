"""What each of the linker's networks learns from a labelled Doc, and the gradient for it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model

from ..annotation.mentions import stored_entities
from ..decoding.spans import sigmoid
from .features import choices
from .gold import BEINGS_KEY, PHRASES_KEY, Gold, SpanFinder
from .lexicon import PRONOUNS, RANKED, Kind, Sort
from .mentions import FUNCTION_COLUMNS, FUNCTIONS, HEAD, JOINS, PLURAL, PROPER, TAG_WIDTH, Mention
from .network import in_grid, softmax
from .passage import Passage, plain
from .reading import Sorted, Tagged

_COLUMNS = {"plural": PLURAL, "proper": PROPER} | dict(zip(FUNCTIONS, FUNCTION_COLUMNS, strict=True))
_SORTS: dict[Kind | str | None, set[Sort]] = {
    Kind.HE: {Sort.MALE},
    Kind.SHE: {Sort.FEMALE},
    Kind.IT: {Sort.THING, Sort.PLACE},
    Kind.THERE: {Sort.THING, Sort.PLACE},
    Kind.THEY: {Sort.PEOPLE, Sort.THING, Sort.PLACE},
    "PERSON": {Sort.MALE, Sort.FEMALE, Sort.PEOPLE},
    "PLACE": {Sort.PLACE},
    None: {Sort.THING},
}


class Lesson(NamedTuple):
    inputs: np.ndarray
    truth: np.ndarray
    counts: np.ndarray  # of the same shape: which outputs there are, or which are labelled


def tag_lessons(passage: Passage, inputs: np.ndarray, reference: Doc) -> Iterator[Lesson]:
    if PHRASES_KEY not in reference.spans or not len(inputs):
        return
    truth = np.zeros((len(inputs), TAG_WIDTH), np.float32)
    counts = np.zeros_like(truth)
    counts[:, [HEAD, JOINS]] = 1
    for span in reference.spans[PHRASES_KEY]:
        if words := passage.words((span.start_char, span.end_char)):
            head = words[1] - 1
            truth[words[0] : head, JOINS] = counts[head] = 1
            truth[head, [HEAD, *(_COLUMNS[word] for word in span.label_.split())]] = 1
    yield Lesson(inputs, truth, counts)


def sort_lessons(text: Tagged, reference: Doc) -> Iterator[Lesson]:
    """One for each noun phrase whose label or pronouns rule some sort out."""
    passage, clusters = text.passage, stored_entities(reference)
    gold = Gold(passage.text, clusters)
    called = defaultdict(list)
    for number, cluster in enumerate(clusters):
        for span in cluster:
            if len(gold.numbers[span]) == 1 and (kind := PRONOUNS.get(plain(passage.text[slice(*span)]))) in RANKED:
                called[number].append(kind)
    beings = {(span.start_char, span.end_char): span.label_ for span in reference.spans.get(BEINGS_KEY, ())}
    finder = SpanFinder(passage.text, beings)
    for noun, inputs in zip(text.nouns(), text.sorter_inputs(), strict=True):
        span, sorts = _offsets(passage, noun), set(Sort)
        if BEINGS_KEY in reference.spans:
            found = finder.find(span)
            sorts &= _SORTS[beings[found] if found else None]
        if kinds := [kind for number in gold.entities(span) for kind in called[number]]:
            sorts &= _SORTS[max(sorted(set(kinds)), key=kinds.count)]
        if 0 < len(sorts) < len(Sort):
            yield Lesson(inputs[None], np.array([[sort in sorts for sort in Sort]]), np.ones((1, len(Sort)), bool))


def rank_lessons(text: Sorted, reference: Doc) -> Iterator[Lesson]:
    """One for each labelled pronoun that has no antecedent, or has one among its candidates."""
    passage, clusters = text.passage, stored_entities(reference)
    gold = Gold(passage.text, clusters)
    entities: list[frozenset[int]] = []
    for mention in text.mentions:
        found = gold.entities(_offsets(passage, mention), whole=mention.kind is Kind.LIST)
        if mention.kind is Kind.PAIR or (mention.members and not found):
            members = [entities[member.number] for member in mention.members]
            found = frozenset().union(*members) if all(members) and len(set(members)) > 1 else frozenset()
        entities.append((mention.describes and entities[mention.describes.number]) or found)
    # An unlabelled pronoun may well be the antecedent, so it counts neither for nor against.
    unknown = [mention.kind in RANKED and not found for mention, found in zip(text.mentions, entities, strict=True)]
    for grid, features in choices(text):
        rows = np.split(features, np.cumsum((grid >= 0).sum(axis=1))[:-1])
        for candidates, inputs in zip(grid.tolist(), rows, strict=True):
            pronoun = candidates[0]
            if not (own := entities[pronoun]):
                continue
            truth = np.array([number >= 0 and entities[number] == own for number in candidates])
            start = passage.starts[text.mentions[pronoun].head]
            truth[0] = not truth[1:].any() and all(clusters[number][0][0] >= start for number in own)
            counts = np.array([number >= 0 and not unknown[number] for number in candidates])
            if truth.any():
                yield Lesson(inputs[counts[: len(inputs)]], truth[None], counts[None])


def learn(model: Model, part: str, lessons: list[Lesson]) -> float:
    """Add the gradient of the lessons' mean cross-entropy to the "tagger", "sorter" or "ranker". Returns the loss."""
    if not lessons:
        return 0.0
    network = model.get_ref(part)
    inputs, truths, counts = map(list, zip(*lessons, strict=True))
    truth, counted = np.concatenate(truths), np.concatenate(counts)
    if part == "tagger":
        outputs, backprop = network.begin_update(inputs)
        gradient = (sigmoid(np.concatenate(outputs)) - truth) * counted
        backprop(np.split(gradient / len(truth), np.cumsum([len(rows) for rows in inputs])[:-1]))
    else:
        scores, backprop = network.begin_update(np.concatenate(inputs))
        gradient = any_of_gradient(in_grid(scores.reshape(-1, 1), counted), truth)
        backprop((gradient[counted] / len(truth)).reshape(scores.shape))
    return float(np.square(gradient).sum())


def any_of_gradient(logits: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The gradient of minus the log of each row's total probability of its right answers."""
    return softmax(logits) - softmax(np.where(right, logits, -np.inf))


def _offsets(passage: Passage, mention: Mention) -> tuple[int, int]:
    return passage.offsets((mention.first, mention.end))
