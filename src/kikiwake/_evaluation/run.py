"""The result of scoring predictions: every row, and the figures drawn from them."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from kikiwake._errors import KikiwakeError
from kikiwake._evaluation.statistics import Interval, mean_interval
from kikiwake._records.examples import get_field


@dataclass(slots=True)
class Row:
    """One prediction for one example. Each metric is in either `scores` or `unscored`."""

    index: int
    example: Any
    prediction: Any
    repeat: int = 0
    scores: dict[str, float] = field(default_factory=dict)
    unscored: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    rows: Sequence[Row]
    metric_names: Sequence[str]

    @property
    def score(self) -> float:
        """The mean of the first metric."""
        return self._mean(self.metric_names[0])

    @property
    def scores(self) -> dict[str, float]:
        return {name: self._mean(name) for name in self.metric_names}

    @property
    def interval(self) -> Interval:
        """The 95% interval of `score`."""
        return mean_interval(list(self.by_example(self.metric_names[0]).values()))

    @property
    def failures(self) -> list[Row]:
        return [row for row in self.rows if row.unscored]

    def by(self, name: str) -> dict[Any, "Run"]:
        """A run for each value of one of the examples' fields."""
        groups = defaultdict(list)
        for row in self.rows:
            groups[get_field(row.example, name, "example")].append(row)
        return {value: Run(rows, self.metric_names) for value, rows in groups.items()}

    def by_example(self, metric: str) -> dict[int, float]:
        """Each scored example's mean over its repeats."""
        repeats = defaultdict(list)
        for row in self.rows:
            if metric in row.scores:
                repeats[row.index].append(row.scores[metric])
        if not repeats:
            raise KikiwakeError(f"{metric} scored no row: {self.rows[0].unscored[metric]}")
        return {index: statistics.fmean(scores) for index, scores in repeats.items()}

    def _mean(self, metric: str) -> float:
        return statistics.fmean(self.by_example(metric).values())
