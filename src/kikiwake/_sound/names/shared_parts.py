"""The beginnings and endings that many names of a list share, such as 支店 or 錠10mg.

Such a part counts for as many morae as its rarity is worth, however long it is: one mora if a
tenth of the names have it, two if a hundredth do, and none if all do.

A part is shared if three or more names have it, and a difference inside it still counts in full. An
ending that a tenth of the names have may be missing, at the cost of what it counts for.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.matching.bounds import Ints
from kikiwake._sound.matching.encoding import Readings
from kikiwake._sound.matching.matcher import Numbers
from kikiwake._sound.phonetics.sounds import GAP, not_final, to_sounds

_SHORTEST_PART = 2
# The two names that are compared may share anything, so they are not counted.
_THE_PAIR_ITSELF = 2
# A name may go without an ending that counts for this many morae or fewer.
_MOST_MORAE_LEFT_OFF = 1
# An ending is worth no more than this if four in five names have it.
_WORTH_NOTHING = 0.1
# Leaving an ending off is never free, or names with two different endings would be the same.
_LEAST_COST_OF_LEAVING_OFF, _GREATEST_COST = 200, 60_000
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)

Hashes = NDArray[np.uint64]


class _Parts(NamedTuple):
    """The shared parts of one length, in the order of their hashes."""

    hashes: Hashes
    worths: NDArray[np.float64]  # In morae.


class _Found(NamedTuple):
    """The readings that have a shared part of this length at one of their ends."""

    length: int
    numbers: Numbers
    worths: NDArray[np.float64]
    places: Numbers  # Of the part's innermost mora.


class Shortened(NamedTuple):
    """Readings without a shared ending, each with the number of the reading that it was."""

    readings: Readings
    numbers: Numbers
    costs: Numbers
    is_telling: NDArray[np.bool_]  # Whether the ending may be what tells two names apart.


def cost_of_a_mora(costs: Ints) -> int:
    return int(costs[to_sounds("カナ")[0], GAP])


class SharedParts:
    def __init__(self, readings: Readings) -> None:
        """`readings` has one for each name. Names that sound the same count once."""
        readings = readings.take(np.unique(_whole_hashes(readings), return_index=True)[1])
        self._parts = {from_end: _count(readings, from_end) for from_end in (True, False)}

    def discounts(self, readings: Readings, costs: Ints) -> Numbers:
        """How much less each reading counts for than the cost of dropping all its morae."""
        of_morae, mora = costs[readings.sounds(), GAP], cost_of_a_mora(costs)
        discounts, room = np.zeros(readings.size, np.int64), readings.lengths
        for from_end in (True, False):
            sizes, best, lengths = (np.zeros(readings.size, np.int64) for _ in range(3))
            for length, numbers, worths, places in self._find(readings, from_end):
                sizes[numbers] += of_morae[places]
                saved = sizes[numbers] - (worths * mora).astype(np.int64)
                is_better = (saved > best[numbers]) & (length <= room[numbers])
                if length >= _SHORTEST_PART:
                    best[numbers[is_better]] = saved[is_better]
                    lengths[numbers[is_better]] = length
            # The beginning must not reach into the ending.
            discounts, room = discounts + best, room - lengths
        return discounts

    def shorten(self, readings: Readings, costs: Ints) -> Shortened:
        """Each reading without each of its endings that a tenth of the names have."""
        found = list(self._find(readings, from_end=True, most_worth=_MOST_MORAE_LEFT_OFF))
        numbers, ends, worths = np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0)
        worth_of_longer = np.full(readings.size, np.inf)
        for ending in reversed(found[_SHORTEST_PART - 1 :]):
            # Where all the names with テン have シテン, only the longer one is an ending.
            is_kept = ending.worths < worth_of_longer[ending.numbers]
            is_kept &= ending.length < readings.lengths[ending.numbers]
            worth_of_longer[ending.numbers] = ending.worths
            numbers = np.append(numbers, ending.numbers[is_kept])
            ends = np.append(ends, ending.places[is_kept])
            worths = np.append(worths, ending.worths[is_kept])
        prices = np.clip(worths * cost_of_a_mora(costs), _LEAST_COST_OF_LEAVING_OFF, _GREATEST_COST)
        shortened = readings.cut(readings.starts[numbers], ends)
        return Shortened(shortened, numbers, prices.astype(np.int64), worths > _WORTH_NOTHING)

    def _find(
        self, readings: Readings, from_end: bool, most_worth: float = np.inf
    ) -> Iterator[_Found]:
        walk = _Walk(readings, from_end)
        for parts in self._parts[from_end]:
            walk.step()
            at = np.minimum(parts.hashes.searchsorted(walk.hashes), len(parts.hashes) - 1)
            is_shared = (parts.hashes[at] == walk.hashes) & (parts.worths[at] <= most_worth)
            walk.keep(is_shared)
            yield _Found(walk.length, walk.numbers, parts.worths[at[is_shared]], walk.places())


class _Walk:
    """Goes into all the readings from one end, a mora at a time, and hashes what it has passed."""

    def __init__(self, readings: Readings, from_end: bool) -> None:
        self._starts, self._lengths, self._from_end = readings.starts, readings.lengths, from_end
        self._sounds = not_final(readings.sounds()).astype(np.uint8)
        self.numbers, self.length = np.arange(readings.size), 0
        self.hashes: Hashes = np.zeros(readings.size, np.uint64)

    def step(self) -> None:
        self.length += 1
        self.keep(self._lengths[self.numbers] >= self.length)
        self.hashes = (self.hashes + self._sounds[self.places()]) * _HASH_FACTOR

    def keep(self, chosen: NDArray[np.bool_]) -> None:
        self.numbers, self.hashes = self.numbers[chosen], self.hashes[chosen]

    def places(self) -> Numbers:
        if self._from_end:
            return self._starts[self.numbers + 1] - self.length
        return self._starts[self.numbers] + self.length - 1


def _whole_hashes(readings: Readings) -> Hashes:
    walk, hashes = _Walk(readings, from_end=False), np.zeros(readings.size, np.uint64)
    while len(walk.numbers):
        walk.step()
        hashes[walk.numbers] = walk.hashes
    return hashes


def _count(readings: Readings, from_end: bool) -> list[_Parts]:
    walk, by_length = _Walk(readings, from_end), list[_Parts]()
    while True:
        walk.step()
        hashes, places, counts = np.unique(walk.hashes, return_inverse=True, return_counts=True)
        is_shared = counts > _THE_PAIR_ITSELF
        if not is_shared.any():
            return by_length
        worths = np.log10(readings.size / (counts[is_shared] - _THE_PAIR_ITSELF))
        by_length.append(_Parts(hashes[is_shared], worths))
        walk.keep(is_shared[places])
