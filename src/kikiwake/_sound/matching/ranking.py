"""The best matches so far, as a heap of keys.

A key packs a cost, a reading's number and the number of query morae that were matched. Keys sort
by cost, so ties come out in list order.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.matching.bounds import NEVER
from kikiwake._sound.matching.compiling import inner

Keys = NDArray[np.int64]

ENTRY_SHIFT, COST_SHIFT = 8, 33
END_MASK, ENTRY_MASK = (1 << ENTRY_SHIFT) - 1, (1 << COST_SHIFT - ENTRY_SHIFT) - 1
EMPTY = NEVER << COST_SHIFT


class Owners(NamedTuple):
    """Each reading's entry, in ascending order, and its cost. An entry's first reading costs 0.

    The arrays are empty if each entry has one reading, which then has the entry's own number.
    """

    entries: NDArray[np.uint32]
    costs: NDArray[np.uint16]

    @classmethod
    def of(cls, costs: NDArray[np.uint16]) -> "Owners":
        """Only a first reading costs 0, so the costs tell where each entry starts."""
        if not costs.any():
            return ONE_READING_EACH
        return cls(np.cumsum(costs == 0, dtype=np.uint32) - np.uint32(1), costs)


ONE_READING_EACH = Owners(np.zeros(0, np.uint32), np.zeros(0, np.uint16))


class Candidates(NamedTuple):
    """Which entries may match, and with what prior. An array is empty where it is not needed."""

    allowed: NDArray[np.uint8]
    keys: Keys  # Each reading's key at distance 0, which holds its entry's prior.
    least_keys: Keys  # For each node, the least key of a reading below it.

    owners: Owners = ONE_READING_EACH

    def among(self, allowed: NDArray[np.bool_] | None) -> "Candidates":
        return self if allowed is None else self._replace(allowed=allowed.view(np.uint8))


EVERY_ENTRY = Candidates(np.zeros(0, np.uint8), np.zeros(0, np.int64), np.zeros(0, np.int64))


@inner
def keep(heap: Keys, size: int, key: int) -> None:
    """Put `key` in place of the worst of the max-heap `heap[:size]`."""
    slot, child = 0, 1
    while child < size:
        if child + 1 < size and heap[child + 1] > heap[child]:
            child += 1
        if heap[child] <= key:
            break
        heap[slot] = heap[child]
        slot, child = child, 2 * child + 1
    heap[slot] = key
