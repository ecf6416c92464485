"""95% intervals, by the Bayesian bootstrap over examples.

Half an imaginary example is added at each end of the scale, so that a small set with no
failures does not look certain. On scores of 0 and 1 this is the Jeffreys interval.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

TAILS = (0.025, 0.975)


class Interval(NamedTuple):
    low: float
    high: float


def mean_interval(scores: Sequence[float]) -> Interval:
    values = np.asarray(scores, float)
    return _on_scale(values, min(0.0, values.min()), max(1.0, values.max()))


def difference_interval(differences: Sequence[float]) -> Interval:
    """For paired differences. The scale reaches the largest one seen, in both directions."""
    values = np.asarray(differences, float)
    reach = float(np.abs(values).max()) or 1.0
    return _on_scale(values, -reach, reach)


def _on_scale(values: NDArray[np.float64], bottom: float, top: float) -> Interval:
    from scipy.special import betaincinv

    # The resampled mean has a known mean and variance. The beta distribution with those two
    # stands in for the draws, so the interval needs no seed and takes linear time.
    shares, weight = (values - bottom) / (top - bottom), len(values) + 1
    centre = (shares.sum() + 0.5) / weight
    squares = np.square(shares - centre).sum() + (centre**2 + (1 - centre) ** 2) / 2
    concentration = centre * (1 - centre) * (weight + 1) * weight / squares - 1
    ends = betaincinv(centre * concentration, (1 - centre) * concentration, TAILS)
    low, high = (bottom + (top - bottom) * ends).tolist()
    mean = float(values.mean())
    return Interval(min(low, mean), max(high, mean))
