"""Pairs: all the entries of one list that sound alike."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.errors import InputError, with_code
from kikiwake._base.progress import counter
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.lists.entries import Entry
from kikiwake._sound.matching.matcher import Matcher, Numbers
from kikiwake._sound.matching.neighbours import Neighbours
from kikiwake._sound.matching.similarity import cutoffs_for, deletion_costs_of, similarities
from kikiwake._sound.matching.threads import CORES
from kikiwake._sound.options import PairsOptions
from kikiwake._sound.phonetics.profile import Profile, load_profile

MAX_PAIRS = 5_000_000

# A low threshold matches every entry to each query, and a batch must still fit in memory.
_MOST_MATCHES_IN_A_BATCH = 2_000_000
_LARGEST_BATCH = 256
# A sample of entries shows at once most of the thresholds that give too many pairs. It counts
# matches up to this many times an entry's share of the limit.
_SAMPLE_SIZES, _ENOUGH_MATCHES = (1000, 4000), 6

Similarities = NDArray[np.float64]


class Pair(NamedTuple):
    """Two entries that sound alike. `first` is the one that comes earlier in the list.

    Each has a `word`, a `reading` and `fields`. `similarity` runs from 0 to 1, and is the
    greater of the two that a search gives from one entry to the other.
    """

    first: Entry
    second: Entry
    similarity: float


def find_pairs(lexicon: Lexicon, options: PairsOptions, most: int | None = None) -> list[Pair]:
    most = most or MAX_PAIRS
    codes, scores = _search_each_entry(lexicon, options, most)
    # Most pairs were found from both sides. Sorted best first, a pair's first finding is kept.
    order = np.lexsort((codes, -scores))
    _, firsts = np.unique(codes[order], return_index=True)
    order = order[np.sort(firsts)]
    _require_few_enough(len(order), most, options.min_similarity)

    earlier, later = np.divmod(codes[order], len(lexicon))
    words, readings = lexicon.contents.words, lexicon.contents.readings
    entries = {
        number: Entry(words[number], readings[number], lexicon.fields(number))
        for number in np.union1d(earlier, later).tolist()
    }
    rows = zip(earlier.tolist(), later.tolist(), scores[order].tolist(), strict=True)
    return [Pair(entries[first], entries[second], score) for first, second, score in rows]


def _search_each_entry(
    lexicon: Lexicon, options: PairsOptions, most: int
) -> tuple[Numbers, Similarities]:
    """Each finding of a pair: a code made of its two entries' numbers, and its similarity."""
    profile, allowed = load_profile(options.profile), lexicon.allowed(options.where)
    matcher, min_similarity, size = lexicon.matcher, options.min_similarity, len(lexicon)
    # In the trie's order, each walk finds in the CPU's cache much of what the last one left there.
    numbers = matcher.trie.entries.astype(np.int64)
    numbers = numbers if allowed is None else numbers[allowed[numbers]]
    most_matches = _check_with_a_sample(matcher, numbers, allowed, profile, min_similarity, most)
    neighbours = Neighbours(matcher, profile, allowed)

    def search_batch(numbers: Numbers) -> tuple[Numbers, Similarities, int]:
        queries = matcher.readings.take(numbers)
        deletion_costs = deletion_costs_of(queries, profile.costs)
        cutoffs = cutoffs_for(min_similarity, deletion_costs)
        matches = neighbours.of(queries, cutoffs)
        matches = matches.take(numbers[matches.queries] != matches.entries)
        one, other = numbers[matches.queries], matches.entries
        codes = np.minimum(one, other) * size + np.maximum(one, other)
        scores = similarities(matches.distances, deletion_costs[matches.queries])
        # Counted only from its earlier entry, no pair is counted twice.
        return codes, scores, int(np.count_nonzero(one < other))

    step = max(1, min(_LARGEST_BATCH, _MOST_MATCHES_IN_A_BATCH // (most_matches + 1)))
    batches = [numbers[start : start + step] for start in range(0, len(numbers), step)]
    all_codes, all_scores, at_least = [np.zeros(0, np.int64)], [np.zeros(0)], 0
    pool = ThreadPoolExecutor(options.threads or CORES, "kikiwake-pairs")
    try:
        with counter("Comparing entries", len(batches)) as advance:
            for codes, scores, count in pool.map(search_batch, batches):
                all_codes.append(codes)
                all_scores.append(scores)
                at_least += count
                _require_few_enough(at_least, most, min_similarity)
                advance()
    finally:
        pool.shutdown(cancel_futures=True)
    return np.concatenate(all_codes), np.concatenate(all_scores)


def _check_with_a_sample(
    matcher: Matcher,
    numbers: Numbers,
    allowed: NDArray[np.bool_] | None,
    profile: Profile,
    min_similarity: float,
    most: int,
) -> int:
    """Refuse what clearly gives too many pairs. Returns the most matches to expect of one entry."""
    most_matches = len(numbers)
    for sample_size in [count for count in _SAMPLE_SIZES if count < len(numbers)]:
        sample = matcher.readings.take(np.random.default_rng(0).choice(numbers, sample_size))
        cutoffs = cutoffs_for(min_similarity, deletion_costs_of(sample, profile.costs))
        enough = _ENOUGH_MATCHES * most // len(numbers) + 2
        found = matcher.search(sample, profile, enough, cutoffs=cutoffs, allowed=allowed)
        counts = np.bincount(found.queries)
        _require_few_enough(_fewest_pairs(counts, len(numbers)), most, min_similarity)
        most_matches = enough if counts.max() < enough else len(numbers)
        if (counts.mean() - 1) * len(numbers) / 2 <= most:
            break  # A larger sample is unlikely to show too many either.
    return most_matches


def _fewest_pairs(sampled_counts: Numbers, entry_count: int) -> int:
    """A lower bound on the number of pairs, from how many matches some random entries have.

    It is Anderson's bound on a mean, which holds whatever the distribution: the largest counts are
    taken for zero, so many of them that the bound is too high less than once in a million samples.
    """
    others = np.sort(sampled_counts - 1)
    doubtful = math.ceil(math.sqrt(len(others) * math.log(1e6) / 2))
    # Each pair is a match of at most two entries.
    return int(others[:-doubtful].sum() / len(others) * entry_count / 2)


def _require_few_enough(count: int, most: int, min_similarity: float) -> None:
    if count <= most:
        return
    mend = "Remove the list's duplicates" if min_similarity == 1 else "Raise the threshold"
    error = InputError(
        f"A similarity of {min_similarity} or more gives over {most:,} pairs, which is the "
        f"limit. {mend}, or keep to a part of the list with a filter."
    )
    raise with_code(error, "too_many_pairs", limit=most)
