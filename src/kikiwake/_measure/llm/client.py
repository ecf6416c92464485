"""The one client: the cache, the budget and the accounts around each call."""

import functools
import threading
import time
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from kikiwake._base.errors import HaltError, warn
from kikiwake._base.jsonable import fingerprint
from kikiwake._base.locks import fork_safe
from kikiwake._measure.attempts import current_repeat
from kikiwake._measure.llm import cache
from kikiwake._measure.llm.calling import Caller
from kikiwake._measure.llm.json_mode import in_words
from kikiwake._measure.llm.model import Model
from kikiwake._measure.llm.replies import parse_reply
from kikiwake._measure.llm.scope import Budget, current_scope
from kikiwake._measure.llm.settings import Reply, Request, Settings
from kikiwake._measure.llm.token_limit import LearntLimits
from kikiwake._measure.usage import Meter, Usage, charge

_USUAL_SHARE_OF_ANSWER_TOKENS = 0.1

_turns: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
_turns_lock = fork_safe(threading.Lock())


class Estimate(NamedTuple):
    """What some requests would take, without retries. `cost` supposes short answers and no
    reasoning, and `max_cost` supposes that every answer uses all its tokens."""

    model: str
    calls: int
    cached_calls: int
    input_tokens: int
    cost: float | None
    max_cost: float | None


class Client:
    """Safe to share between threads. litellm is loaded on first use.

    Clients with equal settings may share `limits`, and so what they learn of the tokens to ask for.
    """

    def __init__(self, settings: Settings, limits: LearntLimits | None = None) -> None:
        self.settings = settings
        self._limits = {} if limits is None else limits
        self._budget = None if settings.max_cost is None else Budget(settings.max_cost)
        self._cancelled = threading.Event()

    def __reduce__(self) -> Any:
        return Client, (self.settings,), {"_budget": self._budget}

    @functools.cached_property
    def model(self) -> Model:
        return Model(self.settings)

    @functools.cached_property
    def _caller(self) -> Caller:
        return Caller(self.settings, self.model, self._cancelled, self._limits)

    def check(self) -> None:
        """Raise now what would stop the first call, short of a missing key."""
        self._caller  # noqa: B018
        if self._budgets() and not (self.model.has_price or self.model.reports_cost):
            raise self.model.unknown_price()

    def cancel(self) -> None:
        """Calls in flight finish, but none is tried again."""
        self._cancelled.set()

    def is_cached(self, request: Request) -> bool:
        return self._look_up(request) is not None

    def ask(self, request: Request) -> Reply:
        """Raises LLMError where this request failed for good, and HaltError where all would."""
        self.check()
        if not self._uses_cache():
            return self._ask(request)
        # Equal requests take turns, so that one reply is paid for and both get it.
        with _turns_lock:
            turn = _turns.setdefault(self._key(request), threading.Semaphore())
        with turn:
            return self._ask(request)

    def _ask(self, request: Request) -> Reply:
        if found := self._look_up(request):
            stored, value = found
            charge(Usage(cached_calls=1, saved_cost=stored.usage.cost))
            return Reply(value, True, stored.seconds, stored.dropped_parameters, stored.cut_off)
        started = time.perf_counter()
        with Meter() as meter:
            text, value, cut_off, dropped = self._caller.call(request, self._budgets())
        seconds = time.perf_counter() - started
        stored = cache.Stored(text, meter.usage or Usage(), seconds, dropped, cut_off)
        if self._uses_cache():
            try:
                cache.put(self._key(request), self.settings.model, stored)
            except HaltError as error:
                warn(f"A paid reply is used but was not saved. {error}")
        return Reply(value, False, seconds, dropped, cut_off)

    def estimate(self, requests: list[Request]) -> Estimate:
        self.check()
        to_pay = [request for request in requests if not self.is_cached(request)]
        tokens = sum(self.model.count_tokens(in_words(request)) for request in to_pay)
        short = sum(request.answer_tokens for request in to_pay) * _USUAL_SHARE_OF_ANSWER_TOKENS
        longest = sum(self._caller.limit(request).tokens for request in to_pay)
        return Estimate(
            self.settings.model,
            len(to_pay),
            len(requests) - len(to_pay),
            tokens,
            self.model.estimate_cost(tokens, round(short)),
            self.model.estimate_cost(tokens, longest),
        )

    def _uses_cache(self) -> bool:
        return self.settings.cache and current_scope().use_cache

    def _key(self, request: Request) -> str:
        """The key hashes what was asked for, not what was sent, so an upgrade loses no reply."""
        settings = self.settings
        temperature = None if settings.temperature is None else float(settings.temperature)
        parameters = [temperature, settings.reasoning_effort, settings.max_tokens]
        sample = [request.sample, current_repeat()]
        where = [self.model.endpoint, settings.model]
        asked = [where, request.messages, parameters, request.schema, sample]
        if request.sampling or request.response_format:
            asked += [request.sampling or {}, request.response_format]
        return fingerprint(asked)

    def _look_up(self, request: Request) -> tuple[cache.Stored, Any] | None:
        stored = cache.get(self._key(request)) if self._uses_cache() else None
        if stored is None:
            return None
        # Earlier versions kept replies to prompts that were cut, and answers that disagree.
        if stored.usage.calls == 1 and self.model.was_cut(
            request.messages, stored.usage.input_tokens
        ):
            return None
        try:
            return stored, parse_reply(stored.text, request)
        except ValueError:
            return None

    def _budgets(self) -> list[Budget]:
        return [budget for budget in (self._budget, current_scope().budget) if budget]
