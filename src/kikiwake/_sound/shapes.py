"""Each result as JSON: which of its attributes are keys, in what order, and what they mean.

The command and the server write results with `as_json`. The API's schema is made from the same
table and the types of the attributes.
"""

from typing import Any

from kikiwake._sound.lists.entries import Entry, Hit
from kikiwake._sound.pairs import Pair
from kikiwake._sound.phonetics.alignment import Step

_WORD = {"word": "", "reading": ""}
_FIELDS = {"fields": "The word list's other columns."}

SHAPES: dict[type, dict[str, str]] = {
    Entry: _WORD | _FIELDS,
    Step: {
        "query": "The query's mora; null where the word adds one.",
        "word": "The word's mora; null where it drops one.",
        "cost": "",
        "grade": "By cost: 0, under 1.5, or more.",
    },
    Hit: {
        **_WORD,
        "distance": "The sum of the alignment's costs; 0 is the same sound.",
        "similarity": "From 0 to 1; 1 is the same sound.",
        "rarity_cost": "What familiarity adds to the distance, for the order.",
        "spellings": "Homophones, in the built-in lists.",
        **_FIELDS,
        "alignment": "",
    },
    Pair: {"first": "", "second": "", "similarity": ""},
}
_NESTED = {list, tuple, *SHAPES}


def as_json(result: Any) -> Any:
    """A result, or a list of them, in JSON's types."""
    if type(result) in (list, tuple):
        return [as_json(item) if type(item) in _NESTED else item for item in result]
    shaped = {}
    for key in SHAPES[type(result)]:
        value = getattr(result, key)
        shaped[key] = as_json(value) if type(value) in _NESTED else value
    return shaped
