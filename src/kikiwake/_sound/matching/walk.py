"""Exact search of the trie: branch and bound, with one edit-distance row for each depth."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.matching import lanes
from kikiwake._sound.matching.bounds import NEVER, Ints, Tables
from kikiwake._sound.matching.compiling import inlined, inner, int64
from kikiwake._sound.matching.edits import write_columns
from kikiwake._sound.matching.encoding import Sounds
from kikiwake._sound.matching.pointers import is_given, record, skip
from kikiwake._sound.matching.ranking import COST_SHIFT, ENTRY_SHIFT, Candidates, Keys, keep
from kikiwake._sound.matching.rows import bound_with_at_least, lower_bounds, write_next_row
from kikiwake._sound.matching.trie import NODE, Trie
from kikiwake._sound.phonetics.lattice import DOUBLING_COST
from kikiwake._sound.phonetics.sounds import FINAL

_NODE_MASK = (1 << 32) - 1
# Among fewer children, it does not pay to work out which are too long before each is tried.
_MANY_CHILDREN = 6
_NODES_IN_A_CACHE_LINE = 64 // NODE.itemsize


class Task(NamedTuple):
    """One query, and all that decides what it matches."""

    root: int
    query: Sounds
    length: int
    costs: Ints
    cutoff: int
    open_end: bool  # The rest of a word is free, once the query is matched.
    end_costs: Ints  # If given, the query may end after any mora, at this price.
    same_length: bool  # A word must have as many morae as the prefix that it matches.


class Heaps(NamedTuple):
    """The heap for the prefix of `n` morae starts at `n * stride`, which is 0 if they share one."""

    keys: Keys
    size: int
    stride: int


class Path(NamedTuple):
    """The way from the root to the present node, by depth, and the nodes that wait for a visit."""

    rows: Ints
    sounds: Sounds
    settled: Ints  # With an open end: the least cost of ending the word at this depth or above.
    columns: Ints  # Room for `write_columns` to work in.
    visits: NDArray[np.int64]  # A node in the low half, and its lower bound in the high half.
    depths: Ints
    bounds: Ints  # Of the present node's children.


@inner
def walk(
    trie: Trie,
    is_full: NDArray[np.uint8],
    task: Task,
    candidates: Candidates,
    heaps: Heaps,
    tables: Tables,
    path: Path,
) -> None:
    """Depth first, the most promising child first, so that the k-th best cost falls early."""
    nodes, least_keys, rows, visits = trie.nodes, candidates.least_keys, path.rows, path.visits
    worst, limit = heaps.keys[0], task.cutoff
    node, top, depth = record(nodes, task.root), int64(0), int64(0)
    for cell in range(tables.width):
        rows[cell] = 0
    path.settled[0] = NEVER

    while True:
        first, count, row = int64(node.first), int64(node.count), skip(rows, depth * tables.width)
        children, bottom = skip(nodes, first), top
        if count >= _MANY_CHILDREN and not task.open_end:
            count = _count_short_enough(children, count, is_full, row, tables, limit)
        lower_bounds(children, count, row, tables, False, True, path.bounds)
        if task.open_end:
            _allow_for_ending(children, count, row, tables, path.settled[depth], path.bounds)
        # Few children pass, and which ones is hard to foresee, so this loop does not branch.
        for at in range(count):
            bound = int64(path.bounds[at])
            visits[top] = bound << 32 | first + at
            top += bound <= limit

        passed, top = top, bottom
        for at in range(bottom, passed):
            visit = visits[at]
            child, bound = visit & _NODE_MASK, visit >> 32
            node = record(nodes, child)
            if is_given(least_keys):
                if (bound << COST_SHIFT) + least_keys[child] > worst:
                    continue
                visit += least_keys[child] >> COST_SHIFT << 32
            if node.sound > FINAL:
                worst = _offer(
                    trie, task, candidates, heaps, tables, path, node, depth, bound, limit
                )
                limit = min(task.cutoff, worst >> COST_SHIFT)
                continue
            for ahead in range(0, 3 * _NODES_IN_A_CACHE_LINE, _NODES_IN_A_CACHE_LINE):
                lanes.prefetch(skip(nodes, int64(node.first) + ahead))
            # This node's visits are kept falling, so that the cheapest is taken first.
            place = top
            while place > bottom and visits[place - 1] < visit:
                visits[place] = visits[place - 1]
                place -= 1
            visits[place], path.depths[top] = visit, depth
            top += 1

        while top and visits[top - 1] >> 32 > worst >> COST_SHIFT:
            top -= 1
        if top == 0:
            return
        top -= 1
        child, depth = visits[top] & _NODE_MASK, int64(path.depths[top])
        node, row = record(nodes, child), skip(rows, depth * tables.width)
        if task.open_end:
            ended = skip(path.settled, depth + 1)
            ended[0] = NEVER
            _allow_for_ending(skip(nodes, child), int64(1), row, tables, path.settled[depth], ended)
        path.sounds[depth] = node.sound
        write_next_row(row, int64(node.sound), tables)
        depth += 1


@inlined
def _count_short_enough(
    children: Any, count: int, is_full: NDArray[np.uint8], row: Ints, tables: Tables, limit: int
) -> int:
    """How many children have a word that is not too long. They come first among their siblings."""
    while count:
        last = record(children, count - 1)
        need = int64(last.fewest) + int64(is_full[last.sound])
        if bound_with_at_least(row, need, tables) <= limit:
            break
        while count and int64(last.fewest) + int64(is_full[last.sound]) == need:
            count -= 1
            last = record(children, max(count - 1, 0))
    return count


@inner
def _allow_for_ending(
    nodes: Any, count: int, row: Ints, tables: Tables, settled: int, bounds: Ints
) -> None:
    """With an open end, a word may also end at each of these nodes, or have ended above them."""
    lower_bounds(nodes, count, row, tables, True, False, bounds)
    for at in range(count):
        bounds[at] = min(bounds[at], settled)


@inner
def _offer(
    trie: Trie,
    task: Task,
    candidates: Candidates,
    heaps: Heaps,
    tables: Tables,
    path: Path,
    leaf: Any,
    depth: int,
    cost: int,
    limit: int,
) -> int:
    """Offer a leaf's entries to the heaps, and return the worst key that a heap now holds.

    For a whole query, a leaf's lower bound is its exact `cost`. For prefixes, the row took any mora
    for the query's last if that was cheaper, so the prefixes that pass are worked out exactly.
    """
    query, length, has_prefixes = task.query, depth + 1, is_given(task.end_costs)
    if has_prefixes:
        path.sounds[depth] = leaf.sound
        write_next_row(skip(path.rows, depth * tables.width), int64(leaf.sound), tables)
    owners, has_keys = candidates.owners, is_given(candidates.keys)
    worst, has_owners = -NEVER << COST_SHIFT, is_given(owners.entries)
    for end in range(1 if has_prefixes else task.length, task.length + 1):
        heap = skip(heaps.keys, end * heaps.stride)
        if has_prefixes:
            if task.end_costs[end] >= NEVER:
                continue
            cost = path.rows[length * tables.width + end] + tables.ends[end]
            if task.same_length and end != length:
                cost = NEVER
            if cost <= limit:
                mark = FINAL if end < task.length else 0
                query[end - 1] += mark
                cost = task.end_costs[end] + write_columns(
                    query, end, path.sounds, int64(0), length, task.costs, path.columns
                )
                query[end - 1] -= mark
        in_sound = cost - task.end_costs[end] if has_prefixes else cost
        for at in range(leaf.count if cost <= limit else 0):
            reading = int64(trie.entries[leaf.first + at])
            entry, total = reading, cost
            if has_owners:
                entry, extra = int64(owners.entries[reading]), int64(owners.costs[reading])
                total += extra + in_sound * extra // DOUBLING_COST  # As in `with_reading_cost`.
            if total > limit or (is_given(candidates.allowed) and not candidates.allowed[entry]):
                continue
            key = total << COST_SHIFT | end
            key += candidates.keys[reading] if has_keys else reading << ENTRY_SHIFT
            if key < heap[0]:
                keep(heap, heaps.size, key)
            elif not has_keys and not has_owners:
                break  # The later entries of a leaf lose every tie.
        worst = max(worst, heap[0])
    return worst
