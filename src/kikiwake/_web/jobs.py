"""Each request's work runs on a thread of its own, for as long as its client waits for it."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect, Request

from kikiwake._base.checkpoints import watched_by
from kikiwake._web.building import Builds
from kikiwake._web.catalog import Catalog
from kikiwake._web.problems import refusal
from kikiwake._web.turns import TURN_SECONDS, Job, Stopped, Turns, busy

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_Answer = asyncio.Future[Any]
Batched = Callable[[Sequence[_Item]], Sequence[_Result | Exception]]

MOST_JOBS = 64
MOST_WAITING = 256
_LARGEST_BATCH = 16


class Jobs:
    """Only the event loop touches its state, so it needs no lock."""

    def __init__(self, time_limit: float) -> None:
        self._turns, self._builds = Turns(time_limit), Builds()
        # Threads are made as they are needed. There is room for all, so no job waits for one.
        self._pool = ThreadPoolExecutor(MOST_JOBS + MOST_WAITING, "kikiwake-serve")
        self._answers: set[_Answer] = set()
        self._running: dict[Job, list[_Answer]] = {}
        self._waiting: dict[_Answer, tuple[Batched[Any, Any], Any]] = {}
        self._newest_batch: Job | None = None

    async def run(self, request: Request, work: Callable[[], _Result]) -> _Result:
        if len(self._running) >= MOST_JOBS:
            raise busy()
        answer: asyncio.Future[_Result] = asyncio.get_running_loop().create_future()
        self._start(lambda: [work()], [answer])
        return await self._awaited(request, answer)

    async def run_batched(
        self, request: Request, work: Batched[_Item, _Result], item: _Item
    ) -> _Result:
        """Items that wait with equal `work` share a call, which gives each a result or an error.

        They wait only while the batch before them is in its first turn.
        """
        if len(self._waiting) >= MOST_WAITING:
            raise busy()
        answer: asyncio.Future[_Result] = asyncio.get_running_loop().create_future()
        self._waiting[answer] = work, item
        self._start_batch(after=None)
        return await self._awaited(request, answer)

    async def wait_for_lists(self, request: Request, catalog: Catalog, *names: str | None) -> None:
        """Wait until these lists are built. This does not count against the time limit."""
        for given in names:
            if name := catalog.list_to_build(given):
                with self._builds.awaiting(name) as built:
                    await self._awaited(request, built)

    def stop_all(self) -> None:
        for answer in self._answers:
            _settle(answer, refusal("busy", "The server is stopping."))
        self._builds.stop_all()

    async def _awaited(self, request: Request, answer: asyncio.Future[_Result]) -> _Result:
        watcher = asyncio.create_task(_watch(request, answer))
        self._answers.add(answer)
        try:
            return await answer
        finally:
            watcher.cancel()
            self._answers.remove(answer)
            self._waiting.pop(answer, None)
            for job, answers in self._running.items():
                if answer in answers and all(one.done() for one in answers):
                    job.stop(ClientDisconnect())

    def _start_batch(self, after: Job | None) -> None:
        if self._newest_batch is not after:
            return
        self._newest_batch = None
        if not self._waiting:
            return
        work, _ = next(iter(self._waiting.values()))
        alike = [answer for answer, (its_work, _) in self._waiting.items() if its_work == work]
        answers = alike[:_LARGEST_BATCH]
        items = [self._waiting.pop(answer)[1] for answer in answers]
        self._newest_batch = job = self._start(partial(work, items), answers)
        asyncio.get_running_loop().call_later(TURN_SECONDS, self._start_batch, job)

    def _start(self, work: Callable[[], Sequence[Any]], answers: list[_Answer]) -> Job:
        job = Job(self._turns)

        def outcomes() -> Sequence[Any]:
            try:
                with watched_by(job.checkpoint):
                    return work()
            except Stopped as stopped:
                return [stopped.reason] * len(answers)
            finally:
                job.stop(ClientDisconnect())

        self._running[job] = answers
        running = asyncio.get_running_loop().run_in_executor(self._pool, outcomes)
        running.add_done_callback(partial(self._finish, job))
        return job

    def _finish(self, job: Job, done: _Answer) -> None:
        answers = self._running.pop(job)
        self._start_batch(after=job)
        failure = done.exception()
        outcomes = [failure] * len(answers) if failure else done.result()
        for answer, outcome in zip(answers, outcomes, strict=True):
            _settle(answer, outcome)


def _settle(answer: _Answer, outcome: Any) -> None:
    if answer.done():
        return
    if isinstance(outcome, BaseException):
        answer.set_exception(outcome)
    else:
        answer.set_result(outcome)


async def _watch(request: Request, answer: _Answer) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    _settle(answer, ClientDisconnect())
