"""Examples and predictions, and reading a field from anyone's."""

import contextlib
import json
import re
import traceback
from typing import Any, Self

from kikiwake._base.errors import InputError, quote
from kikiwake._base.fields import fields_of, is_keyed, name_key

# A prediction of one of these types has no fields: it is the answer itself.
BARE_VALUES = (str, bool, int, float, list, tuple, set, frozenset, type(None))
# Python does not name the field when None is used, or a text or a list is asked for a key.
UNNAMED_FIELD = "?"
_THINKING_TAG = re.compile(r"<(/?)think(?:ing)?>", re.IGNORECASE)


class MissingFieldError(InputError):
    """A record lacks a field. As in an AttributeError, `obj` is the one and `name` the other."""

    def __init__(self, message: str, obj: Any = None, name: str = "") -> None:
        super().__init__(message)
        self.obj, self.name = obj, name


class Record(dict[str, Any]):
    """A dict whose values are also attributes, found in any letter case."""

    __slots__ = ()

    def __missing__(self, name: str) -> Any:
        key = name_key(name)
        alike = [value for field, value in self.items() if name_key(field) == key]
        if len(alike) != 1:
            raise KeyError(name)
        return alike[0]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError:
            raise AttributeError(no_field(self, name, type(self).__name__)) from None

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_"):
            super().__setattr__(name, value)
        else:
            self[name] = value

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self.items())
        return f"{type(self).__name__}({fields})"

    def toDict(self) -> dict[str, Any]:
        """A plain dict, under the name that DSPy calls."""
        return dict(self)


class Prediction(Record):
    """What a program answered, as in `Prediction(answer="Lima")`.

    It is a dict whose values are also attributes. `Evaluate` makes one of any dict that a program
    returns.
    """

    __slots__ = ()


class Example(Record):
    """One row of a dataset, with a program's inputs and the right answers that metrics read.

    It is a dict whose values are also attributes:
    `Example(question="Capital of Peru?", answer="Lima").with_inputs("question")`.
    """

    _input_keys: tuple[str, ...] | None = None

    def with_inputs(self, *names: str) -> Self:
        """A copy in which `names` are the fields that a program is given."""
        for name in names:
            get_field(self, name, "example")
        marked = type(self)(self)
        marked._input_keys = names
        return marked

    def inputs(self) -> Self:
        """A copy with only the fields that `with_inputs` marked."""
        if self._input_keys is None:
            raise InputError('The example has no inputs. Mark them with .with_inputs("question").')
        return type(self)({name: self[name] for name in self._input_keys})

    def labels(self) -> Self:
        """A copy without the fields that `with_inputs` marked."""
        inputs = set(map(name_key, self.inputs()))
        return type(self)({k: value for k, value in self.items() if name_key(k) not in inputs})


def get_field(record: Any, name: str, role: str) -> Any:
    """A field of one of our records, or of a dict, a dataclass, a pydantic or a DSPy one."""
    try:
        return record[name] if is_keyed(record) else getattr(record, name)
    except (KeyError, AttributeError):
        raise MissingFieldError(no_field(record, name, role), record, name) from None


def find_field(record: Any, name: str, default: Any = None) -> Any:
    try:
        return get_field(record, name, "record")
    except MissingFieldError:
        return default


def has_field(record: Any, name: str) -> bool:
    return find_field(record, name, ...) is not ...


def get_answer(prediction: Any, name: str) -> Any:
    """A prediction's field, or the prediction itself where it is bare, without any thinking."""
    is_bare = isinstance(prediction, BARE_VALUES) and not hasattr(prediction, "_fields")
    answer = prediction if is_bare else get_field(prediction, name, "prediction")
    return without_thinking(answer) if isinstance(answer, str) else answer


def without_thinking(text: str) -> str:
    """The text outside `<think>` tags. Thinking that is never closed runs to the end."""
    if not _THINKING_TAG.search(text):
        return text
    with contextlib.suppress(ValueError, RecursionError):
        json.loads(text)
        return text  # A tag in JSON is part of a string.
    kept, *rest = _THINKING_TAG.split(text)
    pieces, is_open = [kept], False
    for slash, piece in zip(rest[::2], rest[1::2], strict=True):
        if slash and not is_open:
            pieces.clear()  # Some chat templates write the opening tag themselves.
        is_open = not slash
        if slash:
            pieces.append(piece)
    return "".join(pieces).strip()


def field_asked_of(prediction: Any, error: Exception) -> str | None:
    """The field, if `error` comes of asking this very prediction for one that it lacks."""
    if isinstance(error, AttributeError) and error.name and error.obj is None:
        # As in `pred.answer.lower()` or `pred.get("answer").lower()`, where there is no answer.
        fields = {} if prediction is None else fields_of(prediction)
        is_empty = fields is not None and (not fields or any(v is None for v in fields.values()))
        return UNNAMED_FIELD if is_empty else None
    if isinstance(error, AttributeError | MissingFieldError):
        return error.name if error.obj is prediction else None
    if isinstance(error, KeyError) and error.args:
        # A KeyError does not say whose key it was, but a record raises it from its own method.
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        return str(error.args[0]) if frame.f_locals.get("self", error) is prediction else None
    if isinstance(error, TypeError) and type(prediction) in BARE_VALUES:
        is_by_key = "not subscriptable" in str(error) or "indices must be" in str(error)
        return UNNAMED_FIELD if is_by_key else None
    return None


def no_field(record: Any, name: str, role: str) -> str:
    names = fields_of(record)
    has = f"its fields are {', '.join(map(str, names))}" if names else f"it is {quote(record)}"
    field = "such field" if name == UNNAMED_FIELD else f"field {name!r}"
    return f"The {role} has no {field}; {has}."
