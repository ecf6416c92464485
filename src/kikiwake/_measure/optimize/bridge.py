"""DSPy's calls through our client: its cache, its budget and its accounts."""

import asyncio
import contextlib
import dataclasses
import itertools
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

import dspy
from dspy import lm15

from kikiwake._base.errors import HaltError, LLMSetupError, warn
from kikiwake._measure.llm.client import Client
from kikiwake._measure.llm.scope import current_scope, scope
from kikiwake._measure.llm.settings import Request, Settings

# The first limit where none is given. A model that litellm does not list is often local and slow.
_ANSWER_TOKENS, _UNLISTED_ANSWER_TOKENS = 4000, 1000
_SAMPLING = ("stop", "top_p", "top_k", "seed", "frequency_penalty", "presence_penalty")
_SERVED = {*_SAMPLING, "temperature", "max_tokens", "reasoning", "response_format"}

# DSPy tells an engine nothing of rollouts, so the LM leaves the samples of its call here.
_samples: ContextVar[Iterator[int | str]] = ContextVar("kikiwake_samples")
_written: ContextVar[list[str]] = ContextVar("kikiwake_written")


class _Halted(BaseException):
    """Carries a HaltError past DSPy, which counts an Exception as a wrong answer and goes on."""


@contextlib.contextmanager
def from_dspy() -> Iterator[None]:
    try:
        yield
    except HaltError as error:
        raise _Halted(error) from None


@contextlib.contextmanager
def into_dspy() -> Iterator[None]:
    try:
        yield
    except _Halted as halted:
        raise halted.args[0] from None


@contextlib.contextmanager
def keeping_replies(written: list[str]) -> Iterator[None]:
    """Inside, each reply is added to `written` before DSPy parses it."""
    token = _written.set(written)
    try:
        yield
    finally:
        _written.reset(token)


class _Engine:
    # With these, JSONAdapter hands over its schema. The client falls back if it is refused.
    supported_params = frozenset({"response_format"})
    supports_response_schema = True

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._clients: dict[Settings, Client] = {}
        self._warned: set[str] = set()

    def __deepcopy__(self, _: object) -> "_Engine":
        return self

    def complete(self, request: Any) -> Any:
        with from_dspy():
            client = self._client(request.config)
            reply = client.ask(self._request(request, client))
        _written.get([]).append(reply.value)
        if reply.cut_off:
            given = client.settings.max_tokens
            limit = f"max_tokens={given}" if given else "the token limit, which max_tokens sets"
            self._warn_once(
                f"A reply of {client.settings.model} reached {limit}. Such replies are used as far "
                "as they go."
            )
        message = lm15.Message.assistant([lm15.TextPart(reply.value)])
        ending = "length" if reply.cut_off else "stop"
        return lm15.Response(None, self._settings.model, message, ending, lm15.Usage())

    def _client(self, config: Any) -> Client:
        """The module's settings outrank those of `optimize`, but the lower of two limits holds."""
        limits = [limit for limit in (config.max_tokens, self._settings.max_tokens) if limit]
        changes: dict[str, Any] = {"max_tokens": min(limits, default=None)}
        if config.temperature is not None:
            changes["temperature"] = config.temperature
        if reasoning := config.reasoning:
            changes["reasoning_effort"] = "none" if reasoning.is_off else reasoning.effort
        settings = dataclasses.replace(self._settings, **changes)
        return self._clients.setdefault(settings, Client(settings))

    def _request(self, request: Any, client: Client) -> Request:
        turns = [("system", request.system)] if request.system else []
        turns += [(message.role, message.parts) for message in request.messages]
        config = {f.name: getattr(request.config, f.name) for f in dataclasses.fields(lm15.Config)}
        given = {name: value for name, value in config.items() if value not in (None, ())}
        unserved = given.keys() - _SERVED - {"extensions"} | given.get("extensions", {}).keys()
        if unserved:
            self._warn_once(f"optimize does not send the module's {', '.join(sorted(unserved))}.")
        if "stop" in given:
            given["stop"] = list(given["stop"])
        return Request(
            [{"role": role, "content": _text(parts)} for role, parts in turns],
            answer_tokens=_ANSWER_TOKENS if client.model.is_listed else _UNLISTED_ANSWER_TOKENS,
            sample=next(_samples.get()),
            sampling={name: given[name] for name in _SAMPLING if name in given},
            response_format=given.get("response_format"),
        )

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            warn(message)


@dataclasses.dataclass(frozen=True)
class _AsyncEngine:
    engine: _Engine

    async def complete(self, request: Any) -> Any:
        return await asyncio.to_thread(self.engine.complete, request)


def _text(parts: Any) -> str:
    if isinstance(parts, str):
        return parts
    if not all(isinstance(part, lm15.TextPart) for part in parts):
        raise LLMSetupError("kikiwake optimize sends text alone, not images, files or tool calls.")
    return "".join(part.text for part in parts)


class _Model(dspy.BaseLM):  # type: ignore[misc]
    """DSPy's own cache is never used, so `cache` and `rollout_id` apply to ours."""

    charges_its_own_calls = True

    def __call__(self, prompt: Any = None, *, cache: bool | None = None, **options: Any) -> Any:
        with self._one_call(cache, options.get("rollout_id")):
            return super().__call__(prompt, cache=False, **options)

    async def acall(self, prompt: Any = None, *, cache: bool | None = None, **options: Any) -> Any:
        with self._one_call(cache, options.get("rollout_id")):
            return await super().acall(prompt, cache=False, **options)

    @contextlib.contextmanager
    def _one_call(self, cache: bool | None, rollout: Any) -> Iterator[None]:
        if rollout is None:
            rollout = self.kwargs.get("rollout_id") or 0
        first = rollout if isinstance(rollout, int) else repr(rollout)
        # A text prompt with `n` reaches the engine n times within one call.
        later = (f"{first}, candidate {number}" for number in itertools.count(1))
        token = _samples.set(itertools.chain([first], later))
        use_cache = current_scope().use_cache and (self.cache if cache is None else cache)
        try:
            with scope(use_cache=use_cache):
                yield
        finally:
            _samples.reset(token)


def is_ours(model: Any) -> bool:
    return isinstance(model, _Model)


def language_model(settings: Settings) -> Any:
    engine = _Engine(settings)
    return _Model(settings.model, engine=engine, async_engine=_AsyncEngine(engine), num_retries=0)
