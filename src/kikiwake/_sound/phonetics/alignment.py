"""The cheapest way to edit one reading into another, and its cost."""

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


def cheapest_edits(
    query: NDArray[np.int16], word: NDArray[np.int16], costs: NDArray[np.int32]
) -> list[tuple[int, int]]:
    """The (query sound, word sound) pairs of the best alignment, GAP for a missing side."""
    best = np.zeros((len(query) + 1, len(word) + 1), np.int64)
    for j in range(len(word)):
        best[0, j + 1] = best[0, j] + costs[GAP, word[j]]
    for i in range(len(query)):
        best[i + 1, 0] = best[i, 0] + costs[query[i], GAP]
        for j in range(len(word)):
            best[i + 1, j + 1] = min(
                best[i, j] + costs[query[i], word[j]],
                best[i, j + 1] + costs[query[i], GAP],
                best[i + 1, j] + costs[GAP, word[j]],
            )
    edits = []
    i, j = len(query), len(word)
    while i or j:
        if i and j and best[i, j] == best[i - 1, j - 1] + costs[query[i - 1], word[j - 1]]:
            i, j = i - 1, j - 1
            edits.append((int(query[i]), int(word[j])))
        elif j and best[i, j] == best[i, j - 1] + costs[GAP, word[j - 1]]:
            j -= 1
            edits.append((GAP, int(word[j])))
        else:
            i -= 1
            edits.append((int(query[i]), GAP))
    return edits[::-1]


def align(query_reading: str, word_reading: str, profile: Profile) -> tuple[Step, ...]:
    query, word = (np.array(to_sounds(text), np.int16) for text in (query_reading, word_reading))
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
    steps = align(query_reading, word_reading, profile)
    return round(sum(step.cost for step in steps) * UNITS_PER_COST)


def deletion_cost(reading: str, profile: Profile) -> int:
    """The cost of dropping every mora, in whole units. It is at least 1, to divide by."""
    costs = profile.costs
    return max(sum([costs.item(sound, GAP) for sound in to_sounds(reading)]), 1)


def spell(steps: Iterable[Step]) -> str:
    return " ".join(step.label for step in steps)
