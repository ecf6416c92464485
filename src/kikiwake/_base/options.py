"""Options that are declared once, as the fields of a frozen dataclass.

    versions: Annotated[int, Option("How many to give.", least=1, most=100)] = 1

The keywords of a method (`keywords.py`), the flags of a command and the parameters of a route are
all made from such fields. `--help` reads them, so their modules must import nothing slow.
"""

import dataclasses
import functools
import math
import numbers
from typing import Any, Literal, NamedTuple, get_args, get_origin

from kikiwake._base.errors import InputError, quote


class Option(NamedTuple):
    """What is declared of an option besides its name, its type and its default."""

    help: str
    metavar: str | None = None  # What --help calls the value, if not N, NUMBER, NAME or FILE.
    least: float | None = None
    most: float | None = None
    flag: str | None = None  # The flag, if it is not the option's name.
    flag_type: Any = None  # What is typed on the command line, if it is not what Python takes.
    python_only: bool = False


class Declared(NamedTuple):
    """An option in full. `types` are the members of its union, or its one type."""

    name: str
    annotation: Any
    types: tuple[Any, ...]
    default: Any
    option: Option


def declare(name: str, annotated: Any, default: Any) -> Declared:
    annotation, option = get_args(annotated)
    is_union = type(None) in get_args(annotation)
    types = get_args(annotation) if is_union else (annotation,)
    return Declared(name, annotation, types, default, option)


@functools.cache
def declared_in(kind: type) -> list[Declared]:
    return [declare(field.name, field.type, field.default) for field in dataclasses.fields(kind)]


class Options:
    """The base of a dataclass of options. It refuses a value outside the declared limits."""

    def __post_init__(self) -> None:
        kind: type = type(self)
        for declared in declared_in(kind):
            value = getattr(self, declared.name)
            if value is not declared.default:
                _check(declared, value)


def _check(declared: Declared, value: Any) -> None:
    name, _, types, _, option = declared
    if value is None and type(None) in types:
        return
    if option.least is not None:
        _check_number(name, value, int in types, option.least, option.most)
    elif get_origin(types[0]) is Literal and value not in get_args(types[0]):
        raise InputError(f"Unknown {name} {quote(value)}. Use {', '.join(get_args(types[0]))}.")


def _check_number(name: str, value: Any, is_whole: bool, least: float, most: float | None) -> None:
    kinds = (int, numbers.Integral) if is_whole else (float, int, numbers.Real)
    is_number = isinstance(value, kinds) and not isinstance(value, bool)
    if is_number and least <= value <= (math.inf if most is None else most):
        return
    number = "a whole number" if is_whole else "a number"
    limits = f"of at least {least}" if most is None else f"from {least} to {most}"
    raise InputError(f"{name} must be {number} {limits}, not {quote(value)}.")
