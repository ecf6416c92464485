"""95% intervals, by the Bayesian bootstrap over clusters, and paired permutation tests.

A cluster is an example, together with any that are identical or related to it. It has a total and a
weight, such as its summed scores and their number, and the figure is all totals over all weights.

Half an imaginary cluster is added at each end of the scale, so that a small set with no
failures does not look certain. On scores of 0 and 1 this is the Jeffreys interval.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Draw = Callable[[np.random.Generator, int], NDArray[np.float64]]

TAILS = (0.025, 0.975)
_PERMUTATIONS = 9999
_MOST_FOR_EXACT_TEST = 16
_MOST_FOR_MONTE_CARLO = 2000
_CELLS_AT_ONCE = 2_000_000
_ROUNDING = 1e-12
# In standard errors: the reach of a 95% interval, and how far beyond it 8 in 10 results fall.
_Z_OF_INTERVAL, _Z_OF_POWER = 1.96, 0.84


class Interval(NamedTuple):
    """The two ends of a 95% interval. A format such as `:.2f` applies to both."""

    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"[{self.low:{spec}}, {self.high:{spec}}]"


def mean_interval(totals: ArrayLike, weights: ArrayLike = 1) -> Interval:
    sums, sizes, means = _clusters(totals, weights)
    return _on_scale(sums, sizes, min(0.0, means.min()), max(1.0, means.max()))


def difference_interval(differences: ArrayLike, weights: ArrayLike = 1) -> Interval:
    """The interval of the mean paired difference, on a scale that reaches the largest one seen."""
    sums, sizes, means = _clusters(differences, weights)
    reach = float(np.abs(means).max()) or 1.0
    return _on_scale(sums, sizes, -reach, reach)


def _clusters(totals: ArrayLike, weights: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """The totals, the weights, and the means that the scale must hold."""
    sums, sizes = np.broadcast_arrays(np.asarray(totals, float), np.asarray(weights, float))
    # The imaginary clusters have the usual weight, so a light one's mean must not set the scale.
    usual = sizes.sum() / effective_count(sizes)
    return sums, sizes, np.append(sums / np.maximum(sizes, usual), sums.sum() / sizes.sum())


def effective_count(weights: Floats) -> float:
    """How many clusters of equal weight would tell as much as these (Kish's formula)."""
    return float(weights.sum() ** 2 / np.square(weights).sum())


def _on_scale(totals: Floats, weights: Floats, bottom: float, top: float) -> Interval:
    from scipy.special import betaincinv

    mean, count = float(totals.sum() / weights.sum()), effective_count(weights)
    shares = (totals - bottom * weights) / (top - bottom) * count / weights.sum()
    weights = weights * count / weights.sum()
    # The resampled mean has a known mean and variance. The beta distribution with those two
    # stands in for the draws, so the interval needs no seed and takes linear time.
    centre = (shares.sum() + 0.5) / (count + 1)
    squares = np.square(shares - centre * weights).sum() + (centre**2 + (1 - centre) ** 2) / 2
    concentration = centre * (1 - centre) * (count + 2) * (count + 1) / squares - 1
    concentration = max(concentration, 1.0)
    ends = betaincinv(centre * concentration, (1 - centre) * concentration, TAILS)
    low, high = (bottom + (top - bottom) * ends).tolist()
    return Interval(min(low, mean), max(high, mean))


def detectable_loss(interval: Interval, clusters: float, scale: float) -> float | None:
    """The smallest loss that a comparison as noisy as this one would catch 8 times in 10.

    The loss is supposed to come as it is hardest to catch: a few clusters fall by the whole
    `scale`, which adds loss * scale / clusters to the variance. None if a total loss might pass.
    """
    variance = ((interval.high - interval.low) / (2 * _Z_OF_INTERVAL)) ** 2
    z_squared = (_Z_OF_INTERVAL + _Z_OF_POWER) ** 2
    # This solves loss**2 = z**2 * (variance + loss * scale / clusters).
    half = z_squared * scale / clusters / 2
    loss = half + math.sqrt(half**2 + z_squared * variance)
    return loss if loss <= scale else None


def is_within_noise(interval: Interval, p_value: float) -> bool:
    """A difference counts only if its interval leaves out 0 and its p-value is under 0.05."""
    return interval.low <= 0 <= interval.high or p_value >= 0.05


def _as_extreme(draws: NDArray[np.float64], observed: float) -> int:
    return int(np.count_nonzero(np.abs(draws) >= abs(observed) * (1 - _ROUNDING) - _ROUNDING))


def monte_carlo_p_value(permute: Draw, observed: float, width: int) -> float:
    """A seeded estimate. A permutation takes `width` numbers, so they are drawn in batches."""
    random, step = np.random.default_rng(0), _CELLS_AT_ONCE // width + 1
    sizes = (min(step, _PERMUTATIONS - done) for done in range(0, _PERMUTATIONS, step))
    as_extreme = sum(_as_extreme(permute(random, size), observed) for size in sizes)
    return (as_extreme + 1) / (_PERMUTATIONS + 1)


def sign_flip_p_value(differences: Sequence[float]) -> float:
    """Two-sided: how often swapping the two runs' scores at random gives as large a difference.

    It is exact for up to 16 changes, and otherwise takes 9,999 seeded draws. If the changes have
    over 2,000 different sizes, it uses the normal approximation.
    """
    changes = np.array([difference for difference in differences if difference], float)
    observed = float(changes.sum())
    if len(changes) <= _MOST_FOR_EXACT_TEST:
        sums = np.zeros(1)
        for change in changes:
            sums = np.concatenate([sums + change, sums - change])
        return _as_extreme(sums, observed) / len(sums)
    sizes, counts = np.unique(np.abs(changes), return_counts=True)
    if len(sizes) > _MOST_FOR_MONTE_CARLO:
        # With this many terms the permuted sum is normal.
        tail = math.erfc(abs(observed) / math.sqrt(2 * float(changes @ changes)))
        return max(tail, 1 / (_PERMUTATIONS + 1))
    return monte_carlo_p_value(
        lambda random, size: (
            (2 * random.binomial(counts, 0.5, (size, len(sizes))) - counts) @ sizes
        ),
        observed,
        len(sizes),
    )


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, in the order given, corrected by Holm's method for how many there are."""
    corrected, running_max = [1.0] * len(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        running_max = corrected[at] = min(
            1.0, max(running_max, (len(p_values) - rank) * p_values[at])
        )
    return corrected
