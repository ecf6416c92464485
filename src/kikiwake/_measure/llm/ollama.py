"""Calling Ollama so that neither the prompt nor the reply is cut without our knowing."""

import contextlib
import math
from typing import Any

from kikiwake._base.errors import LLMSetupError, quote
from kikiwake._measure.llm.gateway import load_litellm

PROVIDERS = ("ollama", "ollama_chat")

# Ollama loads the model again for each new size of context, so sizes come in large steps.
_CONTEXT_STEP = 8192
# The model's own tokenizer may need more tokens than the one that we count with.
_TOKENIZER_MARGIN = 1.5
# litellm turns thinking off for any effort but low, medium and high.
_EFFORTS = {
    "none": "none",
    "minimal": "low",
    "low": "low",
    "medium": "medium",
    "high": "high",
    "xhigh": "high",
    "max": "high",
}


def effort_for(effort: str) -> str:
    """The nearest effort that Ollama has."""
    if effort not in _EFFORTS:
        raise LLMSetupError(
            f"Ollama does not take reasoning_effort={quote(effort)}. Use {', '.join(_EFFORTS)}."
        )
    return _EFFORTS[effort]


def context_for(prompt_tokens: int, max_tokens: int) -> int:
    """A `num_ctx` with room for the prompt and the longest reply. Ollama's default is small."""
    needed = prompt_tokens * _TOKENIZER_MARGIN + max_tokens
    return math.ceil(needed / _CONTEXT_STEP) * _CONTEXT_STEP


def complete(arguments: dict[str, Any], context: int) -> Any:
    """litellm's response, with the finish reason that Ollama gave: litellm may replace it."""
    litellm = load_litellm()
    import httpx
    from litellm.llms.custom_httpx.http_handler import HTTPHandler

    replies: list[httpx.Response] = []
    handler = HTTPHandler(timeout=arguments["timeout"])
    handler.client.event_hooks["response"].append(replies.append)
    with contextlib.closing(handler):
        response = litellm.completion(
            **arguments,
            num_ctx=context,
            # With these, a recent Ollama refuses what does not fit, and drops none of it.
            extra_body={"truncate": False, "shift": False},
            client=handler,
        )
    if replies[-1].json().get("done_reason") == "length":
        response.choices[0].finish_reason = "length"
    return response
