"""`step`: marking a function of a program, so that its calls are in the trace."""

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from kikiwake._measure.examples import BARE_VALUES, Prediction
from kikiwake._measure.trace import captured_steps, note_failed_step

_Function = TypeVar("_Function", bound=Callable[..., Any])


def step(function: _Function) -> _Function:
    """Decorate a function of your program, so that metrics can see each call of it.

    Under `Evaluate(trace=True)`, a call adds (the function, its arguments by name, its result) to
    the row's trace. A result that has no fields, such as a string, is recorded as `output`.
    A call whose error ends the program is recorded with no result.
    """
    signature = inspect.signature(function)

    def inputs_of(arguments: Any, keywords: Any) -> Prediction:
        bound = signature.bind(*arguments, **keywords)
        bound.apply_defaults()
        return Prediction({k: v for k, v in bound.arguments.items() if k != "self"})

    def record(arguments: Any, keywords: Any, result: Any) -> Any:
        if (steps := captured_steps.get()) is not None:
            outputs = {"output": result} if type(result) in BARE_VALUES else result
            outputs = Prediction(outputs) if type(outputs) is dict else outputs
            steps.append((traced, inputs_of(arguments, keywords), outputs))
        return result

    @contextlib.contextmanager
    def noting_failure(arguments: Any, keywords: Any) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            with contextlib.suppress(TypeError):  # The arguments did not fit, so it never ran.
                note_failed_step(error, traced, inputs_of(arguments, keywords))
            raise

    def call(*arguments: Any, **keywords: Any) -> Any:
        with noting_failure(arguments, keywords):
            return record(arguments, keywords, function(*arguments, **keywords))

    async def call_async(*arguments: Any, **keywords: Any) -> Any:
        with noting_failure(arguments, keywords):
            return record(arguments, keywords, await function(*arguments, **keywords))

    traced = functools.wraps(function)(
        call_async if inspect.iscoroutinefunction(function) else call
    )
    return cast(_Function, traced)
