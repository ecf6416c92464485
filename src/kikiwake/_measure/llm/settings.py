"""What a user chooses about LLM calls, and one request and its reply."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kikiwake._base.errors import InputError, quote, require_positive

Messages = list[dict[str, str]]


@dataclass(frozen=True)
class Settings:
    model: str
    api_base: str | None = None
    api_key: str | None = field(default=None, repr=False)
    temperature: float | None = 0.0
    reasoning_effort: str | None = None
    max_tokens: int | None = None  # It is never exceeded. By default the limit adapts.
    timeout: float | None = None
    max_retries: int = 4
    cache: bool = True
    max_cost: float | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.model, str) or not self.model.strip():
            raise InputError(f"The model must be a name such as gpt-4o-mini, not {self.model!r}.")
        if self.api_base is not None and not self.api_base.startswith(("http://", "https://")):
            raise InputError("api_base must start with http:// or https://.")
        if self.max_tokens is not None:
            require_positive("max_tokens", self.max_tokens)
        if self.max_retries != 0:
            require_positive("max_retries", self.max_retries)
        if self.timeout is not None and not 0 < self.timeout < math.inf:
            raise InputError(f"timeout must be a number of seconds, not {quote(self.timeout)}.")


class Request(NamedTuple):
    """`parse` takes the reply's JSON object, or its text if there is no `schema`. It raises
    ValueError to have the reply asked for again.

    `response_format` asks for JSON that the caller reads for itself, so the reply stays text. It is
    {"type": "json_object"}, or {"type": "json_schema", "schema": ...} with any `name` and `strict`.
    """

    messages: Messages
    schema: dict[str, Any] | None = None
    parse: Callable[[Any], Any] = str
    answer_tokens: int = 1000
    sample: int | str = 0  # Equal requests with different samples are separate calls.
    sampling: dict[str, Any] | None = None  # More of litellm's arguments, such as stop and top_p.
    response_format: dict[str, Any] | None = None
    verbatim: bool = False  # Whether to add no words that ask for JSON, until they prove needed.


class Reply(NamedTuple):
    value: Any
    cached: bool
    seconds: float  # How long the call that paid for it took.
    dropped_parameters: list[str]
    cut_off: bool = False  # Whether it is text that ends at the token limit.
