"""Paired comparison of runs, over the examples that they share."""

import dataclasses
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from kikiwake._base.errors import InputError, first_few, warn
from kikiwake._base.jsonable import to_json
from kikiwake._base.progress import notice
from kikiwake._measure.runs.figures import Figures
from kikiwake._measure.runs.rows import Row, note_on
from kikiwake._measure.runs.sameness import (
    examples_to_pair,
    inputs_key,
    pair_examples,
    shared_inputs,
)
from kikiwake._measure.runs.samples import on_one_scale
from kikiwake._measure.runs.statistics import Interval, holm, is_within_noise
from kikiwake._measure.runs.type_notes import is_whole

_Run = TypeVar("_Run", bound=Figures)

# Two scores that are this close differ only by rounding, and count as unchanged.
RELATIVE_TOLERANCE = 1e-9
ABSOLUTE_TOLERANCE = 1e-12


class DifferentDataError(InputError):
    """Two runs cannot be compared."""


class Change(NamedTuple):
    """An example whose score differs between two runs. With repeats, each score is their mean."""

    row: int
    example: Any
    before: float
    after: float


@dataclass(frozen=True)
class Comparison:
    """One run against a baseline, by one metric, over the `paired` examples that both scored.

    `difference` is `after - before`, and `interval` is its 95% interval. `gain` is the difference
    with its sign turned if lower is better. `changed` lists the examples whose score differs, with
    the largest loss first. `detectable_loss` is the smallest true loss that such a comparison would
    catch 8 times in 10, or None if there are too few examples to be sure of catching any.
    """

    baseline: str
    candidate: str
    metric: str
    lower_is_better: bool
    before: float
    after: float
    difference: float
    interval: Interval
    p_value: float  # Holm-corrected where several runs were compared at once.
    uncorrected_p_value: float
    detectable_loss: float | None
    paired: int
    left_out: int
    changed: list[Change] = field(repr=False)

    @property
    def gain(self) -> float:
        """How much better the run is than the baseline. A loss is negative."""
        return -self.difference if self.lower_is_better else self.difference

    @property
    def within_noise(self) -> bool:
        """Whether the interval holds 0, or the p-value is 0.05 or more."""
        return is_within_noise(self.interval, self.p_value)

    @property
    def sensitivity(self) -> str:
        """`detectable_loss` in words."""
        if self.detectable_loss is None:
            return "too few examples to be sure of catching any loss"
        return f"the smallest loss that it would catch is {float(f'{self.detectable_loss:.2g}'):g}"

    def __str__(self) -> str:
        metric = f"{self.metric} (lower is better)" if self.lower_is_better else self.metric
        text = (
            f"{metric} {self.before:.3f} -> {self.after:.3f}: {self.difference:+.3f} "
            f"{self.interval:+.3f}, p = {self.p_value:.3g}, on {self.paired:,} examples"
        )
        if self.left_out:
            text += f", {self.left_out:,} left out"
        if self.within_noise:
            text += "; within noise"
        return f"{text}; {self.sensitivity}"


class Numbering:
    """Gives an example the same row number in every run, so that runs can be paired by number.

    The first run keeps its own numbers.
    """

    def __init__(self, first: Figures) -> None:
        self._first, self._examples = first, examples_to_pair(first.rows)
        # In the run that was numbered last: the examples that have their `id` but other inputs.
        self.reworded: set[int] = set()

    def renumbered(self, run: _Run) -> _Run:
        examples, inputs = examples_to_pair(run.rows), shared_inputs(self._first.header, run.header)
        numbers = pair_examples(examples, self._examples, inputs)
        # The benchmark's word lists are not in its rows, but they decide how hard a query is.
        tasks = {each.header.metadata.get("task") for each in (self._first, run)}
        if len(tasks) > 1 or (examples and self._examples and not numbers):
            raise DifferentDataError(
                f"{self._first.name} and {run.name} ran over different data or by different "
                "protocols, so they cannot be compared. Examples are paired by their `id`, or "
                "else by their inputs."
            )
        self.reworded = {
            number
            for index, number in numbers.items()
            if inputs_key(examples[index], inputs) != inputs_key(self._examples[number], inputs)
        }
        if self.reworded:
            notice(
                f"{len(self.reworded):,} examples have the same id in {self._first.name} and "
                f"{run.name}, but other inputs. They are paired all the same."
            )
        next_free = max([*self._examples, *examples], default=0) + 1
        for index in [index for index in examples if index not in numbers]:
            numbers[index] = index
            if index in self._examples:
                numbers[index], next_free = next_free, next_free + 1
            self._examples[numbers[index]] = examples[index]
        if all(index == number for index, number in numbers.items()):
            return run
        rows = [_renumbered(row, numbers) for row in run.rows]
        return dataclasses.replace(run, rows=sorted(rows, key=lambda row: (row.index, row.repeat)))


def _renumbered(row: Row, numbers: dict[int, int]) -> Row:
    # A cluster whose first example is not in this run needs only a number that no example has.
    cluster = None if row.cluster is None else numbers.get(row.cluster, -1 - row.cluster)
    return dataclasses.replace(row, index=numbers[row.index], cluster=cluster)


def numbered_alike(runs: Sequence[_Run]) -> list[_Run]:
    numbering = Numbering(runs[0])
    return [runs[0], *map(numbering.renumbered, runs[1:])]


