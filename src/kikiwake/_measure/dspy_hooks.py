"""What kikiwake must see or change inside DSPy, for users who have imported it.

Its LM calls are charged to the row's meter, each repeat gets cached replies of its own, and the
steps of a module that `dspy.Evaluate` runs are kept for the trace metrics.
"""

import contextlib
import functools
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Any

from kikiwake._base.locks import fork_safe
from kikiwake._base.masking import remember_secrets
from kikiwake._measure.attempts import current_repeat
from kikiwake._measure.trace import TraceStep, capture, note_failed_step
from kikiwake._measure.usage import UNKNOWN_CALL, Usage, charge

_lock = fork_safe(threading.Lock())
# `dspy.Evaluate` calls the metric right after the program, and in the same thread.
_this_thread = threading.local()


def hook_into_dspy() -> None:
    """It does nothing unless DSPy is imported, and may be called any number of times."""
    dspy = sys.modules.get("dspy")
    if dspy is None:
        return
    with _lock:
        _register_callback(dspy)
        # A program can get its LM in many ways, but every LM asks the same cache for its key.
        if not isinstance(dspy.cache.cache_key, _KeyByRepeat):
            dspy.cache.cache_key = _KeyByRepeat(dspy.cache.cache_key)


def steps_behind(prediction: Any) -> list[TraceStep] | None:
    """The steps by which a module under `dspy.Evaluate` has just made this prediction."""
    last, steps = getattr(_this_thread, "last_call", (None, None))
    return steps if last is prediction else None


def is_dspy_optimising() -> bool:
    """Whether one of DSPy's optimisers is at work. It calls metrics from other threads."""
    frames = (f for top in sys._current_frames().values() for f, _ in traceback.walk_stack(top))
    return any(str(f.f_globals.get("__name__")).startswith("dspy.teleprompt") for f in frames)


class _KeyByRepeat:
    """DSPy's cache key, with the repeat in the rollout id. Outside a repeat it changes nothing."""

    def __init__(self, usual_key: Callable[..., str]) -> None:
        self._usual_key = usual_key

    def __call__(self, request: dict[str, Any], *arguments: Any, **keywords: Any) -> str:
        repeat = current_repeat()
        # The cache also holds embeddings, which have no rollout id and need no new call.
        if repeat and "rollout_id" in request:
            own = request["rollout_id"]
            request = request | {"rollout_id": repeat if own is None else ["repeat", repeat, own]}
        return self._usual_key(request, *arguments, **keywords)


@functools.cache
def _register_callback(dspy: Any) -> None:
    # An older DSPy cannot be watched. Its costs are then unknown, and trace metrics say why.
    if hasattr(dspy.utils, "register_callback"):
        callback = type("Callback", (_Metering, _Tracing, dspy.utils.BaseCallback), {})
        dspy.utils.register_callback(callback())


class _Metering:
    _models: dict[str, Any] = {}  # noqa: RUF012

    def on_lm_start(self, call_id: str, instance: Any, inputs: Any) -> None:
        if not getattr(instance, "charges_its_own_calls", False):
            self._models[call_id] = instance

    def on_lm_end(self, call_id: str, outputs: Any, exception: BaseException | None) -> None:
        model = self._models.pop(call_id, None)
        if model is None:
            return
        if exception is None:
            charge(_usage_of(model, outputs))
        else:  # A server may echo the key in its error.
            remember_secrets({k: v for k, v in model.kwargs.items() if isinstance(v, str | dict)})


def _usage_of(model: Any, reply: Any) -> Usage:
    """Only the model's history tells a reply's cost, and whether it came from the cache."""
    for entry in reversed(model.history):
        responses = entry.get("response")
        first = responses[0] if isinstance(responses, tuple) else responses
        if first is reply or entry.get("outputs") is reply:
            break
    else:
        return UNKNOWN_CALL
    counts, cost = entry.get("usage"), entry.get("cost")
    if not counts or not counts.get("total_tokens"):
        was_counted_once = getattr(getattr(first, "usage", None), "total_tokens", None)
        return Usage(cached_calls=1, saved_cost=cost) if was_counted_once else UNKNOWN_CALL
    return Usage.of_call(
        input_tokens=counts.get("prompt_tokens", 0),
        cached_input_tokens=(counts.get("prompt_tokens_details") or {}).get("cached_tokens", 0),
        completion_tokens=counts.get("completion_tokens", 0),
        reasoning_tokens=(counts.get("completion_tokens_details") or {}).get("reasoning_tokens", 0),
        cost=cost,
    )


class _Tracing:
    _evaluated: dict[str, Any] = {}  # noqa: RUF012
    _captures: dict[str, tuple[contextlib.ExitStack, list[TraceStep]]] = {}  # noqa: RUF012
    _predictions: dict[str, tuple[Any, Any]] = {}  # noqa: RUF012

    def on_evaluate_start(self, call_id: str, instance: Any, inputs: dict[str, Any]) -> None:
        self._evaluated[call_id] = inputs["program"]

    def on_evaluate_end(self, call_id: str, **_: Any) -> None:
        self._evaluated.pop(call_id, None)

    def on_module_start(self, call_id: str, instance: Any, inputs: Any) -> None:
        if isinstance(instance, sys.modules["dspy"].Predict):
            self._predictions[call_id] = instance, inputs.get("kwargs", inputs)
        if any(instance is program for program in self._evaluated.copy().values()):
            stack = contextlib.ExitStack()
            self._captures[call_id] = stack, stack.enter_context(capture())

    def on_module_end(self, call_id: str, outputs: Any, exception: BaseException | None) -> None:
        # DSPy leaves a predictor that raised out of its trace.
        if (call := self._predictions.pop(call_id, None)) and exception:
            note_failed_step(exception, *call)
        if call_id not in self._captures:
            return
        stack, steps = self._captures.pop(call_id)
        stack.close()
        # GEPA makes the module return its own trace beside the prediction.
        has_own_trace = type(outputs) is tuple and len(outputs) == 2 and not steps
        _this_thread.last_call = outputs if has_own_trace else (outputs, steps)
