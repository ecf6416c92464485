"""The library's warnings, for the visitor whose request caused them."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from kikiwake._base.errors import KikiwakeWarning

# `catch_warnings` holds for all threads, so it would give one visitor the warnings of another.
_collected: ContextVar[list[str] | None] = ContextVar("warnings", default=None)


def divert_warnings() -> None:
    """Call this once, before any request. What is not being collected is shown as before."""
    show = warnings.showwarning

    def collect_or_show(message: Any, category: type[Warning], *place: Any, **more: Any) -> None:
        messages = _collected.get()
        if messages is not None and issubclass(category, KikiwakeWarning):
            messages.append(str(message))
        else:
            show(message, category, *place, **more)

    warnings.simplefilter("always", KikiwakeWarning)
    warnings.showwarning = collect_or_show


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    messages: list[str] = []
    token = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(token)
