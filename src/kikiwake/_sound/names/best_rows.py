"""The best rows of one list for each name of another, with those that are about as good."""

import functools
from typing import NamedTuple

import numpy as np

from kikiwake._sound.lists.legal_forms import Agreement, agreement_of
from kikiwake._sound.matching.matcher import Numbers
from kikiwake._sound.matching.similarity import ROUNDING
from kikiwake._sound.names.comparison import (
    THE_OTHERS_READING,
    Comparison,
    Findings,
    gathered,
)
from kikiwake._sound.names.name_list import NameList
from kikiwake._sound.phonetics.kana import has_kanji
from kikiwake._sound.phonetics.sounds import to_sounds

# A similarity that is within this of another is about as good.
MARGIN = 0.05
# Most names have a match that is this close, and a search that goes no further is far quicker.
_CLOSE = 0.9
_BATCH = 1024
# A search keeps this many more names than were asked for, among which ties are broken.
_SPARE = 24


class Candidate(NamedTuple):
    row: int
    name: int
    similarity: float
    query_reading: str
    reading: str
    form: Agreement
    has_same_kanji: bool
    has_same_sound: bool


def best_rows(comparison: Comparison, k: int, min_similarity: float) -> list[list[Candidate]]:
    """For each name, at least its `k` best rows and their close rivals, best first.

    A tie goes to the same legal form, the same kanji, the same sound and the earlier row, in turn.
    """
    queries, targets = comparison.queries, comparison.targets
    best: list[list[Candidate]] = [[] for _ in range(len(queries))]
    if not len(comparison.searchable):
        return best
    spelled = gathered(comparison.by_spelling(min_similarity))
    found = _search(comparison, k, min_similarity, spelled)
    if k == 1:
        found = _without_the_outclassed(found, len(queries))
    same = spelled.take(spelled.scores == 1)
    same_spelling = set(zip(same.ones.tolist(), same.others.tolist(), strict=True))
    of_queries, of_targets = (
        _as_read(queries, found.one_readings),
        _as_read(targets, found.other_readings),
    )
    for finding, own, its in zip(found.each(), of_queries, of_targets, strict=True):
        one, other, _, _, score = finding
        (kana, is_cut_short), (its_kana, its_is_cut_short) = own, its
        kana, its_kana = kana or its_kana, its_kana or kana
        form = agreement_of(queries.forms[one], targets.forms[other])
        same_kanji = (one, other) in same_spelling and has_kanji(queries.words[one])
        same_sound = not (is_cut_short or its_is_cut_short) and _sound_the_same(kana, its_kana)
        for row in targets.rows_of[other][: k + 1]:
            best[one].append(
                Candidate(row, other, score, kana, its_kana, form, same_kanji, same_sound)
            )
    for candidates in best:
        candidates.sort(key=_order)
    return best


def _search(comparison: Comparison, k: int, min_similarity: float, found: Findings) -> Findings:
    names = comparison.in_order_of_sound()

    def with_too_few(least: float) -> Numbers:
        counts = np.bincount(found.ones, found.scores >= least - ROUNDING, len(comparison.queries))
        return np.asarray(names[counts[names] < k])

    rest = names
    for least in [_CLOSE, min_similarity] if min_similarity < _CLOSE else [min_similarity]:
        search = functools.partial(comparison.nearest, min_similarity=least, k=k + _SPARE)
        batches = comparison.in_batches(search, rest, max(1, _BATCH // k))
        found = gathered([found, *batches]).best()
        rest = with_too_few(least + MARGIN)
    # A name that already has a close match is known to be read in a usual way.
    free = np.setdiff1d(np.arange(len(comparison.targets)), found.others[found.scores >= _CLOSE])
    rare = comparison.by_rare_readings(with_too_few(_CLOSE), free, min_similarity)
    return gathered([found, rare]).best()


def _without_the_outclassed(found: Findings, name_count: int) -> Findings:
    best = np.zeros(name_count)
    np.maximum.at(best, found.ones, found.scores)
    return found.take(found.scores >= best[found.ones] - MARGIN)


def _as_read(names: NameList, numbers: Numbers) -> list[tuple[str, bool]]:
    """Each reading's kana, or "" if it is the other name's, and whether it lacks its ending."""
    own = np.maximum(numbers, 0)
    read = list(zip(names.kana_of(own), names.is_cut_short[own].tolist(), strict=True))
    for at in np.flatnonzero(numbers == THE_OTHERS_READING).tolist():
        read[at] = "", False
    return read


def _sound_the_same(one: str, other: str) -> bool:
    return one == other or to_sounds(one) == to_sounds(other)


def _order(one: Candidate) -> tuple[float, int, bool, bool, int]:
    return -one.similarity, -one.form, not one.has_same_kanji, not one.has_same_sound, one.row
