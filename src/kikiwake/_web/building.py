"""A built-in list is built in a process of its own, which leaves it in the cache on disk.

The building takes up to a minute, and some of its steps hold the GIL for seconds.
"""

import asyncio
import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Iterator

from kikiwake._base.progress import notice

_POLL_SECONDS = 0.05
# The page drops its request at each keystroke and sends another, which should not start anew.
_GRACE_SECONDS = 1.0
_BUILD = """
import sys
from kikiwake._sound.lists.builtin import load_builtin
load_builtin(sys.argv[1])
"""


class Builds:
    """All who want a list share one process. It is ended once no one waits for it.

    If it fails, the request builds the list itself, and so meets the error and reports it.
    """

    def __init__(self) -> None:
        self._builds: dict[str, _Build] = {}

    @contextlib.contextmanager
    def awaiting(self, name: str) -> Iterator[asyncio.Future[None]]:
        if name not in self._builds or self._builds[name].has_ended:
            self._builds[name] = _Build(name)
        build, built = self._builds[name], asyncio.get_running_loop().create_future()
        build.waiting.add(built)
        try:
            yield built
        finally:
            build.waiting.remove(built)

    def stop_all(self) -> None:
        for build in self._builds.values():
            build.process.kill()


class _Build:
    def __init__(self, name: str) -> None:
        self.waiting: set[asyncio.Future[None]] = set()
        self.has_ended = False
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BUILD, name],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        notice(f"Building the '{name}' list. Later runs skip this step.")
        self._following = asyncio.create_task(self._follow())

    async def _follow(self) -> None:
        last_wanted = time.monotonic()
        while self.process.poll() is None:
            if self.waiting:
                last_wanted = time.monotonic()
            elif time.monotonic() - last_wanted > _GRACE_SECONDS:
                self.has_ended = True
                self.process.kill()
            await asyncio.sleep(_POLL_SECONDS)
        self.has_ended = True
        for built in self.waiting:
            if not built.done():
                built.set_result(None)
