"""What kikiwake raises and warns with."""

import math
import numbers
import reprlib
import warnings
from collections.abc import Sequence
from itertools import islice
from typing import Any, TypeVar

from kikiwake._base.masking import masked

_Error = TypeVar("_Error", bound=Exception)


class KikiwakeError(Exception):
    """Base of every error that kikiwake raises on purpose."""


class InputError(KikiwakeError, ValueError):
    """An argument, a file or a ranker's output is wrong; the message names the cause."""


class UnreadableError(InputError):
    """A text has no Japanese reading, or one that is too long."""


class MissingExtraError(KikiwakeError, ImportError):
    """An optional dependency is not installed."""

    @classmethod
    def of(cls, feature: str, extra: str) -> "MissingExtraError":
        return cls(
            f"{feature} needs the extra '{extra}'. "
            f'In the kikiwake checkout, run: pip install ".[{extra}]"'
        )


class HaltError(KikiwakeError):
    """No later row could succeed either, so a run stops at once and keeps what is done."""


class BudgetError(HaltError):
    """The dollars allowed by `max_cost` are spent, so no new LLM call is made."""


class LLMSetupError(HaltError):
    """No LLM call can succeed, because the key, the model, the quota or a setting is wrong.

    It stops a whole run, and its message says what to change.
    """


class LLMError(KikiwakeError):
    """One LLM request failed, and retrying did not or could not help.

    In a run, it fails only the row or query that made the request.
    """


class RunError(KikiwakeError):
    """A run could not finish, or scored nothing. `run` holds the rows that were done."""

    def __init__(self, message: str, run: Any = None) -> None:
        super().__init__(message)
        self.run = run


class KikiwakeWarning(UserWarning):
    """Work went on, but part of the input was skipped or looks wrong."""


def with_code(error: _Error, code: str, **details: object) -> _Error:
    """Name an error's kind and its particulars, so that the page can word it in any language."""
    vars(error)["_code"] = (code, details)
    return error


def code_of(error: Exception) -> tuple[str, dict[str, object]]:
    code, details = vars(error).get("_code", ("bad_input", {}))
    return code, details


def warn(message: str) -> None:
    warnings.warn(message, KikiwakeWarning, stacklevel=3)


def quote(value: object) -> str:
    """A user's value as it goes into a message: escaped, and cut short."""
    if isinstance(value, str) and len(value) > reprlib.aRepr.maxstring - 2:
        value = masked(value)  # Once it is cut, a secret in it can no longer be recognised.
    return reprlib.repr(value)


def first_few(descriptions: Sequence[str], shown: int = 3) -> str:
    listed = ", ".join(islice(descriptions, shown))
    hidden = len(descriptions) - shown
    return f"{listed} and {hidden:,} more" if hidden > 0 else listed


def require_share(name: str, value: float) -> None:
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise InputError(f"{name} must be a number from 0 to 1, not {quote(value)}.")


def require_within(name: str, value: float, most: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not 0 <= value <= most:
        limits = "of 0 or more" if most == math.inf else f"from 0 to {most}"
        raise InputError(f"{name} must be a number {limits}, not {quote(value)}.")


def require_positive(name: str, value: int) -> None:
    if isinstance(value, bool) or not hasattr(value, "__index__") or value < 1:
        raise InputError(f"{name} must be a whole number of at least 1, not {quote(value)}.")
