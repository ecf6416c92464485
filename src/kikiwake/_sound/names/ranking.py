"""The best rows of one list for each name of another, with those that are about as good."""

import functools
from typing import NamedTuple

import numpy as np

from kikiwake._sound.matching.matcher import Numbers
from kikiwake._sound.names.comparison import THE_OTHERS_READING, Comparison, gathered
from kikiwake._sound.names.name_list import NameList
from kikiwake._sound.phonetics.kana import has_kanji

# A similarity that is within this of another is about as good.
MARGIN = 0.05
# Most names have a match that is this close, and a search that goes no further is far quicker.
_CLOSE = 0.9
# The wide search keeps this many more names than were asked for, among which ties are broken.
_SPARE = 8


class Candidate(NamedTuple):
    row: int
    name: int
    similarity: float
    query_reading: str
    reading: str
    has_same_form: bool
    has_same_kanji: bool


def best_rows(comparison: Comparison, k: int, min_similarity: float) -> list[list[Candidate]]:
    """For each name, at least its `k` best rows and their close rivals, best first.

    A tie goes to the same legal form, then to the same kanji, and then to the earlier row.
    """
    queries, targets = comparison.queries, comparison.targets
    best: list[list[Candidate]] = [[] for _ in range(len(queries))]
    if not len(comparison.searchable):
        return best
    names, close = comparison.in_order_of_sound(), max(_CLOSE, min_similarity)
    search = functools.partial(comparison.nearest, min_similarity=close)
    spelled = gathered(comparison.by_spelling(min_similarity))
    found = gathered([*comparison.in_batches(search, names), spelled]).best()
    if min_similarity < close:
        is_settled = np.bincount(found.ones, found.scores >= close + MARGIN, len(queries)) >= k
        search = functools.partial(comparison.nearest, min_similarity=min_similarity, k=k + _SPARE)
        rest = names[~is_settled[names]]
        rare = comparison.by_rare_readings(rest, min_similarity)
        found = gathered([found, *comparison.in_batches(search, rest), rare]).best()

    same = spelled.take(spelled.scores == 1)
    same_spelling = set(zip(same.ones.tolist(), same.others.tolist(), strict=True))
    kana = _kana_of(queries, found.one_readings), _kana_of(targets, found.other_readings)
    for (one, other, _, _, score), query_reading, reading in zip(found.each(), *kana, strict=True):
        readings = query_reading or reading, reading or query_reading
        agreement = (
            queries.forms[one] != 0 and queries.forms[one] == targets.forms[other],
            (one, other) in same_spelling and has_kanji(queries.words[one]),
        )
        for row in targets.rows_of[other][: k + 1]:
            best[one].append(Candidate(row, other, score, *readings, *agreement))
    for candidates in best:
        candidates.sort(key=_order)
    return best


def _kana_of(names: NameList, numbers: Numbers) -> list[str]:
    kana = names.kana_of(np.maximum(numbers, 0))
    for at in np.flatnonzero(numbers == THE_OTHERS_READING).tolist():
        kana[at] = ""
    return kana


def _order(one: Candidate) -> tuple[float, bool, bool, int]:
    return -one.similarity, not one.has_same_form, not one.has_same_kanji, one.row
