"""Lessons: sentences with the vectors that an encoder gave them, for a pruned copy of it to imitate."""

import shutil
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import torch
from spacy.language import Language
from spacy.util import minibatch
from tqdm import tqdm

from ..core.records import Record
from ..corpus.mix import mixed, read_sentences
from ..models.architectures import Inputs
from ..models.torch_runtime import batch_of, pad
from ..pipeline.encoder import Encoder

LABELLED = {"iapr": 0.03, "confluence": 0.07, "everyday": 0.17}
_UNLABELLED = {"prose": 0.39, "written": 0.18, "recombined": 0.16}
_SENTENCES_PER_FILE = 10_000
_BATCH_PIECES = 640


class Lesson(NamedTuple):
    """A padded batch of windows of about one length."""

    lengths: torch.Tensor
    pieces: torch.Tensor
    pooling: torch.Tensor
    vectors: torch.Tensor


def record(nlp: Language, corpus: Path, texts: Path, output: Path, count: int) -> None:
    encoder = nlp.get_pipe("sprl_encoder")
    assert isinstance(encoder, Encoder)
    corpora = {name: read_sentences(corpus, name) for name in LABELLED}
    for name in _UNLABELLED:
        corpora[name] = [Record(line) for line in (texts / f"{name}.txt").read_text("utf-8").splitlines()]
    drawn = islice(mixed(corpora, LABELLED | _UNLABELLED, seed=0, augment=True), count)
    shutil.rmtree(output, ignore_errors=True)
    output.mkdir(parents=True)
    for number, sentences in enumerate(minibatch(drawn, _SENTENCES_PER_FILE)):
        windows = [window for sentence in sentences for window in encoder.inputs(nlp.make_doc(sentence.text))]
        progress = tqdm(list(_batches(windows)), f"From sentence {number * _SENTENCES_PER_FILE}", mininterval=5)
        torch.save([tuple(_lesson(encoder, batch)) for batch in progress], output / f"{number:04}.pt")


def read_lessons(folder: Path) -> list[Lesson]:
    return [Lesson(*tensors) for file in sorted(folder.glob("*.pt")) for tensors in torch.load(file, mmap=True)]


def _batches(windows: list[Inputs]) -> Iterator[list[Inputs]]:
    batch: list[Inputs] = []
    for window in sorted(windows, key=lambda window: len(window[0])):
        if (len(batch) + 1) * len(window[0]) > _BATCH_PIECES:
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch


def _lesson(encoder: Encoder, windows: list[Inputs]) -> Lesson:
    lengths, pieces, pooling = batch_of(windows, "cpu")
    vectors = torch.from_numpy(pad(encoder.model.predict(windows)))
    return Lesson(lengths, pieces, pooling.half(), vectors.half())
