"""Examples and predictions, and reading a field from anyone's."""

from collections.abc import Iterator, Mapping
from typing import Any, Self

from kikiwake._errors import InputError, quote


class _Fields(Mapping[str, Any]):
    """Named values, read as attributes or by key."""

    __slots__ = ("_values",)

    def __init__(self, base: Mapping[str, Any] | None = None, /, **fields: Any) -> None:
        self._values = {**base, **fields} if base else fields

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._values:
            raise AttributeError(f"{type(self).__name__} has no field {name!r}")
        return self._values[name]

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self._values.items())
        return f"{type(self).__name__}({fields})"


class Prediction(_Fields):
    """What a program answered."""

    __slots__ = ()


class Example(_Fields):
    """One row of a dataset: a program's inputs, and the labels that metrics read."""

    __slots__ = ("_input_keys",)

    def __init__(self, base: Mapping[str, Any] | None = None, /, **fields: Any) -> None:
        super().__init__(base, **fields)
        self._input_keys: tuple[str, ...] | None = None

    def with_inputs(self, *names: str) -> Self:
        """A copy in which `names` are the fields that a program is given."""
        for name in names:
            get_field(self, name, "example")
        marked = type(self)(self._values)
        marked._input_keys = names
        return marked


def get_field(record: Any, name: str, role: str) -> Any:
    """A field of one of our records, or of a dict, a dataclass, a pydantic or a DSPy one."""
    is_keyed = hasattr(record, "keys") and hasattr(record, "__getitem__")
    try:
        return record[name] if is_keyed else getattr(record, name)
    except (KeyError, AttributeError):
        names = record.keys() if is_keyed else getattr(record, "__dict__", ())
        has = f"its fields are {', '.join(map(str, names))}" if names else f"it is {quote(record)}"
        raise InputError(f"The {role} has no field {name!r}; {has}.") from None
