"""Running a pipeline in several processes, which end when any one of them or their parent does.

`nlp.pipe(n_process=...)` waits for ever when a worker is killed or its reader stops early, and a process pool does when
a worker is killed while it answers. Here each worker has a pipe of its own, whose closing tells of its end.
"""

import os
import signal
import threading
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import Pipe, Process, parent_process
from multiprocessing.connection import Connection, wait

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

_BATCHES_PER_WORKER = 3


def pipe(nlp: Language, texts: Iterable[str], n_process: int, batch_size: int) -> Generator[Doc, None, None]:
    """The Docs in order. Only a few batches are under way at a time."""
    if n_process == 1:
        yield from nlp.pipe(texts, batch_size=batch_size)
        return
    workers: dict[Connection, Process] = {}
    try:
        for _ in range(n_process):
            ours, theirs = Pipe()
            with theirs:
                worker = Process(target=_work, args=(nlp, theirs), daemon=True)
                worker.start()
            workers[ours] = worker
        for batch in _answers(workers, minibatch(texts, batch_size)):
            yield from (Doc(nlp.vocab).from_bytes(data) for data in batch)
    finally:
        for connection, worker in workers.items():
            worker.kill()
            worker.join()
            connection.close()


def _answers(workers: dict[Connection, Process], batches: Iterable[list[str]]) -> Iterator[list[bytes]]:
    numbered = enumerate(batches)
    busy: dict[Connection, int] = {}
    done: dict[int, list[bytes]] = {}
    due = 0
    while True:
        for connection in workers.keys() - busy.keys():
            if len(busy) + len(done) < _BATCHES_PER_WORKER * len(workers) and (batch := next(numbered, None)):
                busy[connection], texts = batch
                with _alive(workers[connection]):
                    connection.send(texts)
        if due in done:
            yield done.pop(due)
            due += 1
        elif not busy:
            return
        ready = wait(list(busy), timeout=0 if due in done or not busy else None)
        for connection in [connection for connection in busy if connection in ready]:
            with _alive(workers[connection]):
                done[busy.pop(connection)] = connection.recv()


@contextmanager
def _alive(worker: Process) -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        worker.join()
        if (worker.exitcode or 0) > 0:
            raise ChildProcessError(f"a worker process failed, with status {worker.exitcode}") from None
        raise ChildProcessError(
            "a worker process was killed, perhaps for lack of memory. Try a smaller --n-process or --batch-size"
        ) from None


def _work(nlp: Language, connection: Connection) -> None:
    # Ctrl-C reaches the workers too, and each would print a traceback. The parent ends them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, BrokenPipeError):
        while True:
            connection.send([doc.to_bytes() for doc in nlp.pipe(connection.recv())])


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
