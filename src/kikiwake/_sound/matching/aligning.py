"""The alignments of matches, worked out in compiled code."""

import itertools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.matching.bounds import NEVER, SOUND_COUNT, Ints
from kikiwake._sound.matching.compiling import inner, int64, kernel
from kikiwake._sound.matching.edits import write_columns
from kikiwake._sound.matching.encoding import (
    BYTE,
    LONG_MARK,
    SOUND_AFTER,
    Morae,
    Readings,
    Sounds,
    write_sounds,
)
from kikiwake._sound.matching.lanes import prefetch
from kikiwake._sound.matching.pointers import pointers, skip
from kikiwake._sound.phonetics.alignment import Step
from kikiwake._sound.phonetics.profile import UNITS_PER_COST
from kikiwake._sound.phonetics.reading import MAX_MORAE
from kikiwake._sound.phonetics.sounds import FINAL, GAP, MORAE

Numbers = NDArray[np.int64]

_NO_MORA = (1 << BYTE) - 1
_MORA_TEXTS = dict(enumerate(MORAE))
_MOST_STEPS_KEPT = 1 << 16
# There is room for the sounds of a query and a word, and for all their columns.
_SCRATCH = 2 * MAX_MORAE + (MAX_MORAE + 1) ** 2
_MOST_MATCHES_TO_GUESS_ROOM_FOR = 100


class Alignments(NamedTuple):
    """The steps of match `n` are at `bounds[n]:bounds[n + 1]`."""

    steps: Numbers  # Each packs a cost, the query's mora and the word's mora.
    edits: Ints  # Each step's place in the flattened table of costs.
    bounds: Numbers
    deletion_costs: Numbers  # For each match, what dropping all the query's matched morae costs.

    def as_steps(self) -> list[tuple[Step, ...]]:
        if len(_unpacked) > _MOST_STEPS_KEPT:
            _unpacked.clear()
        bounds = self.bounds.tolist()
        steps = tuple(map(_unpacked.__getitem__, self.steps[: bounds[-1]].tolist()))
        return [steps[start:end] for start, end in itertools.pairwise(bounds)]

    def distances(self) -> Numbers:
        costs = self.steps[: self.bounds[-1]] >> 2 * BYTE
        return np.diff(np.concatenate([[0], np.cumsum(costs)])[self.bounds])


class _Unpacked(dict[int, Step]):
    """Few different steps ever come up, so each is made once."""

    def __missing__(self, packed: int) -> Step:
        query, word = (_MORA_TEXTS.get(packed >> shift & _NO_MORA) for shift in (BYTE, 0))
        step = self[packed] = Step(query, word, (packed >> 2 * BYTE) / UNITS_PER_COST)
        return step


_unpacked = _Unpacked()


def align_matches(
    queries: Readings,
    entries: Readings,
    matches: Numbers,
    costs: Ints,
    open_start: bool = False,
    open_end: bool = False,
) -> Alignments:
    """An alignment for each column of `matches`. Morae beyond a free end are added at no cost."""
    count = matches.shape[1]
    room = 2 * MAX_MORAE * count
    if count > _MOST_MATCHES_TO_GUESS_ROOM_FOR:
        lengths = entries.starts[matches[4] + 1] - entries.starts[matches[4]]
        room = int(matches[2].sum() + lengths.sum())
    steps, edits = np.empty(room, np.int64), np.empty(room, np.int32)
    found: Any = steps, edits, np.empty(count + 1, np.int64), np.empty(count, np.int64)
    scratch, matches = np.empty(_SCRATCH, np.int32), np.ascontiguousarray(matches)
    _align(*queries, *entries, matches, costs, SOUND_AFTER, open_start, open_end, scratch, *found)
    return Alignments(*found)


