"""Which repeat of an example a piece of code is working for, in whatever thread it runs.

A row's meter, steps, budget and repeat are context variables, and Python gives a new thread none of
them. So a thread or a pool's task that a program starts is given the program's context.
"""

import functools
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import Context, ContextVar, copy_context
from typing import Any

_current: ContextVar["Attempt | None"] = ContextVar("kikiwake_attempt", default=None)
_under_way: set["Attempt"] = set()


class Attempt:
    """A `with` block of work for one repeat. Each repeat has cached LLM replies of its own."""

    def __init__(self, repeat: int = 0) -> None:
        self.repeat = repeat

    def __enter__(self) -> None:
        _pass_context_to_threads()
        outer = _current.get()
        if outer is not None and not self.repeat:  # A program may evaluate another one.
            self.repeat = outer.repeat
        self._token = _current.set(self)
        _under_way.add(self)

    def __exit__(self, *_: object) -> None:
        _under_way.discard(self)
        _current.reset(self._token)


def current_repeat() -> int | str:
    """The repeat that a cache key must hold."""
    attempt = _current.get()
    if attempt is not None and attempt in _under_way:
        return attempt.repeat
    # A thread that outlives the rows, such as a queue's worker, may be serving any of them.
    repeats = {attempt.repeat for attempt in _under_way.copy()}
    if len(repeats) > 1:
        return uuid.uuid4().hex  # No cached reply has this, so a new call is made.
    return max(repeats, default=0)


@functools.cache
def _pass_context_to_threads() -> None:
    """Outside an attempt, threads and pools work as they always do."""
    usual_start = threading.Thread.start
    usual_submit: Callable[..., Future[Any]] = ThreadPoolExecutor.submit

    def start(thread: Any) -> None:
        if _current.get() in _under_way:
            thread.run = functools.partial(copy_context().run, thread.run)
        usual_start(thread)

    def submit(pool: Any, task: Any, /, *arguments: Any, **keywords: Any) -> Future[Any]:
        if _current.get() not in _under_way:
            return usual_submit(pool, task, *arguments, **keywords)
        # The pool may start a thread now, which must not keep this row's context for later tasks.
        return Context().run(usual_submit, pool, copy_context().run, task, *arguments, **keywords)

    threading.Thread.start = start  # type: ignore[method-assign, assignment]
    ThreadPoolExecutor.submit = submit  # type: ignore[method-assign]
