"""The decorator for compiled kernels, and their cache on disk."""

import contextlib
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import config, event
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import nrt

from kikiwake._base.errors import KikiwakeError
from kikiwake._base.locks import fork_safe
from kikiwake._base.progress import notice

_Function = TypeVar("_Function", bound=Callable[..., Any])

_IS_SWITCHED_OFF: bool = config.DISABLE_JIT  # type: ignore[attr-defined]

# In compiled code this is what `int` means. Numba compiles a function again for each narrower type.
int64 = cast(Callable[[Any], int], np.int64)

fork_safe(global_compiler_lock)


@functools.cache
def _announce() -> None:
    notice("Compiling for this machine. Later runs skip this step.")


class _AnnounceCompilation(event.Listener):
    """Numba sends this event only when its disk cache has no answer."""

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("kikiwake."):
            _announce()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _AnnounceCompilation())


@functools.cache
def _last_edited() -> int:
    """Numba watches only a kernel's own file, but kernels also hold code from these."""
    here = Path(__file__).parent
    names = "sounds.py", "alignment.py", "lattice.py"
    shared = [here.parent / "phonetics" / name for name in names]
    return max(path.stat().st_mtime_ns for path in [*here.glob("*.py"), *shared])


class _Cache(FunctionCache):
    """A damaged or unwritable cache, or a change in numba's, costs a compilation and no more."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return super()._index_key(signature, codegen), _last_edited()

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba's own method first imports its whole compiler and SciPy, which is half of the time
        # that a command takes to start. Code that is already compiled needs only the allocator.
        try:
            nrt.rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:  # The files are pickles, and a damaged pickle can raise anything.
            with contextlib.suppress(Exception):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(signature, compiled)


def _compiled(function: _Function, **options: Any) -> _Function:
    # Kernels create no arrays, so they need count no references. Their callers make the room.
    options |= {"_nrt": False, "no_cfunc_wrapper": True}
    compiled: Any = numba.njit(**options)(function)
    if not _IS_SWITCHED_OFF and "no_cpython_wrapper" not in options:
        # If no folder can be written, or numba's cache has changed, each process compiles anew.
        with contextlib.suppress(Exception):
            compiled._cache = _Cache(function)
    return cast(_Function, compiled)


def kernel(function: _Function) -> _Function:
    """Compile on first use, and keep the result on disk."""
    return _compiled(function)


def threaded_kernel(function: _Function) -> _Function:
    """As `kernel`, for long work. It lets go of the GIL; short work would wait to get it back."""
    return _compiled(function, nogil=True)


def inner(function: _Function) -> _Function:
    """Compile a function that only kernels call. It is cached as a part of them."""
    return _compiled(function, no_cpython_wrapper=True)


def inlined(function: _Function) -> _Function:
    """As `inner`, for a few lines that must be compiled into their caller's loop."""
    return _compiled(function, no_cpython_wrapper=True, forceinline=True)


def require_compiler() -> None:
    if _IS_SWITCHED_OFF:
        raise KikiwakeError(
            "Searching needs numba's compiler, which NUMBA_DISABLE_JIT switches off. "
            "Unset that variable."
        )
