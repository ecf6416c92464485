"""What a run must reach for a test to pass, and the rows to show when it does not."""

import dataclasses
import math
from collections.abc import Iterator

from kikiwake._base.errors import InputError, quote
from kikiwake._base.jsonable import to_json
from kikiwake._measure.runs.baseline import as_scored_today
from kikiwake._measure.runs.comparison import Comparison, compare_pair, count_worse, metric_mismatch
from kikiwake._measure.runs.figures import Figures
from kikiwake._measure.runs.rows import masked_rows
from kikiwake._measure.score import reaches

_ROWS_SHOWN = 5
_LONGEST_VALUE = 200


def limit_for(
    metric: str, lower_is_better: bool, at_least: float | None, at_most: float | None
) -> float | None:
    """A limit on the side where the score is good is refused, since it would guard nothing."""
    for limit in (at_least, at_most):
        if limit is not None and not (isinstance(limit, int | float) and math.isfinite(limit)):
            raise InputError(f"A limit on the score must be a number, not {quote(limit)}.")
    if lower_is_better and at_least is not None:
        raise InputError(f"For {metric}, lower is better. Give at_most (--fail-over) instead.")
    if not lower_is_better and at_most is not None:
        raise InputError(f"For {metric}, higher is better. Give at_least (--fail-under) instead.")
    return at_most if lower_is_better else at_least


def past_the_limit(
    run: Figures, metric: str, at_least: float | None, at_most: float | None
) -> Iterator[str]:
    """The lines of a message that says how the run falls short. There are none if it does not."""
    if all(row.error for row in run.rows):  # No score then tells the metric's range or direction.
        yield f"Every row of {run.name} failed.{run.first_causes}"
        return
    sample = run.sample(metric)
    lower_is_better = sample.lower_is_better
    limit = limit_for(metric, lower_is_better, at_least, at_most)
    if limit is None:
        return
    if reaches(sample.value, limit, lower_is_better):
        yield from _passing_without_an_answer(run, metric, limit)
        return
    side = "over" if lower_is_better else "under"
    yield f"{metric} is {sample.value:.4f} {sample.interval:.3f}, which is {side} {limit:g}."
    yield "The worst rows:"
    worst = sorted(sample.means, key=sample.means.__getitem__, reverse=lower_is_better)
    for index in worst[:_ROWS_SHOWN]:
        if index == worst[0] or not reaches(sample.means[index], limit, lower_is_better):
            yield from _describe(run, index, metric, f"{sample.means[index]:.3f}")


def _passing_without_an_answer(run: Figures, metric: str, limit: float) -> Iterator[str]:
    """A time or a cost has no worst score, and the worst that was seen may be within the limit."""
    scores = [row.scores[metric] for row in run.rows if metric in row.scores]
    lower_is_better, worst = run.sample(metric).scale
    count = sum(getattr(score, "is_forfeit", False) and score == worst for score in scores)
    if count and not reaches(limit, worst, lower_is_better):
        yield (
            f"{count:,} rows of {run.name} have no answer. Each is scored {worst:g}, which is "
            f"better than the limit of {limit:g}, so {metric} cannot pass. Mend them, or set "
            f"failure_score.{run.first_causes}"
        )


def against_the_baseline(
    run: Figures, saved: Figures, metric: str
) -> tuple[Comparison | None, list[str]]:
    """The comparison, if one can be made, and the lines that say how the run falls short."""
    if saved.missing:
        return None, [f"The baseline {saved.name} is incomplete: {saved.shortfall}."]
    baseline = as_scored_today(saved, run, metric)
    baseline._check_metric(metric)
    scored = run.sample(metric).scores
    if unscored := [row for row in baseline.rows if metric in row.unscored and row.index in scored]:
        return None, [
            f"The baseline {saved.name} is incomplete: {len(unscored):,} unscored, as in row "
            f"{unscored[0].index}. {unscored[0].unscored[metric]}"
        ]
    if run._scorer is None and (mismatch := metric_mismatch([baseline, run], metric)):
        return None, [f"{mismatch} Or call rescore(metric) on the run before require."]
    comparison = compare_pair(baseline, run, metric)
    shared = len({row.index for row in baseline.rows})
    left_out = saved.header.examples + run.header.examples - shared - comparison.paired
    comparison = dataclasses.replace(comparison, left_out=left_out)
    if comparison.gain >= 0 or comparison.within_noise:
        return comparison, []
    lines = [
        f"{metric} {'rose' if comparison.lower_is_better else 'fell'} from {comparison.before:.3f} "
        f"in the baseline to {comparison.after:.3f}: {comparison.difference:+.3f} "
        f"{comparison.interval:+.3f}, p = {comparison.p_value:.3g}.",
        "The rows that lost most:",
    ]
    for change in comparison.changed[: min(_ROWS_SHOWN, count_worse(comparison))]:
        lines += _describe(run, change.row, metric, f"{change.before:.3f} -> {change.after:.3f}")
    return comparison, lines


def _describe(run: Figures, index: int, metric: str, figures: str) -> Iterator[str]:
    """An example, with the prediction of its worst repeat."""
    repeats = masked_rows(row for row in run.rows if row.index == index and metric in row.scores)
    worst = max if run.sample(metric).lower_is_better else min
    row = worst(repeats, key=lambda repeat: repeat.scores[metric])
    yield f"  row {index}: {figures}"
    yield f"    example: {_clipped(row.example)}"
    if row.error:
        yield f"    error: {_clipped(row.error)}"
        return
    yield f"    prediction: {_clipped(row.prediction)}"
    if feedback := getattr(row.scores[metric], "feedback", ""):
        yield f"    feedback: {_clipped(feedback)}"


def _clipped(value: object) -> str:
    text = to_json(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
