"""What litellm knows of a model: where it is, what it accepts, and its price."""

import math
import os
import re
from typing import Any

from kikiwake._base.errors import LLMSetupError, quote
from kikiwake._measure.llm import ollama
from kikiwake._measure.llm.gateway import load_litellm
from kikiwake._measure.llm.settings import Messages, Settings
from kikiwake._measure.usage import UNKNOWN_CALL, Usage

# Room to think, on top of the answer. Only the tokens that are used are paid for.
_THINKING_TOKENS = {"none": 0, "minimal": 8000, "low": 16000, "high": 48000, "xhigh": 64000}
_USUAL_THINKING_TOKENS = 32000
# Where a large limit is likely to be refused, this share of the room is asked for at first.
_MODEST_SHARE = 1 / 8
_TIMEOUT, _THINKING_TIMEOUT = 120.0, 900.0
_NO_THINKING = {"thinking": {"type": "disabled"}}
_NO_KEY_NEEDED = "none"
# Google warns that these models can loop at a temperature under 1.
_GEMINI_3_OR_LATER = re.compile(r"gemini-(?:[3-9]|(?:pro|flash|flash-lite)-latest)")
_SMALLEST_CONTEXT = 1024
_MOST_COMPACT_TOKENIZER = "gpt-4o"


class Model:
    def __init__(self, settings: Settings) -> None:
        self._litellm, self._settings = load_litellm(), settings
        self.name = settings.model
        try:
            self._bare, self.provider, _, default_base = self._litellm.get_llm_provider(self.name)
        except self._litellm.BadRequestError:
            if not settings.api_base:
                raise LLMSetupError(
                    f"Unknown model {quote(self.name)}. Check its name, put its provider first "
                    "(openai/, anthropic/, gemini/..., or azure/ for an Azure deployment), or "
                    "give api_base for a local server."
                ) from None
            self._bare, self.provider, default_base = self.name, "openai", None
            self.name = f"openai/{self.name}"
        variables = (f"{self.provider.upper()}_{suffix}" for suffix in ("BASE_URL", "API_BASE"))
        self._own_base = next(
            filter(None, [settings.api_base, self._litellm.api_base, *map(os.getenv, variables)]),
            "",
        )
        self.endpoint = (self._own_base or default_base or "").rstrip("/")
        self._facts = self._look_up()
        self.is_listed = bool(self._facts)
        self.has_price = self._facts.get("input_cost_per_token") is not None
        self.reports_cost = self.provider == "openrouter"
        self.can_reason = bool(self._facts.get("supports_reasoning"))
        self.max_input_tokens: int | None = self._facts.get("max_input_tokens")
        self.max_output_tokens: int | None = self._facts.get("max_output_tokens")
        effort = settings.reasoning_effort
        self.thinking_tokens = 0
        if self.can_reason or effort:
            self.thinking_tokens = _THINKING_TOKENS.get(effort or "", _USUAL_THINKING_TOKENS)
        self.timeout = settings.timeout or (_THINKING_TIMEOUT if self.thinking_tokens else _TIMEOUT)
        self.modest_thinking_tokens = self._modest_thinking_tokens()
        # Bedrock takes the whole limit out of the minute's quota while a request runs.
        if not self.is_listed or self.provider == "bedrock":
            self.thinking_tokens = self.modest_thinking_tokens
        self.azure_hint = ""
        if self.provider == "openai" and (self._own_base or os.getenv("AZURE_API_KEY")):
            self.azure_hint = f" If it is an Azure deployment, name it azure/{self._bare}."

    def _modest_thinking_tokens(self) -> int:
        effort = self._settings.reasoning_effort
        translated = (self._translate(reasoning_effort=effort) if effort else None) or {}
        # Claude refuses a limit that is below its budget for thinking.
        budget: int = translated.get("thinking", {}).get("budget_tokens", 0)
        return max(budget, round(self.thinking_tokens * _MODEST_SHARE))

    def _look_up(self) -> dict[str, Any]:
        # Straight from the table: litellm's own look-up prices some unknown models at 0.
        table = self._litellm.model_cost
        for name in (f"{self.provider}/{self._bare}", self._bare):
            if str(table.get(name, {}).get("litellm_provider")).startswith(self.provider):
                return dict(table[name])
        return {}

    def _translate(self, **parameters: Any) -> dict[str, Any] | None:
        """The parameters as the provider would get them, or None where litellm refuses them."""
        try:
            translated: dict[str, Any] = self._litellm.get_optional_params(
                model=self._bare, custom_llm_provider=self.provider, **parameters
            )
        except (self._litellm.BadRequestError, ValueError):
            return None
        return translated

    def parameters(self) -> dict[str, Any]:
        """The effort and the temperature to send. An effort that cannot be sent is an error."""
        parameters = self._effort_parameters()
        if self._takes_temperature():
            parameters["temperature"] = self._settings.temperature
        return parameters

    def _effort_parameters(self) -> dict[str, Any]:
        effort = self._settings.reasoning_effort
        if effort is None:
            return {}
        if self.provider in ollama.PROVIDERS:
            return {"reasoning_effort": ollama.effort_for(effort)}
        translated = self._translate(reasoning_effort=effort)
        if translated is not None and translated != self._translate():
            return {"reasoning_effort": effort}
        # For Claude, litellm turns "none" into nothing, which leaves it to the model's default.
        if effort == "none" and "thinking" in (self._translate(**_NO_THINKING) or {}):
            return dict(_NO_THINKING)
        raise LLMSetupError(
            f"{self.name} does not take reasoning_effort={effort!r}. "
            "Choose another effort or a reasoning model, or leave it out."
        )

    def require_accepted(self, sampling: dict[str, Any]) -> None:
        for name, value in sampling.items():
            if self._translate(**{name: value}, **self._effort_parameters()) is None:
                raise LLMSetupError(
                    f"{self.name} does not take {name}={quote(value)}. Leave it out."
                )

    def _takes_temperature(self) -> bool:
        wanted = self._settings.temperature
        if wanted is None or (wanted < 1 and _GEMINI_3_OR_LATER.search(self.name)):
            return False
        translated = self._translate(temperature=wanted, **self._effort_parameters()) or {}
        # litellm passes both on, but Claude refuses a temperature while it thinks.
        is_thinking = translated.get("thinking", {}).get("type") in ("enabled", "adaptive")
        return translated.get("temperature") == wanted and not is_thinking

    def reply_formats(self) -> list[str]:
        """The ways to ask for JSON, best first. A model that litellm does not list gets each."""
        if self._translate(response_format={"type": "json_object"}) is None:
            return ["text"]
        if self._facts and not self._facts.get("supports_response_schema"):
            return ["json_object", "text"]
        return ["json_schema", "json_object", "text"]

    def key(self) -> str | None:
        """The key to pass, or None for litellm to find it."""
        if self._settings.api_key or self._litellm.api_key:
            return self._settings.api_key
        found = self._litellm.validate_environment(self.name)
        missing = [] if found["keys_in_environment"] else found["missing_keys"]
        if not missing or not all(name.endswith("_API_KEY") for name in missing):
            return None  # There is one, or the provider has other ways to sign in.
        if self._own_base:
            return _NO_KEY_NEEDED
        mend = f"Set {' or '.join(missing)}, or pass api_key."
        raise LLMSetupError(f"{self.name} needs a key. {mend}{self.azure_hint}")

    def count_tokens(self, messages: Messages) -> int:
        return int(self._litellm.token_counter(model=self.name, messages=messages))

    def was_cut(self, messages: Messages, tokens_read: int) -> bool:
        """Whether a server of the user's own read only a part of the prompt, by its own count.

        Tokenizers differ, so this cannot catch every cut.
        """
        is_own = self._own_base or self.provider in ollama.PROVIDERS
        if not is_own or tokens_read < _SMALLEST_CONTEXT:
            return False
        sent = self._litellm.token_counter(model=_MOST_COMPACT_TOKENIZER, messages=messages)
        # A cut prompt fills the context, or half of it, and contexts are powers of two.
        fills_a_context = any((tokens_read + offset).bit_count() == 1 for offset in range(-2, 2))
        # Tokenizers differ, but not by a factor of two.
        return bool(tokens_read < (sent if fills_a_context else sent / 2))

    def unknown_price(self) -> LLMSetupError:
        return LLMSetupError(
            f"max_cost cannot be kept, because the price of {self.name} is unknown. "
            "Leave it out, or give the price with litellm.register_model."
        )

    def estimate_cost(self, input_tokens: int, output_tokens: int) -> float | None:
        if not self.has_price:
            return None
        input_cost = input_tokens * self._facts["input_cost_per_token"]
        return float(input_cost + output_tokens * self._facts.get("output_cost_per_token", 0))

    def usage_of(self, response: Any) -> Usage:
        counts = getattr(response, "usage", None)
        if not counts or not counts.total_tokens:  # litellm fills in zeros.
            return UNKNOWN_CALL
        # A price in the reply outranks the table's.
        cost, input_cost = _reported_cost(counts), None
        if cost is None and self.has_price:
            input_cost, completion_cost = self._litellm.cost_per_token(
                model=self._bare,
                custom_llm_provider=self.provider,
                prompt_tokens=counts.prompt_tokens,
                completion_tokens=counts.completion_tokens,
                usage_object=counts,
            )
            cost = input_cost + completion_cost
        return Usage.of_call(
            input_tokens=counts.prompt_tokens,
            cached_input_tokens=getattr(counts.prompt_tokens_details, "cached_tokens", 0) or 0,
            completion_tokens=counts.completion_tokens,
            reasoning_tokens=getattr(counts.completion_tokens_details, "reasoning_tokens", 0) or 0,
            cost=cost,
            input_cost=input_cost,
        )


def _reported_cost(counts: Any) -> float | None:
    cost = getattr(counts, "cost", None)
    if not isinstance(cost, int | float) or not 0 <= cost < math.inf:
        return None
    # With the user's own provider key, `cost` is only OpenRouter's fee.
    if getattr(counts, "is_byok", False):
        cost += (getattr(counts, "cost_details", None) or {}).get("upstream_inference_cost") or 0
    return float(cost)
