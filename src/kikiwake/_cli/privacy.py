"""What a command makes from a private file is as private as that file."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def as_private_as(arguments: Iterable[object]) -> Iterator[None]:
    """Inside, a new file is closed to those who cannot read one of the files among `arguments`."""
    usual = os.umask(0o077)
    try:
        os.umask(usual | _closed_by(arguments))
        yield
    finally:
        os.umask(usual)


def _closed_by(arguments: Iterable[object]) -> int:
    closed = 0
    for argument in arguments:
        if isinstance(argument, list):
            closed |= _closed_by(argument)
        elif isinstance(argument, Path):
            with suppress(OSError):  # The command itself reports a file that it cannot read.
                for file in argument.iterdir() if argument.is_dir() else [argument]:
                    if file.is_file():
                        closed |= _closed_to(file.stat())
    return closed


def _closed_to(file: os.stat_result) -> int:
    if file.st_mode & stat.S_IROTH:
        return 0
    if file.st_mode & stat.S_IRGRP and file.st_gid == os.getegid():
        return stat.S_IRWXO
    return stat.S_IRWXG | stat.S_IRWXO
