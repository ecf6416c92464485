"""Notes on the Python types that JSON drops, and rebuilding a value from its JSON and its note.

In a note, `type` names the class, `value` holds the contents where the plain JSON does not, and
`parts` holds the notes of the items or fields that need one. `lost` says that the value cannot be
rebuilt, `masked` that it held a secret, and `unsure` that its type was never noted. A value that
JSON keeps as it is has no note.

A run file is data, so nothing that it names is imported, and no user's constructor is called.
"""

import collections
import dataclasses
import datetime
import decimal
import enum
import fractions
import functools
import math
import pathlib
import sys
import uuid
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from kikiwake._base.errors import InputError
from kikiwake._base.fields import fields_of, is_reasoning
from kikiwake._base.jsonable import MAX_DEPTH, holds_a_repr, jsonable
from kikiwake._measure.examples import Example, Prediction, Record

Note = dict[str, Any]

_KEPT = frozenset({str, bool, int, type(None)})
_RECORDS = frozenset({dict, Record, Example, Prediction, collections.defaultdict})
_MAPPINGS = _RECORDS | {collections.Counter, collections.OrderedDict}
_COLLECTIONS = (tuple, set, frozenset, collections.deque)
_READ_FROM_TEXT = (float, complex, decimal.Decimal, fractions.Fraction, uuid.UUID)
_PATHS = (pathlib.PosixPath, pathlib.WindowsPath, pathlib.PurePosixPath, pathlib.PureWindowsPath)
_DSPY_RECORDS = ("dspy.primitives.example:Example", "dspy.primitives.prediction:Prediction")
_DSPY_REASONING = "dspy.adapters.types.reasoning:Reasoning"


class NotSaved(BaseException):
    """A metric used a value that the file lacks. A metric's `except Exception` must not hide it."""


class Unavailable:
    """Takes the place of a value that the file lacks. Any use of it raises NotSaved."""

    def __init__(self, what: str) -> None:
        self._what = what

    def _refuse(self, *_: Any) -> Any:
        what = object.__getattribute__(self, "_what")
        raise NotSaved(f"It reads {what}, which a run file does not keep. Run the program again.")

    __getattribute__ = __eq__ = __ne__ = __lt__ = __gt__ = __le__ = __ge__ = __hash__ = _refuse
    __bool__ = __str__ = __repr__ = __format__ = __float__ = __int__ = __call__ = _refuse
    __len__ = __iter__ = __getitem__ = __contains__ = __add__ = __radd__ = _refuse


class Loss(NamedTuple):
    """A value that could not be rebuilt. If `has_its_data`, only its class is missing."""

    type_name: str
    has_its_data: bool


class StandIn(Record):
    """The saved fields of an object that could not be rebuilt.

    It would never equal the real object, so a comparison raises and does not quietly fail. So does
    asking for a property or a method that the real object may have had.
    """

    _loss: Loss
    _kind: type | None = None  # The real class, if it is imported.

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """`isinstance` goes by this."""
        return self._kind or StandIn

    def __getattr__(self, name: str) -> Any:
        try:
            return super().__getattr__(name)
        except AttributeError:
            if name.startswith("_") or (self._kind and not hasattr(self._kind, name)):
                raise
        raise NotSaved(
            f"It reads {name} of a {self._loss.type_name}, which a run file does not keep. "
            "Run the program again."
        )

    def __eq__(self, other: object) -> bool:
        if isinstance(other, StandIn) and self._loss == other._loss and self._loss.has_its_data:
            return dict(self) == dict(other)
        if other is None:
            return False
        raise InputError(f"A saved {self._loss.type_name} cannot be rebuilt, so nor compared.")

    def __ne__(self, other: object) -> bool:
        return not self == other


