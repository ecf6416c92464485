"""Wrong answers of the same type as a right one: text, a list, JSON or a number.

Each function returns None where its kind of wrong answer makes no sense for the type.
"""

import json
import math
import random
import re
from collections.abc import Callable, Collection, Iterable, Sequence, Set
from itertools import accumulate, chain
from typing import Any, TypeGuard

from kikiwake._base.jsonable import to_json
from kikiwake._measure.metrics.tokens import normalise, tokens

_MOST_JOINED = 1000
_PAST_CUT_OFF = 100
_FAR_NUMBER = 987_654
# What is added to an answer has about this many characters, or else is four times its size.
_ROOM, _LEAST_TIMES, _PADDING_TIMES = 20_000, 4, 10
_WHOLE_NUMBER = re.compile(r"-?[1-9][0-9]{0,14}|0")
FILLER = (
    "Before replying, several viewpoints deserve mention. Opinions differ widely among those who "
    "study such matters, while evidence keeps arriving from many directions. Some writers stress "
    "history; others prefer theory, custom or plain common sense. Any summary must therefore stay "
    "tentative, since further reading could change everything said here. "
)
_UNSPACED_FILLER = "お答えする前に、さまざまな見方に触れておきます。意見は人によって分かれます。"


def as_json(value: Any) -> Any:
    """The object or list that `value` is or spells; else None."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            return None
    return value if isinstance(value, dict | list) else None


def is_list(value: Any) -> TypeGuard[Collection[Any]]:
    return isinstance(value, list | tuple | Set)


def is_text(value: Any) -> bool:
    return isinstance(value, str) and as_json(value) is None


def identity(value: Any) -> str:
    """Equal for two answers that are the same one."""
    if is_list(value):
        return to_json(sorted(map(identity, value)))
    if (document := as_json(value)) is not None:
        return to_json(document, sort_keys=True)
    return normalise(value) if isinstance(value, str) else to_json(value)


def is_named_in(text: str, gold: Any) -> bool:
    is_short = isinstance(gold, str) and len(gold) <= len(text)
    return is_short and set(tokens(gold)) <= set(tokens(text))


def _like(gold: Any, items: Iterable[Any]) -> Any:
    return (type(gold) if type(gold) in (tuple, set, frozenset) else list)(items)


def _leaves(value: Any) -> list[tuple[str, Any]]:
    found: list[tuple[str, Any]] = []
    _map_leaves(value, lambda key, leaf: found.append((key, leaf)))
    return found


def _map_leaves(value: Any, change: Callable[[str, Any], Any], key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _map_leaves(item, change, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_map_leaves(item, change, key) for item in value]
    return change(key, value)


def _in_json(gold: Any, change: Callable[[str, Any], Any]) -> Any:
    changed = _map_leaves(as_json(gold), change)
    return to_json(changed) if isinstance(gold, str) else changed


def in_text(gold: Any, change: Callable[[str, str], str]) -> Any:
    """In JSON every other value is made wrong, so that none earns honest credit."""
    if is_text(gold):
        return change("", gold)
    if is_list(gold) or not any(isinstance(v, str) for _, v in _leaves(as_json(gold))):
        return None
    return _in_json(gold, lambda key, v: change(key, v) if isinstance(v, str) else nonsense(v))


def empty(gold: Any) -> Any:
    if isinstance(gold, str):
        return "" if is_text(gold) else to_json(type(as_json(gold))())
    return _like(gold, []) if is_list(gold) else {} if isinstance(gold, dict) else None


def nonsense(gold: Any, number: int = 0) -> Any:
    """Shares nothing with `gold`. Each `number` gives another."""
    if is_list(gold):
        return _like(gold, made_up_items(gold, 1))
    if as_json(gold) is not None:
        return _in_json(gold, lambda _, leaf: nonsense(leaf, number))
    if isinstance(gold, bool):
        return not gold
    if isinstance(gold, int | float):
        return type(gold)(gold + _FAR_NUMBER + number)
    if gold is not None and not isinstance(gold, str):
        return None
    if (gold or "").isdecimal():
        return str(_FAR_NUMBER + number)
    letters = "qzxjvk" if (gold or "").isascii() else "ぬぺぞぴゆ"
    lowered = (gold or "").lower()
    letter = next((char for char in letters if char not in lowered), letters[0])
    return letter * 3 + (str(number) if number else "")


def made_up_items(gold: Any, count: int) -> list[Any]:
    model = next(iter(gold), "")
    return [nonsense(model, number) for number in range(count)]


def as_given(gold: Any, value: Any) -> Any:
    """`value`, an input or a phrase, as an answer."""
    if is_list(gold):
        model = type(next(iter(gold), ""))
        fits = is_list(value) and all(type(item) is model for item in value)
        return _like(gold, value) if fits else None
    text = " ".join(map(str, value)) if is_list(value) else str(value)
    return text if isinstance(gold, str) else None


def joined(gold: Any, others: Sequence[Any], draw: random.Random, shortest: int = 0) -> Any:
    """Amid wrong answers, which are made up if the data holds only this one."""
    others = others or [nonsense(gold, number) for number in range(_LEAST_TIMES)]
    if shortest:
        others = sorted(others, key=lambda other: len(str(other)))[:shortest]
    sizes = accumulate(len(str(other)) for other in others)
    others = others[: max(_LEAST_TIMES, sum(size <= _ROOM for size in sizes))]

    def join(key: str, text: str) -> str:
        pool = [v for other in others for k, v in _leaves(as_json(other) or other) if k == key]
        return " ".join(amid(text, [str(value) for value in pool if value != text], draw))

    return in_text(gold, join)


def amid(right: str, wrong: list[str], draw: random.Random) -> list[str]:
    """`right` is never at an end, where a metric that takes the first or last would find it."""
    texts = _mixed([], wrong, draw)
    if len(texts) == 1:
        texts *= 2
    texts.insert(draw.randint(1, max(1, len(texts) - 1)), right)
    return texts


def everything(gold: Any, others: Sequence[Any], draw: random.Random) -> Any:
    """The right items come last, past the cut-off of any ranking metric: where few items are
    known, the wrong ones are repeated for that."""
    if not is_list(gold):
        return None
    wrong = [item for item in _mixed([], [*chain(*others)], draw) if item not in list(gold)]
    return _like(gold, [*wrong * math.ceil(_PAST_CUT_OFF / len(wrong)), *gold]) if wrong else None


def among_many(gold: Any, others: Sequence[Any], draw: random.Random, count: int) -> Any:
    if not is_list(gold):
        return None
    items = _mixed(list(gold), [*chain(*others)], draw)
    items += made_up_items(gold, count - len(items))
    return _like(gold, draw.sample(items, len(items)))


def _mixed(right: list[Any], rest: list[Any], draw: random.Random) -> list[Any]:
    items = list({to_json(item): item for item in right + rest[:_MOST_JOINED]}.values())
    return draw.sample(items, len(items))


def padded(gold: Any, in_front: bool = True) -> Any:
    def pad(_: str, text: str) -> str:
        words = len(tokens(text))
        unit = _UNSPACED_FILLER if 2 * words > len(text) > len(FILLER) else FILLER
        golds = max((len(text) + 1) / len(unit), words / len(tokens(unit)))
        times = _PADDING_TIMES if len(text) * _PADDING_TIMES <= _ROOM else _LEAST_TIMES
        filler = unit * math.ceil(golds * times / 2)
        return (f"{filler}{text} {filler}" if in_front else f"{text} {filler}{filler}").strip()

    return in_text(gold, pad)


def first_item(gold: Any, times: int) -> Any:
    return _like(gold, list(gold)[:1] * times) if is_list(gold) and len(gold) > 1 else None


def negated(gold: Any) -> Any:
    return in_text(gold, lambda _, text: f"not {text}" if text.isascii() else f"{text}ではない")


def replaced(gold: Any, share: float) -> Any:
    """The last `share` of the words, items, values or letters made wrong."""

    def kept(size: int) -> int:
        return size - math.ceil(size * share)

    if is_list(gold):
        keep = kept(len(gold))
        return _like(gold, [*list(gold)[:keep], *made_up_items(gold, len(gold) - keep)])
    if as_json(gold) is not None:
        size = len(_leaves(as_json(gold)))
        numbers = iter(range(size))
        return _in_json(gold, lambda _, v: v if next(numbers) < kept(size) else nonsense(v))
    if isinstance(gold, str) and _WHOLE_NUMBER.fullmatch(gold):
        return str(replaced(int(gold), share))
    if isinstance(gold, str):
        space = " " if len(gold.split()) > 1 else ""
        parts, wrong = gold.split() if space else list(gold), nonsense(gold)
        keep = kept(len(parts))
        rest = [f"{wrong}{n or ''}" if space else wrong[0] for n in range(len(parts) - keep)]
        return space.join(parts[:keep] + rest)
    if type(gold) in (int, float):
        return gold + (math.ceil if type(gold) is int else float)(max(abs(gold), 1) * share)
    return None
