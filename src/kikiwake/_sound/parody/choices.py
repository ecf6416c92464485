"""The ways to go on from each position of a line, cheapest first.

The line is worked from its end to its start. At each position one walk of the matcher tries every
word on every stretch that starts there, with the cheapest way to finish the line after that
stretch as the price of ending it. So the walk's best match starts the best series from there.
"""

from typing import NamedTuple

import numpy as np

from kikiwake._base.checkpoints import with_checkpoints
from kikiwake._sound.matching.bounds import NEVER
from kikiwake._sound.matching.encoding import Readings, encode
from kikiwake._sound.matching.similarity import ROUNDING, deletion_costs_of_stretches
from kikiwake._sound.parody.rules import Rules, Weights
from kikiwake._sound.parody.sung_line import SungLine
from kikiwake._sound.phonetics.alignment import distance_in_sound
from kikiwake._sound.phonetics.lattice import with_reading_cost

LONGEST_STRETCH = 31

_CANNOT_CUT = 1 << 50
_GROWTH = 8


class Placed(NamedTuple):
    """A locked word on its stretch."""

    start: int
    end: int
    word: str
    reading: str
    reading_cost: int
    entry: int | None  # Its row in the list, if it has one.


class Choice(NamedTuple):
    """A word for a stretch, a locked word, or with neither a gap."""

    to_finish: int  # `cost`, and the least that the rest of the line can cost.
    cost: int
    start: int
    end: int
    entry: int | None = None
    reading: int = 0  # The entry's, by its number in the matcher.
    lock: Placed | None = None


class Choices:
    def __init__(
        self, line: SungLine, rules: Rules, locks: list[Placed], weights: Weights | None
    ) -> None:
        self.length = length = len(line.morae)
        self._line, self._rules, self._weights = line, rules, weights
        self._morae = encode(["".join(line.morae)]).morae
        self._loosest = self._loosest_distances()
        self._known: dict[int, list[Choice]] = {}
        self._asked: dict[int, int] = {}  # Only for the positions that may have more choices.
        self._stops: dict[int, int] = {}
        # For each position, the least that the rest costs without and with the price of the cut.
        self._rest = [0] * (length + 1)
        self._after = [_CANNOT_CUT] * length + [0]

        locked_at = {lock.start: lock for lock in locks}
        inside_locks = {at for lock in locks for at in range(lock.start + 1, lock.end)}
        stop = following = length
        for start in reversed(range(length)):
            if start in inside_locks or not line.can_cut(start):
                continue
            if start in locked_at:
                self._known[start] = [self._locked(locked_at[start])]
            elif following - start > LONGEST_STRETCH:
                gap = self._choice(rules.gap_cost + self._after[following], start, following)
                self._known[start] = [gap]
            else:
                self._stops[start] = min(stop, start + LONGEST_STRETCH)
                self._look_for(start, 1)
            if start in locked_at or line.stops_at(start):
                stop = start
            following = start
            best = self.get(start, 0)
            self._rest[start] = best.to_finish if best else _CANNOT_CUT
            is_phrase = start in line.phrase_starts or start in line.unreadable
            self._after[start] = self._rest[start] + (0 if is_phrase else rules.cut_cost)

    def get(self, start: int, rank: int) -> Choice | None:
        """The choice of that rank from a position, or None if there are not so many."""
        while rank >= len(self._known[start]):
            if start not in self._asked:
                return None
            self._look_for(start, self._asked[start] * _GROWTH)
        return self._known[start][rank]

    def _look_for(self, start: int, count: int) -> None:
        """Know the best `count` words from `start`, and the gaps that are cheaper than the last."""
        rules, stop = self._rules, self._stops[start]
        after = self._after[start + 1 : stop + 1]
        least = min(after)
        end_costs = [NEVER] + [cost - least if cost < _CANNOT_CUT else NEVER for cost in after]
        matches = rules.lexicon.matcher.search_prefixes(
            Readings(self._morae[start:stop], np.array([0, len(after)])),
            rules.profile,
            count,
            np.array([end_costs], np.int32),
            same_length=rules.options.keep_length,
            prior=rules.prior,
            allowed=rules.allowed,
            weights=None if self._weights is None else self._weights[start:stop],
        )
        loosest, choices, last = self._loosest[start], [], _CANNOT_CUT
        _, entries, *columns = matches.table.tolist()
        for entry, length, apart, reading in with_checkpoints(zip(entries, *columns, strict=True)):
            rarity = rules.prior.costs.item(entry) if rules.prior else 0
            last = apart + rarity + rules.word_cost + after[length - 1]
            if apart <= loosest[length] or rules.options.min_similarity == 0:
                choices.append(self._choice(last, start, start + length, entry, reading))
        if len(entries) == count:
            self._asked[start] = count
        else:
            self._asked.pop(start, None)
            last = _CANNOT_CUT

        for length, rest in enumerate(after, start=1):
            to_finish = loosest[length] + rules.gap_cost + rest
            if to_finish < last:
                choices.append(self._choice(to_finish, start, start + length))
        self._known[start] = sorted(choices, key=lambda choice: choice.to_finish)

    def _choice(
        self, to_finish: int, start: int, end: int, entry: int | None = None, reading: int = 0
    ) -> Choice:
        return Choice(to_finish, to_finish - self._rest[end], start, end, entry, reading)

    def _locked(self, lock: Placed) -> Choice:
        stretch = "".join(self._line.morae[lock.start : lock.end])
        in_sound = distance_in_sound(stretch, lock.reading, self._rules.profile)
        apart = with_reading_cost(in_sound, lock.reading_cost)
        to_finish = apart + self._rules.word_cost + self._after[lock.end]
        return self._choice(to_finish, lock.start, lock.end)._replace(lock=lock)

    def _loosest_distances(self) -> list[list[int]]:
        """By start and length, the distance of a word that only just fits the stretch."""
        deletion_costs = deletion_costs_of_stretches(
            self._morae, LONGEST_STRETCH, self._rules.profile.costs
        )
        loosest = deletion_costs * (1 - self._rules.options.min_similarity)
        if self._weights is not None:
            lengths = np.arange(1, LONGEST_STRETCH + 1)
            padded = np.pad(self._weights, (0, LONGEST_STRETCH - 1))
            windows = np.lib.stride_tricks.sliding_window_view(padded, LONGEST_STRETCH)
            loosest[:, 1:] *= windows.cumsum(axis=1) / lengths
        return list(np.asarray(loosest + ROUNDING, np.int64).tolist())
