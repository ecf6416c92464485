"""Reading what a provider said out of the exception that litellm raised."""

import email.utils
import json
import re
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

_LITELLM_PREFIXES = re.compile(r"^(?:litellm\.\w+: |\w+Error: |\w+Exception(?: \w+)? -(?: |$))+")
_NUMBER = r"\d+(?:\.\d+)?"
_RETRY_DELAY = re.compile(rf"""retryDelay\\?["']:\s*\\?["']({_NUMBER})s""")
_DEEPEST_CAUSE = 10


class ProviderError(NamedTuple):
    kind: str  # The name of litellm's exception.
    status: int | None
    said: str  # The provider's own sentence.
    evidence: str  # The whole body and every cause, which hold the codes and the details.
    wait: float | None  # In seconds, if the provider named one.


class Bodies(list[str]):
    """The responses that litellm logged in one call. An error sent with status 200 is only here."""

    def note(self, details: dict[str, Any]) -> None:
        if isinstance(body := details.get("original_response"), str):
            self.append(body)


def read_error(error: Exception, logged: Bodies) -> ProviderError:
    """The provider's words come from the response itself, because litellm drops some of them."""
    causes = list(_causes(error))
    bodies = [*map(_body_of, causes), *filter(_message_in, logged)]
    body = next(filter(None, bodies), "")
    evidence = " ".join([body, *map(repr, causes)])
    said = (
        _message_in(body)
        or _LITELLM_PREFIXES.sub("", " ".join(str(error).split()))
        or str(getattr(causes[-1], "message", ""))
    )
    headers = dict(getattr(error, "litellm_response_headers", None) or {})
    wait = _wait({name.lower(): value for name, value in headers.items()}, evidence)
    status = getattr(error, "status_code", None)
    return ProviderError(type(error).__name__, status, " ".join(said.split()), evidence, wait)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(_DEEPEST_CAUSE):
        if error is not None:
            yield error
            error = error.__cause__ or error.__context__


def _body_of(error: BaseException) -> str:
    import httpx

    response = getattr(error, "response", None)
    return response.text if isinstance(response, httpx.Response) and response.is_closed else ""


def _message_in(body: str) -> str:
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        return ""
    match document:
        # OpenRouter passes on the words of the provider behind it.
        case {"error": {"message": str(message), "metadata": {"raw": str(upstream)}}}:
            return f"{message}: {upstream}"
        case {"error": {"message": str(message)}} | {"error": str(message)}:
            return message
        case {"message": str(message)}:  # Bedrock and vLLM
            return message
    return ""


def _wait(headers: dict[str, str], evidence: str) -> float | None:
    if re.fullmatch(_NUMBER, milliseconds := headers.get("retry-after-ms", "")):
        return float(milliseconds) / 1000
    if re.fullmatch(_NUMBER, value := headers.get("retry-after", "")):
        return float(value)
    if date := email.utils.parsedate_tz(value):
        return max(0.0, email.utils.mktime_tz(date) - time.time())
    if delay := _RETRY_DELAY.search(evidence):
        # Gemini rounds down to whole seconds, so a retry on the dot would come too soon.
        return float(delay[1]) + 1
    return None
