"""A user's pairs of sound-alikes, given as Python objects."""

from collections.abc import Iterable, Mapping
from typing import Any

from kikiwake._base.errors import InputError, quote
from kikiwake._base.tables.table import Table
from kikiwake._sound.index import Index
from kikiwake._tasks.benchmark.datasets import PhoneticSearchDataset
from kikiwake._tasks.tuning.pair_file import PairSet, gather_pairs

Answers = str | Iterable[str]
Pairs = PhoneticSearchDataset | Mapping[str, Answers] | Iterable[tuple[str, Answers]]


def collect_pairs(pairs: Pairs, words: Index | None) -> PairSet:
    """The pairs and the list to search. A dataset brings its own list, unless `words` is given."""
    items: Iterable[Any]
    if isinstance(pairs, PhoneticSearchDataset):
        items = [(query.query, query.positive) for query in pairs.queries]
        words = words or Index(pairs.words)
    elif isinstance(pairs, Mapping):
        items = pairs.items()
    elif hasattr(pairs, "itertuples"):  # A pandas DataFrame.
        items = _frame_rows(pairs)
    else:
        items = pairs
    if words is None:
        raise InputError("Give the list to search, as tune(pairs, words).")
    rows = [_row(f"pair {number}", item) for number, item in enumerate(items, start=1)]
    numbers = list(range(1, len(rows) + 1))
    return gather_pairs(Table("the pairs given", rows=rows, lines=numbers, unit="pair"), words)


def _frame_rows(frame: Any) -> Iterable[Any]:
    if not {"query", "answer"} <= set(frame.columns):
        raise InputError(
            f'The DataFrame needs the columns "query" and "answer". It has {list(frame.columns)}.'
        )
    return zip(frame["query"], frame["answer"], strict=True)


def _row(place: str, item: object) -> list[Any]:
    if not isinstance(item, tuple | list) or len(item) != 2:
        raise InputError(f"Expected (query, answer) as {place}, not {quote(item)}.")
    query, given = item
    answers = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(text, str) for text in (query, *answers)):
        raise InputError(f"The query and the answers of {place} must be text, not {quote(item)}.")
    return [query.strip(), [answer.strip() for answer in answers]]
