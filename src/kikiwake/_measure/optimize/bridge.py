"""DSPy's calls through our client: its cache, its budget and its accounts."""

import contextlib
import dataclasses
from collections.abc import Iterator
from typing import Any

import dspy
from dspy import lm15

from kikiwake._base.errors import HaltError, LLMSetupError
from kikiwake._measure.llm.client import Client
from kikiwake._measure.llm.settings import Request, Settings

_ANSWER_TOKENS = 4000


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


@dataclasses.dataclass(frozen=True)
class _Engine:
    settings: Settings
    sample: int = 0
    clients: dict[float | None, Client] = dataclasses.field(default_factory=dict)

    def complete(self, request: Any) -> Any:
        with from_dspy():
            turns = [("system", request.system)] if request.system else []
            turns += [(message.role, message.parts) for message in request.messages]
            messages = [{"role": role, "content": _text(parts)} for role, parts in turns]
            asked = Request(messages, answer_tokens=_ANSWER_TOKENS, sample=self.sample)
            text = self._client(request.config.temperature).ask(asked).value
        message = lm15.Message.assistant([lm15.TextPart(text)])
        return lm15.Response(None, self.settings.model, message, "stop", lm15.Usage())

    def _client(self, temperature: float | None) -> Client:
        if temperature not in self.clients:
            changes: Any = {} if temperature is None else {"temperature": temperature}
            self.clients[temperature] = Client(dataclasses.replace(self.settings, **changes))
        return self.clients[temperature]


def _text(parts: Any) -> str:
    if isinstance(parts, str):
        return parts
    if not all(isinstance(part, lm15.TextPart) for part in parts):
        raise LLMSetupError("kikiwake optimize sends text alone, not images, files or tool calls.")
    return "".join(part.text for part in parts)


class _Model(dspy.BaseLM):  # type: ignore[misc]
    charges_its_own_calls = True

    def copy(self, **changes: Any) -> Any:
        # A rollout is DSPy's way to ask for a fresh reply; a sample is ours.
        if changes.get("rollout_id") is not None:
            changes["engine"] = dataclasses.replace(self.engine, sample=changes["rollout_id"])
        return super().copy(**changes)


def is_ours(model: Any) -> bool:
    return isinstance(model, _Model)


def language_model(settings: Settings) -> Any:
    return _Model(settings.model, engine=_Engine(settings), cache=False, num_retries=0)