def note_of(value: Any, within: tuple[int, ...] = ()) -> Note | None:
    """What must be saved beside the JSON of `value` to rebuild it. None if nothing is needed."""
    kind: type = type(value)
    if kind in _KEPT or (kind is float and math.isfinite(value)):
        return None
    # Most rows hold only records of text and whole numbers, so this keeps saving quick.
    if kind in _RECORDS and _is_flat(value):
        return None
    if id(value) in within or len(within) >= MAX_DEPTH:
        return {"type": _name_of(kind), "lost": True}
    try:
        note, contents = _take_apart(value, kind)
    except Exception:  # A user's object may raise from any method.
        return {"type": _name_of(kind), "lost": True}
    parts = {}
    for key, item in contents.items() if isinstance(contents, dict) else enumerate(contents):
        if type(item) not in _KEPT and (part := note_of(item, (*within, id(value)))):
            parts[str(key)] = part
    if parts:
        note["parts"] = parts
    return note or None


def _is_flat(record: dict[Any, Any]) -> bool:
    for key, item in record.items():
        if type(key) is not str or type(item) not in _KEPT:
            return False
    return True


def _take_apart(value: Any, kind: type) -> tuple[Note, Any]:
    """The note without its `parts`, and the list or dict of the values inside."""
    if kind is list or (kind in _RECORDS and all(type(key) is str for key in value)):
        return {}, value
    name = _name_of(kind)
    if is_reasoning(value):
        return {"type": name}, ()
    if kind is tuple:
        return {"type": name}, value
    if name in _DSPY_RECORDS:
        return {"type": name}, value._store
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biufU":
        return {"type": name, "dtype": value.dtype.str}, value.tolist() if value.ndim else ()
    contents = _own_contents(value, kind)
    if contents is not None:
        return {"type": name, "value": jsonable(contents)}, contents
    fields = dict(fields_of(value) or {})
    if _is_only_its_fields(value, fields):
        return {"type": name}, fields
    return {"type": name, "lost": True}, ()


def _own_contents(value: Any, kind: type) -> Any:
    """The contents of a value whose plain JSON is ambiguous or incomplete, or else None."""
    if kind in _MAPPINGS:
        return [[key, item] for key, item in value.items()]
    if kind in _COLLECTIONS:
        return list(value)
    if kind in _READ_FROM_TEXT or kind in _PATHS:
        return [str(value)]
    if kind is bytes:
        return [value.hex()]
    if kind is datetime.timedelta:
        return [value.days, value.seconds, value.microseconds]
    if isinstance(value, datetime.date | datetime.time):
        return [value.isoformat()]
    if isinstance(value, enum.Enum):
        return [value.value]
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    return None


def _is_only_its_fields(value: Any, fields: dict[str, Any]) -> bool:
    if dataclasses.is_dataclass(value):
        return getattr(value, "__dict__", {}).keys() <= fields.keys()
    return hasattr(type(value), "model_construct") and not value.__pydantic_private__


def with_masks(note: Note | None, plain: Any, masked: Any) -> Note | None:
    """The note of a value whose JSON is `plain`, once it is to be saved as `masked`."""
    if plain == masked:
        return note
    note = note or {}
    if isinstance(masked, list):
        plain, masked = dict(enumerate(plain)), dict(enumerate(masked))
    # A note's own `value` would hold the secret a second time, so it goes too.
    if (
        not isinstance(masked, dict)
        or plain.keys() != masked.keys()
        or {"value", "dtype"} & {*note}
    ):
        return {"masked": True}
    parts = dict(note.get("parts", {}))
    for key in plain:
        if part := with_masks(parts.get(str(key)), plain[key], masked[key]):
            parts[str(key)] = part
    return note | {"parts": parts}


def is_whole(note: Note | None) -> bool:
    """Whether the JSON and this note together say all that there is to say of a value."""
    if not note:
        return True
    if {"lost", "masked", "unsure"} & note.keys():
        return False
    return all(map(is_whole, note.get("parts", {}).values()))


def is_masked(note: Note | None) -> bool:
    return bool(note and ("masked" in note or any(map(is_masked, note.get("parts", {}).values()))))


