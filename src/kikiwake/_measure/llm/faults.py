"""Sorting what goes wrong in a call: try again, give up on this request, or stop everything."""

import random
import re
from collections.abc import Callable

from kikiwake._base.errors import KikiwakeError, LLMError, LLMSetupError
from kikiwake._base.masking import Masker
from kikiwake._measure.llm.model import Model
from kikiwake._measure.llm.provider_errors import ProviderError

_FIRST_WAIT, _LONGEST_BACK_OFF, _LONGEST_RETRY_AFTER = 0.5, 30.0, 300.0
# Bedrock names no wait, and its quotas are filled again each minute.
_BEDROCK_WAIT = 60.0
_LONGEST_MESSAGE = 300


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_FLAGGED_INPUT = _any_of(
    "invalid_prompt|content_policy_violation|content_filter|flagged_input",
    "(?:input|prompt) was flagged|requires moderation|request blocked|guardrail",
)
_BAD_KEY = _any_of(
    "api[ _]?key (?:is )?(?:not valid|invalid|expired)|API_KEY_INVALID",
    "organization has been disabled|location is not supported",
)
_NO_QUOTA = _any_of(
    "insufficient_quota|billing_hard_limit|billing_not_active|credit_balance_exhausted",  # OpenAI
    "(?:spend|usage)_limit_exceeded",  # OpenAI
    "credit balance is too low|API usage limits|spend_limit_reached",  # Anthropic
    "PerDay",  # Gemini
    "key limit exceeded",  # OpenRouter
)
_DAILY_LIMIT = _any_of("per[ -]day|daily")
_CAN_ONLY_AFFORD = _any_of(r"can only afford (\d+)")  # OpenRouter
_OVER_A_MINUTES_TOKENS = _any_of(r"Request too large .*Limit:? (\d+), Requested:? (\d+)")  # OpenAI
_NO_MODEL = _any_of(
    "model_not_found|(?:unknown|invalid) model|model .* not (?:found|exist)|no models loaded",
    r"not a valid model|no endpoints found|model \S+ is not available",  # OpenRouter
    "model identifier is invalid|on-demand throughput|reached the end of its life",  # Bedrock
)
_NO_MODEL_CODE = _any_of('"(?:model_not_found|invalid_model)"')
_UNREACHABLE = _any_of("Connection refused|ConnectError|not known|getaddrinfo")
_PAST_THE_CONTEXT = _any_of("context[ _](?:length|window|size)")
_URL = re.compile(r"https?://\S+")
_PARAMETERS = {
    "temperature": _any_of("temperature"),
    "max_tokens": _any_of("max_completion_tokens.? instead"),
    "response_format": _any_of(
        "schema|response_?format|output_format|json|grammar|m(?:in|ax)(?:Items|imum'|Length)"
    ),
    "reasoning_effort": _any_of("reasoning|thinking|effort"),
}
_NAMES_THE_LIMIT = _any_of(
    r"max_\w*tokens|(?:in|for) the (?:completion|output)|output tokens",
    "maximum tokens you requested",  # Bedrock
)
_TOO_MANY = _any_of("too (?:large|high)|maximum|exceed|less than|greater than|<=|range")


class Transient(LLMError):
    """Worth another try after a wait."""

    def __init__(self, message: str, retry_after: float | None, unreachable: bool) -> None:
        super().__init__(message)
        self.retry_after, self.unreachable = retry_after, unreachable

    def wait(self, attempt: int) -> float:
        if self.retry_after is not None:
            return self.retry_after + random.uniform(0, _FIRST_WAIT)
        longest = min(_LONGEST_BACK_OFF, _FIRST_WAIT * 2.0 ** min(attempt, 20))
        return longest * random.uniform(0.25, 1)


class Rejected(LLMError):
    """The provider refused one parameter."""

    def __init__(self, message: str, parameter: str) -> None:
        super().__init__(message)
        self.parameter = parameter


class OutputLimitError(LLMError):
    """The provider cannot give this request as many output tokens as it asked for."""


class TooLargeForAccount(LLMError):
    """The account's credit or rate limit would let the request pass with fewer output tokens.

    `room` gives how many, from the number that was asked for. `otherwise` is the error to raise if
    those are too few.
    """

    def __init__(self, room: Callable[[int], int], otherwise: KikiwakeError) -> None:
        super().__init__(str(otherwise))
        self.room, self.otherwise = room, otherwise


class BadReply(LLMError):
    """A reply came and was paid for, but it cannot be used."""


class Cancelled(KikiwakeError):
    """The run stopped before this request could be tried again."""


def sort_error(error: ProviderError, model: Model, key: str | None) -> KikiwakeError:
    """Our error for the provider's. Raise it `from None`, since litellm's may hold the key."""
    said = Masker(key).mask(error.said)[:_LONGEST_MESSAGE]
    message = f"{error.kind}: {said.removesuffix('.')}."
    # This comes first, because such a reply may quote the input, which could hold any words.
    if error.status in (400, 403) and _FLAGGED_INPUT.search(error.evidence):
        return LLMError(f"The provider refused this input. {message}")
    if found := _OVER_A_MINUTES_TOKENS.search(error.said):
        excess = int(found[2]) - int(found[1])
        too_large = LLMError(f"The request is larger than the account's rate limit. {message}")
        return TooLargeForAccount(lambda asked: asked - excess, too_large)
    if mend := _account_fault(error, model):
        stop = LLMSetupError(f"{mend} {message}")
        if afforded := _CAN_ONLY_AFFORD.search(error.said):
            return TooLargeForAccount(lambda _: int(afforded[1]), stop)
        return stop
    words = _URL.sub("", error.said)
    is_too_long = _PAST_THE_CONTEXT.search(words)
    is_passing = error.status is None or error.status >= 500 or error.status in (408, 409, 429)
    if is_passing and not is_too_long:
        wait = error.wait
        if wait is None and error.status == 429 and model.provider == "bedrock":
            wait = _BEDROCK_WAIT
        return Transient(message, wait, bool(_UNREACHABLE.search(error.evidence)))
    for parameter, pattern in _PARAMETERS.items():
        if pattern.search(words) and not is_too_long:
            return Rejected(message, parameter)
    if _NAMES_THE_LIMIT.search(words) and _TOO_MANY.search(words):
        return OutputLimitError(message)
    return LLMError(message)


def _account_fault(error: ProviderError, model: Model) -> str | None:
    """The cause and its mend, if no other request could succeed either."""
    # Gemini words its limit for a minute like an empty account, but then it says when to retry.
    is_spent = "exceeded your current quota" in error.said and error.wait is None
    is_spent |= error.status == 429 and bool(_DAILY_LIMIT.search(_URL.sub("", error.said)))
    is_far_off = (error.wait or 0) > _LONGEST_RETRY_AFTER
    if error.status == 402 or is_spent or is_far_off or _NO_QUOTA.search(error.evidence):
        return (
            f"The quota for {model.name} is used up. Add credit, raise the limit or wait, then run "
            "again: replies so far are in the cache."
        )
    if error.status in (401, 403) or _BAD_KEY.search(error.evidence):
        return f"The key for {model.name} was refused. Check it and its access.{model.azure_hint}"
    names_no_model = _NO_MODEL.search(error.said) or _NO_MODEL_CODE.search(error.evidence)
    if error.status == 404 or (error.status == 400 and names_no_model):
        return f"Unknown model {model.name}. Check its name, and any api_base.{model.azure_hint}"
    return None
