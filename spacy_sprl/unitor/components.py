"""The two spaCy components. They are fitted on a whole corpus at once, by `training.train`, and not by updates."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import srsly
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..annotation.storage import store_relations
from ..core.schema import ROLES_KEY, Role
from ..scoring.examples import score_examples
from .candidates import pooled
from .sentences import Frame, read_sentences, unit_vectors
from .tagger import Tagger
from .verifier import Verifier

# Carries the frames from one component to the next. The spans of a frame share an id.
_FRAMES_KEY = "sprl_unitor_frames"
Learner = TypeVar("Learner", Tagger, Verifier)


class _Component(Pipe, Generic[Learner]):
    def __init__(self, vocab: Vocab, name: str) -> None:
        self.vocab = vocab
        self.name = name
        self._learner: Learner | None = None
        self._dimensions = 0

    def set_learner(self, learner: Learner) -> None:
        self._learner, self._dimensions = learner, self.vocab.vectors_length

    @property
    def learner(self) -> Learner:
        if self._learner is None:
            raise ValueError(f"'{self.name}' is not trained. Run `spacy project run unitor`, and load what it saves.")
        if self.vocab.vectors_length != self._dimensions:
            raise ValueError(
                f"'{self.name}' was trained with a Word Space of {self._dimensions} dimensions, and this pipeline's "
                f"vectors have {self.vocab.vectors_length}. Load the whole saved pipeline with spacy.load."
            )
        return self._learner

    def _restore(self, data: dict[str, Any]) -> Learner:
        raise NotImplementedError

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        learner = self._learner and self._learner.to_data()
        return srsly.msgpack_dumps({"learner": learner, "dimensions": self._dimensions})

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> Self:
        data: Any = srsly.msgpack_loads(content)
        self._learner, self._dimensions = data["learner"] and self._restore(data["learner"]), data["dimensions"]
        return self

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        Path(path, "model").write_bytes(self.to_bytes())

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, "model").read_bytes())


class RoleTagger(_Component[Tagger]):
    """Reads tags, lemmas and sentences. Sets `doc.spans["sprl_roles"]`, and the frames for `RelationVerifier`."""

    def __call__(self, doc: Doc) -> Doc:
        tagger = self.learner
        frames = [(sentence, frame) for sentence in read_sentences(doc) for frame in tagger.frames(sentence)]
        found = [(*s.offsets(m), str(m.role), number) for number, (s, frame) in enumerate(frames, 1) for m in frame]
        doc.spans[ROLES_KEY] = [doc.char_span(*span) for span in sorted({span[:3] for span in found})]  # type: ignore[misc]
        doc.spans[_FRAMES_KEY] = [doc.char_span(*span[:3], span_id=str(span[3])) for span in found]  # type: ignore[misc]
        return doc

    def _restore(self, data: dict[str, Any]) -> Tagger:
        return Tagger.from_data(data)


class RelationVerifier(_Component[Verifier]):
    """Reads the parse, and takes the frames that `RoleTagger` left. Sets `doc._.spatial_relations`."""

    def __init__(self, vocab: Vocab, name: str, *, verify: bool, pool_roles: bool) -> None:
        super().__init__(vocab, name)
        self.verify = verify
        self.pool_roles = pool_roles
        self.scorer = score_examples

    def offered(self, frames: list[Frame]) -> list[Frame]:
        return pooled(frames) if self.pool_roles else frames

    def __call__(self, doc: Doc) -> Doc:
        verifier = self.learner
        if _FRAMES_KEY not in doc.spans:
            raise ValueError(f"'{self.name}' needs 'sprl_unitor_roles' to run before it.")
        sentences = read_sentences(doc)
        frames: dict[int, dict[int, Frame]] = defaultdict(lambda: defaultdict(list))
        for span in doc.spans[_FRAMES_KEY]:
            at = bisect_right(sentences, span.start_char, key=lambda sentence: sentence.words[0].start) - 1
            if mention := sentences[at].mention(Role(span.label_), (span.start_char, span.end_char)):
                frames[at][span.id].append(mention)
        relations = []
        for at, by_id in frames.items():
            relations += verifier.relations(sentences[at], self.offered(list(by_id.values())), verify=self.verify)
        store_relations(doc, relations)
        del doc.spans[_FRAMES_KEY]
        return doc

    def _restore(self, data: dict[str, Any]) -> Verifier:
        return Verifier.from_data(data, partial(unit_vectors, self.vocab))
