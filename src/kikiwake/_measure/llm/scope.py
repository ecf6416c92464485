"""Rules that a caller sets for every LLM call made beneath it, however deep."""

import contextlib
import dataclasses
import math
import threading
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from kikiwake._base.errors import BudgetError, InputError, quote


class Budget:
    """No call starts once `max_cost` dollars are spent. Calls in flight still finish.

    A reply without token counts is charged the most that it could have cost. An attempt that timed
    out cannot be counted.
    """

    def __init__(self, max_cost: float) -> None:
        if not isinstance(max_cost, int | float) or not 0 <= max_cost < math.inf:
            raise InputError(f"max_cost must be a number of dollars, not {quote(max_cost)}.")
        self.max_cost, self.spent = max_cost, 0.0
        self._lock = threading.Lock()

    def check(self) -> None:
        if self.spent >= self.max_cost:
            raise BudgetError(f"max_cost of ${self.max_cost:g} is spent (${self.spent:.4f}).")

    def spend(self, cost: float) -> None:
        with self._lock:
            self.spent += cost

    def __deepcopy__(self, _: object) -> "Budget":
        return self

    def __reduce__(self) -> Any:
        raise InputError("max_cost cannot be shared with other processes. Use threads.")


@dataclass(frozen=True)
class Scope:
    use_cache: bool = True
    budget: Budget | None = None


_current: ContextVar[Scope] = ContextVar("kikiwake_llm_scope")


def current_scope() -> Scope:
    return _current.get(Scope())


@contextlib.contextmanager
def scope(**changes: Any) -> Iterator[None]:
    token = _current.set(dataclasses.replace(current_scope(), **changes))
    try:
        yield
    finally:
        _current.reset(token)
