"""Sorting what goes wrong in a call: try again, give up on this request, or stop everything."""

import random
import re

from kikiwake._base.errors import KikiwakeError, LLMError, LLMSetupError
from kikiwake._base.masking import Masker
from kikiwake._measure.llm.provider_errors import ProviderError

_FIRST_WAIT, _LONGEST_BACK_OFF, _LONGEST_RETRY_AFTER = 0.5, 30.0, 300.0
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
_NO_MODEL = _any_of(
    "model_not_found|(?:unknown|invalid) model|model .* not (?:found|exist)",
    "not a valid model|no models loaded",
)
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
_NAMES_THE_LIMIT = _any_of(r"max_\w*tokens|(?:in|for) the (?:completion|output)|output tokens")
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


class BadReply(LLMError):
    """A reply came and was paid for, but it cannot be used."""


class Cancelled(KikiwakeError):
    """The run stopped before this request could be tried again."""


def sort_error(error: ProviderError, model: str, key: str | None) -> KikiwakeError:
    """Our error for the provider's. Raise it `from None`, since litellm's may hold the key."""
    said = Masker(key).mask(error.said)[:_LONGEST_MESSAGE]
    message = f"{error.kind}: {said.removesuffix('.')}."
    # This comes first, because such a reply may quote the input, which could hold any words.
    if error.status in (400, 403) and _FLAGGED_INPUT.search(error.evidence):
        return LLMError(f"The provider refused this input. {message}")
    if mend := _account_fault(error, model):
        return LLMSetupError(f"{mend} {message}")
    words = _URL.sub("", error.said)
    is_too_long = _PAST_THE_CONTEXT.search(words)
    is_passing = error.status is None or error.status >= 500 or error.status in (408, 409, 429)
    if is_passing and not is_too_long:
        return Transient(message, error.wait, bool(_UNREACHABLE.search(error.evidence)))
    for parameter, pattern in _PARAMETERS.items():
        if pattern.search(words) and not is_too_long:
            return Rejected(message, parameter)
    if _NAMES_THE_LIMIT.search(words) and _TOO_MANY.search(words):
        return OutputLimitError(message)
    return LLMError(message)


def _account_fault(error: ProviderError, model: str) -> str | None:
    """The cause and its mend, if no other request could succeed either."""
    # Gemini words its limit for a minute like an empty account, but then it says when to retry.
    is_spent = "exceeded your current quota" in error.said and error.wait is None
    is_far_off = (error.wait or 0) > _LONGEST_RETRY_AFTER
    if error.status == 402 or is_spent or is_far_off or _NO_QUOTA.search(error.evidence):
        return (
            f"The quota for {model} is used up. Add credit, raise the limit or wait, then run "
            "again: replies so far are in the cache."
        )
    if error.status in (401, 403) or _BAD_KEY.search(error.evidence):
        return f"The key for {model} was refused. Check it and its access."
    if error.status == 404 or (error.status == 400 and _NO_MODEL.search(error.said)):
        return f"Unknown model {model}. Check its name, and any api_base."
    return None
