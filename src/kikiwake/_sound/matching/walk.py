"""Exact search of the trie: branch and bound, with one edit-distance row for each depth."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.matching import lanes
from kikiwake._sound.matching.bounds import NEVER, Costs, Ints, Tables, tables_for
from kikiwake._sound.matching.compiling import hot, inlined, inner, int64
from kikiwake._sound.matching.edits import prefix_distance
from kikiwake._sound.matching.encoding import Sounds
from kikiwake._sound.matching.ranking import COST_SHIFT, Candidates, Keys, offer
from kikiwake._sound.matching.rows import bound_after, cost_of_ending, write_row
from kikiwake._sound.matching.trie import MOST_CHILDREN, Trie
from kikiwake._sound.phonetics.reading import MAX_MORAE
from kikiwake._sound.phonetics.sounds import FINAL

_LOW_HALF = (1 << 32) - 1
# Numba checks a signed index for being negative, which the innermost loops cannot afford.
_at = np.uint64


class Goal(NamedTuple):
    """What counts as a match."""

    open_end: bool = False  # The rest of a word is free, once the query is matched.
    prefixes: bool = False  # The query may end after any mora, at the price in `end_costs`.
    same_length: bool = False  # A word must have as many morae as the prefix that it matches.


class Task(NamedTuple):
    """One query, and all that decides what it matches."""

    query: Sounds
    costs: Costs
    end_costs: Ints
    cutoff: int
    goal: Goal
    candidates: Candidates


class _Path(NamedTuple):
    """The way from the root to the present node. Each array is indexed by depth."""

    rows: Ints
    sounds: Sounds
    settled: Ints  # With an open end: the least cost of ending the word at this depth or above.
    column: Ints  # Room for `prefix_distance` to work in.


class _Stack(NamedTuple):
    visits: NDArray[np.int64]  # A node to visit in the low half, and its bound in the high half.
    depths: NDArray[np.int64]


@inner
def walk(trie: Trie, task: Task, heaps: Keys) -> None:
    """Fill `heaps`: one for the query, or one for each of its prefixes by their length."""
    longest = int64(trie.nodes[0].most)
    tables = tables_for(task.query, task.costs, task.end_costs, longest, task.goal.open_end)
    path = _Path(
        np.empty((MAX_MORAE + 1) * tables.width, np.int32),
        np.empty(MAX_MORAE, np.int16),
        np.empty(MAX_MORAE + 1, np.int32),
        np.empty(MAX_MORAE + 1, np.int32),
    )
    for cell in range(tables.width):
        path.rows[cell] = 0
    path.settled[0] = NEVER
    room = MAX_MORAE * MOST_CHILDREN
    stack = _Stack(np.empty(room, np.int64), np.empty(room, np.int64))
    _walk(trie, task, heaps, tables, path, stack)


@hot
def _walk(trie: Trie, task: Task, heaps: Keys, tables: Tables, path: _Path, stack: _Stack) -> None:
    """Depth first, the most promising child first, so that the k-th best cost falls early."""
    nodes, least_keys, open_end = trie.nodes, task.candidates.least_keys, task.goal.open_end
    visits, depths = stack
    worst, limit = heaps[0, 0], task.cutoff
    node, top, depth = nodes[0], int64(0), int64(0)

    while True:
        # Few children pass, and which ones is hard to foresee, so this loop does not branch.
        bottom, first = top, int64(node.first)
        for child in range(first, first + node.count):
            bound = _bound_of(nodes[_at(child)], depth, path, tables, open_end)
            visits[_at(top)] = bound << 32 | child
            top += bound <= limit

        passed, top = top, bottom
        for at in range(bottom, passed):
            visit = visits[_at(at)]
            child, bound = visit & _LOW_HALF, visit >> 32
            node = nodes[_at(child)]
            if len(least_keys):
                least_key = least_keys[_at(child)]
                if (bound << COST_SHIFT) + least_key > worst:
                    continue
                visit += least_key >> COST_SHIFT << 32
            if node.sound > FINAL:
                worst = _offer_leaf(trie, task, heaps, tables, path, node, depth, bound, limit)
                limit = min(task.cutoff, worst >> COST_SHIFT)
            else:
                lanes.prefetch(nodes, int64(node.first))
                _insert_in_order(visits, bottom, top, visit)
                depths[_at(top)] = depth
                top += 1

        is_promising = False
        while not is_promising:
            if top == 0:
                return
            top -= 1
            if visits[_at(top)] >> 32 > worst >> COST_SHIFT:
                continue
            node, depth = nodes[_at(visits[_at(top)] & _LOW_HALF)], depths[_at(top)]
            # Most nodes have one child. Such a chain is followed without the stack.
            while True:
                _descend(int64(node.sound), depth, path, tables, open_end)
                depth += 1
                if node.count > 1:
                    is_promising = True
                    break
                only = nodes[_at(node.first)]
                if _bound_of(only, depth, path, tables, open_end) > limit:
                    break
                if only.sound > FINAL:
                    is_promising = True
                    break
                node = only


@inlined
def _bound_of(node: Any, depth: int, path: _Path, tables: Tables, open_end: bool) -> int:
    sound, fewest, most = int64(node.sound), int64(node.fewest), int64(node.most)
    bound = bound_after(path.rows, depth, sound, fewest, most, tables)
    if open_end:
        ended = cost_of_ending(path.rows, depth, sound, tables)
        return min(bound, min(ended, int64(path.settled[_at(depth)])))
    return bound


@inlined
def _descend(sound: int, depth: int, path: _Path, tables: Tables, open_end: bool) -> None:
    path.sounds[_at(depth)] = sound
    if open_end:
        ended = cost_of_ending(path.rows, depth, sound, tables)
        path.settled[_at(depth + 1)] = min(path.settled[_at(depth)], ended)
    write_row(path.rows, depth, sound, tables)


@inlined
def _insert_in_order(visits: NDArray[np.int64], bottom: int, top: int, visit: int) -> None:
    """Keep `visits[bottom:top]` falling, so that the cheapest is taken first."""
    while top > bottom and visits[_at(top - 1)] < visit:
        visits[_at(top)] = visits[_at(top - 1)]
        top -= 1
    visits[_at(top)] = visit


@hot
def _offer_leaf(
    trie: Trie,
    task: Task,
    heaps: Keys,
    tables: Tables,
    path: _Path,
    leaf: Any,
    depth: int,
    bound: int,
    limit: int,
) -> int:
    """Offer a leaf's entries to the heaps, and return the worst key that a heap now holds."""
    query, costs, end_costs, _, goal, candidates = task
    first, count = int64(leaf.first), int64(leaf.count)
    if not goal.prefixes:  # At a leaf the bound is the exact cost.
        offer(heaps[0], trie.entries, first, count, bound << COST_SHIFT, candidates)
        return int64(heaps[0, 0])

    # The row took any mora for the query's last, if that was cheaper. So it holds only a bound
    # for each prefix, and those that pass are worked out exactly.
    _descend(int64(leaf.sound), depth, path, tables, goal.open_end)
    length, worst = depth + 1, -NEVER << COST_SHIFT
    for end in range(1, len(query) + 1):
        if end_costs[end] >= NEVER:
            continue
        heap = heaps[end if len(heaps) > 1 else 0]
        fits = end == length or not goal.same_length
        if fits and path.rows[length * tables.width + end] + tables.ends[end] <= limit:
            cost = prefix_distance(query, end, path.sounds, length, costs.exact, path.column)
            cost += end_costs[end]
            if cost <= limit:
                offer(heap, trie.entries, first, count, cost << COST_SHIFT | end, candidates)
        worst = max(worst, heap[0])
    return worst
