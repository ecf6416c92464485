"""One step of the edit distance, for all the query's morae at once. `bounds` explains the cells."""

from kikiwake._sound.matching import lanes
from kikiwake._sound.matching.bounds import NEVER, Ints, Tables
from kikiwake._sound.matching.compiling import inlined, int64
from kikiwake._sound.matching.lanes import LANES


@inlined
def bound_after(rows: Ints, depth: int, sound: int, fewest: int, most: int, tables: Tables) -> int:
    """The least cost of any word that goes on from the row at `depth` with `sound`.

    `fewest` and `most` are as in a node. Where nothing follows, the cost is exact.
    """
    width = tables.width
    row, swap, least, most = depth * width, sound * width, fewest * width, most * width
    before = bounds = lanes.spread(NEVER)
    insert, at = lanes.spread(tables.inserts[sound]), 0
    while True:
        above = lanes.load(rows, row + at)
        swapped = lanes.add(lanes.shift_in(before, above), lanes.load(tables.swaps, swap + at))
        cells = lanes.minimum(swapped, lanes.add(above, insert))
        rest = lanes.maximum(
            lanes.load(tables.at_least, least + at), lanes.load(tables.at_most, most + at)
        )
        before, bounds = above, lanes.minimum(bounds, lanes.add(cells, rest))
        at += LANES
        if at == width:
            return int64(lanes.smallest(bounds))


@inlined
def bound_with_at_least(rows: Ints, depth: int, fewest: int, tables: Tables) -> int:
    """The least cost of any word that goes on from the row at `depth` with so many full morae."""
    width, bounds = tables.width, lanes.spread(NEVER)
    for at in range(0, width, LANES):
        cells = lanes.load(rows, depth * width + at)
        rest = lanes.load(tables.at_least, fewest * width + at)
        bounds = lanes.minimum(bounds, lanes.add(cells, rest))
    return int64(lanes.smallest(bounds))


@inlined
def write_row(rows: Ints, depth: int, sound: int, tables: Tables) -> None:
    """Write the row that follows the one at `depth` when the word goes on with `sound`."""
    width = tables.width
    row, swap = depth * width, sound * width
    before = carried = lanes.spread(NEVER)
    insert, at = lanes.spread(tables.inserts[sound]), 0
    while True:
        above = lanes.load(rows, row + at)
        swapped = lanes.add(lanes.shift_in(before, above), lanes.load(tables.swaps, swap + at))
        cells = lanes.running_minimum(lanes.minimum(swapped, lanes.add(above, insert)))
        cells = lanes.minimum(cells, carried)
        lanes.store(rows, row + width + at, cells)
        before, carried = above, lanes.spread_last(cells)
        at += LANES
        if at == width:
            return
