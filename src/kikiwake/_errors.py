"""What kikiwake raises and warns with."""

import reprlib
import warnings
from collections.abc import Sequence
from itertools import islice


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


class KikiwakeWarning(UserWarning):
    """Work went on, but part of the input was skipped or looks wrong."""


def warn(message: str) -> None:
    warnings.warn(message, KikiwakeWarning, stacklevel=3)


def quote(value: object) -> str:
    """A user's value as it goes into a message: escaped, and cut short."""
    return reprlib.repr(value)


def first_few(descriptions: Sequence[str], shown: int = 3) -> str:
    listed = ", ".join(islice(descriptions, shown))
    hidden = len(descriptions) - shown
    return f"{listed} and {hidden:,} more" if hidden > 0 else listed


def require_positive(name: str, value: int) -> None:
    if isinstance(value, bool) or not hasattr(value, "__index__") or value < 1:
        raise InputError(f"{name} must be a whole number of at least 1, not {quote(value)}.")
