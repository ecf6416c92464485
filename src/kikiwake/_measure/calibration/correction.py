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

from kikiwake._measure.runs.statistics import Floats, Interval, mean_interval

_Z = 1.96
_NO_VARIANCE = 1e-18  # What rounding leaves of none.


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

    def of_answers(self) -> "Evidence":
        kept = self.answered
        return Evidence(self.scores[kept], self.labels[kept], kept[kept], self.clusters[kept])


def from_labels(evidence: Evidence) -> Estimate:
    return _over_all_rows(_alone(evidence.of_answers()), evidence)


def corrected(evidence: Evidence) -> Estimate:
    helped = _over_all_rows(_helped(evidence.of_answers()), evidence)
    return min(from_labels(evidence), helped, key=lambda it: it.interval.high - it.interval.low)


def _alone(answers: Evidence) -> Estimate:
    value, variance = _with_weight(answers, answers.scores, 0)
    if 0 < value < 1 and variance > _NO_VARIANCE:
        return _wilson(value, min(value * (1 - value) / variance, int(answers.labelled.sum())))
    # Labels that are all alike, or all of one cluster, have no variance to go by.
    return _wilson(value, len(np.unique(answers.clusters[answers.labelled])))


def _helped(answers: Evidence) -> Estimate:
    alone = _alone(answers)
    seen, labels = answers.scores[answers.labelled], answers.labels[answers.labelled]
    if np.ptp(seen) == 0 or np.ptp(labels) == 0:
        return alone
    # The labels say nothing of scores beyond those that were labelled, so those are brought in.
    scores = np.clip(answers.scores, seen.min(), seen.max())
    weight = float(np.cov(seen, labels)[0, 1] / seen.var(ddof=1))
    value, variance = _with_weight(answers, scores, weight)
    # A few labels can agree with a poor metric by luck. So each end of the scale gets half an
    # imaginary label that contradicts it, which counts for less as the unlabelled rows run out.
    unlabelled = 1 - len(labels) / len(scores)
    variance += float(unlabelled * (weight * np.ptp(seen) / len(labels)) ** 2)
    variance_alone = _with_weight(answers, scores, 0)[1]
    if min(variance, variance_alone) < _NO_VARIANCE:
        return alone
    return _wilson(min(max(value, 0), 1), alone.worth * variance_alone / variance)


def _with_weight(answers: Evidence, scores: Floats, weight: float) -> tuple[float, float]:
    """The estimate, and its variance from how far each cluster moves it."""
    predicted, labelled = weight * scores, answers.labelled
    errors = answers.labels[labelled] - predicted[labelled]
    pulls = (predicted - predicted.mean()) / len(predicted)
    pulls[labelled] += (errors - errors.mean()) / len(errors)
    variance = np.square(np.bincount(answers.clusters, pulls)).sum()
    return float(predicted.mean() + errors.mean()), float(variance)


def _over_all_rows(passed: Estimate, evidence: Evidence) -> Estimate:
    """The share of the answers that pass, times the share of the rows that have an answer."""
    share = float(evidence.answered.mean())
    if share == 1:
        return passed
    clusters = np.unique(evidence.clusters, return_inverse=True)[1]
    shares = mean_interval(np.bincount(clusters, evidence.answered), np.bincount(clusters))
    below, above = (
        math.hypot(share * (end - passed.value), passed.value * (share_end - share))
        for end, share_end in zip(passed.interval, shares, strict=True)
    )
    value = share * passed.value
    return Estimate(value, Interval(max(value - below, 0), min(value + above, 1)), passed.worth)


def _wilson(value: float, count: float) -> Estimate:
    """Wilson's interval, as if `count` independent rows had been labelled."""
    centre = (value * count + _Z**2 / 2) / (count + _Z**2)
    reach = _Z * math.sqrt(count * value * (1 - value) + _Z**2 / 4) / (count + _Z**2)
    low, high = max(centre - reach, 0), min(centre + reach, 1)
    return Estimate(value, Interval(min(low, value), max(high, value)), count)
