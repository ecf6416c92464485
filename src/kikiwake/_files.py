"""Reading users' text files, writing ours safely, and where caches live."""

import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from kikiwake._errors import InputError

StrPath = str | os.PathLike[str]

MAX_FILE_BYTES = 1 << 30
# Left to choose among every encoding, the detector misreads short Japanese files.
_ENCODINGS = ["utf_8", "utf_16", "cp932", "euc_jp"]


def read_text(path: StrPath) -> str:
    import charset_normalizer

    try:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES >> 30} GiB.")
        data = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    match = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise InputError(f"{path} is not UTF-8, UTF-16, CP932 or EUC-JP text. Save it as UTF-8.")
    return str(match)


def read_json(path: StrPath) -> Any:
    try:
        return json.loads(read_text(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from error


@contextmanager
def write_atomically(path: StrPath) -> Iterator[BinaryIO]:
    """Write `path` whole or not at all: a reader never sees half a file."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def cache_dir() -> Path:
    import platformdirs

    return Path(os.environ.get("KIKIWAKE_CACHE_DIR") or platformdirs.user_cache_dir("kikiwake"))
