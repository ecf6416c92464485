"""Similarity: the share of a query's sound that a word keeps, from 0 to 1.

It is 1 - distance / deletion cost, and never under 0. A query's deletion cost is that of dropping
every mora, so it grows with the query, and one threshold serves short and long words.
"""

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.matching.bounds import Ints
from kikiwake._sound.matching.encoding import Readings
from kikiwake._sound.matching.matcher import NO_CUTOFF, Numbers
from kikiwake._sound.phonetics.sounds import GAP

# Without this, a float's last digit would drop a word that is exactly at the threshold.
ROUNDING = 1e-6


def deletion_costs_of(queries: Readings, costs: Ints) -> Numbers:
    of_morae = costs[queries.sounds(), GAP]
    # A profile may make every deletion free.
    return np.maximum(np.add.reduceat(of_morae, queries.starts[:-1], dtype=np.int64), 1)


def deletion_costs_of_stretches(morae: NDArray[np.uint8], longest: int, costs: Ints) -> Numbers:
    """The deletion cost of `morae[start : start + length]`, as a query, at `[start, length]`."""
    table = np.zeros((len(morae), longest + 1), np.int64)
    starts, lengths = np.indices(table.shape)
    fits = (lengths > 0) & (starts + lengths <= len(morae))
    line = Readings(morae, np.array([0, len(morae)]))
    table[fits] = deletion_costs_of(line.cut(starts[fits], (starts + lengths)[fits]), costs)
    return table


def similarities(distances: Numbers, deletion_costs: Numbers) -> NDArray[np.float64]:
    return np.asarray(np.maximum(deletion_costs - distances, 0) / deletion_costs)


def cutoffs_for(min_similarity: float, deletion_costs: Numbers) -> Numbers:
    """The greatest distance at which each query still has that similarity."""
    if min_similarity == 0:
        return np.full(len(deletion_costs), NO_CUTOFF)
    return (deletion_costs * (1 - min_similarity) + ROUNDING).astype(np.int64)
