"""What the walk looks up for one query: its swap costs, and lower bounds on what a branch adds.

Cell `i` of a row is the cost of editing the first `i` query morae into the node's prefix, less
the cost of deleting those `i` morae. Deletions are then free, and the dependency along a row is
a running minimum, which SIMD does in three steps.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.matching.compiling import inner
from kikiwake._sound.matching.encoding import Sounds
from kikiwake._sound.matching.lanes import LANES
from kikiwake._sound.matching.trie import IS_FULL
from kikiwake._sound.phonetics.profile import Profile
from kikiwake._sound.phonetics.sounds import FINAL, GAP

Ints = NDArray[np.int32]

# Above any distance that MAX_MORAE and MAX_WEIGHT allow; three of them still fit in an int32.
NEVER = 1 << 29
MAX_MORA_WEIGHT = 5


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
    to_full, to_any, to_other = walked[:, IS_FULL], walked[:, 1:], walked[:, ~IS_FULL]
    return Costs(profile.costs, walked, to_full.min(1), to_any.min(1), to_other.min(1))


def weighted_costs(profile: Profile, weights: NDArray[np.float64]) -> tuple[Costs, Sounds]:
    """Costs for prefixes in which each query mora counts by its weight, rounded to a tenth.

    The table gains a copy of its rows for each weight. Also returned is what to add to each
    mora's sound to reach its copy.
    """
    tenths, copies = np.unique(np.rint(weights * 10).astype(int), return_inverse=True)
    shifts = (copies + 1) * len(profile.costs)
    return _stacked_costs(profile, tuple(tenths.tolist())), shifts.astype(np.int16)


@functools.lru_cache(maxsize=8)
def _stacked_costs(profile: Profile, tenths: tuple[int, ...]) -> Costs:
    tables = costs_of(profile, True)
    return Costs(*(np.concatenate([table * n // 10 for n in (10, *tenths)]) for table in tables))


class Tables(NamedTuple):
    """Each table is a series of rows of `width` cells."""

    width: int
    swaps: Ints  # By the word's sound: what a swap for it costs, over deleting the query's mora.
    inserts: Ints
    ends: Ints  # One row: what to add to a cell to end the query there.
    at_least: Ints  # By r: what must still be added when at least r full morae follow.
    at_most: Ints  # By r: the same when at most r morae of any kind follow.


@inner
def tables_for(
    query: Sounds, costs: Costs, end_costs: Ints, longest: int, open_end: bool
) -> Tables:
    """`end_costs[i]` is the price of ending the query after `i` morae."""
    length = len(query)
    width = (length // LANES + 1) * LANES
    swaps, ends = np.zeros(costs.walked.shape[1] * width, np.int32), np.zeros(width, np.int32)
    deleted = 0
    for i in range(width):
        ends[i] = min(deleted + end_costs[i], NEVER) if i <= length else NEVER
        if i < length:
            from_mora = costs.walked[query[i]]
            deleted += from_mora[GAP]
            for sound in range(len(from_mora)):
                swaps[sound * width + i + 1] = from_mora[sound] - from_mora[GAP]
    at_least = _bounds_with_at_least(query, costs, ends, longest)
    if open_end:  # The rest of the word is free, however long it is.
        for cell in range(len(at_least)):
            at_least[cell] = -NEVER
    at_most = _bounds_with_at_most(query, costs, ends, longest)
    return Tables(width, swaps, costs.walked[GAP], ends, at_least, at_most)


@inner
def _bounds_with_at_least(query: Sounds, costs: Costs, ends: Ints, longest: int) -> Ints:
    """The edit distance from the rest of the query to `r` or more wildcards, each costing the
    least that any full mora could, with any number of other morae among them."""
    length, width = len(query), len(ends)
    bounds = np.zeros((longest + 1) * width, np.int32)
    for r in range(longest + 1):
        for i in range(width - 1, -1, -1):
            cell = r * width + i
            bound = ends[i] if r == 0 else NEVER
            if i < length:
                deletion = costs.walked[query[i], GAP]
                bound = min(bound, bounds[cell + 1] + costs.to_other[query[i]] - deletion)
                fewer = cell - width if r > 0 else cell
                bound = min(bound, bounds[fewer + 1] + costs.to_full[query[i]] - deletion)
            if i <= length and r > 0:
                bound = min(bound, bounds[cell - width] + costs.to_full[GAP])
            bounds[cell] = bound
    return bounds


@inner
def _bounds_with_at_most(query: Sounds, costs: Costs, ends: Ints, longest: int) -> Ints:
    """The same to `r` or fewer wildcards, each costing the least that any mora could."""
    length, width = len(query), len(ends)
    bounds = np.zeros((longest + 1) * width, np.int32)
    for r in range(longest + 1):
        for i in range(width - 1, -1, -1):
            cell = r * width + i
            bound = ends[i]
            if i < length:
                bound = min(bound, bounds[cell + 1])
            if i < length and r > 0:
                swap = costs.to_any[query[i]] - costs.walked[query[i], GAP]
                bound = min(bound, bounds[cell - width + 1] + swap)
            bounds[cell] = bound
    return bounds
