"""`step`: marking a function of a program, so that its calls are in the trace."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

from kikiwake._measure.examples import BARE_VALUES, Prediction
from kikiwake._measure.trace import captured_steps

_Function = TypeVar("_Function", bound=Callable[..., Any])


def step(function: _Function) -> _Function:
    """Decorate a function of your program, so that metrics can see each call of it.

    Under `Evaluate(trace=True)`, a call adds (the function, its arguments by name, its result) to
    the row's trace. A result that has no fields, such as a string, is recorded as `output`.
    """
    signature = inspect.signature(function)

    def record(arguments: Any, keywords: Any, result: Any) -> Any:
        if (steps := captured_steps.get()) is not None:
            bound = signature.bind(*arguments, **keywords)
            bound.apply_defaults()
            inputs = Prediction({k: v for k, v in bound.arguments.items() if k != "self"})
            outputs = {"output": result} if type(result) in BARE_VALUES else result
            steps.append(
                (traced, inputs, Prediction(outputs) if type(outputs) is dict else outputs)
            )
        return result

    def call(*arguments: Any, **keywords: Any) -> Any:
        return record(arguments, keywords, function(*arguments, **keywords))

    async def call_async(*arguments: Any, **keywords: Any) -> Any:
        return record(arguments, keywords, await function(*arguments, **keywords))

    traced = functools.wraps(function)(
        call_async if inspect.iscoroutinefunction(function) else call
    )
    return cast(_Function, traced)
