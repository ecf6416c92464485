"""Getting one usable reply from a provider: the attempts, the waits, and paying for each."""

import threading
from dataclasses import dataclass
from typing import Any, NamedTuple

from kikiwake._base.errors import LLMError, LLMSetupError, quote
from kikiwake._measure.llm import json_mode, ollama
from kikiwake._measure.llm.faults import (
    BadReply,
    Cancelled,
    OutputLimitError,
    Rejected,
    TooLargeForAccount,
    Transient,
    sort_error,
)
from kikiwake._measure.llm.gateway import load_litellm
from kikiwake._measure.llm.model import Model
from kikiwake._measure.llm.provider_errors import Bodies, read_error
from kikiwake._measure.llm.replies import Unfinished, is_one_object, is_only_thinking, parse_reply
from kikiwake._measure.llm.scope import Budget
from kikiwake._measure.llm.settings import Request, Settings
from kikiwake._measure.llm.token_limit import LearntLimits, TokenLimit
from kikiwake._measure.usage import Usage, charge

# Each of these is paid for, unlike a 429 or a 500.
_MOST_BAD_REPLIES = 3
_RAMBLING_TOKENS = 3000
_WORTH_ANOTHER_ATTEMPT = (Transient, BadReply, Rejected, OutputLimitError, TooLargeForAccount)


class Answer(NamedTuple):
    text: str
    value: Any
    cut_off: bool
    dropped_parameters: list[str]


@dataclass
class _Attempts:
    """One request, and what its attempts have shown so far."""

    request: Request
    budgets: list[Budget]
    limit: TokenLimit
    sends_max_tokens: bool = True
    correction: str = ""
    bad_replies: int = 0
    transient_faults: int = 0
    replies_at_last_wait: int | None = None

    @property
    def faults(self) -> int:
        return self.bad_replies + self.transient_faults


