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
    """One line in place of a traceback: the error, and where it arose unless that was here."""
    if isinstance(error, KikiwakeError):
        return mask_in_error(str(error), error, beside)
    text = f"{type(error).__name__}: {error}".removesuffix(": ")
    *_, (frame, line) = [(None, 0), *traceback.walk_tb(error.__traceback__)]
    if frame is not None and not frame.f_code.co_filename.startswith((_OUR_FOLDER, "<")):
        text += f" ({Path(frame.f_code.co_filename).name}, line {line})"
    return mask_in_error(text, error, beside)


def mask_in_error(text: str, error: BaseException, beside: Any) -> str:
    """The text without any secret that `beside` names, or a variable of the code that raised."""
    variables = [
        {name: value for name, value in frame.f_locals.items() if type(value) is str}
        for frame, _ in traceback.walk_tb(error.__traceback__)
    ]
    return str(masked(text, beside=[beside, *variables]))


def name_of(function: object) -> str:
    inner = getattr(function, "func", None)  # Of a functools.partial.
    name = getattr(function, "__name__", None) or getattr(inner, "__name__", None)
    return name if isinstance(name, str) else type(function).__name__
