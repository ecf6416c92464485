"""Metrics of how a program got its answer. A trace is a list of (predictor, inputs, outputs)."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from kikiwake._base.awaiting import resolve
from kikiwake._base.errors import InputError, first_few
from kikiwake._base.jsonable import to_json
from kikiwake._base.user_code import name_of
from kikiwake._measure.dspy_hooks import hook_into_dspy, steps_behind
from kikiwake._measure.examples import get_field, has_field
from kikiwake._measure.metrics.metric import Metric
from kikiwake._measure.metrics.tokens import normalise
from kikiwake._measure.score import NOT_APPLICABLE, Score, as_score
from kikiwake._measure.trace import TraceStep


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class TraceMetric(Metric):
    def __post_init__(self) -> None:
        super().__post_init__()
        hook_into_dspy()

    def _score(self, example: Any, pred: Any, trace: Any, *_: Any) -> Score:
        # DSPy gives a trace only while it picks demos.
        if trace is None:
            trace = steps_behind(pred)
        if trace is None:
            raise InputError(
                f"{self.name} was given no trace. Use kw.Evaluate(trace=True). Under "
                "dspy.Evaluate, the program must be a dspy.Module, and dspy must be imported "
                "before this metric is made."
            )
        return self._score_steps(example, [TraceStep(*step) for step in trace])

    def _score_steps(self, example: Any, steps: Sequence[TraceStep]) -> Score:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _DistinctSteps(TraceMetric):
    field: str

    def _score_steps(self, example: Any, steps: Sequence[TraceStep]) -> Score:
        # One step's output is often the next one's input, so the two are never counted together.
        records = [step.outputs for step in steps if has_field(step.outputs, self.field)]
        records = records or [step.inputs for step in steps if has_field(step.inputs, self.field)]
        if not records:
            raise InputError(f"None of the trace's {len(steps)} steps has a field {self.field!r}.")
        values = [get_field(record, self.field, "step") for record in records]
        texts = [normalise(value) if isinstance(value, str) else to_json(value) for value in values]
        distinct = len(set(texts))
        feedback = (
            f"{distinct} different {self.field} in {len(texts)} steps: {first_few(texts, 10)}."
        )
        return Score(distinct / len(texts), feedback)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _PerStep(TraceMetric):
    function: Callable[[Any, TraceStep], Any]
    combine: Callable[[list[Score]], float]

    def _score_steps(self, example: Any, steps: Sequence[TraceStep]) -> Score:
        parts = {}
        for number, step in enumerate(steps, start=1):
            result = resolve(self.function(example, step))
            if result is not None and result is not NOT_APPLICABLE:
                score = as_score(result)
                parts[f"step {number}"] = Score(score, getattr(score, "feedback", ""))
        if not parts:
            raise InputError(f"{self.name} scored none of the trace's {len(steps)} steps.")
        lines = (f"{name}: {part:.2f}. {part.feedback}".strip() for name, part in parts.items())
        return Score(self.combine(list(parts.values())), "\n".join(lines), parts=parts)


def distinct_steps(field: str) -> Metric:
    """A metric that finds a program repeating itself: the share of its steps whose `field` has a
    value that no earlier step had. It needs `Evaluate(trace=True)`.

    It reads the steps' outputs, or their inputs if no step has that output, and passes only when
    nothing repeats.
    """
    return _DistinctSteps(name=f"distinct_steps({field})", field=field, threshold=1.0)


def per_step(
    function: Callable[[Any, TraceStep], Any],
    combine: Callable[[list[Score]], float] = statistics.fmean,
) -> Metric:
    """A metric that scores each step of a program with `function(example, step)`.

    A step has `predictor`, `inputs` and `outputs`, and is skipped if the function returns None.
    `combine` turns the steps' scores into one. It needs `Evaluate(trace=True)`.
    """
    return _PerStep(name=f"per_step({name_of(function)})", function=function, combine=combine)
