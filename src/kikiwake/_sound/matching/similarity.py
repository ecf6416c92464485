"""Similarity: the share of a query's sound that a word keeps, from 0 to 1.

It is 1 - distance / deletion cost, and never under 0. A query's deletion cost is that of dropping
every mora, so it grows with the query, and one threshold serves short and long words.
"""

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.matching.bounds import Ints
from kikiwake._sound.matching.compiling import int64, kernel
from kikiwake._sound.matching.encoding import SOUND_AFTER, Readings, morae_of, sounds_of
from kikiwake._sound.matching.matcher import NO_CUTOFF, Numbers
from kikiwake._sound.phonetics.sounds import FINAL, GAP

# Without this, a float's last digit would drop a word that is exactly at the threshold.
ROUNDING = 1e-6


@kernel
def deletion_costs_of(queries: Readings, costs: Ints) -> Numbers:
    deletion_costs = np.zeros(len(queries.starts) - 1, np.int64)
    for number in range(len(deletion_costs)):
        for sound in sounds_of(morae_of(queries, number)):
            deletion_costs[number] += costs[sound, GAP]
        # A profile may make every deletion free.
        deletion_costs[number] = max(deletion_costs[number], 1)
    return deletion_costs


@kernel
def deletion_costs_of_stretches(morae: NDArray[np.uint8], longest: int, costs: Ints) -> Numbers:
    """The deletion cost of `morae[start : start + length]`, as a query, at `[start, length]`."""
    deletion_costs = np.zeros((len(morae), longest + 1), np.int64)
    for start in range(len(morae)):
        sound, before = int64(GAP), 0
        for length in range(1, min(longest, len(morae) - start) + 1):
            sound = int64(SOUND_AFTER[sound, morae[start + length - 1]])
            deletion_costs[start, length] = max(before + costs[sound + FINAL, GAP], 1)
            before += costs[sound, GAP]
    return deletion_costs


def similarities(distances: Numbers, deletion_costs: Numbers) -> NDArray[np.float64]:
    return np.asarray(np.maximum(deletion_costs - distances, 0) / deletion_costs)


def cutoffs_for(min_similarity: float, deletion_costs: Numbers) -> Numbers:
    """The greatest distance at which each query still has that similarity."""
    if min_similarity == 0:
        return np.full(len(deletion_costs), NO_CUTOFF)
    return (deletion_costs * (1 - min_similarity) + ROUNDING).astype(np.int64)
