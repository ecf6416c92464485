"""The points at which long work can be paused or stopped by whoever runs it.

The server watches each request's work in this way. Where nothing watches, a checkpoint does
nothing. A checkpoint may wait for a long time, so none belongs under a lock that others need.
"""

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import ParamSpec, TypeVar

_Item = TypeVar("_Item")
_Arguments = ParamSpec("_Arguments")

_STAGE_SECONDS = 0.01
_FIRST_STAGE = 4

_watcher: ContextVar[Callable[[], None] | None] = ContextVar("watcher", default=None)


@contextlib.contextmanager
def watched_by(watcher: Callable[[], None] | None) -> Iterator[None]:
    """Each checkpoint calls `watcher`, which pauses the work by waiting and stops it by raising."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def checkpoint() -> None:
    if watcher := _watcher.get():
        watcher()


def with_checkpoints(items: Iterable[_Item]) -> Iterable[_Item]:
    """`items`, with a checkpoint before each."""

    def each(watcher: Callable[[], None]) -> Iterator[_Item]:
        for item in items:
            watcher()
            yield item

    watcher = _watcher.get()
    return each(watcher) if watcher else items


def stages(count: int) -> Iterator[int]:
    """Where each stage ends, for `count` items of compiled work, which can have no checkpoints.

    A stage has as many items as take a moment. Where nothing watches, there is only one stage.
    """
    watcher = _watcher.get()
    if watcher is None:
        yield count
        return
    done, size = 0, _FIRST_STAGE
    while True:
        watcher()
        started, done = time.monotonic(), min(done + size, count)
        yield done
        if done == count:
            return
        size = 2 * size if time.monotonic() - started < _STAGE_SECONDS else max(size // 2, 1)


def still_watched(work: Callable[_Arguments, _Item]) -> Callable[_Arguments, _Item]:
    """`work`, for another thread to do under the watcher of this one."""
    watcher = _watcher.get()

    def watched(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Item:
        with watched_by(watcher):
            return work(*arguments, **keywords)

    return watched
