"""The columns of a list that the page offers as filters."""

import re

from kikiwake._sound.index import Index, column_values
from kikiwake._sound.lists.filters import value_key
from kikiwake._sound.lists.store import each_text

_MOST_VALUES_OFFERED = 100
_NUMBER = re.compile(r"([0-9]{1,18})")


def filters_of(index: Index) -> dict[str, list[str]]:
    """The columns that sort the entries into a few groups, each with its values in order.

    Spellings that a filter does not tell apart are one value, and a blank is one too.
    """
    most, filters = min(_MOST_VALUES_OFFERED, len(index) - 1), {}
    for name, values in column_values(index).items():
        spellings: dict[str, str] = {}
        for value in each_text(values):
            spellings.setdefault(value_key(value), value.strip())
            if len(spellings) > most:
                break
        if 1 < len(spellings) <= most and "=" not in name:
            filters[name] = [spellings[key] for key in sorted(spellings, key=_in_order)]
    return filters


def _in_order(key: str) -> list[str | int]:
    """Numbers go by their size, so that 2号線 comes before 10号線."""
    return [int(part) if at % 2 else part for at, part in enumerate(_NUMBER.split(key))]
