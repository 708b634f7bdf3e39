"""Adds `sprl_entities` to a finished pipeline, and trains it on that pipeline's frozen encoder."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from random import Random

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Adam, Model, fix_random_seed

from ..annotation.anchored import covering
from ..annotation.contents import replace_clusters
from ..core.errors import DataError
from ..core.records import Offsets
from ..corpus import coreference
from ..corpus.coreference import Linked
from ..entities.gold import BEINGS_KEY, PHRASES_KEY
from ..entities.lessons import Lesson, learn, rank_lessons, sort_lessons, tag_lessons
from ..entities.lexicon import PRONOUNS, Kind
from ..pipeline.entities import EntityLinker
from ..pipeline.factories import COMPONENTS, LATER_COMPONENTS
from ..pipeline.slots import release

_LINKER = "sprl_entities"
# Each of GAP's paragraphs costs 80 words of encoding for one pronoun, so most give only a first name.
_GAP_PARAGRAPHS = 500
# Only the passages have objects, so the ranker sees them more often than the novels.
_PASSAGE_REPEATS = 2
# For each network: passes, lessons in a batch, learning rate and weight decay.
SCHEDULES = {"tagger": (7, 6, 0.004, 0.1), "sorter": (5, 128, 0.004, 0.1), "ranker": (5, 32, 0.003, 0.5)}


def linked(pipeline: str, downloads: Path, labels: Path, seed: int = 0) -> Language:
    """The pipeline with a new, trained linker in place of any that it had."""
    nlp = with_linker(pipeline)
    texts, names = training_texts(downloads, labels)
    train(nlp, texts, names, seed)
    return nlp


def with_linker(pipeline: str) -> Language:
    nlp = spacy.load(pipeline)
    if missing := [name for name in COMPONENTS if name not in nlp.pipe_names]:
        raise DataError(f"{pipeline} has no {', '.join(missing)}, so there are no relations to link.")
    nlp = spacy.load(pipeline, config={"components": {"sprl_relations": {"keep_vectors": True}}})
    for previous, name in pairwise([COMPONENTS[-1], *LATER_COMPONENTS]):
        if name in nlp.component_names:
            nlp.remove_pipe(name)
        nlp.add_pipe(name, after=previous)
    return nlp


def training_texts(downloads: Path, labels: Path) -> tuple[list[Linked], dict[str, str]]:
    """The labelled texts, and the genders of first names."""
    gap = coreference.gap(downloads)
    books = map(_without_it, coreference.litbank(downloads, "train"))
    texts = [*coreference.passages(labels / "train", downloads), *books, *gap[:_GAP_PARAGRAPHS]]
    common = dict(line.split() for line in (labels / "first-names.tsv").read_text("utf-8").splitlines())
    return texts, coreference.first_names(gap) | common


def train(nlp: Language, texts: list[Linked], first_names: Mapping[str, str], seed: int = 0) -> None:
    with nlp.memory_zone():  # keeps the texts' strings out of the saved vocabulary
        docs = list(nlp.pipe((linked.text for linked in texts), disable=LATER_COMPONENTS))
        fit(nlp, texts, docs, first_names, seed)


def fit(nlp: Language, texts: list[Linked], docs: list[Doc], first_names: Mapping[str, str], seed: int = 0) -> None:
    """Train on Docs that have their relations and vectors. Each network learns from the finished one before it."""
    linker: EntityLinker = nlp.get_pipe(_LINKER)  # type: ignore[assignment]
    random = Random(seed)
    fix_random_seed(seed)
    references = [reference(nlp, linked) for linked in texts]
    examples = [Example(doc, gold) for doc, gold in zip(docs, references, strict=True)]
    linker.initialize(lambda: random.sample(examples, len(examples)), nlp=nlp, first_names=first_names)
    words = []
    for doc in docs:
        words.append(linker.words(doc))
        release(doc)
    lessons = (tag_lessons(*read, gold) for read, gold in zip(words, references, strict=True))
    _teach(linker.model, "tagger", lessons, random)
    tagged = [linker.tagged([doc], [read])[0] for doc, read in zip(docs, words, strict=True)]
    _teach(linker.model, "sorter", map(sort_lessons, tagged, references), random)
    rankings = (
        list(rank_lessons(linker.sorted(text), gold)) * (_PASSAGE_REPEATS if linked.phrases else 1)
        for linked, text, gold in zip(texts, tagged, references, strict=True)
    )
    _teach(linker.model, "ranker", rankings, random)


def reference(nlp: Language, linked: Linked) -> Doc:
    """A Doc with the text's labels, for an Example."""
    doc = nlp.make_doc(linked.text)
    replace_clusters(doc, linked.entities)
    for key, labels in ((PHRASES_KEY, linked.phrases), (BEINGS_KEY, linked.beings)):
        if labels is not None:
            doc.spans[key] = _spans(doc, labels)
    return doc


def _spans(doc: Doc, labels: dict[Offsets, str]) -> list[Span]:
    return [covering(doc, offsets, label) for offsets, label in labels.items()]


def _without_it(book: Linked) -> Linked:
    """LitBank links "it" only where it is a place or a vehicle, which would teach that it never is an object."""
    clusters = (
        tuple(span for span in cluster if PRONOUNS.get(book.text[slice(*span)].lower()) is not Kind.IT)
        for cluster in book.entities
    )
    return replace(book, entities=list(filter(None, clusters)))


def _teach(model: Model, part: str, by_text: Iterable[Iterable[Lesson]], random: Random) -> None:
    lessons = [lesson for of_text in by_text for lesson in of_text]
    passes, size, rate, decay = SCHEDULES[part]
    optimizer = Adam(rate, L2=decay, use_averages=False)
    batches = [batch for _ in range(passes) for batch in minibatch(random.sample(lessons, len(lessons)), size)]
    for step, batch in enumerate(batches):
        optimizer.learn_rate = rate * (1 - step / len(batches))
        learn(model, part, batch)
        model.get_ref(part).finish_update(optimizer)
