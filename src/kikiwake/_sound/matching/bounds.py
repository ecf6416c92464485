"""What the walk looks up for one query: its swap costs, and lower bounds on what a branch adds.

Cell `i` of a row is the cost of editing the first `i` query morae into the node's prefix, less
the cost of deleting those `i` morae. Deletions are then free, and the dependency along a row is
a running minimum, which SIMD does in three steps.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.matching.compiling import inlined, inner, int64
from kikiwake._sound.matching.encoding import Sounds
from kikiwake._sound.matching.lanes import LANES
from kikiwake._sound.matching.pointers import is_given, skip
from kikiwake._sound.matching.trie import IS_FULL
from kikiwake._sound.phonetics.profile import Profile
from kikiwake._sound.phonetics.reading import MAX_MORAE
from kikiwake._sound.phonetics.sounds import FINAL, GAP

Ints = NDArray[np.int32]

# Above any distance that MAX_MORAE and MAX_WEIGHT allow; three of them still fit in an int32.
NEVER = 1 << 29
MAX_MORA_WEIGHT = 5
DEPTHS = MAX_MORAE + 1
# The length of a row of a table of costs: the gap, each sound, and each again as a word's last.
SOUND_COUNT = 2 * FINAL + 1


class Costs(NamedTuple):
    """A profile's costs as the kernels take them. Each is indexed by the query's sound."""

    exact: Ints  # [query sound, word sound]
    walked: Ints  # The same, or less where it is not yet known which mora ends the query.
    to_full: Ints  # The least that a swap for any full mora costs.
    to_any: Ints  # The least that a swap for any mora costs.
    to_other: Ints  # The least that a swap for any other mora, or a deletion, costs.


@functools.lru_cache(maxsize=16)
def costs_of(profile: Profile, any_mora_may_end: bool) -> Costs:
    walked = profile.costs
    if any_mora_may_end:
        either = np.minimum(walked[1 : FINAL + 1], walked[FINAL + 1 :])
        walked = np.concatenate([walked[:1], either, either])
    return costs_for_walk(profile.costs, walked)


def costs_for_walk(exact: Ints, walked: Ints) -> Costs:
    to_full, to_any, to_other = walked[:, IS_FULL == 1], walked[:, 1:], walked[:, IS_FULL == 0]
    return Costs(exact, walked, to_full.min(1), to_any.min(1), to_other.min(1))


def weighted_costs(profile: Profile, weights: NDArray[np.float64]) -> tuple[Costs, Sounds]:
    """Costs for prefixes in which each query mora counts by its weight, rounded to a tenth.

    The table gains a copy of its rows for each weight. Also returned is what to add to each
    mora's sound to reach its copy.
    """
    tenths, copies = np.unique(np.rint(weights * 10).astype(int), return_inverse=True)
    shifts = (copies + 1) * len(profile.costs)
    return _stacked_costs(profile, tuple(tenths.tolist())), shifts.astype(np.int32)


@functools.lru_cache(maxsize=8)
def _stacked_costs(profile: Profile, tenths: tuple[int, ...]) -> Costs:
    tables = costs_of(profile, True)
    return Costs(*(np.concatenate([table * n // 10 for n in (10, *tenths)]) for table in tables))


class Tables(NamedTuple):
    """A row has `width` cells. A table holds eight cells of all its rows, then the next eight."""

    width: int
    swaps: Ints  # By the word's sound: what a swap for it costs, over deleting the query's mora.
    inserts: Ints
    ends: Ints  # One row: what to add to a cell to end the query there.
    at_least: Ints  # By r: what must still be added when at least r full morae follow.
    at_most: Ints  # By r: the same when at most r morae of any kind follow.


@inner
def tables_for(
    query: Sounds,
    length: int,
    costs: Costs,
    end_costs: Ints,
    longest: int,
    open_end: bool,
    frugal_place: int,
    cutoff: int,
    room: Ints,
) -> Tables:
    """`end_costs[i]`, if given, is the price of ending the query after `i` morae.

    `at_least` is the edit distance from the rest of the query to `r` or more wildcards, each
    costing the least that any full mora could, with any number of other morae among them.
    `at_most` is the same to `r` or fewer wildcards, each costing the least that any mora could.
    """
    width, depths = (length // LANES + 1) * LANES, int64(DEPTHS)
    ends, swaps = room, skip(room, width)
    at_least = skip(swaps, SOUND_COUNT * width)
    at_most = skip(at_least, DEPTHS * width)
    deleted = int64(0)
    for i in range(width):
        ends[i] = NEVER
        if is_given(end_costs) and i <= length:
            ends[i] = min(deleted + end_costs[i], NEVER)
        elif i == length:
            ends[i] = deleted
        if i < length:
            deleted += costs.walked[query[i] * SOUND_COUNT + GAP]

    # The cells beyond the query, and the swap into its first cell, must only be harmless.
    for cell in range(SOUND_COUNT * width):
        swaps[cell] = 0
    for i in range(length):
        from_mora, column = (
            skip(costs.walked, query[i] * SOUND_COUNT),
            _column(swaps, i + 1, int64(SOUND_COUNT)),
        )
        for sound in range(SOUND_COUNT):
            column[sound * LANES] = from_mora[sound] - from_mora[GAP]

    for i in range(width - 1, -1, -1):
        least, most = _column(at_least, i, depths), _column(at_most, i, depths)
        next_least, next_most = _column(at_least, i + 1, depths), _column(at_most, i + 1, depths)
        sound = int64(query[i]) if i < length else int64(GAP)
        deletion = costs.walked[sound * SOUND_COUNT + GAP]
        lower = int64(ends[i])
        for r in range(0, (longest + 1) * LANES, LANES):
            upper, fewer = int64(ends[i]), max(r - LANES, 0)
            if i < length:
                lower = min(lower, next_least[r] + costs.to_other[sound] - deletion)
                lower = min(lower, next_least[fewer] + costs.to_full[sound] - deletion)
                upper = min(upper, int64(next_most[r]))
                if r:
                    upper = min(upper, next_most[fewer] + costs.to_any[sound] - deletion)
            least[r], most[r] = lower, upper
            lower = min(lower + costs.to_full[GAP], NEVER)

    # Only half the cutoff may be spent up to the frugal place, as if the other half were still to
    # come. Row 0 is left alone, since it gives the exact cost of a leaf.
    still_to_come = cutoff - cutoff // 2
    for i in range(width if open_end else frugal_place + 1):
        least, most = _column(at_least, i, depths), _column(at_most, i, depths)
        for r in range(0, (longest + 1) * LANES, LANES):
            if open_end:  # The rest of the word is free, however long it is.
                least[r] = -NEVER
            elif r:
                most[r] = max(int64(most[r]), still_to_come)
        if not open_end:
            still_to_come += costs.walked[query[i] * SOUND_COUNT + GAP]
    return Tables(width, swaps, costs.walked, ends, at_least, at_most)


@inlined
def _column(table: Ints, cell: int, rows: int) -> Ints:
    """This cell of the table's first row. That of each further row is `LANES` further on."""
    return skip(table, (cell - cell % LANES) * rows + cell % LANES)