class Rebuilder:
    """Turns JSON and its note back into a value, and lists in `losses` what it could not.

    A secret, or a value of which only a description was saved, becomes Unavailable. If `is_strict`,
    so does any value that would come back as another type.
    """

    def __init__(self, is_strict: bool = False) -> None:
        self._is_strict = is_strict
        self.losses: list[Loss] = []

    def rebuild(self, saved: Any, note: Note | None) -> Any:
        if not note:
            return saved
        if note.get("masked"):
            return self.absent(saved, "a masked secret")
        if note.get("unsure") and self._is_strict:
            return Unavailable("the type of a list or a dict")
        name, contents = note.get("type", "builtins:object"), note.get("value", saved)
        try:
            contents = self._with_parts_rebuilt(contents, note.get("parts", {}))
            if "type" not in note:
                return contents
            if not note.get("lost"):
                return _build(name, contents, note.get("dtype"))
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, NotSaved):
            pass  # The class is not imported, or it has changed since the run was saved.
        loss = Loss(name.removeprefix("builtins:").replace(":", "."), not holds_a_repr(saved))
        self.losses.append(loss)
        if self._is_strict or (isinstance(saved, dict) and "$repr" in saved):
            return self.absent(saved, f"a {loss.type_name}")
        if not isinstance(saved, dict):
            return saved
        stand_in = StandIn(contents if isinstance(contents, dict) else saved)
        stand_in._loss = loss
        with suppress(KeyError, TypeError):
            kind = _find_class(name)
            stand_in._kind = kind if isinstance(kind, type) else None
        return stand_in

    def absent(self, saved: Any, what: str) -> Any:
        return Unavailable(what)

    def _with_parts_rebuilt(self, contents: Any, parts: dict[str, Note]) -> Any:
        if not parts:
            return contents
        if isinstance(contents, list):
            return [self.rebuild(item, parts.get(str(at))) for at, item in enumerate(contents)]
        fields = {key: self.rebuild(item, parts.get(key)) for key, item in contents.items()}
        return type(contents)(fields)


def _build(name: str, contents: Any, dtype: str | None) -> Any:
    if dtype is not None:
        array = np.array(contents, dtype)
        return array if name == "numpy:ndarray" else array[()]
    if name in (*_DSPY_RECORDS, _DSPY_REASONING) and name.partition(":")[0] not in sys.modules:
        return contents  # Our records and texts read as DSPy's do, and no metric has its classes.
    kind = _find_class(name)
    if name == _DSPY_REASONING:
        return kind(content=contents)
    if kind in _RECORDS:
        return dict(contents)
    if kind in _MAPPINGS:
        return kind(dict(contents))
    if kind in _COLLECTIONS:
        return kind(contents)
    if kind in (*_READ_FROM_TEXT, *_PATHS, datetime.timedelta) or issubclass(kind, enum.Enum):
        return kind(*contents)
    if kind is bytes:
        return bytes.fromhex(*contents)
    if issubclass(kind, datetime.date | datetime.time):
        return kind.fromisoformat(*contents)
    if name in _DSPY_RECORDS:
        return kind(**contents)
    return _build_record(kind, contents)


def _build_record(kind: Any, fields: dict[str, Any]) -> Any:
    if issubclass(kind, tuple) and list(kind._fields) == list(fields):
        return tuple.__new__(kind, fields.values())
    if hasattr(kind, "model_construct") and kind.model_fields.keys() <= fields.keys():
        return kind.model_construct(**fields)
    if {field.name for field in dataclasses.fields(kind)} != fields.keys():
        raise TypeError("The class has other fields now.")
    record = object.__new__(kind)
    for name, value in fields.items():
        object.__setattr__(record, name, value)
    return record


@functools.lru_cache(maxsize=256)
def _name_of(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


def _find_class(name: str) -> Any:
    """The class of this name among the modules that are imported. Raises KeyError if none is."""
    module, _, path = name.partition(":")
    found = sys.modules[module]
    for part in path.split("."):
        found = vars(found)[part]
    return found
