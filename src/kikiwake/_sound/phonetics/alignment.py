"""The cheapest way to edit one reading into another, and its cost."""

import itertools
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.phonetics.profile import UNITS_PER_COST, Profile
from kikiwake._sound.phonetics.sounds import GAP, split_morae, to_sounds

_COSTLY = 1.5


class Step(NamedTuple):
    """One column of an alignment. A side is None where it has no mora."""

    query: str | None
    word: str | None
    cost: float

    @property
    def grade(self) -> Literal["same", "near", "far"]:
        """`same`, `near` or `far`, to colour it by."""
        return "far" if self.cost >= _COSTLY else "near" if self.cost else "same"

    @property
    def is_free(self) -> bool:
        """Whether the word adds this mora at no cost, as it does outside a partial match."""
        return self.query is None and not self.cost

    @property
    def label(self) -> str:
        """The mora, or `query→word` where they differ in sound, with `_` for a missing one."""
        if self.is_free:
            return f"({self.word})"
        if self.query and self.word and not self.cost:
            return self.word
        return f"{self.query or '_'}→{self.word or '_'}"


def _least_costs(query: list[int], word: list[int], costs: NDArray[np.int32]) -> list[list[int]]:
    """At `[i][j]`, the least cost of editing the first `i` sounds into the word's first `j`."""
    additions = [costs.item(GAP, sound) for sound in word]
    rows = [[0, *itertools.accumulate(additions)]]
    for sound in query:
        above, drop = rows[-1], costs.item(sound, GAP)
        row = [above[0] + drop]
        for j, other in enumerate(word):
            swapped = above[j] + costs.item(sound, other)
            row.append(min(swapped, above[j + 1] + drop, row[j] + additions[j]))
        rows.append(row)
    return rows


def cheapest_edits(
    query: list[int], word: list[int], costs: NDArray[np.int32]
) -> list[tuple[int, int]]:
    """The (query sound, word sound) pairs of the best alignment, GAP for a missing side."""
    best = _least_costs(query, word, costs)
    edits = []
    i, j = len(query), len(word)
    while i or j:
        if i and j and best[i][j] == best[i - 1][j - 1] + costs[query[i - 1], word[j - 1]]:
            i, j = i - 1, j - 1
            edits.append((query[i], word[j]))
        elif j and best[i][j] == best[i][j - 1] + costs[GAP, word[j - 1]]:
            j -= 1
            edits.append((GAP, word[j]))
        else:
            i -= 1
            edits.append((query[i], GAP))
    return edits[::-1]


def align(query_reading: str, word_reading: str, profile: Profile) -> tuple[Step, ...]:
    query, word = to_sounds(query_reading), to_sounds(word_reading)
    query_morae, word_morae = iter(split_morae(query_reading)), iter(split_morae(word_reading))
    return tuple(
        Step(
            None if query_sound == GAP else next(query_morae),
            None if word_sound == GAP else next(word_morae),
            int(profile.costs[query_sound, word_sound]) / UNITS_PER_COST,
        )
        for query_sound, word_sound in cheapest_edits(query, word, profile.costs)
    )


def distance_in_sound(query_reading: str, word_reading: str, profile: Profile) -> int:
    """The cost of the alignment, in whole units."""
    return _least_costs(to_sounds(query_reading), to_sounds(word_reading), profile.costs)[-1][-1]


def deletion_cost(reading: str, profile: Profile) -> int:
    """The cost of dropping every mora, in whole units. It is at least 1, to divide by."""
    costs = profile.costs
    return max(sum([costs.item(sound, GAP) for sound in to_sounds(reading)]), 1)


def spell(steps: Iterable[Step]) -> str:
    return " ".join(step.label for step in steps)
