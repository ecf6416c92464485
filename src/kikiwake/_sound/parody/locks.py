"""Locks: words that the writer has chosen."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass

from kikiwake._base.errors import InputError, quote
from kikiwake._sound.parody.song import ParodyWord

MAX_LOCKS = 2000


@dataclass(frozen=True)
class Lock:
    """A word that a parody must use. It need not be in the list.

    It stands for `text` wherever the lyrics have that, as written or in kana, or else for the
    morae from `start` up to `end`. With neither, it takes the stretch that it sounds most like.
    `line` keeps it to the line of that number, counted from 1, and to the repeats of that line.
    `reading` says how the word is read. `sung` is the line's reading when `start` and `end` were
    counted. With it, the lock follows its stretch through edits, and lapses if that is changed.
    """

    word: str
    text: str | None = None
    _: KW_ONLY
    line: int | None = None
    start: int | None = None
    end: int | None = None
    reading: str | None = None
    sung: str | None = None


Locks = Mapping[str, str] | Iterable[Lock | ParodyWord | str]


def as_locks(locks: Locks) -> list[Lock]:
    """Those that name their stretch come first, so that the others can keep out of their way."""
    if isinstance(locks, Mapping):
        locks = [Lock(word, text) for text, word in locks.items()]
    elif isinstance(locks, str | Lock | ParodyWord):
        locks = [locks]
    found = []
    for lock in locks:
        if isinstance(lock, ParodyWord):
            lock = Lock(
                lock.word,
                line=lock.line,
                start=lock.start,
                end=lock.end,
                reading=lock.reading,
                sung=lock.sung or None,
            )
        elif isinstance(lock, str):
            lock = Lock(lock)
        if not isinstance(lock, Lock) or not isinstance(lock.word, str) or not lock.word.strip():
            raise InputError(f"A lock is a word, a Lock or a word of a parody, not {quote(lock)}.")
        found.append(lock)
        if len(found) > MAX_LOCKS:
            raise InputError(f"There are more locks than the limit of {MAX_LOCKS:,}.")
    return sorted(found, key=lambda lock: lock.text is None and lock.start is None)
