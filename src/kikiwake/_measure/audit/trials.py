"""Calling the metric under a cap, and keeping all that it returned or raised."""

import math
import statistics
import time
import uuid
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from kikiwake._base.errors import BudgetError, HaltError, quote
from kikiwake._base.fields import fields_of
from kikiwake._base.jsonable import jsonable
from kikiwake._base.masking import masked
from kikiwake._base.user_code import describe
from kikiwake._base.workers import work_through
from kikiwake._measure.attempts import Attempt
from kikiwake._measure.dspy_hooks import hook_into_dspy
from kikiwake._measure.llm.scope import current_scope, scope
from kikiwake._measure.metrics.metric import MetricFunction, caller, score_with
from kikiwake._measure.score import (
    NOT_APPLICABLE,
    changed,
    higher_is_better_score,
    is_lower_better,
)


class NotRun(Exception):
    """A probe could not run; the message says why."""


class Case(NamedTuple):
    row: int
    example: Any
    prediction: Any
    trace: Any = None
    is_real: bool = False  # Whether a program made the prediction.


class Trial(NamedTuple):
    case: Case
    score: float | None
    error: str | None
    seconds: float

    @property
    def value(self) -> float:
        """The score as a plain number, for a trial that has one."""
        return math.nan if self.score is None else float(self.score)

    def __str__(self) -> str:
        prediction = self.case.prediction
        if (safe := masked(prediction, beside=self.case.example)) != jsonable(prediction):
            prediction = safe
        fields = (isinstance(prediction, dict) and fields_of(prediction)) or {}
        shown = ", ".join(f"{name}={_short(value)}" for name, value in fields.items())
        outcome = f"raises {self.error}" if self.error else f"scores {self.value:.2f}"
        return f"row {self.case.row}: {shown or _short(prediction)} {outcome}"


def _short(value: Any, width: int = 80) -> str:
    if not isinstance(value, str):
        return quote(value)
    return repr(value) if len(value) <= width else f"{value[:width]!r}... ({len(value):,} long)"


def scores_of(trials: Iterable[Trial]) -> list[float]:
    return [trial.score for trial in trials if trial.score is not None]


def mean_score(trials: Sequence[Trial]) -> float:
    if scores := scores_of(trials):
        return statistics.fmean(scores)
    error = next((trial.error for trial in trials if trial.error), None)
    raise NotRun(f"the metric raised {error}" if error else "it has no row to run on")


class Tester:
    def __init__(self, metric: MetricFunction, max_calls: int, threads: int) -> None:
        self._metric, self.max_calls, self._threads = caller(metric), max_calls, threads
        self.calls = 0
        self.trials: list[Trial] = []
        self.lower_is_better = False

    def score(self, cases: Sequence[Case], record: bool = True, fresh: bool = False) -> list[Trial]:
        """All of `cases`, in order, or NotRun. Tries at the prediction's shape are not recorded,
        because what they raise is not the metric's fault. `fresh` goes past the LLM caches."""
        if self.calls + len(cases) > self.max_calls:
            raise NotRun(f"it needs more than the cap of {self.max_calls:,} calls (max_calls)")
        done: dict[int, Trial] = {}

        def keep(result: tuple[int, Trial]) -> bool:
            self.calls += 1
            done.update([result])
            return True

        def work(at: int) -> tuple[int, Trial]:
            hook_into_dspy()  # The metric may have imported DSPy in its last call.
            # DSPy's cache keeps each repeat's replies apart, and has none for a new number.
            with Attempt(uuid.uuid4().int >> 65 if fresh else 0):
                return at, self._try(cases[at])

        try:
            with scope(use_cache=current_scope().use_cache and not fresh):
                work_through(range(len(cases)), work, keep, min(self._threads, len(cases)))
        except BudgetError as error:
            raise NotRun(str(error).rstrip(".")) from None
        trials = [done[at] for at in range(len(cases))]
        if record:
            self.trials += trials
        return trials

    def _try(self, case: Case) -> Trial:
        started, score, cause = time.perf_counter(), None, None
        try:
            score = score_with(self._metric, case.example, case.prediction, case.trace)
        except (BudgetError, HaltError):
            raise
        except (Exception, SystemExit) as error:
            cause = describe(error, beside=case.example)
        if score is NOT_APPLICABLE:
            score = None
        elif getattr(score, "missing_field", None) and not case.is_real:
            # The audit built this prediction, so its 0 would say nothing of the metric.
            score, cause = None, getattr(score, "feedback", "") or "a missing field"
        elif score is not None and is_lower_better(score):
            self.lower_is_better, merit = True, higher_is_better_score(score)
            score = changed(merit, max(0.0, merit))
        return Trial(case, score, cause, time.perf_counter() - started)
