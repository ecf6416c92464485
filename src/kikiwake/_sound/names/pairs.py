"""Pairs: all the rows of one list whose names are alike."""

import functools
import math
from collections.abc import Iterator
from itertools import chain, combinations, product
from typing import NamedTuple

import numpy as np

from kikiwake._base.errors import InputError, with_code
from kikiwake._base.garbage import no_garbage_collection
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.lists.legal_forms import agreement_of
from kikiwake._sound.matching.matcher import Numbers
from kikiwake._sound.names.best_rows import best_rows
from kikiwake._sound.names.comparison import BATCH, Comparison, Findings, gathered
from kikiwake._sound.names.name_list import NameList, columns_in
from kikiwake._sound.names.results import Pair, Pairs
from kikiwake._sound.names.rows import Rows
from kikiwake._sound.options import GroupsOptions, PairsOptions
from kikiwake._sound.phonetics.profile import load_profile

MAX_PAIRS = 5_000_000

# A low threshold matches every name to each query, and a batch must still fit in memory.
_MOST_MATCHES_IN_A_BATCH = 2_000_000
# A sample of names shows at once most of the thresholds that give too many pairs. It counts
# matches up to this many times a name's share of the limit.
_SAMPLE_SIZES, _ENOUGH_MATCHES = (1000, 4000), 6


class PairStream(NamedTuple):
    """Pairs that are made only as they are asked for, since there may be millions."""

    size: int
    pairs: Iterator[Pair]


@no_garbage_collection()
def find_pairs(lexicon: Lexicon, options: PairsOptions, most: int | None = None) -> Pairs:
    return Pairs(stream_pairs(lexicon, options, most).pairs, lexicon.contents.columns)


