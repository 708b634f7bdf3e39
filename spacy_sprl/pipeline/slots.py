"""The slots where the stages meet. docs/architecture.md says what a component may read and write."""

from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc

from ..core.records import Record
from ..core.schema import Role
from ..decoding.frames import Frame
from ..decoding.spans import Scored
from ..text.windows import Window


@dataclass
class Reading(Window):
    """A window, and what the stages have made of it."""

    vectors: np.ndarray = field(init=False)
    may_have_pivot: bool = True  # false where the encoder took its early exit
    spans: dict[Role, list[Scored]] = field(default_factory=dict)
    frames: list[Frame] = field(default_factory=list)
    # In training: the labels, or else a teacher's probabilities; and the heads' gradient for the vectors.
    gold: Record | None = None
    lesson: dict[str, Any] | None = None
    gradient: np.ndarray | None = None


@dataclass
class Encoding:
    windows: list[Reading]
    length: int
    stages: set[str]
    # What `sprl_roles` put in the span group, as token offsets and role. Any other span there is a user's.
    proposed: set[tuple[int, int, Role]] = field(default_factory=set)


# Kept beside the Doc and not in its user_data, so that nothing here is ever saved or outlives the Doc.
ENCODINGS: "WeakKeyDictionary[Doc, Encoding]" = WeakKeyDictionary()


def windows_after(stage: str, doc: Doc, needed_by: str) -> list[Reading]:
    """The Doc's windows, provided that the encoder and `stage` have run on it."""
    encoding = ENCODINGS.get(doc)
    if encoding is None or stage not in encoding.stages:
        missing = "sprl_encoder" if encoding is None else stage
        raise ValueError(
            f"'{needed_by}' needs '{missing}' to run before it, but that component is missing, disabled or later in "
            "the pipeline. To add the trained components, call spacy_sprl.add_to(nlp). In training, a frozen component "
            "must be listed in annotating_components."
        )
    if encoding.length != len(doc):
        raise ValueError(f"The Doc was retokenized between 'sprl_encoder' and '{needed_by}'. Merge tokens before both.")
    return encoding.windows


def word_vectors(doc: Doc) -> np.ndarray | None:
    """A row for each token, of zeros where the token is no word. None on a finished Doc."""
    if doc not in ENCODINGS:
        return None
    windows = windows_after("sprl_encoder", doc, "doc._.sprl_vectors")
    vectors = np.zeros((len(doc), windows[0].vectors.shape[1] if windows else 0), np.float32)
    for window in windows:
        owned = slice(window.owned.start, window.owned.stop)
        vectors[window.tokens[owned]] = window.vectors[owned]
    return vectors


def _encoding(doc: Doc) -> Encoding | None:
    return ENCODINGS.get(doc)


def release(doc: Doc) -> None:
    ENCODINGS.pop(doc, None)


def _frames(doc: Doc) -> list[Frame] | None:
    encoding = ENCODINGS.get(doc)
    return None if encoding is None else [frame for window in encoding.windows for frame in window.frames]


Doc.set_extension("sprl_vectors", getter=word_vectors, force=True)
Doc.set_extension("sprl_encoding", getter=_encoding, force=True)
Doc.set_extension("sprl_frames", getter=_frames, force=True)
