"""Tokens and money spent on LLM calls, and a meter that collects them for one row."""

import dataclasses
from collections.abc import Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

_UNKNOWN_COSTS: dict[str, Any] = dict.fromkeys(["input_cost", "output_cost", "reasoning_cost"])


@dataclass(frozen=True, slots=True)
class Usage:
    """The LLM calls that were made, with their tokens and their cost.

    `cached_calls` were answered from a cache on this machine and cost nothing. `input_tokens`
    includes those that the provider had cached, and `output_tokens` leaves out `reasoning_tokens`.
    Costs are in US dollars, and are None if a price or a call's tokens are unknown.
    """

    calls: int = 0
    cached_calls: int = 0
    calls_without_usage: int = 0
    input_tokens: int = 0
    cached_input_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0
    input_cost: float | None = 0.0
    output_cost: float | None = 0.0
    reasoning_cost: float | None = 0.0
    saved_cost: float | None = 0.0  # What the replies from our cache cost when they were paid for.

    @classmethod
    def of_call(
        cls,
        input_tokens: int,
        cached_input_tokens: int,
        completion_tokens: int,
        reasoning_tokens: int,
        cost: float | None,
        input_cost: float | None = None,
    ) -> "Usage":
        """One call, whose `cost` is shared out by tokens as far as `input_cost` does not."""
        reasoning_tokens = min(reasoning_tokens, completion_tokens)
        costs: dict[str, Any] = _UNKNOWN_COSTS
        if cost is not None:
            if input_cost is None:
                input_cost = cost * input_tokens / (input_tokens + completion_tokens)
            reasoning_cost = (cost - input_cost) * reasoning_tokens / (completion_tokens or 1)
            costs = {
                "input_cost": input_cost,
                "output_cost": cost - input_cost - reasoning_cost,
                "reasoning_cost": reasoning_cost,
            }
        return cls(
            calls=1,
            input_tokens=input_tokens,
            cached_input_tokens=cached_input_tokens,
            output_tokens=completion_tokens - reasoning_tokens,
            reasoning_tokens=reasoning_tokens,
            **costs,
        )

    @property
    def total_tokens(self) -> int:
        """The input, output and reasoning tokens together."""
        return self.input_tokens + self.output_tokens + self.reasoning_tokens

    @property
    def cost(self) -> float | None:
        """The dollars that were spent, or None if that is unknown."""
        return _sum([self.input_cost, self.output_cost, self.reasoning_cost])

    @property
    def uncached_cost(self) -> float | None:
        """What the same calls would cost with an empty cache."""
        return _sum([self.cost, self.saved_cost])

    def __str__(self) -> str:
        cost = "cost unknown" if self.cost is None else f"${self.cost:.4f}"
        calls = f"{self.calls:,} calls, {self.cached_calls:,} from the cache"
        return f"{calls}, {self.total_tokens:,} tokens, {cost}"


UNKNOWN_CALL = Usage(calls=1, calls_without_usage=1, **_UNKNOWN_COSTS)


def _sum(values: Iterable[float | None]) -> float | None:
    known = list(values)
    return None if None in known else sum(filter(None, known))


def total_usage(usages: Iterable[Usage | None]) -> Usage:
    spent = list(filter(None, usages))
    names = [field.name for field in dataclasses.fields(Usage)]
    totals = {name: _sum(getattr(usage, name) for usage in spent) for name in names}
    return Usage(**totals)  # type: ignore[arg-type]


_meters: ContextVar[tuple[list[Usage], ...]] = ContextVar("kikiwake_meters", default=())


class Meter:
    """Collects what is charged inside its `with` block, in this context alone."""

    def __enter__(self) -> "Meter":
        self._charges: list[Usage] = []
        self._token = _meters.set((*_meters.get(), self._charges))
        return self

    def __exit__(self, *_: object) -> None:
        _meters.reset(self._token)

    @property
    def usage(self) -> Usage | None:
        return total_usage(self._charges) if self._charges else None


def charge(usage: Usage) -> None:
    for charges in _meters.get():
        charges.append(usage)
