"""A result that quotes a private file is as private as that file."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kikiwake._base.errors import InputError
from kikiwake._base.files import STANDARD_INPUT, is_stream, require_writable
from kikiwake._base.terminal import tell


@contextmanager
def as_private_as(inputs: Iterable[Path | None], out: Path | None) -> Iterator[None]:
    """Close `out` to those who cannot read an input, before anything is written to it.

    A file that is written keeps its mode, so a new one is first made empty.
    """
    private = list(_private_among(inputs))
    if not private or out is None or is_stream(out):
        yield
        return
    require_writable(out)
    target, is_new = out.resolve(), not out.exists()
    try:
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            if is_new:
                target.touch()
            if _narrow(target, private) and not is_new:
                tell(f"{out} quotes a private file, so it is now as private.")
        except OSError as error:
            raise InputError(
                f"Cannot make {out} as private as the file that it quotes: {error.strerror}."
            ) from error
        yield
    except BaseException:
        if is_new:
            with suppress(OSError):
                if target.stat().st_size == 0:
                    target.unlink()
        raise


def _private_among(inputs: Iterable[Path | None]) -> Iterator[os.stat_result]:
    """Standard input counts if it comes from a file. The mode of a pipe says nothing."""
    for path in filter(None, inputs):
        try:
            status = os.fstat(0) if str(path) == STANDARD_INPUT else path.stat()
        except OSError:  # What cannot be read is not quoted.
            continue
        if stat.S_ISREG(status.st_mode) and not status.st_mode & stat.S_IROTH:
            yield status


def _narrow(path: Path, private: list[os.stat_result]) -> bool:
    """Gives whether the mode had to change."""
    status = path.stat()
    closed = stat.S_IRWXO
    if any(not one.st_mode & stat.S_IRGRP or one.st_gid != status.st_gid for one in private):
        closed |= stat.S_IRWXG
    if not status.st_mode & closed:
        return False
    path.chmod(stat.S_IMODE(status.st_mode) & ~closed)
    return True
