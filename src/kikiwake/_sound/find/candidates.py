"""The stretches of one or more words, and the term that is nearest to each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.find.words import Words
from kikiwake._sound.matching.bounds import NEVER
from kikiwake._sound.matching.matcher import Matcher, Numbers
from kikiwake._sound.matching.similarity import deletion_costs_of
from kikiwake._sound.phonetics.profile import Profile

MOST_WORDS, MOST_MORAE = 12, 40
_FEWEST_MORAE = 2


class Stretches(NamedTuple):
    """Stretch `i` goes from word `firsts[i]` to word `lasts[i]`. They are in order."""

    firsts: Numbers
    lasts: Numbers
    morae: Numbers

    def take(self, chosen: NDArray[np.integer] | NDArray[np.bool_]) -> "Stretches":
        return Stretches(self.firsts[chosen], self.lasts[chosen], self.morae[chosen])


def stretches_from(words: Words, first_words: range) -> Stretches:
    """Every stretch that starts with one of these words and stays within its run."""
    firsts = np.repeat(first_words, MOST_WORDS)
    lasts = firsts + np.tile(np.arange(MOST_WORDS), len(first_words))
    firsts, lasts = firsts[lasts < len(words.runs)], lasts[lasts < len(words.runs)]
    morae = words.readings.starts[lasts + 1] - words.readings.starts[firsts]
    is_one_run = words.runs[firsts] == words.runs[lasts]
    fits = (morae >= _FEWEST_MORAE) & (morae <= MOST_MORAE)
    return Stretches(firsts, lasts, morae).take(is_one_run & fits)


def deletion_costs_in(words: Words, stretches: Stretches, profile: Profile) -> Numbers:
    starts = words.readings.starts[stretches.firsts]
    return deletion_costs_of(words.readings.cut(starts, starts + stretches.morae), profile.costs)


def nearest_terms(
    matcher: Matcher,
    words: Words,
    stretches: Stretches,
    cutoffs: Numbers,
    profile: Profile,
    allowed: NDArray[np.bool_] | None,
) -> tuple[Numbers, Numbers, Numbers]:
    """The numbers of the stretches that have a term within their cutoff, its number and distance.

    The stretches that start with one word are prefixes of the longest, so one walk serves them
    all. Ending a prefix pays back its cutoff, so it matches if the total is 0 or less.
    """
    hopeful = np.flatnonzero(cutoffs >= 0)
    if not len(hopeful):
        return hopeful, hopeful, hopeful
    firsts, queries = np.unique(stretches.firsts[hopeful], return_inverse=True)
    morae = stretches.morae[hopeful]
    end_costs = np.full((len(firsts), MOST_MORAE + 1), NEVER, np.int32)
    end_costs[queries, morae] = -cutoffs[hopeful]
    numbers = np.zeros(end_costs.shape, np.int64)
    numbers[queries, morae] = hopeful
    longest = np.zeros(len(firsts), np.int64)
    np.maximum.at(longest, queries, morae)
    starts = words.readings.starts[firsts]
    found = matcher.search_prefixes(
        words.readings.cut(starts, starts + longest),
        profile,
        1,
        end_costs,
        each_prefix=True,
        cutoffs=np.zeros(len(firsts), np.int64),
        allowed=allowed,
    )
    return numbers[found.queries, found.ends], found.entries, found.distances
