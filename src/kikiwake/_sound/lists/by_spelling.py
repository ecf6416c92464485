"""Find a list's entries by how they are spelled, whatever their readings."""

import zlib
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.checkpoints import with_checkpoints
from kikiwake._sound.phonetics.ruby import without_ruby
from kikiwake._sound.phonetics.spelling import keys_less_a_letter, spelling_keys


class BySpelling(NamedTuple):
    """The hashes of the entries' spelling keys, in order, beside the entries' numbers.

    A word in Latin letters is also there under each key that lacks one of them. Entries that share
    a hash are only candidates, and `spelling_difference` tells if they are really alike.
    """

    hashes: NDArray[np.uint32]
    entries: NDArray[np.uint32]

    @classmethod
    def of(cls, words: Iterable[str]) -> Self:
        keys = spelling_keys(map(without_ruby, words))
        hashes, entries = array("I", map(_hash, keys)), array("I", range(len(keys)))
        for number, key in with_checkpoints(enumerate(keys)):
            for shorter in keys_less_a_letter(key) if key.isascii() else ():
                hashes.append(_hash(shorter))
                entries.append(number)
        order = np.argsort(hashes, kind="stable")
        return cls(np.asarray(hashes, np.uint32)[order], np.asarray(entries, np.uint32)[order])

    def candidates(self, key: str) -> set[int]:
        hashes, found = self.hashes.data, set()
        for wanted in map(_hash, [key, *keys_less_a_letter(key)]):
            start = bisect_left(hashes, wanted)
            if start < len(hashes) and hashes[start] == wanted:
                found.update(self.entries[start : bisect_right(hashes, wanted, start)].tolist())
        return found


def _hash(key: str) -> int:
    # A saved index holds these, so Python's own hash, which differs in each process, will not do.
    return zlib.crc32(key.encode(errors="surrogatepass"))
