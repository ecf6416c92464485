"""Compile every kernel in another process, while this one has other work to do."""

import contextlib
import gc
import os
import subprocess
import sys
from collections.abc import Iterator

import numpy as np

from kikiwake._sound.matching.encoding import encode
from kikiwake._sound.matching.matcher import Matcher, Prior
from kikiwake._sound.matching.trie import prepare_saved_trie
from kikiwake._sound.phonetics.profile import load_profile


@contextlib.contextmanager
def compiling_meanwhile() -> Iterator[None]:
    """Afterwards the kernels are in the cache on disk. Any that are not compile on first use."""
    # A thread would not do, since numba's compiler is written in Python and holds the GIL.
    child = None
    if sys.executable and not hasattr(sys, "frozen"):
        with contextlib.suppress(OSError):
            child = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
    try:
        yield
        if child:
            child.wait()
    finally:
        if child:
            child.kill()
            child.wait()


def compile_all() -> None:
    """Each kernel has one signature, so one call of each serves every job."""
    readings, profile = encode(["ア"]), load_profile("parody")
    matcher = Matcher(readings)
    prepare_saved_trie(matcher.trie)
    matches = matcher.search(readings, profile, 1, prior=Prior(np.zeros(1, np.int64)))
    matcher.align(readings, matches, profile)


if __name__ == "__main__":
    gc.disable()  # The compiler makes many objects, and this process is about to end.
    compile_all()
    os._exit(0)
