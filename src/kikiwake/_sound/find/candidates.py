"""The stretches of one or more words, and the term that is nearest to each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.find.words import Words
from kikiwake._sound.matching.bounds import NEVER
from kikiwake._sound.matching.encoding import Readings, ranges
from kikiwake._sound.matching.matcher import Matcher, Numbers
from kikiwake._sound.matching.similarity import deletion_costs_of
from kikiwake._sound.phonetics.comparing import factor_of
from kikiwake._sound.phonetics.profile import Profile

MOST_WORDS, MOST_MORAE = 12, 40
_FEWEST_MORAE = 2
# A longer stretch is read only as its words first are.
MOST_WORDS_REREAD = 5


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
    return Stretches(firsts, lasts, morae).take(
        is_one_run & fits & ~(words.is_term[firsts] & (firsts == lasts))
    )


def deletion_costs_in(words: Words, stretches: Stretches, profile: Profile) -> Numbers:
    starts = words.readings.starts[stretches.firsts]
    return deletion_costs_of(words.readings.cut(starts, starts + stretches.morae), profile.costs)


def sizes_in_doubt(words: Words, stretches: Stretches, profile: Profile) -> Numbers:
    """Each stretch's deletion cost, less that of any term in it, which is no evidence for more."""
    sizes = deletion_costs_in(words, stretches, profile)
    reach = np.union1d(stretches.firsts, stretches.lasts)
    terms = reach[words.is_term[reach]]
    for term, size in zip(
        terms, deletion_costs_of(words.readings.take(terms), profile.costs), strict=True
    ):
        sizes[(stretches.firsts <= term) & (term <= stretches.lasts)] -= size
    return np.maximum(sizes, 1)


class Nearest(NamedTuple):
    """Some stretches by their numbers, each with its nearest term's reading and its distance."""

    stretches: Numbers
    readings: Numbers
    distances: Numbers
    in_sound: Numbers  # This is 0 if the two readings sound the same, whatever they cost.


def nearest_terms(
    matcher: Matcher,
    words: Words,
    stretches: Stretches,
    cutoffs: Numbers,
    profile: Profile,
    allowed: NDArray[np.bool_] | None,
) -> Nearest:
    """The stretches that have a term within their cutoff, by any of their readings.

    A stretch is read as its words first are, or with one alternative in place of some of them.
    """
    hopeful = np.flatnonzero(cutoffs >= 0)
    starts = words.readings.starts[stretches.firsts[hopeful]]
    as_first_read = words.readings.cut(starts, starts + stretches.morae[hopeful])
    found, readings, distances = _nearest_to_each(
        matcher, as_first_read, stretches.firsts[hopeful], cutoffs[hopeful], profile, allowed
    )
    first = Nearest(hopeful[found], readings, distances, distances)

    numbers, alternatives = _with_alternatives(words, stretches, cutoffs)
    reread = _read_with(words, stretches.take(numbers), alternatives)
    costs = words.alternatives.costs[alternatives]
    sizes = deletion_costs_in(words, stretches, profile)[numbers]
    factors = factor_of(costs, deletion_costs_of(reread, profile.costs), sizes)
    # One walk serves the stretches that have the same first word and the same alternative.
    walks = alternatives * MOST_WORDS + stretches.firsts[numbers] % MOST_WORDS
    limits = ((cutoffs[numbers] - costs) / factors).astype(np.int64)
    found, readings, in_sound = _nearest_to_each(matcher, reread, walks, limits, profile, allowed)
    distances = np.ceil(in_sound * factors[found]).astype(np.int64) + costs[found]

    others = Nearest(numbers[found], readings, distances, in_sound)
    both = Nearest(*map(np.concatenate, zip(first, others, strict=True)))
    if matcher.has_other_readings:
        both.in_sound[:] -= matcher.owners.costs[both.readings]
    order = np.lexsort((both.readings, both.distances, both.stretches))
    best = order[np.unique(both.stretches[order], return_index=True)[1]]
    return Nearest(*(column[best] for column in both))


def _with_alternatives(
    words: Words, stretches: Stretches, cutoffs: Numbers
) -> tuple[Numbers, Numbers]:
    """The number of a stretch and of an alternative, for each that lies in it and is affordable."""
    firsts, lasts, costs, _ = words.alternatives
    short = np.flatnonzero((stretches.lasts - stretches.firsts < MOST_WORDS_REREAD) & (cutoffs > 0))
    lows = np.searchsorted(firsts, stretches.firsts[short])
    highs = np.searchsorted(firsts, stretches.lasts[short], "right")
    numbers, alternatives = np.repeat(short, highs - lows), ranges(lows, highs)
    fits = lasts[alternatives] <= stretches.lasts[numbers]
    fits &= costs[alternatives] <= cutoffs[numbers]
    return numbers[fits], alternatives[fits]


def _read_with(words: Words, stretches: Stretches, alternatives: Numbers) -> Readings:
    """The reading of each stretch, with its alternative in the place of the words that it reads."""
    firsts, lasts, _, readings = words.alternatives
    at_word = words.readings.starts
    parts = [
        words.readings.cut(at_word[stretches.firsts], at_word[firsts[alternatives]]),
        readings.take(alternatives),
        words.readings.cut(at_word[lasts[alternatives] + 1], at_word[stretches.lasts + 1]),
    ]
    owners = np.concatenate([np.repeat(np.arange(part.size), part.lengths) for part in parts])
    morae = np.concatenate([part.morae for part in parts])[np.argsort(owners, kind="stable")]
    return Readings(morae, np.sum([part.starts for part in parts], axis=0))


def _nearest_to_each(
    matcher: Matcher,
    queries: Readings,
    walks: Numbers,
    cutoffs: Numbers,
    profile: Profile,
    allowed: NDArray[np.bool_] | None,
) -> tuple[Numbers, Numbers, Numbers]:
    """The numbers of the queries that have a term within their cutoff, its reading and distance.

    The queries that share a number in `walks` are prefixes of the last of them, so one walk serves
    them all. Ending a prefix pays back its cutoff, so it matches if the total is 0 or less.
    """
    if not queries.size:
        return walks, walks, walks
    _, walks = np.unique(walks, return_inverse=True)
    lengths = queries.lengths
    end_costs = np.full((walks.max() + 1, lengths.max() + 1), NEVER, np.int32)
    end_costs[walks, lengths] = -cutoffs
    numbers = np.zeros(end_costs.shape, np.int64)
    numbers[walks, lengths] = np.arange(queries.size)
    found = matcher.search_prefixes(
        queries.take(numbers.max(axis=1)),
        profile,
        1,
        end_costs,
        each_prefix=True,
        cutoffs=np.zeros(len(end_costs), np.int64),
        allowed=allowed,
    )
    return numbers[found.queries, found.ends], found.readings, found.distances
