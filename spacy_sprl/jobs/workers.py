"""Running a pipeline in several processes.

`nlp.pipe(n_process=...)` waits for its workers for ever when its reader stops early, as on Ctrl-C or a closed pipe.
"""

import signal
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

_nlp: Language  # in a worker


def pipe(nlp: Language, texts: Iterable[str], n_process: int, batch_size: int) -> Generator[Doc, None, None]:
    """The Docs in order. Only a few batches are under way at a time."""
    if n_process == 1:
        yield from nlp.pipe(texts, batch_size=batch_size)
        return
    pool = ProcessPoolExecutor(n_process, initializer=_start, initargs=(nlp,))
    pending: deque[Future[list[bytes]]] = deque()
    try:
        for batch in minibatch(texts, batch_size):
            pending.append(pool.submit(_annotate, batch))
            if len(pending) > 2 * n_process:
                yield from (Doc(nlp.vocab).from_bytes(data) for data in pending.popleft().result())
        yield from (Doc(nlp.vocab).from_bytes(data) for future in pending for data in future.result())
    finally:
        pool.shutdown(cancel_futures=True)


def _start(nlp: Language) -> None:
    global _nlp
    _nlp = nlp
    # Ctrl-C reaches the workers too, and each would print a traceback. The parent ends them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _annotate(texts: list[str]) -> list[bytes]:
    return [doc.to_bytes() for doc in _nlp.pipe(texts)]