def compare_all(runs: Sequence[Figures], metric: str | None = None) -> list[Comparison]:
    if len(runs) < 2:
        raise InputError("A comparison needs at least two runs.")
    baseline, *candidates = runs = numbered_alike(runs)
    metric = metric or baseline.metric_names[0]
    comparisons = compare_each(baseline, dict(enumerate(candidates)), metric)
    for position, candidate in enumerate(candidates):
        if position not in comparisons:
            compare_pair(baseline, candidate, metric)  # This raises, and says what is lacking.
    if repeated := given_twice(runs):
        notice(repeated)
    if mismatch := metric_mismatch(runs, metric):
        warn(mismatch)
    return list(comparisons.values())


def compare_each(
    baseline: Figures, candidates: Mapping[int, Figures], metric: str
) -> dict[int, Comparison]:
    """Each candidate against the baseline, with the p-values corrected by Holm's method.

    `compare`, `bench` and the report all take their verdicts from here, so they agree on what is
    noise. The runs must be numbered alike. One that shares no scored example is left out.
    """
    scored = _scored_examples(baseline, metric)
    found = {
        key: compare_pair(baseline, candidate, metric)
        for key, candidate in candidates.items()
        if scored & _scored_examples(candidate, metric)
    }
    corrected = holm([comparison.uncorrected_p_value for comparison in found.values()])
    return {
        key: dataclasses.replace(found[key], p_value=p_value)
        for key, p_value in zip(found, corrected, strict=True)
    }


def _scored_examples(run: Figures, metric: str) -> set[int]:
    sample = run._samples.get(metric)
    return set(sample.scores) if sample else set()


def given_twice(runs: Sequence[Figures]) -> str | None:
    """A message if two of the runs are one, down to their timings. They must be numbered alike."""

    def facts(row: Row) -> tuple[Any, ...]:
        return row.index, row.seconds, row.scores, row.error, to_json(row.prediction)

    for one, other in itertools.combinations(runs, 2):
        pairs = zip(one.rows, other.rows, strict=True)
        if 0 < len(one.rows) == len(other.rows) and all(facts(a) == facts(b) for a, b in pairs):
            return (
                f"{one.name} and {other.name} are the same run, or copies of it, so nothing "
                "differs between them. Give each run once."
            )
    return None


def compare_pair(baseline: Figures, candidate: Figures, metric: str) -> Comparison:
    """The two runs must be numbered alike."""
    before, after = on_one_scale([baseline.sample(metric), candidate.sample(metric)])
    shared = [index for index in before.scores if index in after.scores]
    if not shared:
        raise InputError(f"No example was scored in both {baseline.name} and {candidate.name}.")
    lower_is_better = before.lower_is_better or after.lower_is_better
    before, after = before.only(shared), after.only(shared)
    difference, interval, p_value, detectable_loss = after.minus(before)
    examples = {row.index: row.example for row in [*candidate.rows, *baseline.rows]}
    changed = [
        Change(index, examples[index], before.means[index], after.means[index])
        for index in shared
        if _differ(before.means[index], after.means[index])
    ]
    changed.sort(key=lambda change: change.after - change.before, reverse=lower_is_better)
    in_either = max(baseline.header.examples, candidate.header.examples, len(examples))
    return Comparison(
        baseline=baseline.name,
        candidate=candidate.name,
        metric=metric,
        lower_is_better=lower_is_better,
        before=before.value,
        after=after.value,
        difference=difference,
        interval=interval,
        p_value=p_value,
        uncorrected_p_value=p_value,
        detectable_loss=detectable_loss,
        paired=len(shared),
        left_out=in_either - len(shared),
        changed=changed,
    )


def count_worse(comparison: Comparison) -> int:
    return sum((c.after > c.before) == comparison.lower_is_better for c in comparison.changed)


def _differ(before: float, after: float) -> bool:
    return not math.isclose(before, after, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE)


def metric_mismatch(runs: Sequence[Figures], metric: str) -> str | None:
    """A warning if the runs were not scored alike. They must be numbered alike."""
    first, *others = runs
    for run in others:
        if rows := _same_answer_other_score(first, run, metric):
            return (
                f"{metric} gave the same prediction different scores in {first.name!r} and "
                f"{run.name!r} (row {first_few(list(map(str, rows)))}). Either the metric or the "
                "gold is not the same in both, or its scores vary by chance. Score the runs again "
                "with one metric: kikiwake eval RUN --metric NAME --save FILE."
            )
    return None


def _same_answer_other_score(baseline: Figures, candidate: Figures, metric: str) -> list[int]:
    earlier = {(row.index, row.repeat): row for row in baseline.rows if metric in row.scores}
    found = set()
    for row in candidate.rows:
        before = earlier.get((row.index, row.repeat))
        if before is None or metric not in row.scores:
            continue
        if _differ(before.scores[metric], row.scores[metric]) and _same_answer(before, row):
            found.add(row.index)
    return sorted(found)


def _same_answer(one: Row, other: Row) -> bool:
    """False unless the two predictions, which are all that a metric saw, are known to be equal."""
    for row in (one, other):
        if row.error or row.trace or not is_whole(note_on(row, "prediction")):
            return False
    return to_json(one.prediction) == to_json(other.prediction)
