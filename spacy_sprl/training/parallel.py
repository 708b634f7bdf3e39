"""Several training processes that read different data and average their weights every few steps.

One process leaves a GPU or other cores idle while Python prepares each batch and decodes each stage's output.
"""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from spacy.language import Language
from torch import distributed
from torch.multiprocessing.spawn import spawn

from ..pipeline.stage import Stage

_STEPS_APART = 16


def in_processes(work: Callable[[int], None], processes: int) -> None:
    """Call `work` with each rank, in a process of its own."""
    with TemporaryDirectory() as folder:
        spawn(_join, (work, processes, (Path(folder) / "group").as_uri()), processes)


def _join(rank: int, work: Callable[[int], None], processes: int, meeting_place: str) -> None:
    torch.set_num_threads(max(1, torch.get_num_threads() // processes))
    # Unlike NCCL, gloo lets processes share one GPU.
    distributed.init_process_group("gloo", meeting_place, rank=rank, world_size=processes)
    work(rank)
    distributed.destroy_process_group()


@torch.no_grad()
def average_weights(nlp: Language, step: int) -> None:
    if not distributed.is_initialized() or step % _STEPS_APART:
        return
    weights = [w for _, pipe in nlp.pipeline if isinstance(pipe, Stage) for w in pipe.model.shims[0].trained()]
    total = torch.nn.utils.parameters_to_vector(weights)
    distributed.all_reduce(total)
    for weight, values in zip(weights, total.split([weight.numel() for weight in weights]), strict=True):
        weight.copy_(values.view_as(weight) / distributed.get_world_size())
