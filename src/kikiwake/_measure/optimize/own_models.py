"""Calls that a program or a metric makes through a DSPy LM of its own, and not our client."""

import contextlib
from collections.abc import Iterator
from typing import Any

import dspy
from dspy.utils import BaseCallback, register_callback, unregister_callback

from kikiwake._base.errors import LLMSetupError, warn
from kikiwake._measure.dspy_hooks import hook_into_dspy
from kikiwake._measure.llm.scope import current_scope
from kikiwake._measure.optimize.bridge import from_dspy, into_dspy, is_ours


class _Watcher(BaseCallback):  # type: ignore[misc]
    def __init__(self) -> None:
        self._has_budget = current_scope().budget is not None
        self.models: dict[str, None] = {}
        self.refusal: LLMSetupError | None = None

    def on_lm_start(self, call_id: str, instance: dspy.BaseLM, inputs: dict[str, Any]) -> None:
        if is_ours(instance):
            return
        with from_dspy():
            if self._has_budget:
                self.refusal = LLMSetupError(
                    f"The program, its metric or the optimiser calls {instance.model} through an "
                    "LM of its own, which max_cost cannot limit. The call was not made. Remove "
                    "that LM, and give the model as model= (--model). For an optimiser that needs "
                    "an LM, give a function of (metric, lm) that makes it."
                )
                raise self.refusal
            self.models[instance.model] = None


@contextlib.contextmanager
def watching_own_models() -> Iterator[None]:
    """Under a budget such a call is refused. Otherwise it is metered as DSPy reports it."""
    watcher = _Watcher()
    hook_into_dspy()
    register_callback(watcher)
    try:
        with into_dspy():
            yield
    finally:
        unregister_callback(watcher)
    if watcher.refusal:  # It was raised in a thread that nobody waited on, or was swallowed.
        raise watcher.refusal
    if watcher.models:
        warn(
            f"The program, its metric or the optimiser called {', '.join(watcher.models)} through "
            "an LM of its own, and not the model that was given. The usage counts those calls."
        )
