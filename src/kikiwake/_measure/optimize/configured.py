"""An optimiser that the user has configured: one of DSPy's, or a function that makes one."""

import copy
import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any

from kikiwake._base.errors import InputError, quote
from kikiwake._measure.optimize.bridge import from_dspy


def check_optimizer(optimizer: Any, compile_args: Mapping[str, Any]) -> None:
    """Refuse what could not run, before anything is paid for."""
    if not hasattr(optimizer, "compile"):
        raise InputError(
            f"optimizer must be a name, a DSPy optimiser, or a function of (metric, lm) that "
            f"returns one, not {quote(optimizer)}."
        )
    if taken := compile_args.keys() & {"student", "trainset", "valset"}:
        raise InputError(f"optimize gives {min(taken)} itself, so compile_args cannot hold it.")
    try:
        inspect.signature(optimizer.compile).bind(None, trainset=[], **compile_args)
    except TypeError as error:
        name = type(optimizer).__name__
        raise InputError(
            f"{name}.compile cannot be called with a module, trainset and compile_args: {error}."
        ) from None


def with_metric(optimizer: Any, given: Any, ours: Callable[..., Any]) -> Any:
    """A copy to run. It scores by `ours` if its metric is the `given` one or if it has none."""
    optimizer = copy.copy(optimizer)
    for name in ("metric", "metric_fn"):  # The second is GEPA's.
        if hasattr(optimizer, name):
            own = getattr(optimizer, name)
            setattr(optimizer, name, ours if own is None or own is given else _halting(own))
    return optimizer


def _halting(metric: Callable[..., Any]) -> Callable[..., Any]:
    """A spent budget in a judge must stop the search, and not count as a wrong answer."""

    @functools.wraps(metric, updated=())
    def call(*arguments: Any, **keywords: Any) -> Any:
        with from_dspy():
            return metric(*arguments, **keywords)

    return call
