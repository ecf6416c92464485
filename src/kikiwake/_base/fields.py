"""The fields of any kind of record, and how their names are compared."""

import dataclasses
import functools
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any


def name_key(name: object) -> str:
    """What two spellings of one field's name share: `Gold Doc IDs` and `gold_doc_ids`."""
    return _key_of(str(name))


@functools.lru_cache(maxsize=4096)
def _key_of(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())


def is_keyed(record: Any) -> bool:
    return isinstance(record, dict) or (hasattr(record, "keys") and hasattr(record, "__getitem__"))


def is_reasoning(value: Any) -> bool:
    """Whether this is DSPy's `Reasoning`: a pydantic model that stands for a text."""
    return type(value).__name__ == "Reasoning" and type(value).__module__.startswith("dspy.")


def fields_of(record: Any) -> Mapping[str, Any] | None:
    """All the fields of any kind of record; None for a value that is not one."""
    if isinstance(record, Mapping):
        return record
    names: Iterable[str]
    if isinstance(record, type) or is_reasoning(record):
        return None
    if is_keyed(record):
        return dict(record)
    if dataclasses.is_dataclass(record):
        names = (field.name for field in dataclasses.fields(record))
    elif hasattr(type(record), "model_fields"):
        # A model that defines `__iter__` cannot be read with `dict`.
        names = [*type(record).model_fields, *(record.model_extra or ())]
    elif hasattr(record, "_fields"):
        names = record._fields
    elif hasattr(record, "__dict__") and not callable(record):
        names = (name for name in vars(record) if not name.startswith("_"))
    else:
        return None
    return {name: getattr(record, name) for name in names}
