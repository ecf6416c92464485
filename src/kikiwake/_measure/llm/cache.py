"""Paid replies on disk, in SQLite, which several processes of one user can share."""

import contextlib
import dataclasses
import json
import sqlite3
import stat
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from kikiwake._base.errors import HaltError
from kikiwake._base.files import cache_dir
from kikiwake._base.locks import fork_safe
from kikiwake._measure.usage import Usage

_VERSION = 1
_SECONDS_TO_WAIT_FOR_A_WRITER = 60
_TABLE = """
CREATE TABLE IF NOT EXISTS replies (
    key TEXT PRIMARY KEY, model TEXT NOT NULL, created REAL NOT NULL, cost REAL, reply TEXT NOT NULL
)
"""
_OWNER_ONLY = 0o600
_creating = fork_safe(threading.Lock())


class Stored(NamedTuple):
    text: str
    usage: Usage
    seconds: float
    dropped_parameters: list[str]
    cut_off: bool = False


def cache_path() -> Path:
    return cache_dir() / "llm.sqlite"


def _make_private(path: Path) -> None:
    """Replies may quote a user's data. SQLite gives its journals the mode of the database.

    A cache that its owner has opened to a group alone stays so.
    """
    # Closing a file drops this process's locks on it, so no thread may be using it yet.
    with _creating, contextlib.suppress(FileExistsError):
        path.touch(_OWNER_ONLY, exist_ok=False)
    if (mode := path.stat().st_mode) & stat.S_IROTH:
        # It may be another user's, or on a disk that is read-only or has no modes.
        with contextlib.suppress(OSError):
            path.chmod(mode & _OWNER_ONLY)


@contextlib.contextmanager
def _open() -> Iterator[sqlite3.Connection]:
    """A connection for one statement, so that no thread or forked process shares one."""
    path = cache_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _make_private(path.resolve())
        connection = sqlite3.connect(path, _SECONDS_TO_WAIT_FOR_A_WRITER, isolation_level=None)
        with contextlib.closing(connection):
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > _VERSION:
                raise HaltError(
                    f"{path} is an LLM cache of version {version}, and this kikiwake reads "
                    f"version {_VERSION}. Upgrade kikiwake."
                )
            if version < _VERSION:
                connection.executescript(f"{_TABLE}; PRAGMA user_version = {_VERSION}")
            yield connection
    except (OSError, sqlite3.Error) as error:
        raise HaltError(
            f"Cannot use the LLM cache {path}: {error}. Move it aside if it is damaged, set "
            "KIKIWAKE_CACHE_DIR to another folder, or pass cache=False (--no-cache)."
        ) from error


def get(key: str) -> Stored | None:
    with _open() as cache:
        row = cache.execute("SELECT reply FROM replies WHERE key = ?", [key]).fetchone()
    if row is None:
        return None
    reply = json.loads(row[0])
    return Stored(**reply | {"usage": Usage(**reply["usage"])})


def put(key: str, model: str, stored: Stored) -> None:
    reply = stored._asdict() | {"usage": dataclasses.asdict(stored.usage)}
    if not stored.cut_off:
        del reply["cut_off"]  # Another installation that shares the file may not know this field.
    with _open() as cache:
        row = [key, model, time.time(), stored.usage.cost, json.dumps(reply)]
        cache.execute("INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?, ?)", row)


def contents() -> list[dict[str, Any]]:
    """For each model, how many replies there are and what they cost; None if that is unknown."""
    query = """SELECT model, count(*), CASE WHEN count(cost) = count(*) THEN sum(cost) END
        FROM replies GROUP BY model"""
    with _open() as cache:
        return [{"model": m, "replies": n, "cost": cost} for m, n, cost in cache.execute(query)]


def clear(model: str | None) -> int:
    with _open() as cache:
        deleted = cache.execute("DELETE FROM replies WHERE model = coalesce(?, model)", [model])
        count = deleted.rowcount
        cache.execute("VACUUM")
    return count
