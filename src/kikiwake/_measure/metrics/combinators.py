"""Metrics made of other metrics."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kikiwake._base.errors import InputError, quote
from kikiwake._measure.metrics.metric import Metric, MetricFunction, distinct_names, metric
from kikiwake._measure.score import NOT_APPLICABLE, Score, changed, higher_is_better_score


def _named_parts(functions: Sequence[MetricFunction]) -> dict[str, Metric]:
    parts = [metric(function) for function in functions]
    return dict(zip(distinct_names([part.name for part in parts]), parts, strict=True))


def _combined(score: float, scores: dict[str, Score], note: str = "") -> Score:
    lines = [f"{name} {part:.2f}. {part.feedback}".strip() for name, part in scores.items()]
    feedback = "\n".join([*lines, note]).strip()
    return changed(score, feedback=feedback, parts=scores, labels=None, is_several=False)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _Combinator(Metric):
    parts: dict[str, Metric]

    def _parts(self) -> Sequence[Metric]:
        return list(self.parts.values())


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _Weighted(_Combinator):
    weights: tuple[float, ...]

    def _score(self, *arguments: Any) -> Score:
        scores, weights = {}, []
        for (name, part), weight in zip(self.parts.items(), self.weights, strict=True):
            if (score := part(*arguments)) is not NOT_APPLICABLE:
                scores[name] = score
                weights.append(weight)
        if not any(weights):
            return NOT_APPLICABLE
        # Beside scores that should be high, one that should be low counts as 1 minus itself.
        values = [
            max(0.0, higher_is_better_score(score))
            if score.lower_is_better > self.lower_is_better
            else score
            for score in scores.values()
        ]
        return _combined(statistics.fmean(values, weights), scores)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _Gated(_Combinator):
    def _score(self, *arguments: Any) -> Score:
        *gates, last = self.parts
        scores = {}
        for name in gates:
            score = self.parts[name](*arguments)
            if score is NOT_APPLICABLE:
                continue
            scores[name] = score
            if not score:
                worst = self._forfeit(arguments[0])
                note = f"The gate {name} failed, so the score is {worst:g}."
                return _combined(worst, scores, note)
        scores[last] = self.parts[last](*arguments)
        return NOT_APPLICABLE if scores[last] is NOT_APPLICABLE else _combined(scores[last], scores)

    def _forfeit(self, example: Any) -> Score:
        return changed(self._parts()[-1]._forfeit(example), labels=None)


def weighted(*parts: tuple[float, MetricFunction]) -> Metric:
    """A metric that is the weighted mean of others, as in `weighted((3, token_f1), (1, mrr))`.

    The weights need not sum to 1. Each part's own score is kept in `run.parts`.
    """
    for part in parts:
        match part:
            case (int() | float() as weight, _) if 0 <= weight < math.inf:
                continue
        raise InputError(f"weighted takes (weight of 0 or more, metric) pairs, not {quote(part)}.")
    weights = tuple(weight for weight, _ in parts)
    if not any(weights):
        raise InputError("weighted needs at least one weight above 0.")
    named = _named_parts([function for _, function in parts])
    lower_is_better = all(part.lower_is_better for part in named.values())
    mean = _Weighted(name="weighted", weights=weights, parts=named)
    return mean.using(lower_is_better=lower_is_better)


def gated(*gates: MetricFunction, then: MetricFunction) -> Metric:
    """A metric that gives the score of the metric `then`, but only if every gate passes.

    A gate is a metric, and passes from its threshold up, which is 0.8 by default. At the first gate
    that fails, the score is 0 and nothing more is called, so put cheap checks before a judge.
    """
    if not gates:
        raise InputError("gated needs a gate: gated(contains, then=token_f1).")
    parts = _named_parts([*gates, then])
    *_, last = parts.values()
    return _Gated(
        name="gated", parts=parts, threshold=last.threshold, lower_is_better=last.lower_is_better
    )
