"""The KanaSim baseline: its own cost tables, in a compiled edit distance."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.errors import InputError, MissingExtraError, UnreadableError, quote
from kikiwake._sound.matching.compiling import threaded_kernel
from kikiwake._tasks.rankers.baseline import as_katakana, rank_by_distances

Floats = NDArray[np.float64]
Numbers = NDArray[np.int64]


def rank_by_kanasim(
    query_texts: list[str], wordlists: list[list[str]], **kwargs: Any
) -> list[list[str]]:
    """Sort each query's word list by the distance of the KanaSim package, nearest first.

    `kwargs`, such as `vowel_ratio=0.8`, go to KanaSim's `create_kana_distance_calculator`.
    """
    scorer = _Scorer(kwargs)
    return rank_by_distances(query_texts, wordlists, scorer.split, scorer.distances)


class _Scorer:
    def __init__(self, options: dict[str, Any]) -> None:
        try:
            import kanasim
        except ImportError:
            raise MissingExtraError.of("The kanasim ranker", "bench") from None
        try:
            self._calculator: Any = kanasim.create_kana_distance_calculator(**options)
        except (TypeError, ValueError, KeyError) as error:
            raise InputError(f"KanaSim refused the options {options}: {error}") from error
        if self._calculator is None:
            raise InputError("distance_type must be 'levenshtein' or 'hamming'.")
        self._allows_gaps = isinstance(self._calculator, kanasim.WeightedLevenshtein)
        self._user_splits = "preprocess_func" in options
        self._numbers: dict[str, int] = {}

    def split(self, text: str) -> list[int]:
        morae = self._calculator.preprocess_func(text if self._user_splits else as_katakana(text))
        for mora in morae:
            if mora not in self._numbers:
                try:
                    self._calculator.replace_cost_func(mora, mora)
                except ValueError:
                    raise UnreadableError(
                        f"Cannot read {quote(text)}: KanaSim's table has no mora {quote(mora)}."
                    ) from None
                self._numbers[mora] = len(self._numbers)
        return [self._numbers[mora] for mora in morae]

    def distances(self, queries: Sequence[list[int]], words: Sequence[list[int]]) -> Floats:
        calculator, morae = self._calculator, list(self._numbers)
        # Without gaps, this distance is the Hamming distance: infinite between unequal lengths.
        inserts, deletes = np.full((2, len(morae)), np.inf)
        if self._allows_gaps:
            inserts[:] = [calculator.insert_cost_func(mora) for mora in morae]
            deletes[:] = [calculator.delete_cost_func(mora) for mora in morae]
        flat = np.fromiter(itertools.chain.from_iterable(words), np.int64)
        starts = np.cumsum([0, *map(len, words)])
        table = np.empty((len(queries), len(words)))
        for query, row in zip(queries, table, strict=True):
            swaps = np.array(
                [[calculator.replace_cost_func(morae[q], w) for w in morae] for q in query], float
            ).reshape(len(query), len(morae))
            _edit_distances(
                swaps, deletes[query], inserts, flat, starts, np.empty(len(query) + 1), row
            )
        return table


@threaded_kernel
def _edit_distances(
    swaps: Floats,
    deletes: Floats,
    inserts: Floats,
    morae: Numbers,
    starts: Numbers,
    column: Floats,
    out: Floats,
) -> None:
    """One query against every word. Costs are summed from the start of the words, as KanaSim
    sums them, so that rounding makes the same ties."""
    for word in range(len(out)):
        column[0] = 0.0
        for i in range(len(deletes)):
            column[i + 1] = column[i] + deletes[i]
        for mora in morae[starts[word] : starts[word + 1]]:
            diagonal = column[0]
            column[0] += inserts[mora]
            for i in range(len(deletes)):
                swapped = diagonal + swaps[i, mora]
                diagonal = column[i + 1]
                column[i + 1] = min(swapped, diagonal + inserts[mora], column[i] + deletes[i])
        out[word] = column[-1]
