"""The best matches so far, as a heap of keys.

A key packs a cost, an entry's number and the number of query morae that were matched. Keys sort
by cost, so ties come out in list order.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.matching.bounds import NEVER
from kikiwake._sound.matching.compiling import hot, int64

Keys = NDArray[np.int64]

ENTRY_SHIFT, COST_SHIFT = 8, 33
END_MASK, ENTRY_MASK = (1 << ENTRY_SHIFT) - 1, (1 << COST_SHIFT - ENTRY_SHIFT) - 1
EMPTY = NEVER << COST_SHIFT


class Candidates(NamedTuple):
    """Which entries may match, and with what prior. An array is empty where it is not needed."""

    allowed: NDArray[np.bool_]
    keys: Keys  # Each entry's key at distance 0, which holds its prior.
    least_keys: Keys  # For each node, the least key of an entry below it.


@hot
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


@hot
def sort_heap(heap: Keys) -> None:
    for size in range(len(heap) - 1, 0, -1):
        worst = heap[0]
        keep(heap, size, heap[size])
        heap[size] = worst


@hot
def offer(
    heap: Keys,
    entries: NDArray[np.uint32],
    first: int,
    count: int,
    key: int,
    candidates: Candidates,
) -> None:
    """Offer the entries of one leaf. `key` holds the cost and the end that they share."""
    has_keys = len(candidates.keys) > 0
    for at in range(first, first + count):
        entry = int64(entries[at])
        if len(candidates.allowed) and not candidates.allowed[entry]:
            continue
        own_key = key + (candidates.keys[entry] if has_keys else entry << ENTRY_SHIFT)
        if own_key < heap[0]:
            keep(heap, len(heap), own_key)
        elif not has_keys:
            break  # The later entries of a leaf lose every tie.
