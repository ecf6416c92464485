"""Any value as strict JSON, so that one odd object never loses a run."""

import datetime
import decimal
import enum
import functools
import hashlib
import json
import math
import os
import re
import uuid
from collections.abc import Set
from typing import Any

from kikiwake._base.fields import fields_of, is_reasoning

MAX_DEPTH = 50
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_DECLARES_FIELDS = ("keys", "_fields", "__dataclass_fields__", "__pydantic_fields_set__")
_WRITTEN_AS_TEXT = (datetime.date, datetime.time, decimal.Decimal, uuid.UUID, os.PathLike)
_DATA = (str, int, float, list, tuple, dict, set, type(None))


@functools.cache
def _encoder(sort_keys: bool, indent: int | None) -> json.JSONEncoder:
    return json.JSONEncoder(
        ensure_ascii=False, allow_nan=False, sort_keys=sort_keys, indent=indent, default=jsonable
    )


def to_json(value: Any, sort_keys: bool = False, indent: int | None = None) -> str:
    try:
        return _encoder(sort_keys, indent).encode(value)
    except (TypeError, ValueError, RecursionError):  # An odd key, NaN, or a loop.
        return _encoder(sort_keys, indent).encode(jsonable(value))


def holds_a_repr(value: Any) -> bool:
    """Whether the JSON of `value` has only the description of something that is in it."""
    return '{"$repr":' in to_json(value)


def fingerprint(value: Any) -> str:
    """A hash of the value's JSON, which does not depend on the order of its keys."""
    return hashlib.sha256(to_json(value, sort_keys=True).encode(errors="surrogatepass")).hexdigest()


def jsonable(value: Any, within: tuple[int, ...] = ()) -> Any:
    """The value in JSON's types: records become objects, and collections become lists.

    Anything else becomes `{"$repr": text}`, which no metric can mistake for the value.
    """
    if value is None or isinstance(value, (str, bool)):
        return value
    if isinstance(value, int):
        return value if value.bit_length() < 10_000 else {"$repr": hex(value)}
    if isinstance(value, float):
        return value if math.isfinite(value) else {"$repr": str(value)}
    if id(value) in within or len(within) >= MAX_DEPTH:
        return {"$repr": "..."}
    try:
        return _take_apart(value, (*within, id(value)))
    except Exception:  # A user's object may raise from any method.
        return {"$repr": f"<{type(value).__qualname__}>"}


def _take_apart(value: Any, within: tuple[int, ...]) -> Any:
    if isinstance(value, enum.Enum):
        return jsonable(value.value, within)
    if isinstance(value, _WRITTEN_AS_TEXT) or is_reasoning(value):
        return str(value)
    if isinstance(value, Set):
        return sorted((jsonable(item, within) for item in value), key=to_json)
    if hasattr(value, "tolist"):
        return jsonable(value.tolist(), within)
    if fields := fields_of(value):
        if not any(hasattr(value, mark) for mark in _DECLARES_FIELDS):
            fields = _plain_attributes(fields)
        return {str(name): jsonable(item, within) for name, item in fields.items()}
    if isinstance(value, list | tuple | dict):
        return {} if isinstance(value, dict) else [jsonable(item, within) for item in value]
    return {"$repr": _ADDRESS.sub("", repr(value))}


def _plain_attributes(attributes: Any) -> dict[str, Any]:
    """The data of an object that declares no fields, without the other objects that it holds."""
    return {
        name: item if isinstance(item, _DATA) else {"$repr": f"<{type(item).__qualname__}>"}
        for name, item in attributes.items()
    }
