"""Locks that survive a fork, and a cached property that needs none."""

import os
from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeVar


class _Lock(Protocol):
    def acquire(self) -> object: ...
    def release(self) -> None: ...


_AnyLock = TypeVar("_AnyLock", bound=_Lock)
_Value = TypeVar("_Value")


def fork_safe(lock: _AnyLock) -> _AnyLock:
    """Make a fork wait for `lock`, which must live as long as the process.

    A child inherits every lock but only one thread, so a lock that another thread held would
    never be released there.
    """
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(
            before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
        )
    return lock


class cached_property(Generic[_Value]):
    """In Python 3.11, that of `functools` has one lock for all the instances of a class.

    A small job would then wait while a large one worked out a value of its own.
    """

    def __init__(self, method: Callable[[Any], _Value]) -> None:
        self._method = method

    def __get__(self, instance: object, owner: type) -> _Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value: _Value = vars(instance).setdefault(self._method.__name__, self._method(instance))
        return value
