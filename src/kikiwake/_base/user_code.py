"""Loading a user's function by name, and describing what it raised."""

import importlib
import operator
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from kikiwake._base.errors import InputError, KikiwakeError, quote
from kikiwake._base.masking import masked

_OUR_FOLDER = str(Path(__file__).parents[1])


def import_callable(reference: str) -> Callable[..., Any]:
    """`module:function`, with the module found as `python -m` would; or `path.py:function`."""
    source, _, name = reference.rpartition(":")
    if not source or not name:
        raise InputError(f"Expected module:function, not {quote(reference)}.")
    folder, module = Path.cwd(), source
    if source.endswith(".py"):
        folder, module = Path(source).absolute().parent, Path(source).stem
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    try:
        found: object = operator.attrgetter(name)(importlib.import_module(module))
    except Exception as error:
        raise InputError(f"Cannot load {reference}: {describe(error)}") from error
    if not callable(found):
        raise InputError(f"{reference} is {quote(found)}, which cannot be called.")
    return found


def import_program(reference: str) -> Callable[..., Any]:
    """As `import_callable`, but a class whose instances can be called is instantiated."""
    found = import_callable(reference)
    if not isinstance(found, type) or not any("__call__" in vars(kind) for kind in found.__mro__):
        return found
    try:
        program: Callable[..., Any] = found()
    except Exception as error:
        raise InputError(f"Cannot create {reference}(): {describe(error)}") from error
    return program


def describe(error: BaseException, beside: Any = None) -> str:
    """One line in place of a traceback: the error, and where it arose unless that was here.

    Secrets are masked, among them any that the value `beside` names.
    """
    if isinstance(error, KikiwakeError):
        return str(masked(str(error), beside))
    description: str = masked(f"{type(error).__name__}: {error}", beside).removesuffix(": ")
    *_, (frame, line) = [(None, 0), *traceback.walk_tb(error.__traceback__)]
    if frame is None or frame.f_code.co_filename.startswith((_OUR_FOLDER, "<")):
        return description
    return f"{description} ({Path(frame.f_code.co_filename).name}, line {line})"


def name_of(function: object) -> str:
    inner = getattr(function, "func", None)  # Of a functools.partial.
    name = getattr(function, "__name__", None) or getattr(inner, "__name__", None)
    return name if isinstance(name, str) else type(function).__name__
