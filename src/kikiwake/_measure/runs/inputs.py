"""Which of an example's fields a program is given, and how."""

import contextlib
import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from kikiwake._base.errors import InputError, quote
from kikiwake._base.fields import fields_of
from kikiwake._base.jsonable import MAX_DEPTH
from kikiwake._base.user_code import name_of
from kikiwake._measure.examples import Record, get_field, has_field

_ANY_ARGUMENTS = inspect.signature(lambda *arguments, **keywords: None)


class Arguments(NamedTuple):
    values: dict[str, Any]
    by_position: bool

    def passed_to(self, program: Callable[..., Any]) -> Any:
        # A program may append to its `messages`, which must not change the example.
        values = _with_containers_copied(self.values)
        return program(*values.values()) if self.by_position else program(**values)


def _with_containers_copied(value: Any, depth: int = 0) -> Any:
    if depth < MAX_DEPTH and type(value) is list:
        return [_with_containers_copied(item, depth + 1) for item in value]
    if depth < MAX_DEPTH and type(value) in (dict, Record):
        return type(value)({k: _with_containers_copied(v, depth + 1) for k, v in value.items()})
    return value


def entry_point(program: Any, prefer_async: bool = False) -> Callable[..., Any]:
    """What to call: the program, or the `acall` of a DSPy module that is to run as async."""
    if not callable(program):
        raise InputError(f"A program must be callable, not {quote(program)}.")
    kind = type(program)
    is_async = hasattr(kind, "aforward") and not hasattr(kind, "forward")
    if prefer_async and hasattr(kind, "named_predictors"):
        # A subclass that overrides only `forward` inherits an `aforward` that does something else.
        defining = (vars(base) for base in kind.__mro__ if {"forward", "aforward"} & {*vars(base)})
        is_async = "aforward" in next(defining, {})
    call: Callable[..., Any] = program.acall if is_async else program
    return call


def _signature(program: Any) -> inspect.Signature:
    if hasattr(program, "named_predictors"):
        # Through the class, since DSPy warns when `forward` is read from a module.
        forward = getattr(type(program), "forward", None) or type(program).aforward
        program = functools.partial(forward, program)
    try:
        return inspect.signature(program)
    except (TypeError, ValueError):
        return _ANY_ARGUMENTS


def parameter_names(program: Any) -> list[str]:
    parameters = _signature(program).parameters.values()
    names = [p.name for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    if not names and hasattr(program, "named_predictors") and program.predictors():
        return list(program.predictors()[0].signature.input_fields)
    return names


def prepare_arguments(
    program: Any, examples: Sequence[Any], inputs: Sequence[str] | None
) -> list[Arguments]:
    """The program's arguments for each example.

    They are the fields in `inputs`, or those marked on the example, or else the fields that share
    a name with one of the program's parameters.
    """
    parameters = parameter_names(program)
    goes_by_position = functools.cache(functools.partial(_goes_by_position, program))
    prepared: list[Arguments] = []
    for number, example in enumerate(examples, start=1):
        names = inputs or getattr(example, "_input_keys", None)
        if names is None:
            names = [name for name in parameters if has_field(example, name)]
            if not names:
                raise InputError(
                    f"Cannot tell what to give {name_of(program)}{_signature(program)} from "
                    f"example {number}, whose fields are {list(fields_of(example) or ())}. "
                    "Name the inputs with .with_inputs(...), inputs=[...] or --input."
                )
        values = {name: get_field(example, name, f"example {number}") for name in names}
        prepared.append(Arguments(values, goes_by_position(tuple(values))))
    return prepared


def _goes_by_position(program: Any, names: tuple[str, ...]) -> bool:
    signature = _signature(program)
    try:
        signature.bind(**dict.fromkeys(names))
    except TypeError as error:
        # With one input there is nothing to confuse, whatever the parameter is called.
        with contextlib.suppress(TypeError):
            if len(names) == 1 and signature.bind(None):
                return True
        raise InputError(
            f"{name_of(program)}{signature} cannot take the inputs {list(names)}: {error}."
        ) from None
    return False