class Caller:
    """Calls one model, and remembers what its provider refuses. Threads may share it."""

    def __init__(
        self, settings: Settings, model: Model, cancelled: threading.Event, limits: LearntLimits
    ) -> None:
        self._settings, self._model, self._cancelled = settings, model, cancelled
        self._parameters, self._formats = model.parameters(), model.reply_formats()
        self._rejected: set[str] = set()
        self._limits = limits
        self._replies = 0  # To all requests so far.
        self._ollama_context = 0

    def limit(self, request: Request) -> TokenLimit:
        given = self._settings.max_tokens
        return TokenLimit(self._model, request.answer_tokens, given, self._limits)

    def call(self, request: Request, budgets: list[Budget]) -> Answer:
        """Raises LLMError where this request failed for good, and HaltError where all would."""
        import tenacity

        self._model.require_accepted(request.sampling or {})
        attempts = _Attempts(request, budgets, self.limit(request))

        def give_up(_: object) -> bool:
            is_out_of_retries = attempts.faults > self._settings.max_retries
            return is_out_of_retries or attempts.bad_replies >= _MOST_BAD_REPLIES

        def wait(state: Any) -> float:
            fault = state.outcome.exception()
            return fault.wait(attempts.transient_faults) if isinstance(fault, Transient) else 0

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_WORTH_ANOTHER_ATTEMPT),
            stop=give_up,
            wait=wait,
            sleep=self._sleep,
            reraise=True,
        )
        try:
            return retrying(self._attempt, attempts)
        except _WORTH_ANOTHER_ATTEMPT as fault:
            if isinstance(fault, Transient) and fault.unreachable:
                raise LLMSetupError(
                    f"Cannot reach the server of {self._model.name}. Check api_base and the "
                    f"network. {fault}"
                ) from None
            raise LLMError(f"{self._model.name} failed {attempts.faults} times. {fault}") from None

    def _sleep(self, seconds: float) -> None:
        if self._cancelled.wait(seconds):
            raise Cancelled

    def _attempt(self, attempts: _Attempts) -> Answer:
        for budget in attempts.budgets:
            budget.check()
        usable = [name for name in self._formats if name not in self._rejected]
        reply_format = json_mode.choose_format(attempts.request, usable)
        arguments = self._arguments(attempts, reply_format)
        bodies = Bodies()
        try:
            response = self._send(arguments | {"logger_fn": bodies.note}, attempts.limit.tokens)
        except Exception as error:
            fault = sort_error(read_error(error, bodies), self._model, self._settings.api_key)
        else:
            self._replies += 1
            text, value, cut_off = self._read(response, attempts)
            attempts.limit.remember()
            return Answer(text, value, cut_off, self._dropped(attempts, arguments, reply_format))
        if isinstance(fault, Rejected):
            self._drop_rejected_parameter(fault, arguments, reply_format)
        elif isinstance(fault, Transient):
            self._count(fault, attempts)
        elif isinstance(fault, TooLargeForAccount):
            if not attempts.limit.shrink(fault.room(attempts.limit.tokens)):
                raise fault.otherwise
            attempts.sends_max_tokens = True
        elif isinstance(fault, OutputLimitError):
            if not attempts.sends_max_tokens:
                raise LLMError(str(fault))
            # Given no limit, a server allows what is left of its context, which is less.
            attempts.sends_max_tokens = False
        raise fault

    def _send(self, arguments: dict[str, Any], max_tokens: int) -> Any:
        if self._model.provider not in ollama.PROVIDERS:
            return load_litellm().completion(**arguments)
        needed = ollama.context_for(self._model.count_tokens(arguments["messages"]), max_tokens)
        self._ollama_context = max(self._ollama_context, needed)
        return ollama.complete(arguments, max(self._ollama_context, needed))

    def _count(self, fault: Transient, attempts: _Attempts) -> None:
        """Waiting as told uses up no retry while other requests get through: it is a queue."""
        others_got_through = attempts.replies_at_last_wait not in (None, self._replies)
        if fault.retry_after is None or not others_got_through:
            attempts.transient_faults += 1
        attempts.replies_at_last_wait = self._replies

    def _drop_rejected_parameter(
        self, fault: Rejected, arguments: dict[str, Any], reply_format: str
    ) -> None:
        effort = self._settings.reasoning_effort
        # Once the effort has been accepted, a refusal that speaks of it is about this input.
        if fault.parameter == "reasoning_effort":
            if effort and not self._replies:
                raise LLMSetupError(
                    f"{self._model.name} refused reasoning_effort={effort!r}. "
                    f"Choose another, or leave it out. {fault}"
                )
            raise LLMError(str(fault))
        if fault.parameter not in arguments:
            raise LLMError(str(fault))
        is_format = fault.parameter == "response_format"
        self._rejected.add(reply_format if is_format else fault.parameter)

    def _arguments(self, attempts: _Attempts, reply_format: str) -> dict[str, Any]:
        request = attempts.request
        arguments = {k: value for k, value in self._parameters.items() if k not in self._rejected}
        if attempts.sends_max_tokens:
            limit = "max_completion_tokens" if "max_tokens" in self._rejected else "max_tokens"
            arguments[limit] = attempts.limit.tokens
        arguments |= request.sampling or {}
        if reply_format != "text":
            arguments["response_format"] = json_mode.as_argument(request, reply_format)
        is_verbatim = request.verbatim and reply_format == "json_schema" and not attempts.correction
        messages = request.messages if is_verbatim else json_mode.in_words(request)
        if attempts.correction:
            messages = json_mode.with_note(messages, attempts.correction)
        if self._model.provider == "openrouter":
            # By default it cuts the middle out of a prompt that is too long for a small model.
            arguments["extra_body"] = {"plugins": [{"id": "context-compression", "enabled": False}]}
        return arguments | {
            "model": self._model.name,
            "messages": [dict(message) for message in messages],  # litellm may change them.
            "api_base": self._settings.api_base,
            "api_key": self._model.key(),
            "timeout": self._model.timeout,
            # Retries inside litellm and the SDKs would stack on ours, and ignore Retry-After.
            "max_retries": 0,
            "num_retries": 0,
        }

    def _dropped(self, attempts: _Attempts, sent: dict[str, Any], reply_format: str) -> list[str]:
        dropped = []
        if self._settings.temperature is not None and "temperature" not in sent:
            dropped.append("temperature")
        if (wanted := json_mode.wanted_format(attempts.request)["type"]) != reply_format:
            dropped.append(wanted)
        if not attempts.sends_max_tokens:
            dropped.append("max_tokens")
        return dropped

    def _read(self, response: Any, attempts: _Attempts) -> tuple[str, Any, bool]:
        request, usage = attempts.request, self._model.usage_of(response)
        self._record_usage(usage, attempts)
        if self._model.was_cut(request.messages, usage.input_tokens):
            raise LLMError(
                f"The server cut the prompt: it read {usage.input_tokens:,} tokens of about "
                f"{self._model.count_tokens(request.messages):,}. Give the model a longer context "
                "or send less. For Ollama, name it ollama_chat/MODEL, which sets the context."
            )
        choice = response.choices[0] if response.choices else None
        text = getattr(getattr(choice, "message", None), "content", None) or ""
        try:
            _require_no_refusal(choice)
            cut_off = getattr(choice, "finish_reason", None) == "length"
            if cut_off:
                _require_usable_part(text, attempts)
            return text, parse_reply(text, request), cut_off and request.schema is None
        except Unfinished as error:
            reason = str(error)
            attempts.limit.grow(was_thinking=is_only_thinking(text))
        except ValueError as error:
            reason = str(error)
            # At temperature 0 the same prompt would only bring the same reply.
            attempts.correction = "An earlier reply could not be used. Keep to the form asked for."
        attempts.bad_replies += 1
        raise BadReply(f"The reply cannot be used: {reason}.")

    def _record_usage(self, usage: Usage, attempts: _Attempts) -> None:
        charge(usage)
        if not attempts.budgets:
            return
        cost = usage.cost
        if cost is None:  # The reply did not say, so the budget supposes the most.
            prompt_tokens = self._model.count_tokens(attempts.request.messages)
            cost = self._model.estimate_cost(prompt_tokens, attempts.limit.tokens)
        if cost is None:
            raise self._model.unknown_price()
        for budget in attempts.budgets:
            budget.spend(cost)


