"""Pairs: all the entries of one list that sound alike."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.errors import InputError, with_code
from kikiwake._base.progress import counter
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.lists.entries import Entry
from kikiwake._sound.matching.encoding import ranges
from kikiwake._sound.matching.matcher import Matcher, Numbers
from kikiwake._sound.matching.neighbours import Neighbours
from kikiwake._sound.matching.similarity import cutoffs_for, deletion_costs_of, similarities
from kikiwake._sound.matching.threads import CORES
from kikiwake._sound.options import PairsOptions
from kikiwake._sound.phonetics.comparing import factor_of
from kikiwake._sound.phonetics.profile import Profile, load_profile
from kikiwake._sound.phonetics.ruby import without_ruby
from kikiwake._sound.results import Pair, Pairs

MAX_PAIRS = 5_000_000

# A low threshold matches every entry to each query, and a batch must still fit in memory.
_MOST_MATCHES_IN_A_BATCH = 2_000_000
_LARGEST_BATCH = 256
# A sample of entries shows at once most of the thresholds that give too many pairs. It counts
# matches up to this many times an entry's share of the limit.
_SAMPLE_SIZES, _ENOUGH_MATCHES = (1000, 4000), 6

Similarities = NDArray[np.float64]


class _Findings(NamedTuple):
    """Pairs as the numbers of the two readings that matched. A pair may be found several times."""

    ones: Numbers
    others: Numbers
    scores: Similarities


_NO_FINDINGS = _Findings(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))


def find_pairs(lexicon: Lexicon, options: PairsOptions, most: int | None = None) -> Pairs:
    most = most or MAX_PAIRS
    findings = [*_by_spelling(lexicon, options, most), *_by_sound(lexicon, options, most)]
    ones, others, scores = map(np.concatenate, zip(_NO_FINDINGS, *findings, strict=True))
    earlier, later = np.minimum(ones, others), np.maximum(ones, others)
    owners = lexicon.matcher.entries_of_readings.astype(np.int64)
    codes = owners[earlier] * len(lexicon) + owners[later]
    # Most pairs were found from both sides. Sorted best first, a pair's first finding is kept.
    order = np.lexsort((later, earlier, codes, -scores))
    _, firsts = np.unique(codes[order], return_index=True)
    order = order[np.sort(firsts)]
    _require_few_enough(len(order), most, options.min_similarity)

    entries = {}
    for number in np.union1d(earlier[order], later[order]).tolist():
        word, fields = (
            lexicon.contents.words[owners.item(number)],
            lexicon.fields(owners.item(number)),
        )
        entries[number] = Entry(word, lexicon.all_readings[number], fields)
    rows = zip(earlier[order].tolist(), later[order].tolist(), scores[order].tolist(), strict=True)
    pairs = (Pair(entries[first], entries[second], score) for first, second, score in rows)
    return Pairs(pairs, lexicon.contents.columns)


def _by_sound(lexicon: Lexicon, options: PairsOptions, most: int) -> Iterator[_Findings]:
    """Search for each entry, by each of its readings."""
    profile, allowed = load_profile(options.profile), lexicon.allowed(options.where)
    matcher, min_similarity = lexicon.matcher, options.min_similarity
    owners = matcher.entries_of_readings.astype(np.int64)
    # In the trie's order, each walk finds in the CPU's cache much of what the last one left there.
    in_order = matcher.trie.entries.astype(np.int64)
    firsts = in_order[in_order == matcher.first_readings(owners[in_order])]
    firsts = firsts if allowed is None else firsts[allowed[owners[firsts]]]
    most_matches = _check_with_a_sample(matcher, firsts, allowed, profile, min_similarity, most)
    neighbours = Neighbours(matcher, profile, allowed)

    def search_batch(firsts: Numbers) -> tuple[_Findings, int]:
        numbers, costs, factors, sizes = _as_queries(matcher, firsts, profile)
        limits = cutoffs_for(min_similarity, sizes)
        cutoffs = np.ceil((limits - costs) / factors).astype(np.int64)
        matches = neighbours.of(matcher.readings.take(numbers), cutoffs)
        at = matches.queries
        distances = np.ceil(matches.distances * factors[at]).astype(np.int64) + costs[at]
        one, other = owners[numbers[at]], matches.entries
        # An entry may be found by several pairs of readings, of which the nearest is kept.
        order = np.argsort(distances, kind="stable")
        order = order[((one != other) & (distances <= limits[at]))[order]]
        kept = order[np.unique((one * matcher.size + other)[order], return_index=True)[1]]
        scores = similarities(distances[kept], sizes[at[kept]])
        # Counted only from its earlier entry, no pair is counted twice.
        count = int(np.count_nonzero(one[kept] < other[kept]))
        return _Findings(numbers[at[kept]], matches.readings[kept], scores), count

    most_matches *= math.ceil(matcher.readings.size / matcher.size) ** 2
    step = max(1, min(_LARGEST_BATCH, _MOST_MATCHES_IN_A_BATCH // (most_matches + 1)))
    batches = [firsts[start : start + step] for start in range(0, len(firsts), step)]
    pool, at_least = ThreadPoolExecutor(options.threads or CORES, "kikiwake-pairs"), 0
    try:
        with counter("Comparing entries", len(batches)) as advance:
            for findings, count in pool.map(search_batch, batches):
                at_least += count
                _require_few_enough(at_least, most, min_similarity)
                yield findings
                advance()
    finally:
        pool.shutdown(cancel_futures=True)


def _as_queries(
    matcher: Matcher, firsts: Numbers, profile: Profile
) -> tuple[Numbers, Numbers, NDArray[np.float64], Numbers]:
    """All the readings of the entries with these first readings, as `weigh` gives a query's.

    Each has its number, its cost, its factor and the deletion cost of its entry's first reading.
    """
    ends = matcher.first_readings(matcher.entries_of_readings[firsts].astype(np.int64) + 1)
    numbers = ranges(firsts, ends)
    sizes = deletion_costs_of(matcher.readings.take(numbers), profile.costs)
    first_sizes = np.repeat(sizes[np.cumsum(ends - firsts) - (ends - firsts)], ends - firsts)
    costs = np.zeros(len(numbers), np.int64)
    if matcher.has_other_readings:
        costs += matcher.owners.costs[numbers]
    return numbers, costs, factor_of(costs, sizes, first_sizes), first_sizes


def _by_spelling(lexicon: Lexicon, options: PairsOptions, most: int) -> Iterator[_Findings]:
    """Look up each spelling that may be another entry's too."""
    allowed, first_readings = lexicon.allowed(options.where), lexicon.matcher.first_readings
    shared = lexicon.by_spelling().with_shared_hashes()
    rows_by_word: dict[str, list[int]] = {}
    for entry in (shared if allowed is None else shared[allowed[shared]]).tolist():
        rows_by_word.setdefault(lexicon.contents.words[entry], []).append(entry)
    count = 0
    for word, rows in rows_by_word.items():
        alike = {
            entry: 1 - difference
            for entry, difference in sorted(lexicon.spelled_like(without_ruby(word)).items())
            if 1 - difference >= options.min_similarity and (allowed is None or allowed[entry])
        }
        entries, scores = np.array(list(alike)), np.array(list(alike.values()))
        count += int((len(entries) - np.searchsorted(entries, rows, "right")).sum())
        _require_few_enough(count, most, options.min_similarity)
        ones, others = np.nonzero(np.array(rows)[:, None] < entries)
        yield _Findings(
            first_readings(np.array(rows)[ones]), first_readings(entries[others]), scores[others]
        )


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
