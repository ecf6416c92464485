"""One metric's scores over a run.

An example's repeats are averaged first. Intervals and tests then count clusters, so that neither a
repeat nor an identical or related example passes for more data.
"""

import functools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from kikiwake._measure.runs import macro_f1
from kikiwake._measure.runs.statistics import (
    Floats,
    Interval,
    detectable_loss,
    difference_interval,
    effective_count,
    mean_interval,
    sign_flip_p_value,
)
from kikiwake._measure.score import Scale, is_lower_better


class Difference(NamedTuple):
    value: float
    interval: Interval
    p_value: float
    detectable_loss: float | None


@dataclass(frozen=True)
class Sample:
    scores: Mapping[int, Sequence[float]]  # By example.
    # By example, an earlier one that it is identical or related to.
    clusters: Mapping[int, int] = field(default_factory=dict)

    @functools.cached_property
    def means(self) -> dict[int, float]:
        return {index: math.fsum(scores) / len(scores) for index, scores in self.scores.items()}

    @functools.cached_property
    def lower_is_better(self) -> bool:
        return any(map(is_lower_better, self._every_score()))

    @functools.cached_property
    def scale(self) -> Scale:
        return Scale.of(list(self._every_score()))

    @property
    def value(self) -> float:
        if self._is_macro_f1:
            return macro_f1.value(self._labels(self._groups))
        totals, weights = zip(*self._counts.values(), strict=True)
        return math.fsum(totals) / math.fsum(weights)

    @functools.cached_property
    def interval(self) -> Interval:
        if self._is_macro_f1:
            return macro_f1.interval(self._labels(self._groups))
        return mean_interval(*self._sums(self._groups))

    def only(self, indexes: Iterable[int]) -> "Sample":
        return Sample({index: self.scores[index] for index in indexes}, self.clusters)

    def minus(self, other: "Sample") -> Difference:
        """Both must hold the same examples. Of their two ways to cluster, the coarser counts."""
        other = other.only(self.scores)
        groups = min(self._groups, other._groups, key=len)
        (ours, weights), (theirs, their_weights) = self._sums(groups), other._sums(groups)
        gap = self.value - other.value
        if self._is_macro_f1 and other._is_macro_f1:
            interval, p_value = macro_f1.difference(self._labels(groups), other._labels(groups))
        else:
            differences = ours - theirs
            if not np.array_equal(weights, their_weights):
                # With other denominators, a cluster counts by how far it moves each ratio.
                differences = (ours - self.value * weights) / weights.sum()
                differences -= (theirs - other.value * their_weights) / their_weights.sum()
                weights = (weights / weights.sum() + their_weights / their_weights.sum()) / 2
                differences += gap * weights
            interval = difference_interval(differences, weights)
            p_value = sign_flip_p_value(differences.tolist())
        # Scores of 1 to 5, or costs, can lose more than 1. A rate's rare outliers are no scale.
        values = [0.0, 1.0, *([] if self._is_ratio else other.means.values())]
        loss = detectable_loss(interval, effective_count(weights), max(values) - min(values))
        return Difference(gap, interval, p_value, loss)

    def _every_score(self) -> Iterable[Any]:
        return (score for repeats in self.scores.values() for score in repeats)

    @functools.cached_property
    def _is_macro_f1(self) -> bool:
        return all(getattr(score, "labels", None) for score in self._every_score())

    @functools.cached_property
    def _lengths(self) -> list[float]:
        return [s.counts[1] for s in self._every_score() if getattr(s, "counts", None)]

    @property
    def _is_ratio(self) -> bool:
        return any(self._lengths)

    @functools.cached_property
    def _counts(self) -> dict[int, tuple[float, float]]:
        """Each example's total and weight. For a plain mean, they are its score and 1."""
        if not self._is_ratio:
            return {index: (mean, 1.0) for index, mean in self.means.items()}
        # A row that has no length of its own, such as a failure, gets the mean length.
        usual, counts = math.fsum(self._lengths) / len(self._lengths), {}
        for index, scores in self.scores.items():
            pairs = [getattr(score, "counts", None) or (score * usual, usual) for score in scores]
            total, weight = (math.fsum(column) / len(pairs) for column in zip(*pairs, strict=True))
            counts[index] = total, weight
        return counts

    @functools.cached_property
    def _groups(self) -> list[list[int]]:
        """The examples of each cluster."""
        groups = defaultdict(list)
        for index in self.scores:
            groups[self.clusters.get(index, index)].append(index)
        return list(groups.values())

    def _sums(self, groups: Sequence[Sequence[int]]) -> tuple[Floats, Floats]:
        totals = [math.fsum(self._counts[index][0] for index in group) for group in groups]
        weights = [math.fsum(self._counts[index][1] for index in group) for group in groups]
        return np.array(totals), np.array(weights)

    def _labels(self, groups: Sequence[Sequence[int]]) -> list[macro_f1.Labels]:
        scores: Mapping[int, Sequence[Any]] = self.scores
        return [tuple(s.labels for index in group for s in scores[index]) for group in groups]


def on_one_scale(samples: Sequence[Sample]) -> list[Sample]:
    """The samples, where a row with no answer gets the worst score that any of them has."""
    scale = Scale.of([score for sample in samples for score in sample._every_score()])
    return [
        Sample({i: list(map(scale.with_forfeit, s)) for i, s in each.scores.items()}, each.clusters)
        for each in samples
    ]
