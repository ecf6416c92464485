"""The steps of one call of a program, and a trace that notices whether a metric reads them."""

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import Any, NamedTuple

captured_steps: ContextVar[list[Any] | None] = ContextVar("kikiwake_trace", default=None)


class TraceStep(NamedTuple):
    """One call of a DSPy predictor or of a `kw.step` function, with its inputs and outputs."""

    predictor: Any
    inputs: Any
    outputs: Any


@contextlib.contextmanager
def capture() -> Iterator[list[TraceStep]]:
    """DSPy's predictors and our steps append to one list, so they stay in order."""
    steps: list[Any] = []
    dspy = sys.modules.get("dspy")
    token = captured_steps.set(steps)
    try:
        with dspy.context(trace=steps) if dspy else contextlib.nullcontext():
            yield steps
    finally:
        captured_steps.reset(token)
        steps[:] = [TraceStep(*step) for step in steps]


def note_failed_step(error: BaseException, predictor: Any, inputs: Any) -> None:
    """The step joins the trace only if the program does not recover from this error."""
    if captured_steps.get() is not None:
        vars(error).setdefault("_failed_steps", []).append(TraceStep(predictor, inputs, None))


def take_failed_steps(error: BaseException) -> list[TraceStep]:
    """The steps that this error ended, the innermost first."""
    steps: list[TraceStep] = vars(error).pop("_failed_steps", [])
    return steps


def _reading(method: Callable[..., Any]) -> Any:
    def read(trace: "WatchedTrace", *arguments: Any) -> Any:
        trace.mark_as_read()
        return method(trace, *arguments)

    return read


class WatchedTrace(list[Any]):
    """A list of steps. A metric that only asks whether there is one may take it for a mode.

    `is_unread` holds the name of each function that was given the trace, and is true until that
    function reads a step.
    """

    def __init__(
        self, steps: Iterable[Any], is_unread: dict[str, bool], holders: tuple[str, ...] = ()
    ) -> None:
        super().__init__(steps)
        self._is_unread, self._holders = is_unread, holders

    def handed_to(self, function_name: str) -> "WatchedTrace":
        """The trace for this function. What it reads also counts for those that called it."""
        self._is_unread.setdefault(function_name, True)
        holders = (*self._holders, function_name)
        return WatchedTrace(list.__iter__(self), self._is_unread, holders)

    def mark_as_read(self) -> None:
        self._is_unread.update(dict.fromkeys(self._holders, False))

    def __bool__(self) -> bool:
        return list.__len__(self) > 0

    __iter__ = _reading(list.__iter__)
    __reversed__ = _reading(list.__reversed__)
    __getitem__ = _reading(list.__getitem__)
    __contains__ = _reading(list.__contains__)
    __len__ = _reading(list.__len__)
    __repr__ = _reading(list.__repr__)
    copy = _reading(list.copy)
