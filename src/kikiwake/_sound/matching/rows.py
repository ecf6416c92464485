"""One step of the edit distance, for all the query's morae at once. `bounds` explains the cells."""

from typing import Any

from kikiwake._sound.matching import lanes
from kikiwake._sound.matching.bounds import DEPTHS, NEVER, SOUND_COUNT, Ints, Tables
from kikiwake._sound.matching.compiling import inlined, int64
from kikiwake._sound.matching.lanes import LANES
from kikiwake._sound.matching.pointers import record, skip
from kikiwake._sound.phonetics.sounds import FINAL


@inlined
def lower_bounds(
    nodes: Any, count: int, row: Ints, tables: Tables, as_last: bool, is_first: bool, out: Ints
) -> None:
    """For each node, the least cost of any word that goes on from `row` with that node's sound.

    For a leaf it is the exact cost, and `as_last` takes every node for a leaf. Unless `is_first`,
    it only lowers what `out` holds.
    """
    before, at = lanes.spread(NEVER), 0
    while at < tables.width:
        above = lanes.load(row, at)
        diagonal = lanes.shift_in(before, above)
        swaps = skip(tables.swaps, at * SOUND_COUNT)
        at_least, at_most = skip(tables.at_least, at * DEPTHS), skip(tables.at_most, at * DEPTHS)
        for number in range(count):
            node = record(nodes, number)
            sound, fewest, most = int64(node.sound), int64(node.fewest), int64(node.most)
            if as_last:
                sound, fewest, most = sound if sound > FINAL else sound + FINAL, 0, 0
            swapped = lanes.add(diagonal, lanes.load(swaps, sound * LANES))
            cells = lanes.minimum(swapped, lanes.add(above, lanes.spread(tables.inserts[sound])))
            rest = lanes.maximum(
                lanes.load(at_least, fewest * LANES), lanes.load(at_most, most * LANES)
            )
            bound = lanes.smallest(lanes.add(cells, rest))
            out[number] = bound if is_first or bound < out[number] else out[number]
        before, is_first = above, False
        at += LANES


@inlined
def bound_with_at_least(row: Ints, fewest: int, tables: Tables) -> int:
    """The least cost of any word that goes on from `row` with so many full morae."""
    bounds, at = lanes.spread(NEVER), 0
    while at < tables.width:
        rest = lanes.load(tables.at_least, at * DEPTHS + fewest * LANES)
        bounds = lanes.minimum(bounds, lanes.add(lanes.load(row, at), rest))
        at += LANES
    return int64(lanes.smallest(bounds))


@inlined
def write_next_row(row: Ints, sound: int, tables: Tables) -> None:
    """Write the row that follows `row` when the word goes on with `sound`."""
    before = carried = lanes.spread(NEVER)
    insert, at = lanes.spread(tables.inserts[sound]), 0
    while at < tables.width:
        above = lanes.load(row, at)
        swaps = lanes.load(tables.swaps, at * SOUND_COUNT + sound * LANES)
        swapped = lanes.add(lanes.shift_in(before, above), swaps)
        cells = lanes.running_minimum(lanes.minimum(swapped, lanes.add(above, insert)))
        cells = lanes.minimum(cells, carried)
        lanes.store(row, tables.width + at, cells)
        before, carried = above, lanes.spread_last(cells)
        at += LANES
