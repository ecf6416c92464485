"""All that an index holds."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.checkpoints import with_checkpoints
from kikiwake._sound.lists.by_spelling import BySpelling
from kikiwake._sound.matching.encoding import Readings
from kikiwake._sound.matching.matcher import Matcher
from kikiwake._sound.phonetics.sounds import MORAE


class Texts(Protocol):
    def __getitem__(self, number: int, /) -> str: ...
    def __len__(self) -> int: ...


class PackedTexts:
    """Many strings in one buffer: it opens at once, and only the hits are ever decoded."""

    def __init__(self, utf8: NDArray[np.uint8], starts: NDArray[np.uint32]) -> None:
        self.utf8, self.starts = utf8, starts
        self._bytes, self._starts = utf8.data, starts.data  # These are far quicker to index.

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return PackedTexts, (self.utf8, self.starts)

    @classmethod
    def of(cls, texts: Texts) -> "PackedTexts":
        if isinstance(texts, PackedTexts):
            return texts
        encoded = [texts[at].encode(errors="surrogatepass") for at in range(len(texts))]
        starts = np.cumsum([0, *map(len, encoded)], dtype=np.uint32)
        return cls(np.frombuffer(b"".join(encoded), np.uint8), starts)

    def __getitem__(self, number: int, /) -> str:
        start, end = self._starts[number], self._starts[number + 1]
        return str(self._bytes[start:end], "utf-8", "surrogatepass")

    def __len__(self) -> int:
        return len(self.starts) - 1


class Decoded:
    """Readings in katakana, made from their morae as they are asked for."""

    def __init__(self, readings: Readings) -> None:
        self._readings, self._kana = readings, list(MORAE)

    def __getitem__(self, number: int, /) -> str:
        morae, starts = self._readings
        own = morae[starts.item(number) : starts.item(number + 1)]
        return "".join(map(self._kana.__getitem__, own.tolist()))

    def __len__(self) -> int:
        return self._readings.size


class Column(NamedTuple):
    """Entry `i` has `values[codes[i]]`, so a filter reads each distinct value only once."""

    values: Texts
    codes: NDArray[np.uint32]

    @classmethod
    def of(cls, cells: Iterable[str]) -> Self:
        numbers: dict[str, int] = {}
        codes = np.fromiter((numbers.setdefault(cell, len(numbers)) for cell in cells), np.uint32)
        return cls(list(numbers), codes)

    def cell(self, number: int) -> str:
        return self.values[self.codes.item(number)]


class AsTyped(NamedTuple):
    """What the entries do not tell of a list's rows. All but `unread` have an item for each row."""

    entry_counts: NDArray[np.uint32]  # A row that cannot be read has no entry.
    readings: Texts  # As the user gave them, or "".
    cells: Mapping[str, Texts]  # The columns of readings, and those that are joined into the words.
    unread: Texts  # For each row with no entry, the JSON of its word and its fields.


class Contents(NamedTuple):
    matcher: Matcher
    words: Texts
    readings: Texts  # Each entry's first reading. The matcher has them all.
    spellings: Texts | None = None  # Each entry's homophones, joined by tabs.
    columns: Mapping[str, Column] = {}
    frequencies: NDArray[np.float32] | None = None  # Without them, they follow from the words.
    by_spelling: BySpelling | None = None  # So does this.
    as_typed: AsTyped | None = None  # Without it, each entry is a row that gave its reading.


def each_text(texts: Texts) -> Iterable[str]:
    return with_checkpoints(map(texts.__getitem__, range(len(texts))))


def columns_of(fields: Sequence[Mapping[str, str]]) -> dict[str, Column]:
    names = dict.fromkeys(name for entry in fields for name in entry)
    return {name: Column.of(entry.get(name, "") for entry in fields) for name in names}
