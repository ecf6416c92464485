"""The kernel that the matcher calls: a walk for each query, and its matches in order."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.checkpoints import stages
from kikiwake._sound.matching.bounds import DEPTHS, NEVER, SOUND_COUNT, Costs, Ints, tables_for
from kikiwake._sound.matching.compiling import inner, int64, threaded_kernel
from kikiwake._sound.matching.encoding import Morae, Readings, Sounds, write_sounds
from kikiwake._sound.matching.lanes import LANES
from kikiwake._sound.matching.pointers import is_given, pointers, skip
from kikiwake._sound.matching.ranking import (
    COST_SHIFT,
    EMPTY,
    END_MASK,
    ENTRY_MASK,
    ENTRY_SHIFT,
    Candidates,
    Keys,
    keep,
)
from kikiwake._sound.matching.trie import MOST_CHILDREN, Trie
from kikiwake._sound.matching.walk import Heaps, Path, Task, walk
from kikiwake._sound.phonetics.reading import MAX_MORAE

Numbers = NDArray[np.int64]

# Under a cutoff, or where matches are dropped, the size of the heap that is needed is not known.
_FIRST_HEAP, _HEAP_GROWTH = 16, 8
_MOST_WAITING = MAX_MORAE * MOST_CHILDREN
_WIDEST_ROW = (MAX_MORAE // LANES + 1) * LANES
_ROOM_FOR_TABLES = (SOUND_COUNT + 2 * DEPTHS + 1) * _WIDEST_ROW
_ROOM_FOR_INTS = _ROOM_FOR_TABLES + (2 * _WIDEST_ROW + 2) * DEPTHS + _MOST_WAITING + MOST_CHILDREN


class Job(NamedTuple):
    """A list to search, its queries, and what counts as a match. Unused arrays are empty."""

    trie: Trie
    readings: Readings
    is_full: NDArray[np.uint8]
    sound_after: Morae
    candidates: Candidates
    groups: NDArray[np.uint32]  # For each reading.
    costs: Costs
    queries: Sounds
    starts: Numbers  # Of each query in `queries`.
    cutoffs: Numbers
    k: int
    # For each query a row of `end_count` costs, if its prefixes are matched.
    end_costs: Ints = np.zeros(0, np.int32)
    end_count: int = 0
    # Up to this place in the query, a match must have spent no more than half of the cutoff.
    frugal_places: Numbers = np.zeros(0, np.int64)
    roots: Numbers = np.zeros(0, np.int64)  # Where each walk starts, if the trie has several.
    open_end: bool = False
    same_length: bool = False
    each_prefix: bool = False
    exclude_same: bool = False


def search_all(job: Job) -> Numbers:
    """A column for each match: its query, entry, end in the query, distance and reading."""
    count, done, tables = len(job.starts) - 1, 0, []
    ints, longs = np.empty(_ROOM_FOR_INTS, np.int32), np.empty(_MOST_WAITING, np.int64)
    seen = np.zeros(len(job.groups) // 8 + 1, np.uint8)  # There is a bit for each group.
    room = 2 * min(job.k, _FIRST_HEAP) * (count + 1) * (job.end_count if job.each_prefix else 1)
    for end in stages(count):
        stage = job if end == count else job._replace(starts=job.starts[: end + 1])
        while True:
            found = np.empty((5, room), np.int64)
            # Numba is slow to work out the type of a named tuple, which it does on every call.
            done, filled, needed = _search(tuple(stage), done, found, ints, longs, seen)
            tables.append(found[:, :filled])
            if done == end:
                break
            room = max(4 * room, 2 * needed)
    return np.concatenate(tables, axis=1) if len(tables) > 1 else tables[0].copy()


@threaded_kernel
def _search(
    fields: Any, first: int, table: Numbers, ints: Ints, longs: Numbers, seen: NDArray[np.uint8]
) -> tuple[int, int, int]:
    """Search from the query `first` on, until `table` is full.

    Returns the number of the next query, the matches found, and the room that this query needs.
    """
    arrays = Job(*fields)
    job, found, room = pointers(arrays), pointers(table), table.shape[1]
    entry_count = len(arrays.trie.entries)
    rows = skip(pointers(ints), _ROOM_FOR_TABLES)
    columns = skip(rows, _WIDEST_ROW * DEPTHS)
    sounds = skip(columns, _WIDEST_ROW * DEPTHS)
    settled, depths = skip(sounds, DEPTHS), skip(sounds, 2 * DEPTHS)
    path = Path(
        rows, sounds, settled, columns, pointers(longs), depths, skip(depths, _MOST_WAITING)
    )
    filled, usual_size = 0, int64(_FIRST_HEAP)

    for number in range(first, len(arrays.starts) - 1):
        query, length = (
            skip(job.queries, job.starts[number]),
            job.starts[number + 1] - job.starts[number],
        )
        end_costs = skip(job.end_costs, number * job.end_count)
        cutoff = job.cutoffs[number] if is_given(job.cutoffs) else NEVER // 2
        frugal_place = job.frugal_places[number] if is_given(job.frugal_places) else -1
        root = job.roots[number] if is_given(job.roots) else 0
        longest = int64(arrays.trie.nodes[root].most)
        task = Task(
            root, query, length, job.costs.exact, cutoff, job.open_end, end_costs, job.same_length
        )
        tables = tables_for(
            query,
            length,
            job.costs,
            end_costs,
            longest,
            job.open_end,
            frugal_place,
            cutoff,
            pointers(ints),
        )
        size = min(job.k, usual_size) if is_given(job.cutoffs) else job.k
        if is_given(job.groups) or job.exclude_same:
            size *= 2
        # The heaps lie where the matches will go, in the table's row of distances.
        keys, heap_count = skip(found, 3 * room + filled), length + 1 if job.each_prefix else 1
        count, is_complete = 0, False
        while not is_complete:
            size = min(size, entry_count * (length if is_given(end_costs) else 1) + 1)
            if filled + size * heap_count > room:
                return number, filled, size * heap_count
            for at in range(size * heap_count):
                keys[at] = EMPTY
            heaps = Heaps(keys, size, size if job.each_prefix else 0)
            walk(job.trie, job.is_full, task, job.candidates, heaps, tables, path)
            count, is_complete = 0, True
            for heap_number in range(heap_count):
                heap = skip(keys, heap_number * size)
                has_room = heap[0] == EMPTY
                chosen = _choose(job, task, heap, size, pointers(seen), sounds, skip(keys, count))
                count += chosen
                is_complete = is_complete and (has_room or chosen == job.k)
            size *= _HEAP_GROWTH
        # Queries that follow each other tend to have about as many matches.
        usual_size = max(_FIRST_HEAP, count + count // 2)

        for at in range(filled, filled + count):
            key = found[3 * room + at]
            reading, end, distance = (
                key >> ENTRY_SHIFT & ENTRY_MASK,
                key & END_MASK,
                key >> COST_SHIFT,
            )
            if is_given(job.candidates.keys):
                distance -= job.candidates.keys[reading] >> COST_SHIFT
            if is_given(end_costs):
                distance -= end_costs[end]
            owners = job.candidates.owners.entries
            entry = int64(owners[reading]) if is_given(owners) else reading
            found[at], found[room + at], found[4 * room + at] = number, entry, reading
            found[2 * room + at], found[3 * room + at] = end, distance
        filled += count
    return len(arrays.starts) - 1, filled, 0


@inner
def _choose(
    job: Job, task: Task, heap: Keys, size: int, seen: NDArray[np.uint8], word: Sounds, out: Keys
) -> int:
    """Write the `k` best keys that count to `out`, in order. Returns how many there are."""
    for left in range(size - 1, 0, -1):
        worst = heap[0]
        keep(heap, left, heap[left])
        heap[left] = worst
    count = 0
    for at in range(size):
        key = heap[at]
        if key == EMPTY or count == job.k:
            break
        reading = key >> ENTRY_SHIFT & ENTRY_MASK
        start = job.readings.starts[reading] if job.exclude_same else 0
        if job.exclude_same and job.readings.starts[reading + 1] - start == task.length:
            write_sounds(skip(job.readings.morae, start), task.length, job.sound_after, word)
            same = 0
            while same < task.length and word[same] == task.query[same]:
                same += 1
            if same == task.length:
                continue
        if is_given(job.groups):
            group = int64(job.groups[reading])
            if seen[group >> 3] >> (group & 7) & 1:
                continue
            seen[group >> 3] |= 1 << (group & 7)
        out[count] = key
        count += 1
    for at in range(count if is_given(job.groups) else 0):
        seen[job.groups[out[at] >> ENTRY_SHIFT & ENTRY_MASK] >> 3] = 0
    return count
