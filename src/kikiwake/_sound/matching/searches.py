"""The kernel that the matcher calls: a walk for each query, and its matches in order."""

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.matching.bounds import NEVER, Costs, Ints
from kikiwake._sound.matching.compiling import inner, int64, kernel
from kikiwake._sound.matching.encoding import Readings, Sounds, morae_of, sounds_of
from kikiwake._sound.matching.ranking import (
    COST_SHIFT,
    EMPTY,
    END_MASK,
    ENTRY_MASK,
    ENTRY_SHIFT,
    Candidates,
    Keys,
    sort_heap,
)
from kikiwake._sound.matching.trie import Trie
from kikiwake._sound.matching.walk import Goal, Task, walk

# Under a cutoff, or where matches are dropped, the size of the heap that is needed is not known.
_FIRST_HEAP, _HEAP_GROWTH = 128, 8


@kernel
def search_all(
    trie: Trie,
    entries: Readings,
    candidates: Candidates,
    groups: NDArray[np.uint32],
    queries: Readings,
    costs: Costs,
    shifts: Sounds,
    all_end_costs: Ints,
    cutoffs: NDArray[np.int64],
    goal: Goal,
    k: int,
    each_prefix: bool,
    exclude_same: bool,
) -> NDArray[np.int64]:
    """Four rows, with a column for each match: its query, entry, end in the query and distance."""
    keys, query_numbers = [int64(0)][:0], [int64(0)][:0]
    seen = np.zeros(len(groups) // 8 + 1, np.uint8)  # There is a bit for each group.
    for number in range(len(queries.starts) - 1):
        query = sounds_of(morae_of(queries, number))
        if len(shifts):
            for at in range(len(query)):
                query[at] += shifts[queries.starts[number] + at]
        end_costs = all_end_costs[number] if goal.prefixes else _whole_query_only(len(query))
        cutoff = cutoffs[number] if len(cutoffs) else NEVER // 2
        size = min(k, _FIRST_HEAP) if len(cutoffs) else k
        if len(groups) or exclude_same:
            size *= 2
        start, is_complete = len(keys), False
        while not is_complete:
            size = min(size, len(trie.entries) * (len(query) if goal.prefixes else 1) + 1)
            heaps = np.full((len(query) + 1 if each_prefix else 1, size), EMPTY)
            walk(trie, Task(query, costs, end_costs, cutoff, goal, candidates), heaps)
            while len(keys) > start:
                keys.pop()
            is_complete = True
            for heap_number in range(len(heaps)):
                heap = heaps[heap_number]
                has_room = heap[0] == EMPTY
                count = _choose(heap, k, groups, seen, entries, query, exclude_same)
                is_complete = is_complete and (has_room or count == k)
                for at in range(count):
                    keys.append(heap[at])
            size *= _HEAP_GROWTH
        for _ in range(start, len(keys)):
            query_numbers.append(number)

    found = np.empty((4, len(keys)), np.int64)
    for at in range(len(keys)):
        number, key = query_numbers[at], keys[at]
        entry, end, distance = key >> ENTRY_SHIFT & ENTRY_MASK, key & END_MASK, key >> COST_SHIFT
        if len(candidates.keys):
            distance -= candidates.keys[entry] >> COST_SHIFT
        if goal.prefixes:
            distance -= all_end_costs[number, end]
        else:
            end = queries.starts[number + 1] - queries.starts[number]
        found[0, at], found[1, at], found[2, at], found[3, at] = number, entry, end, distance
    return found


@inner
def _whole_query_only(length: int) -> Ints:
    end_costs = np.zeros(length + 1, np.int32)
    for end in range(length):
        end_costs[end] = NEVER
    return end_costs


@inner
def _choose(
    heap: Keys,
    k: int,
    groups: NDArray[np.uint32],
    seen: NDArray[np.uint8],
    entries: Readings,
    query: Sounds,
    exclude_same: bool,
) -> int:
    """Move the `k` best keys that count to the front, in order. Returns how many there are."""
    sort_heap(heap)
    count = 0
    for key in heap:
        if key == EMPTY or count == k:
            break
        entry = key >> ENTRY_SHIFT & ENTRY_MASK
        if exclude_same and _are_equal(sounds_of(morae_of(entries, entry)), query):
            continue
        if len(groups):
            byte, bit = divmod(int64(groups[entry]), 8)
            if seen[byte] >> bit & 1:
                continue
            seen[byte] |= 1 << bit
        heap[count] = key
        count += 1
    if len(groups):
        for at in range(count):
            seen[groups[heap[at] >> ENTRY_SHIFT & ENTRY_MASK] // 8] = 0
    return count


@inner
def _are_equal(one: Sounds, other: Sounds) -> bool:
    at = 0
    while at < len(one) == len(other) and one[at] == other[at]:
        at += 1
    return at == len(one)