@kernel
def _align(
    query_morae: Morae,
    query_starts: Numbers,
    entry_morae: Morae,
    entry_starts: Numbers,
    match_table: Numbers,
    cost_table: Ints,
    sound_table: Morae,
    open_start: bool,
    open_end: bool,
    scratch: Ints,
    all_steps: Numbers,
    all_edits: Ints,
    all_bounds: Numbers,
    deletion_costs: Numbers,
) -> None:
    """Of equally cheap steps, it prefers the same ones as `alignment.cheapest_edits`."""
    matches, costs, sound_after = pointers(match_table), pointers(cost_table), pointers(sound_table)
    steps, edits, bounds = pointers(all_steps), pointers(all_edits), pointers(all_bounds)
    query, starts = pointers(scratch), pointers(entry_starts)
    word, columns = skip(query, MAX_MORAE), skip(query, 2 * MAX_MORAE)
    count, filled, bounds[0] = len(all_bounds) - 1, 0, 0
    # The entries lie far apart in memory, and asking for them all at once saves the waits.
    for number in range(count):
        prefetch(skip(pointers(entry_morae), starts[matches[4 * count + number]]))
    for number in range(count):
        reading, length = matches[4 * count + number], matches[2 * count + number]
        in_query = skip(pointers(query_morae), pointers(query_starts)[matches[number]])
        in_word = skip(pointers(entry_morae), starts[reading])
        size = starts[reading + 1] - starts[reading]
        write_sounds(in_query, length, sound_after, query)
        start, end = int64(0), size
        if open_start or open_end:
            start, end = _nearest_part(
                query, length, in_word, size, costs, sound_after, open_start, open_end, word
            )
        write_sounds(skip(in_word, start), end - start, sound_after, word)
        write_columns(query, length, word, int64(0), end - start, costs, columns)
        pointers(deletion_costs)[number] = max(int64(columns[length]), 1)

        # The steps are found from the last one back, and are then turned round.
        first, i, j = filled, length, size
        while i or j:
            query_sound, word_sound, takes_query, takes_word = int64(GAP), int64(GAP), False, True
            if j <= end and (i or j > start):
                cell = skip(columns, (j - start) * (length + 1) + i)
                takes_query, takes_word = True, False
                if j > start:
                    sound, before = word[j - start - 1], skip(cell, -length - 1)
                    if i and cell[0] == before[-1] + costs[query[i - 1] * SOUND_COUNT + sound]:
                        takes_word = True
                    elif cell[0] == before[0] + costs[sound]:
                        takes_query, takes_word = False, True
                    word_sound = int64(sound) if takes_word else word_sound
                query_sound = int64(query[i - 1]) if takes_query else query_sound
            i, j = i - takes_query, j - takes_word
            edit = query_sound * SOUND_COUNT + word_sound
            step = int64(costs[edit]) if edit else int64(0)
            step = step << BYTE | (int64(in_query[i]) if takes_query else _NO_MORA)
            step = step << BYTE | (int64(in_word[j]) if takes_word else _NO_MORA)
            steps[filled], edits[filled] = step, edit
            filled += 1
        for at in range(first, (first + filled) // 2):
            mirror = first + filled - 1 - at
            steps[at], steps[mirror] = steps[mirror], steps[at]
            edits[at], edits[mirror] = edits[mirror], edits[at]
        bounds[number + 1] = filled


@inner
def _nearest_part(
    query: Sounds,
    length: int,
    morae: Morae,
    size: int,
    costs: Ints,
    sound_after: Morae,
    open_start: bool,
    open_end: bool,
    word: Sounds,
) -> tuple[int, int]:
    """Where the part of a word that is nearest to the query starts and ends."""
    columns, least, part = skip(word, MAX_MORAE), int64(NEVER), (int64(0), size)
    for start in range(size if open_start else 1):
        if morae[start] == LONG_MARK:
            continue
        write_sounds(skip(morae, start), size - start, sound_after, word)
        word[size - start - 1] -= FINAL
        for count in range(1, size - start + 1):
            # The column before is written again, since its sound no longer ends the part.
            word[count - 1] += FINAL
            cost = write_columns(query, length, word, count - 1, count, costs, columns)
            word[count - 1] -= FINAL
            if cost < least and (open_end or start + count == size):
                least, part = cost, (start, start + count)
    return part
