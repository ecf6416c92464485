"""Asking for JSON, both by `response_format` and in words, since a server may ignore the first."""

import json
from typing import Any

from kikiwake._measure.llm.settings import Messages, Request


def wanted_format(request: Request) -> dict[str, Any]:
    """The best way to ask for the reply, in the form of `Request.response_format`."""
    if schema := request.schema:
        return {"type": "json_schema", "name": schema["title"], "strict": True, "schema": schema}
    return request.response_format or {"type": "text"}


def choose_format(request: Request, usable: list[str]) -> str:
    """The first of the `usable` types that asks for no more than the request does."""
    best_first = ["json_schema", "json_object", "text"]
    allowed = best_first[best_first.index(wanted_format(request)["type"]) :]
    return next(name for name in usable if name in allowed)


def as_argument(request: Request, chosen: str) -> dict[str, Any]:
    """litellm's `response_format`."""
    if chosen != "json_schema":
        return {"type": chosen}
    details = {key: value for key, value in wanted_format(request).items() if key != "type"}
    return {"type": chosen, "json_schema": {"name": "reply"} | details}


def in_words(request: Request) -> Messages:
    """The request's messages, which then ask for its JSON."""
    wanted = wanted_format(request)
    if wanted["type"] == "text":
        return request.messages
    # JSONAdapter asks already, and its prompt must be measured as its user will send it.
    if request.schema is None and any("JSON" in turn["content"] for turn in request.messages):
        return request.messages
    shape = f" that fits: {json.dumps(wanted['schema'])}" if "schema" in wanted else "."
    return with_note(request.messages, f"Reply with one JSON object{shape}")


def with_note(messages: Messages, note: str) -> Messages:
    first, *rest = messages
    return [first | {"content": f"{first['content']}\n\n{note}"}, *rest]
