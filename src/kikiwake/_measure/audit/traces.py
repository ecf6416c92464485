"""Whether a metric reads the steps of a program, its answer, or both."""

from collections.abc import Sequence
from typing import Any

from kikiwake._measure.audit.report import AuditReport
from kikiwake._measure.audit.trials import Case, Tester
from kikiwake._measure.examples import Prediction
from kikiwake._measure.metrics.metric import MetricFunction
from kikiwake._measure.runs.trace_use import functions_using_trace
from kikiwake._measure.trace import TraceStep, WatchedTrace

NEEDS_TRACES = "the metric reads traces; give a run that was made with trace=True (--trace)"


def lacked_traces(audit: AuditReport) -> bool:
    return audit.hackable.summary == NEEDS_TRACES


class _MadeUpTrace(WatchedTrace):
    was_read = False

    def mark_as_read(self) -> None:
        self.was_read = True


def reads_steps(tester: Tester, metric: MetricFunction, cases: Sequence[Case]) -> bool:
    """A metric that only asks whether it has a trace, as many for DSPy do, reads no step."""
    if not functions_using_trace(metric):
        return False
    trace = _MadeUpTrace([TraceStep(None, Prediction(), Prediction())], {})
    tester.score([case._replace(trace=trace) for case in cases], record=False)
    return trace.was_read


class _Unreadable:
    """A prediction that notes any use of it."""

    was_used = False

    def _use(self, *_: Any) -> Any:
        self.was_used = True
        raise AttributeError

    __getattr__ = __getitem__ = __contains__ = __iter__ = __bool__ = __str__ = __eq__ = _use
    __hash__ = object.__hash__


def reads_answer(tester: Tester, real: Sequence[Case]) -> bool:
    prediction = _Unreadable()
    blind = tester.score([case._replace(prediction=prediction) for case in real], record=False)
    # A function written in C, such as `re.search`, raises without a use that could be noted.
    return prediction.was_used or all(trial.error for trial in blind)
