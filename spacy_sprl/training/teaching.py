"""Has a pipeline write down its probabilities for sentences, as lessons for a student."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from hashlib import sha256
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.util import minibatch

from ..corpus.lessons import Lesson, part_path, write_part
from ..corpus.unlabelled import unlabelled_sentences
from ..pipeline.factories import COMPONENTS
from ..pipeline.slots import ENCODINGS, Reading
from ..pipeline.stage import packed

PART_SENTENCES = 1000
_HEADS = COMPONENTS[2:]


def teach_real_text(
    model: str, downloads: Path, corpus: Path, output: Path, sentences: int, gpu_id: int, processes: int
) -> None:
    """Parts that an interrupted run of the same teacher on the same sentences finished are kept."""
    parts = list(minibatch(unlabelled_sentences(downloads, corpus, sentences), PART_SENTENCES))
    output.mkdir(parents=True, exist_ok=True)
    unfinished, run = output / "unfinished.txt", sha256(repr(parts).encode() + spacy.load(model).to_bytes()).hexdigest()
    if not unfinished.is_file() or unfinished.read_text(encoding="utf-8") != run:
        for stale in output.glob("*.lessons"):
            stale.unlink()
        unfinished.write_text(run, encoding="utf-8")
    missing = [(path, part) for number, part in enumerate(parts) if not (path := part_path(output, number)).exists()]
    with ProcessPoolExecutor(processes, get_context("spawn")) as pool:
        shares = [missing[first::processes] for first in range(processes)]
        list(pool.map(partial(_write_parts, model, gpu_id), shares))
    unfinished.unlink()


def _write_parts(model: str, gpu_id: int, parts: list[tuple[Path, list[str]]]) -> None:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    teacher = spacy.load(model)
    for path, texts in parts:
        with teacher.memory_zone():
            write_part(path, lessons(teacher, texts))
        print(f"Wrote {path}", flush=True)


def lessons(teacher: Language, texts: list[str]) -> list[Lesson]:
    with teacher.select_pipes(enable=COMPONENTS[:-1]):
        docs = list(teacher.pipe(texts))
    windows = [window for doc in docs for window in ENCODINGS[doc].windows]
    heads: dict[str, Any] = {name: teacher.get_pipe(name) for name in _HEADS}
    taught = zip(*(head.teach(windows) for head in heads.values()), strict=True)
    by_window = (
        {"starts": window.starts, "in_pivot": _in_pivot(window), **dict(zip(heads, of_heads, strict=True))}
        for window, of_heads in zip(windows, taught, strict=True)
    )
    return [(doc.text, list(islice(by_window, len(ENCODINGS[doc].windows)))) for doc in docs]


def _in_pivot(window: Reading) -> np.ndarray:
    probabilities = np.zeros(len(window.tokens), np.float32)
    for frame in window.frames:
        words = slice(*frame.pivot)
        probabilities[words] = np.maximum(probabilities[words], frame.span_probability * frame.pivot_probability)
    return packed(probabilities)
