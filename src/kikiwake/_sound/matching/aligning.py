"""The alignments of matches, worked out in compiled code."""

import functools
import itertools

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.matching.bounds import Ints
from kikiwake._sound.matching.compiling import inner, kernel
from kikiwake._sound.matching.edits import nearest_part
from kikiwake._sound.matching.encoding import Readings, morae_of, sounds_of
from kikiwake._sound.phonetics import alignment
from kikiwake._sound.phonetics.alignment import Step
from kikiwake._sound.phonetics.profile import UNITS_PER_COST
from kikiwake._sound.phonetics.sounds import GAP, MORAE

# The kernel packs a step into one number: its cost, the query's mora and the word's mora.
_MORA_BITS = 8
_NO_MORA = (1 << _MORA_BITS) - 1
_MORA_TEXTS = dict(enumerate(MORAE))

cheapest_edits = inner(alignment.cheapest_edits)


def align_matches(
    queries: Readings,
    entries: Readings,
    matches: NDArray[np.int64],
    costs: Ints,
    open_start: bool,
    open_end: bool,
) -> list[tuple[Step, ...]]:
    """An alignment for each column of `matches`. Morae beyond a free end are added at no cost."""
    packed, bounds = _packed_steps(queries, entries, matches, costs, open_start, open_end)
    steps = tuple(map(_unpack, packed.tolist()))
    return [steps[start:end] for start, end in itertools.pairwise(bounds.tolist())]


@functools.lru_cache(maxsize=1 << 16)
def _unpack(step: int) -> Step:
    query_mora, word_mora = step >> _MORA_BITS & _NO_MORA, step & _NO_MORA
    cost = (step >> 2 * _MORA_BITS) / UNITS_PER_COST
    return Step(_MORA_TEXTS.get(query_mora), _MORA_TEXTS.get(word_mora), cost)


@kernel
def _packed_steps(
    queries: Readings,
    entries: Readings,
    matches: NDArray[np.int64],
    costs: Ints,
    open_start: bool,
    open_end: bool,
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    count, room = matches.shape[1], 0
    for number in range(count):
        room += matches[2, number] + len(morae_of(entries, matches[1, number]))
    steps, bounds = np.empty(room, np.int64), np.zeros(count + 1, np.int64)
    filled = 0
    for number in range(count):
        query = morae_of(queries, matches[0, number])[: matches[2, number]]
        word = morae_of(entries, matches[1, number])
        query_sounds, start, end = sounds_of(query), 0, len(word)
        if open_start or open_end:
            start, end = nearest_part(query_sounds, word, costs, open_start, open_end)
        edits = cheapest_edits(query_sounds, sounds_of(word[start:end]), costs)

        in_query, in_word = 0, 0
        for at in range(-start, len(edits) + len(word) - end):
            cost, query_mora, word_mora = 0, _NO_MORA, _NO_MORA
            is_free = not 0 <= at < len(edits)
            if not is_free:
                cost = costs[edits[at]]
            if not is_free and edits[at][0] != GAP:
                query_mora, in_query = query[in_query], in_query + 1
            if is_free or edits[at][1] != GAP:
                word_mora, in_word = word[in_word], in_word + 1
            steps[filled] = (cost << _MORA_BITS | query_mora) << _MORA_BITS | word_mora
            filled += 1
        bounds[number + 1] = filled
    return steps[:filled], bounds
