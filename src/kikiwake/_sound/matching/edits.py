"""The plain edit distance of one query and one word, for the few words that a walk finds."""

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.matching.bounds import NEVER, Ints
from kikiwake._sound.matching.compiling import hot, inner, int64
from kikiwake._sound.matching.encoding import LONG_MARK, SOUND_AFTER, Sounds
from kikiwake._sound.phonetics.sounds import FINAL, GAP


@hot
def _sound_at(query: Sounds, i: int, end: int) -> int:
    """Sound `i` of the query, if it ended after `end` morae."""
    return query[i] + FINAL if i == end - 1 < len(query) - 1 else int64(query[i])


@hot
def _start_column(column: Ints, query: Sounds, end: int, costs: Ints) -> None:
    column[0] = 0
    for i in range(end):
        column[i + 1] = column[i] + costs[_sound_at(query, i, end), GAP]


@hot
def _advance(column: Ints, out: Ints, query: Sounds, end: int, sound: int, costs: Ints) -> None:
    """The column after one more sound of the word. `out` may be `column` itself."""
    diagonal = column[0]
    out[0] = diagonal + costs[GAP, sound]
    for i in range(end):
        own = _sound_at(query, i, end)
        swapped, diagonal = diagonal + costs[own, sound], column[i + 1]
        out[i + 1] = min(swapped, min(diagonal + costs[GAP, sound], out[i] + costs[own, GAP]))


@hot
def prefix_distance(
    query: Sounds, end: int, word: Sounds, length: int, costs: Ints, column: Ints
) -> int:
    """The distance from `query[:end]`, as a query of its own, to `word[:length]`."""
    _start_column(column, query, end, costs)
    for j in range(length):
        _advance(column, column, query, end, int64(word[j]), costs)
    return int64(column[end])


@inner
def nearest_part(
    query: Sounds, morae: NDArray[np.uint8], costs: Ints, open_start: bool, open_end: bool
) -> tuple[int, int]:
    """Where the part of a word that is nearest to the query starts and ends."""
    column, ended = np.empty(len(query) + 1, np.int32), np.empty(len(query) + 1, np.int32)
    least, part = NEVER, (0, len(morae))
    for start in range(len(morae) if open_start else 1):
        if morae[start] == LONG_MARK:
            continue
        _start_column(column, query, len(query), costs)
        sound = int64(GAP)
        for at in range(start, len(morae)):
            sound = int64(SOUND_AFTER[sound, morae[at]])
            if open_end or at == len(morae) - 1:
                _advance(column, ended, query, len(query), sound + FINAL, costs)
                if ended[-1] < least:
                    least, part = ended[-1], (start, at + 1)
            _advance(column, column, query, len(query), sound, costs)
    return part
