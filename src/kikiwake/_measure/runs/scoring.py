"""The work of one row: call the program, then the metrics. It can run in another process."""

import contextlib
import dataclasses
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from kikiwake._base.awaiting import resolve
from kikiwake._base.errors import HaltError, InputError
from kikiwake._base.progress import notice
from kikiwake._base.user_code import describe, mask_in_error, name_of
from kikiwake._measure.attempts import Attempt
from kikiwake._measure.dspy_hooks import hook_into_dspy
from kikiwake._measure.examples import Prediction
from kikiwake._measure.metrics.metric import (
    Metric,
    MetricFunction,
    caller,
    distinct_names,
    score_with,
    walk,
)
from kikiwake._measure.runs.inputs import Arguments
from kikiwake._measure.runs.restoring import comes_back_whole, restore
from kikiwake._measure.runs.rows import Header, Row
from kikiwake._measure.runs.trace_use import (
    TraceFor,
    functions_using_trace,
    metrics_without_trace,
    names_some,
    needs_trace,
)
from kikiwake._measure.runs.type_notes import NotSaved, Rebuilder
from kikiwake._measure.score import NOT_APPLICABLE, Score, changed
from kikiwake._measure.trace import WatchedTrace, capture, take_failed_steps
from kikiwake._measure.usage import Meter

Metrics = MetricFunction | Sequence[MetricFunction] | Mapping[str, MetricFunction]
# By the name of a metric and of a function in it: whether it seems to take the trace for a mode.
UnreadTraces = dict[tuple[str, str], bool]


def name_metrics(metric: Metrics) -> dict[str, MetricFunction]:
    """One metric, a list or a dict of them, as a dict by the names that they have in a run."""
    if isinstance(metric, Mapping):
        named = dict(metric)
    else:
        listed: Any = metric if isinstance(metric, list | tuple) else [metric]
        named = dict(zip(distinct_names([name_of(m) for m in listed]), listed, strict=True))
    if not named:
        raise InputError("Give at least one metric.")
    return named


class Outcome(NamedTuple):
    row: Row | None  # None where the run halted before the program answered.
    halt: HaltError | None = None
    unread_traces: UnreadTraces | None = None
    is_reused: bool = False


