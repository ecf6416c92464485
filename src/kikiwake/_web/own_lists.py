"""The word lists that visitors post. Each is held in memory under an id that only its owner has."""

import secrets
import threading
import time
from collections import OrderedDict
from dataclasses import dataclass, replace

from kikiwake._sound.index import Index

MAX_LISTS = 64
MAX_CELLS_IN_ALL = 3_000_000
MAX_BYTES_IN_ALL = 64 << 20
UNUSED_SECONDS = 3600


@dataclass(frozen=True)
class _StoredList:
    index: Index
    size: int  # Of the file, unpacked.
    last_used: float

    @property
    def cells(self) -> int:
        return len(self.index) * (1 + len(self.index.columns))


class OwnLists:
    """Past a limit, the list that has lain unused the longest is dropped."""

    def __init__(self) -> None:
        self._held: OrderedDict[str, _StoredList] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, index: Index, size: int) -> str:
        list_id = secrets.token_hex(16)
        with self._lock:
            self._held[list_id] = _StoredList(index, size, time.monotonic())
            self._drop_unused()
            while len(self._held) > 1 and self._is_over_a_limit():
                self._held.popitem(last=False)
        return list_id

    def get(self, list_id: str) -> Index | None:
        with self._lock:
            self._drop_unused()
            if list_id not in self._held:
                return None
            held = self._held.pop(list_id)
            self._held[list_id] = replace(held, last_used=time.monotonic())
            return held.index

    def remove(self, list_id: str) -> bool:
        with self._lock:
            return self._held.pop(list_id, None) is not None

    def _drop_unused(self) -> None:
        oldest_kept = time.monotonic() - UNUSED_SECONDS
        while self._held and next(iter(self._held.values())).last_used < oldest_kept:
            self._held.popitem(last=False)

    def _is_over_a_limit(self) -> bool:
        return (
            len(self._held) > MAX_LISTS
            or sum(held.cells for held in self._held.values()) > MAX_CELLS_IN_ALL
            or sum(held.size for held in self._held.values()) > MAX_BYTES_IN_ALL
        )
