"""Links the mentions of the things in relations across a text."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..annotation.contents import contents, replace_clusters
from ..annotation.storage import stored_relations
from ..core.records import Cluster, Offsets
from ..decoding.spans import sigmoid
from ..entities import lessons, network
from ..entities.clusters import adopted_clusters, linked_clusters
from ..entities.features import choices
from ..entities.lexicon import Sort
from ..entities.mentions import find_mentions
from ..entities.passage import SPELLING_WIDTH, Passage
from ..entities.pronouns import Ranking, resolve
from ..entities.reading import Sorted, Tagged
from .slots import ENCODINGS, Reading, windows_after
from .stage import Stage

_SAMPLE_DOCS = 400
_WORDS_AT_ONCE = 2000
_WEAKEST_CANDIDATE = 0.005


class Words(NamedTuple):
    """A Doc's words, and a row for each: its reduced vector, then its spelling."""

    passage: Passage
    inputs: np.ndarray


class EntityLinker(TrainablePipe):
    """Reads the relations and the word vectors, and sets `doc._.spatial_entities`."""

    pipe = Stage.pipe  # its batches bound the word vectors that are alive at once

    def __init__(self, vocab: Vocab, model: Model, name: str, *, threshold: float, clusters_prefix: str | None) -> None:
        if not 0 <= threshold <= 1:
            raise ValueError(f"threshold must be from 0 to 1, not {threshold}.")
        super().__init__(vocab, model, name, first_names={})
        self.threshold = threshold
        self.clusters_prefix = clusters_prefix

    def predict(self, docs: Iterable[Doc]) -> list[list[Cluster]]:
        docs = list(docs)
        wanted = [doc for doc in docs if stored_relations(doc)]
        texts = self.tagged(wanted, [self.words(doc) for doc in wanted])
        found = {}
        for doc, text in zip(wanted, texts, strict=True):
            given = self._given_clusters(doc)
            found[id(doc)] = adopted_clusters(text, given) if given else self.link(self.sorted(text))
        return [found.get(id(doc), []) for doc in docs]

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Cluster]]) -> None:
        for doc, clusters in zip(docs, scores, strict=True):
            replace_clusters(doc, clusters)

    def words(self, doc: Doc) -> Words:
        reducer = self.model.get_ref("reducer")
        if not reducer.has_param("W"):
            raise ValueError(f"'{self.name}' has no weights. Use spacy_sprl.add_to(nlp) to add the trained components.")
        passage = Passage.of(found.text if (found := contents(doc)) else doc.text, self._windows(doc))
        inputs = np.empty((len(passage.forms), network.REDUCED_WIDTH + SPELLING_WIDTH), np.float32)
        inputs[:, network.REDUCED_WIDTH :] = passage.spellings()
        done = 0
        for block in self._vectors(doc):
            if block.shape[1] != reducer.get_dim("nI"):
                raise ValueError(f"'{self.name}' was trained on another encoder. Take both from the same pipeline.")
            inputs[done : done + len(block), : network.REDUCED_WIDTH] = reducer.predict(block)
            done += len(block)
        return Words(passage, inputs)

    def tagged(self, docs: list[Doc], words: list[Words]) -> list[Tagged]:
        """Each Doc's mentions."""
        texts = []
        for doc, (passage, inputs), tags in zip(docs, words, self._tags([rows for _, rows in words]), strict=True):
            mentions = find_mentions(passage, tags, stored_relations(doc), self.cfg["first_names"])
            texts.append(Tagged(passage, inputs[:, : network.REDUCED_WIDTH], tags, mentions))
        return texts

    def sorted(self, text: Tagged) -> Sorted:
        """The same with each noun phrase judged a person, a thing or a place, and linked to others by its words."""
        inputs = text.sorter_inputs()
        logits = self.model.get_ref("sorter").predict(inputs) if len(inputs) else np.zeros((0, len(Sort)))
        return Sorted.of(text, network.softmax(logits))

    def link(self, text: Sorted) -> list[Cluster]:
        rankings: dict[int, Ranking] = {}
        for grid, features in choices(text):
            scores = network.in_grid(self.model.get_ref("ranker").predict(features), grid >= 0)
            for row, probabilities in zip(grid.tolist(), network.softmax(scores).tolist(), strict=True):
                rankings[row[0]] = [
                    pair for pair in zip(row, probabilities, strict=True) if pair[1] > _WEAKEST_CANDIDATE
                ]
        return linked_clusters(text, resolve(text, rankings, self.threshold))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        first_names: Mapping[str, str] | None = None,
    ) -> None:
        """`first_names` gives "MALE" or "FEMALE" for names whose gender the encoder may not know."""
        sample: list[np.ndarray] = []
        for example in islice(get_examples(), _SAMPLE_DOCS):
            doc = example.predicted
            if doc not in ENCODINGS and nlp:
                doc = nlp(doc.text, disable=nlp.pipe_names[nlp.pipe_names.index(self.name) :])
            sample += self._vectors(doc)
        if not sample:
            raise ValueError(f"'{self.name}' needs examples to be initialized. To use it, call spacy_sprl.add_to(nlp).")
        network.initialize(self.model, np.concatenate(sample))
        self.cfg["first_names"] = {name.lower(): int(Sort[gender]) for name, gender in (first_names or {}).items()}

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """The earlier components must have annotated each `example.predicted`. No gradient reaches the encoder."""
        losses = {} if losses is None else losses
        examples = list(examples)
        validate_examples(examples, "EntityLinker.update")
        docs = [example.predicted for example in examples]
        words = [self.words(doc) for doc in docs]
        batches: dict[str, list[lessons.Lesson]] = {"tagger": [], "sorter": [], "ranker": []}
        for example, read, text in zip(examples, words, self.tagged(docs, words), strict=True):
            batches["tagger"] += lessons.tag_lessons(*read, example.reference)
            batches["sorter"] += lessons.sort_lessons(text, example.reference)
            batches["ranker"] += lessons.rank_lessons(self.sorted(text), example.reference)
        loss = sum(lessons.learn(self.model, part, batch) for part, batch in batches.items())
        losses[self.name] = losses.get(self.name, 0.0) + loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def _windows(self, doc: Doc) -> list[Reading]:
        if doc not in ENCODINGS and stored_relations(doc):
            raise ValueError(
                f"'{self.name}' needs the word vectors, but they are gone. It must come after 'sprl_relations', which "
                "must have keep_vectors = true, and before 'sprl_cleanup'."
            )
        return windows_after("sprl_encoder", doc, self.name)

    def _vectors(self, doc: Doc) -> Iterator[np.ndarray]:
        """The encoder's vectors in blocks, so that a long Doc's are never copied whole."""
        block: list[np.ndarray] = []
        size = 0
        for window in self._windows(doc):
            block.append(window.vectors[window.owned.start : window.owned.stop])
            size += len(window.owned)
            if size >= _WORDS_AT_ONCE:
                yield np.concatenate(block)
                block, size = [], 0
        if block:
            yield np.concatenate(block)

    def _tags(self, inputs: list[np.ndarray]) -> list[np.ndarray]:
        """Short Docs go through the tagger together, and a long one in overlapping pieces."""
        short = [rows for rows in inputs if 0 < len(rows) <= _WORDS_AT_ONCE]
        together = iter(self.model.predict(short) if short else ())
        return [sigmoid(next(together) if 0 < len(rows) <= _WORDS_AT_ONCE else self._long(rows)) for rows in inputs]

    def _long(self, rows: np.ndarray) -> np.ndarray:
        margin = self.model.get_ref("tagger").attrs["pad"]
        pieces = [np.zeros((0, network.TAG_WIDTH), np.float32)]
        for start in range(0, len(rows), _WORDS_AT_ONCE):
            before = min(start, margin)
            (logits,) = self.model.predict([rows[start - before : start + _WORDS_AT_ONCE + margin]])
            pieces.append(logits[before : before + _WORDS_AT_ONCE])
        return np.concatenate(pieces)

    def _given_clusters(self, doc: Doc) -> list[list[Offsets]]:
        return [
            [(span.start_char, span.end_char) for span in group]
            for key, group in doc.spans.items()
            if self.clusters_prefix and key.startswith(self.clusters_prefix)
        ]