def stream_pairs(lexicon: Lexicon, options: PairsOptions, most: int | None = None) -> PairStream:
    comparison, most = compare_with_itself(lexicon, options), most or MAX_PAIRS
    names = comparison.queries
    if options.nearest:
        return _nearest_of_each(comparison, options.nearest, options.threshold, most)
    counts = np.array([len(rows) for rows in names.rows_of], np.int64)
    repeated = np.flatnonzero(counts > 1)
    size = int((counts * (counts - 1) // 2).sum())
    _require_few_enough(size, most, 1)
    found = pairs_of_names(comparison, options.threshold, most)
    size += int((counts[found.ones] * counts[found.others]).sum())
    _require_few_enough(size, most, options.threshold)
    firsts = names.starts[repeated]
    found = gathered([found, Findings(repeated, repeated, firsts, firsts, np.ones(len(repeated)))])
    return PairStream(size, _pairs_of_rows(names, best_first(found, names)))


def compare_with_itself(lexicon: Lexicon, options: PairsOptions | GroupsOptions) -> Comparison:
    profile = load_profile(options.profile)
    names = NameList(Rows(lexicon), profile, columns_in(options.same), options.where)
    return Comparison(names, names, profile, options.threads)


def pairs_of_names(comparison: Comparison, min_similarity: float, most: int) -> Findings:
    """Each pair of different names once, with the earlier name first and the greater score."""
    most_matches = _check_with_a_sample(comparison, min_similarity, most)
    names = comparison.queries
    most_matches *= math.ceil(names.readings.size / max(len(names), 1)) ** 2
    by_sound = comparison.in_batches(
        functools.partial(comparison.all_within, min_similarity=min_similarity),
        comparison.in_order_of_sound(),
        max(1, min(BATCH, _MOST_MATCHES_IN_A_BATCH // (most_matches + 1))),
    )
    batches = []
    for source in (by_sound, comparison.by_spelling(min_similarity)):
        at_least = 0
        for found in source:
            forth, back = found.ones < found.others, found.take(found.ones > found.others)
            # Counted only from its earlier name, no pair is counted twice.
            at_least += int(np.count_nonzero(forth))
            _require_few_enough(at_least, most, min_similarity)
            turned = (back.others, back.ones, back.other_readings, back.one_readings, back.scores)
            batches += [found.take(forth), Findings(*turned)]
    return gathered(batches).best()


def best_first(found: Findings, names: NameList) -> Findings:
    """Of pairs that are equally alike, those with the same legal form come first."""
    agreements = form_agreements(found, names)
    return found.take(np.lexsort((found.others, found.ones, -agreements, -found.scores)))


def form_agreements(found: Findings, names: NameList) -> Numbers:
    forms, numbers = np.unique(np.array(names.forms, np.int64), return_inverse=True)
    table = [[agreement_of(one, other) for other in forms.tolist()] for one in forms.tolist()]
    return np.array(table, np.int64, ndmin=2)[numbers[found.ones], numbers[found.others]]


def _pairs_of_rows(names: NameList, found: Findings) -> Iterator[Pair]:
    entry = functools.cache(names.entry)
    for one, other, one_reading, other_reading, score in found.each():
        rows = names.rows_of[one]
        pairs = combinations(rows, 2) if one == other else product(rows, names.rows_of[other])
        for row, other_row in pairs:
            first, second = entry(row, one_reading), entry(other_row, other_reading)
            yield Pair(first, second, score) if row < other_row else Pair(second, first, score)


def _nearest_of_each(
    comparison: Comparison, k: int, min_similarity: float, most: int
) -> PairStream:
    names = comparison.queries
    in_order = sorted((row, name) for name, rows in enumerate(names.rows_of) for row in rows)
    require_few_enough_for_each(len(in_order), min(k, len(in_order)), most)
    # A row is among its own best rows.
    best, entry = best_rows(comparison, k + 1, min_similarity), functools.cache(names.rows.entry)
    pairs = [
        [
            Pair(entry(row, it.query_reading), entry(it.row, it.reading), it.similarity)
            for it in best[name]
            if it.row != row
        ][:k]
        for row, name in in_order
    ]
    return PairStream(sum(map(len, pairs)), chain.from_iterable(pairs))


def _check_with_a_sample(comparison: Comparison, min_similarity: float, most: int) -> int:
    """Refuse what clearly gives too many pairs. Returns the most matches to expect of one name."""
    most_matches = size = len(comparison.queries)
    for sample_size in [count for count in _SAMPLE_SIZES if count < size]:
        sample = np.random.default_rng(0).choice(size, sample_size)
        enough = _ENOUGH_MATCHES * most // size + 2
        search = functools.partial(comparison.nearest, min_similarity=min_similarity, k=enough)
        batches = comparison.in_batches(search, np.unique(sample), BATCH // 8)
        counts = sum(np.bincount(found.ones, minlength=size)[sample] for found in batches)
        _require_few_enough(_fewest_pairs(np.asarray(counts), size), most, min_similarity)
        most_matches = enough if np.max(counts) < enough else size
        if (np.mean(counts) - 1) * size / 2 <= most:
            break  # A larger sample is unlikely to show too many either.
    return most_matches


def _fewest_pairs(sampled_counts: Numbers, name_count: int) -> int:
    """A lower bound on the number of pairs, from how many matches some random names have.

    It is Anderson's bound on a mean, which holds whatever the distribution: the largest counts are
    taken for zero, so many of them that the bound is too high less than once in a million samples.
    """
    others = np.sort(sampled_counts - 1)
    doubtful = math.ceil(math.sqrt(len(others) * math.log(1e6) / 2))
    # Each pair is a match of at most two names.
    return int(others[:-doubtful].sum() / len(others) * name_count / 2)


def _require_few_enough(count: int, most: int, min_similarity: float) -> None:
    if count <= most:
        return
    mend = "Use groups, which lists each row once" if min_similarity == 1 else "Raise the threshold"
    error = InputError(
        f"A similarity of {min_similarity} or more gives over {most:,} pairs, which is the "
        f"limit. {mend}, or keep to a part of the list with a filter or a column that must be "
        "the same."
    )
    raise with_code(error, "too_many_pairs", limit=most)


def require_few_enough_for_each(rows: int, k: int, most: int) -> None:
    if rows * k > most:
        error = InputError(
            f"{k:,} matches for each of {rows:,} rows would be over {most:,} pairs, which is the "
            "limit. Ask for fewer."
        )
        raise with_code(error, "too_many_pairs", limit=most)