def _require_no_refusal(choice: Any) -> None:
    message, finish = getattr(choice, "message", None), getattr(choice, "finish_reason", None)
    extras = getattr(message, "provider_specific_fields", None) or {}
    if refusal := getattr(message, "refusal", None) or extras.get("refusal"):
        raise ValueError(f"it is a refusal: {quote(refusal)}")
    if finish == "content_filter":
        raise ValueError("the provider's content filter stopped it")
    # litellm reports this ending as "stop".
    ending = getattr(choice, "provider_specific_fields", None) or {}
    if str(ending.get("native_finish_reason")).lower() in ("error", "network_error"):
        raise ValueError("the provider failed in the middle of it")


def _require_usable_part(text: str, attempts: _Attempts) -> None:
    """Raises unless a reply that was cut off can be used as it is."""
    limit, has_schema = attempts.limit, attempts.request.schema is not None
    # An object amid text that was cut off may be a draft, or about to be taken back.
    if has_schema and is_one_object(text):
        return
    # More tokens would only let a model that rambles go on for longer.
    if not has_schema and not is_only_thinking(text) and limit.tokens >= _RAMBLING_TOKENS:
        return
    if not attempts.sends_max_tokens:
        raise LLMError(
            f"The reply was cut off, with all the tokens that the server can give: {quote(text)}"
        )
    if not limit.is_the_users:
        raise Unfinished(
            f"it was cut off at {limit.tokens:,} tokens: {quote(text)}. If the model rambles, "
            "set max_tokens to stop it sooner"
        )
    # DSPy too reads what it can of a text that ends at the user's limit.
    if has_schema or is_only_thinking(text):
        raise LLMError(
            f"The reply was cut off at max_tokens={limit.tokens}, before its answer was whole. "
            f"Raise max_tokens or leave it out. The model wrote {quote(text)}."
        )
