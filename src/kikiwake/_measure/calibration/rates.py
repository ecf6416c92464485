"""How often a metric's verdicts are those of people."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._measure.runs.statistics import TAILS, Floats, Interval, mean_interval

_DRAWS = 2000


class Counts(NamedTuple):
    """The labelled rows by both verdicts. A positive is an answer that the metric passes."""

    true_positives: int
    false_negatives: int
    false_positives: int
    true_negatives: int


def count_by_cluster(
    verdicts: NDArray[np.bool_], labels: NDArray[np.bool_], clusters: NDArray[np.int64]
) -> NDArray[np.int64]:
    """A line for each cluster, with the four columns of `Counts`."""
    names, lines = np.unique(clusters, return_inverse=True)
    counts = np.zeros((len(names), 4), np.int64)
    np.add.at(counts, (lines, 2 * ~labels + ~verdicts), 1)
    return counts


def rate(
    agreed: NDArray[np.int64], disagreed: NDArray[np.int64]
) -> tuple[float, Interval] | tuple[None, None]:
    sizes = agreed + disagreed
    if not sizes.any():
        return None, None
    return float(agreed.sum() / sizes.sum()), mean_interval(agreed[sizes > 0], sizes[sizes > 0])


def kappa(counts: NDArray[np.int64]) -> tuple[float, Interval] | tuple[None, None]:
    """Cohen's kappa, with a seeded Bayesian bootstrap over the clusters.

    It has no value if both sides gave one and the same verdict throughout.
    """
    totals = counts.sum(axis=0)
    if totals.sum() in (totals[0], totals[3]):
        return None, None
    random = np.random.default_rng(0)
    # Half an imaginary row in each cell keeps a few rows that all agree from looking certain.
    draws = random.gamma(0.5, size=(_DRAWS, 4))
    for kind, clusters in sorted(Counter(map(tuple, counts.tolist())).items()):
        draws += np.outer(random.gamma(clusters, size=_DRAWS), kind)
    value = float(_kappa(totals.astype(float)))
    low, high = np.quantile(_kappa(draws.T), TAILS).tolist()
    return value, Interval(min(low, value), max(high, value))


def _kappa(cells: Floats) -> Floats:
    both, people_only, metric_only, neither = cells
    by_chance = (both + metric_only) * (metric_only + neither)
    by_chance = by_chance + (both + people_only) * (people_only + neither)
    return np.asarray(2 * (both * neither - people_only * metric_only) / by_chance)
