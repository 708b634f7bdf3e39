"""One pipeline, shared by a server's requests. A job waits only for jobs of its own size, and ends when cancelled."""

import ctypes
from bisect import bisect_left
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from contextvars import copy_context
from threading import Thread

import anyio
from anyio import to_thread
from spacy.language import Language

# The largest job of each lane but the last, in bytes.
_LIMITS = (4_000, 60_000)


class Lanes:
    def __init__(self, nlp: Language) -> None:
        self._nlp = nlp
        self._locks = [anyio.Lock() for _ in range(len(_LIMITS) + 1)]
        self._zone = ExitStack()
        self._running = 0

    async def run(self, job: Callable[[], str], size: int) -> Future[str]:
        """Run the job in a thread. The future is done, and has the job's result or its error."""
        outcome: Future[str] = Future()

        def work() -> None:
            try:
                outcome.set_result(job())
            except BaseException as error:  # the interruption too
                outcome.set_exception(error)

        thread = Thread(target=copy_context().run, args=(work,))
        async with self._turn(bisect_left(_LIMITS, size)):
            thread.start()
            try:
                await to_thread.run_sync(thread.join, abandon_on_cancel=True)
            finally:
                with anyio.CancelScope(shield=True):
                    while thread.is_alive():
                        _interrupt(thread)
                        await anyio.sleep(0.05)
        return outcome

    @asynccontextmanager
    async def _turn(self, lane: int) -> AsyncIterator[None]:
        """Without a memory zone, the vocabulary would keep every word ever sent. Jobs that overlap share one."""
        async with self._locks[lane]:
            # A pause in the smaller jobs lets the zone close, however busy the server is.
            async with AsyncExitStack() as smaller:
                for lock in reversed(self._locks[:lane]):
                    await smaller.enter_async_context(lock)
            if not self._running:
                self._zone.enter_context(self._nlp.memory_zone())
            self._running += 1
            try:
                yield
            finally:
                self._running -= 1
                if not self._running:
                    self._zone.close()


def _interrupt(thread: Thread) -> None:
    """Raise SystemExit in the thread. A spaCy component has no other way to stop mid-text."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit))
