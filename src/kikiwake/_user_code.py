"""Loading a user's function by name, and describing what it raised."""

import importlib
import operator
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from kikiwake._errors import InputError, quote

_OUR_FOLDER = str(Path(__file__).parent)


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


def describe(error: BaseException) -> str:
    """One line in place of a traceback: the error, and where it arose unless that was here."""
    description = f"{type(error).__name__}: {error}".removesuffix(": ")
    *_, (frame, line) = [(None, 0), *traceback.walk_tb(error.__traceback__)]
    if frame is None or frame.f_code.co_filename.startswith((_OUR_FOLDER, "<")):
        return description
    return f"{description} ({Path(frame.f_code.co_filename).name}, line {line})"
