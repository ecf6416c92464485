"""The figures that are drawn from scored rows."""

import dataclasses
import functools
import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from kikiwake._base.errors import InputError, KikiwakeError, quote
from kikiwake._base.jsonable import to_json
from kikiwake._measure.examples import get_field
from kikiwake._measure.runs.rows import Header, Row
from kikiwake._measure.runs.samples import Sample
from kikiwake._measure.runs.scoring import Scorer
from kikiwake._measure.runs.statistics import Interval
from kikiwake._measure.score import parts_of
from kikiwake._measure.usage import Usage, total_usage

_CAUSES_SHOWN = 3


@dataclass(frozen=True, repr=False, eq=False)
class Figures:
    """The part of a `Run` that only reads its rows. Showing and exporting need no more."""

    header: Header
    rows: Sequence[Row]
    stopped: str | None = None  # Why it ended early.
    reused: int = 0  # How many of its answers came from an earlier run.
    _scorer: Scorer | None = None  # The metrics themselves, unless the run comes from a file.

    @property
    def name(self) -> str:
        """What the run is called in tables and reports. By default it is the program's name."""
        return self.header.name

    @property
    def metric_names(self) -> list[str]:
        """The names of the run's metrics, in the order in which they were given."""
        return list(self.header.metrics)

    @functools.cached_property
    def score(self) -> float:
        """The first metric over all the examples. For most metrics it is the mean."""
        return self.sample().value

    @property
    def interval(self) -> Interval:
        """The 95% interval of `score`."""
        return self.sample().interval

    @property
    def scores(self) -> dict[str, float | None]:
        """The score of each metric by its name. It is None for a metric that scored no row."""
        return {name: s.value if s else None for name, s in self._samples.items()}

    @property
    def intervals(self) -> dict[str, Interval | None]:
        """The 95% interval of each metric by its name, or None if the metric scored no row."""
        return {name: s.interval if s else None for name, s in self._samples.items()}

    @property
    def parts(self) -> dict[str, float]:
        """The score of each metric inside `weighted` or `gated`, over the rows that it scored.

        The keys are paths such as "weighted/token_f1".
        """
        found: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
        for row in self.rows:
            for path, part in parts_of(row.scores):
                found[path][row.index].append(part)
        return {path: Sample(scores).value for path, scores in found.items()}

    @property
    def failures(self) -> list[Row]:
        """The rows whose program raised or that a metric left unscored. Each has a `cause`."""
        return [row for row in self.rows if row.error or row.unscored]

    @property
    def not_applicable(self) -> dict[str, int]:
        """For each metric that returned `NOT_APPLICABLE`, the number of rows that it left out."""
        return dict(Counter(name for row in self.rows for name in row.not_applicable))

    @property
    def missing(self) -> int:
        """How many rows were not run, or not yet scored with every metric."""
        wanted = len(self.header.metrics)
        done = sum(
            len(row.scores) + len(row.unscored) + len(row.not_applicable) == wanted
            for row in self.rows
        )
        return self.header.examples * self.header.repeats - done

    @property
    def latency(self) -> float | None:
        """The mean seconds that the program took for a row, or None if it was not timed."""
        times = [row.seconds for row in self.rows if row.seconds is not None]
        return statistics.fmean(times) if times else None

    @property
    def usage(self) -> Usage:
        """Tokens and cost of the LLM calls made through kikiwake or DSPy, a judge's included."""
        return total_usage(usage for row in self.rows for usage in (row.usage, row.metric_usage))

    @property
    def shortfall(self) -> str:
        """The failed, unscored and missing rows in words, or "" if there are none.

        Unscored rows are counted for each metric, unless every metric left the same rows unscored.
        """
        return shortfall_by(self, self.metric_names, self._samples[self.metric_names[0]])

    @property
    def remarks(self) -> str:
        """The `shortfall`, and in the same way any other rows that were not scored as usual."""
        lacking = sum(
            any(getattr(score, "missing_field", None) for score in row.scores.values())
            for row in self.rows
        )
        remarks = [self.shortfall, f"{self.reused:,} reused" if self.reused else ""]
        if lacking:
            remarks.append(f"{lacking:,} without a field that is scored")
        remarks += [f"{n:,} not applicable to {name}" for name, n in self.not_applicable.items()]
        return ", ".join(filter(None, remarks))

    @property
    def first_causes(self) -> str:
        """The commonest causes of failure with their counts, each on a line of its own."""
        causes = Counter(row.cause for row in self.failures).most_common(_CAUSES_SHOWN)
        return "".join(f"\n  {count:,} x {cause}" for cause, count in causes)

    def by(self, field: str) -> dict[Any, Self]:
        """A run for each value of one of the examples' fields, as in `run.by("language")["ja"]`.

        Equal values, such as 1 and 1.0, share a run. NaN counts as None, and a list or a dict is
        keyed by its JSON.
        """
        groups = defaultdict(list)
        for row in self.rows:
            groups[_as_key(get_field(row.example, field, "example"))].append(row)
        return {value: self._subset(rows) for value, rows in groups.items()}

    def sample(self, metric: str | None = None) -> Sample:
        """The scores of one metric, by default the first, grouped by example."""
        name = metric or self.metric_names[0]
        self._check_metric(name)
        if sample := self._samples[name]:
            return sample
        raise KikiwakeError(f"{name} scored no row: {self.remarks}.{self.first_causes}")

    def _check_metric(self, name: str) -> None:
        if name not in self.header.metrics:
            raise InputError(
                f"{self.name} has no metric {quote(name)}. It has {', '.join(self.metric_names)}."
            )

    @functools.cached_property
    def _samples(self) -> dict[str, Sample | None]:
        return {name: self._sample(name) for name in self.header.metrics}

    def _sample(self, metric: str) -> Sample | None:
        # Where the metric never worked, the zeros of failed rows alone are not a score.
        answered = [row for row in self.rows if not row.error]
        if answered and not any(metric in row.scores for row in answered):
            return None
        scores = defaultdict(list)
        for row in self.rows:
            if metric in row.scores:
                scores[row.index].append(row.scores[metric])
        clusters = {row.index: row.cluster for row in self.rows if row.cluster is not None}
        return Sample(scores, clusters) if scores else None

    def _subset(self, rows: list[Row]) -> Self:
        examples = len({row.index for row in rows})
        header = dataclasses.replace(self.header, examples=examples)
        return dataclasses.replace(self, header=header, rows=rows, reused=0)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_scorer": None}  # A metric may be a lambda, which cannot be pickled.

    def __float__(self) -> float:
        return self.score

    def __format__(self, spec: str) -> str:
        return format(self.score, spec) if spec else str(self)

    def __str__(self) -> str:
        name, sample = next(iter(self._samples.items()))
        figure = f"{sample.value:.3f} {sample.interval:.3f}" if sample else "unscored"
        if sample and sample.lower_is_better:
            name += " (lower is better)"
        return f"{name} {figure} on {len(self.rows):,} rows; {self.remarks}".removesuffix("; ")

    def __repr__(self) -> str:
        return f"<Run {self.name}: {self}>"


def shortfall_by(run: Figures, metrics: Sequence[str], sample: Sample | None) -> str:
    """The run's `shortfall` as far as it bears on these of its metrics.

    `sample` holds the first one's scores as they are shown, and so tells what a failure counts as.
    """
    failed, label = [row for row in run.rows if row.error], "failed"
    if sample and (own := [r.scores[metrics[0]] for r in failed if metrics[0] in r.scores]):
        label += f" (scored {sample.scale.with_forfeit(max(own)):g})"
    counts = {label: len(failed)}
    unscored = [names for row in run.rows if (names := [m for m in metrics if m in row.unscored])]
    if all(len(names) == len(metrics) for names in unscored):
        counts["unscored"] = len(unscored)
    else:
        counts |= Counter(f"unscored by {name}" for names in unscored for name in names)
    counts[f"not run ({run.stopped})" if run.stopped else "not run"] = run.missing
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)


def _as_key(value: Any) -> Hashable:
    try:
        hash(value)
    except TypeError:
        return to_json(value)
    # No NaN equals another, so each would make a group of its own.
    return None if isinstance(value, float) and math.isnan(value) else value
