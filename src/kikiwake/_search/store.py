"""All that an index holds, and its form on disk."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from kikiwake._files import write_atomically
from kikiwake._search.trie import NODE, Trie

# Raise this when the arrays, or the numbering of sounds, change.
FORMAT_VERSION = 1


class Texts(Protocol):
    def __getitem__(self, number: int, /) -> str: ...
    def __len__(self) -> int: ...


class PackedTexts:
    """Many strings in one buffer: it opens at once, and only the hits are ever decoded."""

    def __init__(self, utf8: NDArray[np.uint8], starts: NDArray[np.uint32]) -> None:
        self.utf8, self.starts = utf8, starts

    @classmethod
    def of(cls, texts: Sequence[str]) -> "PackedTexts":
        encoded = [text.encode() for text in texts]
        starts = np.cumsum([0, *map(len, encoded)], dtype=np.uint32)
        return cls(np.frombuffer(b"".join(encoded), np.uint8), starts)

    def __getitem__(self, number: int, /) -> str:
        start, end = self.starts.item(number), self.starts.item(number + 1)
        return str(self.utf8.data[start:end], "utf-8")

    def __len__(self) -> int:
        return len(self.starts) - 1


class Contents(NamedTuple):
    trie: Trie
    words: Texts
    readings: Texts
    spellings: Texts | None = None  # Each entry's homophones, joined by tabs.


_COLUMNS = ("words", "readings", "spellings")


def save_contents(path: Path, trie: Trie, *columns: Sequence[str]) -> None:
    arrays: dict[str, NDArray[np.generic]] = {"nodes": trie.nodes, "order": trie.words}
    for name, packed in zip(_COLUMNS, map(PackedTexts.of, columns), strict=True):
        arrays |= {name: packed.utf8, f"{name}_starts": packed.starts}
    with write_atomically(path) as file:
        np.savez(file, allow_pickle=False, **arrays)


def load_contents(path: Path) -> Contents:
    """Raises BadZipFile on damage: the archive's checksums keep it from the unchecked kernel."""
    with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
        words, readings, spellings = (
            PackedTexts(arrays[name], arrays[f"{name}_starts"]) for name in _COLUMNS
        )
        # The file forgets that the records are aligned, and numba would compile again for that.
        trie = Trie(arrays["nodes"].view(NODE), arrays["order"])
    return Contents(trie, words, readings, spellings)
