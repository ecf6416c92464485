"""Which metrics get the trace, and which of them seem to take it for DSPy's bootstrapping mode.

DSPy passes a trace only while it picks demos, so many metrics end in
`return score if trace is None else score >= 0.8`. Given our trace, they turn 0.6 into 0.
"""

import dis
import functools
import inspect
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from kikiwake._base.errors import InputError, quote, warn
from kikiwake._base.user_code import name_of
from kikiwake._measure.metrics.metric import FunctionMetric, Metric, MetricFunction, walk
from kikiwake._measure.metrics.traces import TraceMetric

# True or False for every metric, or else those that get the trace, as names or as themselves.
TraceFor = bool | str | MetricFunction | Collection[str | MetricFunction]


def names_some(trace: TraceFor) -> bool:
    return isinstance(trace, Collection) or callable(trace)


def metrics_without_trace(metrics: Mapping[str, MetricFunction], trace: TraceFor) -> frozenset[str]:
    """The names of the metrics that get None. A metric that needs the steps is refused there."""
    if names_some(trace):
        listed: Any = [trace] if isinstance(trace, str) or callable(trace) else trace
        without = metrics.keys() - {name for item in listed for name in _names(item, metrics)}
        mend = "Name it in trace=[...] (--trace-for)."
    else:
        without = set() if trace else set(metrics)
        mend = "Run with trace=True (--trace)."
    for name in without:
        if needs_trace(metrics[name]):
            raise InputError(f"{name} needs traces. {mend}")
    return frozenset(without)


def needs_trace(metric: MetricFunction) -> bool:
    return any(isinstance(part, TraceMetric) for part in walk(metric))


def _names(wanted: str | MetricFunction, metrics: Mapping[str, MetricFunction]) -> list[str]:
    found = [name for name, metric in metrics.items() if wanted in (name, metric)]
    if not found:
        raise InputError(
            f"Cannot give the trace to {quote(wanted)}. The metrics are {', '.join(metrics)}."
        )
    return found


def functions_using_trace(metric: MetricFunction) -> frozenset[str]:
    """The names of the user's functions in `metric` whose code mentions their trace argument."""
    functions = [metric]
    if isinstance(metric, Metric):
        functions = [part.function for part in walk(metric) if isinstance(part, FunctionMetric)]
    return frozenset(name_of(function) for function in functions if _uses_trace(function))


def _uses_trace(function: Any) -> bool:
    while isinstance(function, functools.partial):
        function = function.func
    if not inspect.isroutine(function):
        # A DSPy module, such as SemanticF1, does its work in `forward`.
        method = getattr(type(function), "forward", type(function).__call__)
        function = method.__get__(function)
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code is None:
        return False
    # The trace arrives under its own name, as a required third argument, or among *arguments.
    receivers = {
        parameter.name
        for position, parameter in enumerate(inspect.signature(function).parameters.values())
        if parameter.name == "trace"
        or parameter.kind is parameter.VAR_POSITIONAL
        or (position == 2 and parameter.default is parameter.empty)
    }
    for step in dis.get_instructions(code):
        if any(load in step.opname for load in ("LOAD_FAST", "LOAD_DEREF", "LOAD_CLOSURE")):
            # Newer Pythons load two variables in one instruction.
            loaded = step.argval if isinstance(step.argval, tuple) else [step.argval]
            if receivers.intersection(loaded):
                return True
    return False


def warn_of_pass_or_fail(unread_traces: Iterable[tuple[str, str]]) -> None:
    """Each item is the name of a metric, and that of the function in it that read no step."""
    for metric, function in unread_traces:
        who = metric if function in (metric, "<lambda>") else f"{function}, in {metric},"
        warn(
            f"{who} was given the trace, read none of its steps, and scored only 0 or 1. If it "
            "turns to pass or fail when `trace is not None`, as metrics for DSPy often do, these "
            "are not its usual scores. Name the metrics that should get the trace, as "
            "trace=[...] (--trace-for), or remove its trace parameter."
        )
