"""The cheapest series of words for a line, in which no word comes twice.

This is A* search. Each choice knows the least that the rest of the line can cost if words may
repeat, so where the cheapest series repeats none, the search goes straight to it.

A series costs the sum of each word's distance from its stretch, `word_cost` for each word,
`cut_cost` for each word that starts inside a phrase, and the cost of rarity if `familiarity` is
set.
"""

import heapq
import itertools
from collections import Counter
from typing import NamedTuple

from kikiwake._base.checkpoints import checkpoint
from kikiwake._sound.lists.store import Texts
from kikiwake._sound.parody.choices import Choice, Choices

# A line such as ラララ… wants one word everywhere, and the ways around that grow exponentially.
MOST_STEPS = 30_000


class Series(NamedTuple):
    cost: int
    choices: tuple[Choice, ...] = ()
    words: tuple[str, ...] = ()

    @property
    def end(self) -> int:
        return self.choices[-1].end if self.choices else 0


class Best(NamedTuple):
    series: list[Series]  # Cheapest first. No two have the same words.
    is_proved: bool  # False where the search ran out of steps, and finished greedily.


def best_series(choices: Choices, spellings: Texts, count: int, reuse: bool) -> Best:
    found: list[Series] = []
    # An item stands for a series followed by its next choice of some rank, or of any later rank.
    # Its key is a lower bound on what that can cost. Among equal keys, the newest comes first.
    waiting: list[tuple[int, int, Series, int]] = [(0, 0, Series(0), 0)]
    newest = itertools.count(-1, -1)
    seen: set[tuple[int, tuple[str, ...]]] = set()
    arrivals: Counter[tuple[int, frozenset[str]]] = Counter()
    steps = 0

    def wait(bound: int, series: Series, rank: int) -> None:
        key = bound if steps < MOST_STEPS else -1  # Out of steps, the search goes depth first.
        heapq.heappush(waiting, (key, next(newest), series, rank))

    while waiting and len(found) < count:
        checkpoint()
        key, _, series, rank = heapq.heappop(waiting)
        steps += 1
        choice = choices.get(series.end, rank)
        if choice is None:
            continue
        bound = series.cost + choice.to_finish
        if bound > key and steps < MOST_STEPS:
            wait(bound, series, rank)
            continue
        wait(bound, series, rank + 1)

        words = series.words
        if choice.entry is not None:
            if not reuse and spellings[choice.entry] in words:
                continue
            words += (spellings[choice.entry],)
        elif choice.lock:
            words += (choice.lock.word,)
        # What may follow depends only on the position and on the words that are used up.
        state = choice.end, frozenset(() if reuse else words)
        if (choice.end, words) in seen or arrivals[state] == count:
            continue
        seen.add((choice.end, words))
        arrivals[state] += 1
        longer = Series(series.cost + choice.cost, (*series.choices, choice), words)
        if choice.end == choices.length:
            found.append(longer)
        else:
            wait(bound, longer, 0)
    return Best(sorted(found, key=lambda series: series.cost), steps < MOST_STEPS)