@dataclass(frozen=True)
class Scorer:
    """The metrics of a run, ready to be called on its rows."""

    metrics: Mapping[str, Callable[..., float]]
    without_trace: frozenset[str]
    # For each metric, the functions in it that may take the trace for a mode.
    watched: Mapping[str, frozenset[str]]
    failure_score: float | None = None
    provide_traceback: bool = False

    @classmethod
    def of(
        cls, metrics: Mapping[str, MetricFunction], trace: TraceFor = True, **options: Any
    ) -> "Scorer":
        callers = {name: caller(metric) for name, metric in metrics.items()}
        watched = {}
        # A user who names the metrics has decided which of them should see the trace.
        if not names_some(trace) and trace:
            watched = {name: functions_using_trace(metric) for name, metric in metrics.items()}
        return cls(callers, metrics_without_trace(metrics, trace), watched, **options)

    @classmethod
    def for_rescoring(
        cls, metrics: Mapping[str, MetricFunction], trace: TraceFor | None, header: Header
    ) -> "Scorer":
        """With `trace=None`, a metric that the run kept from its traces is kept from them again."""
        if trace is not None:
            return cls.of(metrics, trace)
        named = metrics.keys() & header.metadata.get("without_trace", ())
        without = frozenset(name for name in named if not needs_trace(metrics[name]))
        return dataclasses.replace(cls.of(metrics), without_trace=without)

    def noted_in(self, header: Header) -> Header:
        """The header of a run with traces, which then says which metrics did not get them."""
        earlier = set(header.metadata.get("without_trace", ())) - self.metrics.keys()
        metadata = header.metadata | {"without_trace": sorted(earlier | self.without_trace)}
        if not metadata["without_trace"]:
            del metadata["without_trace"]
        return dataclasses.replace(header, metadata=metadata)

    @property
    def runs_users_code(self) -> bool:
        """Built-in metrics read only data, while a user's own may look at its types."""
        return any(
            not isinstance(metric, Metric) or any(hasattr(p, "function") for p in walk(metric))
            for metric in self.metrics.values()
        )

    def score(self, row: Row, is_strict: bool = False) -> Outcome:
        """Fill in the row's scores. `is_strict` is for a saved row, as in `Rebuilder`."""
        seen = restore(row, Rebuilder(is_strict)) if row._types else row
        halt, row.unscored = None, {}
        unread_traces: UnreadTraces = {}
        with Meter() as meter, Attempt():
            for name in self.metrics:
                try:
                    score = self._apply(name, seen, unread_traces)
                except NotSaved as error:
                    row.unscored[name] = str(error)
                except (Exception, SystemExit) as error:
                    row.unscored[name] = self.describe(error, row)
                    halt = error if isinstance(error, HaltError) else halt
                else:
                    _record(row, name, score)
        row.metric_usage = meter.usage
        return Outcome(row, halt, unread_traces)

    def describe(self, error: BaseException, row: Row) -> str:
        values = [row.example, row.prediction, [step[1] for step in row.trace or []]]
        if self.provide_traceback:
            text = "".join(traceback.format_exception(error)).rstrip()
            notice(mask_in_error(f"Row {row.index}: {text}", error, values))
        return describe(error, beside=values)

    def _apply(self, name: str, row: Row, unread_traces: UnreadTraces) -> float:
        metric = self.metrics[name]
        if row.error is not None:
            return self._forfeit(metric, row.example)
        if row.trace is None or name in self.without_trace:
            return score_with(metric, row.example, row.prediction, None)
        if not self.watched.get(name):
            return score_with(metric, row.example, row.prediction, row.trace)
        is_unread: dict[str, bool] = {}
        score = score_with(metric, row.example, row.prediction, WatchedTrace(row.trace, is_unread))
        for function in self.watched[name].intersection(is_unread):
            unread_traces[name, function] = is_unread[function]
        return score

    def _forfeit(self, metric: Callable[..., float], example: Any) -> Score:
        worst = Score(0, is_forfeit=True)
        if isinstance(metric, Metric):
            metric._require_gold(example)
            worst = metric._forfeit(example)
        # DSPy's usual failure_score of 0 must not make a crash the best of error rates.
        if self.failure_score is None or (worst.lower_is_better and self.failure_score <= worst):
            return worst
        return changed(worst, self.failure_score, counts=None)


def _record(row: Row, name: str, score: float) -> None:
    if score is NOT_APPLICABLE:
        row.not_applicable += (name,)
    else:
        row.scores[name] = score


@dataclass(frozen=True)
class Job:
    """A program and its metrics, which together make one row of an example."""

    program: Callable[..., Any]
    scorer: Scorer
    trace: bool

    def run(self, row: Row, arguments: Arguments, earlier: Row | None) -> Outcome:
        """An `earlier` answer is scored again before the program is paid for a new one."""
        hook_into_dspy()
        if earlier:
            again = dataclasses.replace(earlier, scores={})
            outcome = self.scorer.score(again, is_strict=self.scorer.runs_users_code)
            # A new answer may be scored where this one fails twice, or has lost a part.
            needs_a_new_one = again.unscored and (earlier.unscored or not comes_back_whole(earlier))
            if outcome.halt or not needs_a_new_one:
                return outcome._replace(is_reused=True)
        started = time.perf_counter()
        steps = capture() if self.trace else contextlib.nullcontext()
        try:
            with Meter() as meter, Attempt(row.repeat), steps as row.trace:
                self._answer(row, arguments)
        except HaltError as error:
            return Outcome(None, error)
        row.seconds, row.usage = time.perf_counter() - started, meter.usage
        return self.scorer.score(row)

    def _answer(self, row: Row, arguments: Arguments) -> None:
        try:
            answer = resolve(arguments.passed_to(self.program))
            row.prediction = Prediction(answer) if type(answer) is dict else answer
        except HaltError:
            raise
        except (Exception, SystemExit) as error:
            if row.trace is not None:
                row.trace += take_failed_steps(error)
            row.error = self.scorer.describe(error, row)
