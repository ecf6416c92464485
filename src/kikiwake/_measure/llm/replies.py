"""Reply schemas, and finding the one answer in a reply."""

import json
import re
from collections.abc import Iterator
from typing import Any

from kikiwake._base.errors import quote
from kikiwake._measure.llm.settings import Request

_OPENING = re.compile(r"\s*(?:```\w*\s*)?")
# Keys without double quotes are not JSON, but they may still take an answer back.
_OBJECT_START = re.compile(r"""\{\s*(?:"|'?\w+'?\s*:)""")


class Unfinished(ValueError):
    """The reply stops in the middle, so more tokens may mend it."""


def object_schema(title: str, **properties: Any) -> dict[str, Any]:
    """In the form that OpenAI's strict mode needs: everything required, nothing else allowed."""
    return {
        "title": title,
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def parse_reply(text: str, request: Request) -> Any:
    """The answer in `text`. Raises ValueError with the reason if there is none, or several."""
    text = _without_thinking(text)
    if not text.strip():
        raise ValueError("it is empty")
    if request.schema is None:
        return request.parse(text)
    answers = [_validate(found, request) for found in _answer_objects(text, request)]
    if not answers:
        raise ValueError(f"it holds 0 JSON objects of the form asked for: {quote(text)}")
    if any(answer != answers[0] for answer in answers):
        raise ValueError(f"its {len(answers)} answers disagree: {quote(text)}")
    return answers[0]


def is_one_object(text: str) -> bool:
    """Whether `text` is a whole JSON object and nothing else."""
    try:
        return isinstance(json.loads(text), dict)
    except (ValueError, RecursionError):
        return False


def is_only_thinking(text: str) -> bool:
    """Whether a reply ended before its answer began. Most servers keep the thinking apart."""
    try:
        return not _without_thinking(text).strip()
    except Unfinished:
        return True


def _without_thinking(text: str) -> str:
    if is_one_object(text):
        return text  # A tag in here is part of a string.
    # Some chat templates write the opening tag themselves, so only the closing one is sure to come.
    _, closing_tag, answer = text.partition("</think>")
    if closing_tag:
        return answer.lstrip()
    if text.lstrip().startswith("<think>"):
        raise Unfinished("its thinking is unfinished")
    return text


def _answer_objects(text: str, request: Request) -> Iterator[Any]:
    """Each object that has a field of the schema. One that is quoted from the prompt counts only
    if it opens the reply, since a judged text could have planted it."""
    assert request.schema is not None
    names = "|".join(map(re.escape, request.schema["properties"]))
    has_a_field = re.compile(rf"""\b(?:{names})["']?\s*:""")
    decoder, end = json.JSONDecoder(object_pairs_hook=_refuse_second_values), 0
    while found := _OBJECT_START.search(text, end):
        start, value = found.start(), None
        try:
            value, end = decoder.raw_decode(text, start)
        except (json.JSONDecodeError, RecursionError):
            end = text.find("}", start) + 1 or len(text)
        source = text[start:end]
        is_quoted = any(source in message["content"] for message in request.messages)
        if not has_a_field.search(source) or (is_quoted and not _OPENING.fullmatch(text, 0, start)):
            continue
        if value is None and not source.endswith("}"):
            raise Unfinished(f"its JSON is unfinished: {quote(text)}")
        if value is None:
            raise ValueError(f"its JSON is broken: {quote(text)}")
        yield value


def _refuse_second_values(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields and fields[name] != value:
            raise ValueError(f"it gives two values for {quote(name)}")
        fields[name] = value
    return fields


def _validate(found: Any, request: Request) -> Any:
    import pydantic

    try:
        return request.parse(found)
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        raise ValueError(f"{where} is {quote(fault['input'])}: {fault['msg']}") from None
