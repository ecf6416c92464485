"""The share of all rows that people would pass, from their labels of a random few.

This is prediction-powered inference with a tuned weight (Angelopoulos, Duchi and Zrnic, "PPI++"):

    the labels' mean + weight * (the metric's mean on all rows - its mean on the labelled rows)

The weight is the slope of the labels on the metric, so a metric that says nothing gets none, and
the labels are then used alone. The variance is summed by cluster.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._measure.runs.statistics import Floats, Interval

_Z = 1.96


class Estimate(NamedTuple):
    value: float
    interval: Interval
    worth: float  # The number of independent labels that would give an interval as narrow.


class Evidence(NamedTuple):
    """One entry for each row. A row without an answer is known to fail, and needs no label."""

    scores: Floats
    labels: Floats  # 1, 0, or NaN where there is none.
    answered: NDArray[np.bool_]
    clusters: NDArray[np.int64]

    @property
    def labelled(self) -> NDArray[np.bool_]:
        return self.answered & ~np.isnan(self.labels)


def from_labels(evidence: Evidence) -> Estimate:
    value, variance = _with_weight(evidence, evidence.scores, 0)
    if 0 < value < 1 and variance > 0:
        return _wilson(value, min(value * (1 - value) / variance, len(evidence.scores)))
    # Labels that are all alike have no variance to go by.
    return _wilson(value, len(np.unique(evidence.clusters[evidence.labelled])))


def corrected(evidence: Evidence) -> Estimate:
    alone = from_labels(evidence)
    seen, labels = evidence.scores[evidence.labelled], evidence.labels[evidence.labelled]
    if np.ptp(seen) == 0 or np.ptp(labels) == 0:
        return alone
    # The labels say nothing of scores beyond those that were labelled, so those are brought in.
    scores = np.clip(evidence.scores, seen.min(), seen.max())
    weight = float(np.cov(seen, labels)[0, 1] / seen.var(ddof=1))
    value, variance = _with_weight(evidence, scores, weight)
    # A few labels can agree with a poor metric by luck. So each end of the scale gets half an
    # imaginary label that contradicts it, which counts for less as the unlabelled rows run out.
    unlabelled = 1 - len(labels) / evidence.answered.sum()
    variance += float(unlabelled * (weight * np.ptp(seen) / len(labels)) ** 2)
    gain = _with_weight(evidence, scores, 0)[1] / variance
    helped = _wilson(min(max(value, 0), 1), alone.worth * gain)
    return min(alone, helped, key=lambda estimate: estimate.interval.high - estimate.interval.low)


def _with_weight(evidence: Evidence, scores: Floats, weight: float) -> tuple[float, float]:
    """The estimate, and its variance from how far each cluster moves it."""
    answered, labelled = evidence.answered, evidence.labelled
    predicted = weight * scores[answered]
    errors = evidence.labels[labelled] - weight * scores[labelled]
    passed, share = predicted.mean() + errors.mean(), answered.mean()
    pulls = passed * (answered - share) / len(answered)
    pulls[answered] += share * (predicted - predicted.mean()) / len(predicted)
    pulls[labelled] += share * (errors - errors.mean()) / len(errors)
    variance = np.square(np.bincount(evidence.clusters, pulls)).sum()
    return float(share * passed), float(variance)


def _wilson(value: float, count: float) -> Estimate:
    """Wilson's interval, as if `count` independent rows had been labelled."""
    centre = (value * count + _Z**2 / 2) / (count + _Z**2)
    reach = _Z * math.sqrt(count * value * (1 - value) + _Z**2 / 4) / (count + _Z**2)
    low, high = max(centre - reach, 0), min(centre + reach, 1)
    return Estimate(value, Interval(min(low, value), max(high, value)), count)
