"""Getting one usable reply from a provider: the attempts, the waits, and paying for each."""

import json
import threading
from dataclasses import dataclass
from typing import Any, NamedTuple

from kikiwake._base.errors import LLMError, LLMSetupError, quote
from kikiwake._measure.llm import ollama
from kikiwake._measure.llm.faults import (
    BadReply,
    Cancelled,
    OutputLimitError,
    Rejected,
    Transient,
    sort_error,
)
from kikiwake._measure.llm.gateway import load_litellm
from kikiwake._measure.llm.model import Model
from kikiwake._measure.llm.provider_errors import Bodies, read_error
from kikiwake._measure.llm.replies import Unfinished, is_one_object, parse_reply
from kikiwake._measure.llm.scope import Budget
from kikiwake._measure.llm.settings import Messages, Request, Settings
from kikiwake._measure.usage import Usage, charge

# Each of these is paid for, unlike a 429 or a 500.
_MOST_BAD_REPLIES = 3
_GROWTH_AFTER_CUT_OFF = 3
_WORTH_ANOTHER_ATTEMPT = (Transient, BadReply, Rejected, OutputLimitError)


class Answer(NamedTuple):
    text: str
    value: Any
    dropped_parameters: list[str]


@dataclass
class _Attempts:
    """One request, and what its attempts have shown so far."""

    request: Request
    budgets: list[Budget]
    max_tokens: int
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

    def __init__(self, settings: Settings, model: Model, cancelled: threading.Event) -> None:
        self._settings, self._model, self._cancelled = settings, model, cancelled
        self._parameters, self._formats = model.parameters(), model.reply_formats()
        self._rejected: set[str] = set()
        self._replies = 0  # To all requests so far.
        self._ollama_context = 0

    def max_tokens(self, request: Request) -> int:
        wanted = self._settings.max_tokens or request.answer_tokens + self._model.thinking_tokens
        return min(wanted, self._model.max_output_tokens or wanted)

    def call(self, request: Request, budgets: list[Budget]) -> Answer:
        """Raises LLMError where this request failed for good, and HaltError where all would."""
        import tenacity

        attempts = _Attempts(request, budgets, self.max_tokens(request))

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
        reply_format = next(name for name in self._formats if name not in self._rejected)
        arguments = self._arguments(attempts, reply_format)
        bodies = Bodies()
        try:
            response = self._send(arguments | {"logger_fn": bodies.note}, attempts.max_tokens)
        except Exception as error:
            fault = sort_error(read_error(error, bodies), self._model.name, self._settings.api_key)
        else:
            self._replies += 1
            text, value = self._read(response, attempts)
            return Answer(text, value, self._dropped(attempts, arguments, reply_format))
        if isinstance(fault, Rejected):
            self._drop_rejected_parameter(fault, arguments, reply_format)
        elif isinstance(fault, Transient):
            self._count(fault, attempts)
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
            arguments[limit] = attempts.max_tokens
        notes = [attempts.correction] if attempts.correction else []
        if request.schema and reply_format == "json_schema":
            schema = {"name": request.schema["title"], "strict": True, "schema": request.schema}
            arguments["response_format"] = {"type": reply_format, "json_schema": schema}
        elif request.schema:
            notes.append(f"Reply with one JSON object that fits: {json.dumps(request.schema)}")
            if reply_format == "json_object":
                arguments["response_format"] = {"type": reply_format}
        if self._model.provider == "openrouter":
            # By default it cuts the middle out of a prompt that is too long for a small model.
            arguments["extra_body"] = {"plugins": [{"id": "context-compression", "enabled": False}]}
        return arguments | {
            "model": self._model.name,
            "messages": _with_notes(request.messages, notes),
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
        if attempts.request.schema is not None and reply_format != "json_schema":
            dropped.append("json_schema")
        if not attempts.sends_max_tokens:
            dropped.append("max_tokens")
        return dropped

    def _read(self, response: Any, attempts: _Attempts) -> tuple[str, Any]:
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
            _require_finished(choice, text, attempts)
            return text, parse_reply(text, request)
        except Unfinished as error:
            reason = str(error)
            more = attempts.max_tokens * _GROWTH_AFTER_CUT_OFF
            attempts.max_tokens = min(more, self._model.max_output_tokens or more)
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
            cost = self._model.estimate_cost(prompt_tokens, attempts.max_tokens)
        if cost is None:
            raise self._model.unknown_price()
        for budget in attempts.budgets:
            budget.spend(cost)


def _require_finished(choice: Any, text: str, attempts: _Attempts) -> None:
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
    # An object amid text that was cut off may be a draft, or about to be taken back.
    if finish == "length" and not (attempts.request.schema and is_one_object(text)):
        if attempts.sends_max_tokens:
            raise Unfinished(f"it was cut off at {attempts.max_tokens:,} tokens")
        raise LLMError("The reply was cut off, with all the tokens that the server can give.")


def _with_notes(messages: Messages, notes: list[str]) -> Messages:
    first, *rest = (dict(message) for message in messages)
    return [first | {"content": "\n\n".join([first["content"], *notes])}, *rest]
