"""Run files: JSON Lines, a header and then one line for each finished row.

A later line for a row replaces an earlier one. A run that a file holds is never overwritten by
another without a copy being kept beside it.
"""

import contextlib
import dataclasses
import itertools
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from kikiwake._base.errors import HaltError, InputError
from kikiwake._base.files import (
    StrPath,
    check_version,
    is_stream,
    require_writable,
    write_atomically,
)
from kikiwake._base.jsonable import to_json
from kikiwake._base.masking import Masker
from kikiwake._base.progress import notice
from kikiwake._measure.examples import Record
from kikiwake._measure.runs.migration import to_version_2
from kikiwake._measure.runs.rows import Header, Row, row_from_json, row_to_json

_FORMAT = "kikiwake-run"
_VERSION = 2
_OPENING = to_json({"format": _FORMAT}).removesuffix("}").encode()
_DAMAGE = (ValueError, KeyError, TypeError, AttributeError, RecursionError)


class Saved(NamedTuple):
    header: Header
    rows: list[Row]


def is_run_file(path: StrPath) -> bool:
    # Reading from a pipe would take its data away, or wait for ever.
    if not is_stream(Path(path)):
        with contextlib.suppress(OSError), Path(path).open("rb") as file:
            return file.read(len(_OPENING)) == _OPENING
    return False


def is_kept_copy(path: Path) -> bool:
    return re.search(r"\.old-\d+$", path.stem) is not None


def read_run(path: StrPath) -> Saved | None:
    """What a run file holds. None where it has nothing yet, or only the start of a header."""
    try:
        with Path(path).open("rb") as file:
            opening = file.read(len(_OPENING))
            if not _OPENING.startswith(opening):
                raise InputError(f"{path} is not a kikiwake run file.")
            lines = _json_lines(itertools.chain([opening + file.readline()], file), path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if not lines:
        return None
    rows, number = {}, None
    try:
        document = lines.pop(1) | {"lines": lines}
        document = check_version(document, path, _FORMAT, _VERSION, {1: to_version_2})
        header = Header(
            **{field.name: document[field.name] for field in dataclasses.fields(Header)}
        )
        for number in document["lines"]:
            row = row_from_json(document["lines"][number])
            rows[row.index, row.repeat] = row
    except InputError:
        raise
    except _DAMAGE as error:
        raise _damaged(path, number) from error
    return Saved(header, [rows[key] for key in sorted(rows)])


def _json_lines(texts: Iterable[bytes], path: StrPath) -> dict[int, Any]:
    lines = {}
    for number, text in enumerate(texts, start=1):
        try:
            if text.strip():
                lines[number] = json.loads(text, object_hook=Record)
        except _DAMAGE as error:
            # A last line without its end was torn by a crash or a full disk.
            if text.endswith(b"\n"):
                raise _damaged(path, number) from error
    return lines


def _damaged(path: StrPath, line: int | None) -> InputError:
    if line is None:
        return InputError(f"{path} is damaged: a part of its header or of a row is missing.")
    return InputError(f"Line {line} of {path} is damaged. Delete that line.")


def _line(value: Any) -> bytes:
    # A lone surrogate becomes its own JSON escape.
    return to_json(value).encode(errors="backslashreplace") + b"\n"


def _lines(header: Header, rows: Iterable[Row]) -> Iterator[bytes]:
    masker = Masker()
    yield _line({"format": _FORMAT, "version": _VERSION, **masker.mask(vars(header))})
    for row in rows:
        yield _line(row_to_json(row, masker))


class RunFile:
    """A file that this process alone writes, inside the `with` block. `saved` is what it held."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        self.saved: Saved | None = None
        self._stack = contextlib.ExitStack()

    def __enter__(self) -> "RunFile":
        require_writable(self.path)
        if is_stream(self.path):
            return self  # A pipe or a device holds no run, and cannot be locked.
        with contextlib.ExitStack() as stack:
            stack.enter_context(self._lock())
            self.saved = read_run(self.path) if self.path.exists() else None
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def _lock(self) -> Any:
        import filelock

        real = self.path.resolve()
        try:
            real.parent.mkdir(parents=True, exist_ok=True)
            return filelock.FileLock(real.with_name(f".{real.name}.lock"), timeout=0).acquire()
        except filelock.Timeout:
            raise InputError(
                f"{self.path} is in use by another run. Wait, or save elsewhere."
            ) from None
        except OSError as error:
            raise InputError(f"Cannot write {self.path}: {error.strerror}.") from error

    def keep_a_copy(self) -> None:
        """Keep any rows that the file holds beside it, as NAME.old-1.jsonl or the next number."""
        if not self.saved or not self.saved.rows:
            return
        names = (self.path.with_name(f"{self.path.stem}.old-{n}.jsonl") for n in itertools.count(1))
        copy = next(name for name in names if not os.path.lexists(name))
        try:
            copy.touch(0o600, exist_ok=False)  # It is private until it has the file's own mode.
            shutil.copy2(self.path, copy)
        except OSError as error:
            with contextlib.suppress(OSError):
                copy.unlink()
            raise InputError(f"Cannot keep {self.path} as {copy}: {error.strerror}.") from error
        notice(f"The run that {self.path} held is kept as {copy}.")

    def write(self, header: Header, rows: Iterable[Row]) -> None:
        with write_atomically(self.path) as file:
            file.writelines(_lines(header, rows))

    def start(self, header: Header, rows: Iterable[Row]) -> None:
        """Replace what the file holds with these rows, and be ready to append more."""
        if not is_stream(self.path):
            self.write(header, rows)
        try:
            self._file: BinaryIO = self._stack.enter_context(self.path.open("ab", buffering=0))
        except OSError as error:
            raise InputError(f"Cannot write {self.path}: {error.strerror}.") from error
        if is_stream(self.path):
            self._append(b"".join(_lines(header, rows)))

    def append(self, row: Row) -> None:
        self._append(_line(row_to_json(row, Masker())))

    def _append(self, data: bytes) -> None:
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            raise HaltError(f"Cannot write {self.path}: {error.strerror}.") from error


def write_run(path: StrPath, header: Header, rows: Iterable[Row]) -> None:
    with RunFile(path) as file:
        rows = list(rows)
        if file.saved and file.path.read_bytes() != b"".join(_lines(header, rows)):
            file.keep_a_copy()
        file.write(header, rows)
