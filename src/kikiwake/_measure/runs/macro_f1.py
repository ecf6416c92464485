"""Macro-F1 over a run, with its interval and paired test.

Its variance comes from the jackknife, because a bootstrap is far too sure of rare classes.
Examples with the same labels are alike, so each kind is handled once, with a count.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from kikiwake._measure.runs.statistics import TAILS, Floats, Interval, monte_carlo_p_value

# The (gold, predicted) of each row in a cluster. None is no class, and is always wrong.
Labels = tuple[tuple[str | None, str | None], ...]

_NOTHING = 1e-9


class _Tally:
    """For each kind of example and each class: how often it is named, and named rightly."""

    def __init__(self, kinds: Sequence[Labels]) -> None:
        from scipy import sparse

        classes: dict[str, int] = {}
        cells = [
            (kind, classes.setdefault(label, len(classes)), 1.0, gold == predicted)
            for kind, labels in enumerate(kinds)
            for gold, predicted in labels
            for label in (gold, predicted)
            if label is not None
        ]
        rows, columns, shares, is_right = map(np.array, zip(*cells, strict=True))
        self._named = sparse.csr_array((shares, (rows, columns)))
        self._right = sparse.csr_array((shares * is_right, (rows, columns)))

    def f1(self, counts: Floats) -> Floats:
        """For one row of counts, or for many."""
        named = counts @ self._named
        by_class = _ratio(counts @ self._right, named)
        return np.asarray(by_class.sum(axis=-1) / (named > _NOTHING).sum(axis=-1))

    def f1_without_one(self, counts: Floats) -> Floats:
        """For each kind, with one example of it left out. Only its own classes change."""
        named, right, cells = counts @ self._named, counts @ self._right, self._named.tocoo()
        by_class, left = _ratio(right, named), named[cells.col] - cells.data
        changed = _ratio(right[cells.col] - self._right[cells.row, cells.col], left)
        total = by_class.sum() + np.bincount(cells.row, changed - by_class[cells.col])
        return _ratio(total, len(by_class) - np.bincount(cells.row, left < _NOTHING))


def _ratio(top: Floats, bottom: NDArray[np.number]) -> Floats:
    return np.asarray(top / np.where(bottom > _NOTHING, bottom, np.inf))


def _floats(counts: Iterable[int]) -> Floats:
    return np.fromiter(counts, float)


def _variance(without_one: Floats, counts: Floats) -> float:
    size = counts.sum()
    return float((size - 1) / size * counts @ np.square(without_one - counts @ without_one / size))


def value(examples: Sequence[Labels]) -> float:
    kinds = Counter(examples)
    return float(_Tally(list(kinds)).f1(_floats(kinds.values())))


def interval(examples: Sequence[Labels]) -> Interval:
    """The Jeffreys interval, at the number of examples that a share with this variance has."""
    from scipy.special import betaincinv

    kinds = Counter(examples)
    tally, counts = _Tally(list(kinds)), _floats(kinds.values())
    f1, variance = float(tally.f1(counts)), _variance(tally.f1_without_one(counts), counts)
    size = min(len(examples), f1 * (1 - f1) / variance if variance > _NOTHING else math.inf)
    low, high = betaincinv(f1 * size + 0.5, (1 - f1) * size + 0.5, TAILS).tolist()
    return Interval(min(low, f1), max(high, f1))


def difference(ours: Sequence[Labels], theirs: Sequence[Labels]) -> tuple[Interval, float]:
    """The interval and the permutation p-value of `value(ours) - value(theirs)`."""
    from scipy.special import stdtrit

    kinds = Counter(zip(ours, theirs, strict=True))
    counts, (our_kinds, their_kinds) = _floats(kinds.values()), zip(*kinds, strict=True)
    gaps = _Tally(our_kinds).f1_without_one(counts) - _Tally(their_kinds).f1_without_one(counts)
    # The second term is one imaginary example that changed, so that none is not certainty.
    variance = _variance(gaps, counts) + 1 / (len(ours) + 1) ** 2
    reach = float(stdtrit(len(ours), TAILS[1])) * math.sqrt(variance)
    observed, mixed = value(ours) - value(theirs), _Tally([*our_kinds, *their_kinds])

    def permute(random: np.random.Generator, size: int) -> Floats:
        swapped = random.binomial(counts.astype(int), 0.5, (size, len(counts)))
        kept = counts - swapped
        return mixed.f1(np.hstack([kept, swapped])) - mixed.f1(np.hstack([swapped, kept]))

    ends = Interval(max(-1.0, observed - reach), min(1.0, observed + reach))
    return ends, monte_carlo_p_value(permute, observed, len(counts))
