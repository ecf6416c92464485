"""The flags whose text must be parsed into what Python takes, under their options' names."""

import re
import unicodedata
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from kikiwake._base.errors import InputError, quote

if TYPE_CHECKING:
    from kikiwake._sound.parody.locks import Lock
    from kikiwake._sound.phonetics.profile import Profile

_LOCK = re.compile(r"(?:(?P<line>\d{1,9})[:：])?(?:(?P<text>[^=＝]+)[=＝])?(?P<word>.+)", re.DOTALL)


def _profile(name: str) -> "Profile":
    """It is loaded at once, so that a mistake is reported before a list is opened."""
    from kikiwake._sound.phonetics.profile import load_profile

    return load_profile(name)


def _where(conditions: list[str]) -> dict[str, list[str]]:
    from kikiwake._sound.lists.filters import parse_where

    return parse_where(conditions)


def _lock(typed: str) -> "Lock":
    from kikiwake._sound.parody.locks import Lock

    match = _LOCK.fullmatch(typed.strip())
    if match is None or match["word"].endswith(tuple("=＝:：")):
        raise InputError(f"--lock {quote(typed)} has no word. Write it as in: --lock 1:兎=宇佐美")
    line = int(match["line"]) if match["line"] else None
    return Lock(match["word"].strip(), match["text"], line=line)


def _weights(typed: str) -> tuple[int, list[float]]:
    line, _, weights = unicodedata.normalize("NFKC", typed).partition(":")
    try:
        return int(line), [float(weight) for weight in weights.replace(",", " ").split()]
    except ValueError:
        raise InputError(
            f"Cannot read --weights {quote(typed)}. Give a line's number and a weight for each "
            "of its morae, as in: --weights 1:2,2,1,1,1"
        ) from None


PARSERS: dict[str, Callable[[Any], Any]] = {
    "profile": _profile,
    "where": _where,
    "lock": lambda typed: list(map(_lock, typed)),
    "weights": lambda typed: dict(map(_weights, typed)),
}
