"""The rankers that `kikiwake bench` knows by name."""

import functools
from typing import Any, NamedTuple

from kikiwake._errors import InputError, quote
from kikiwake._rankers import edit_distance
from kikiwake._rankers.kanasim import rank_by_kanasim
from kikiwake._rankers.sound import rank_by_sound
from kikiwake._records.results import RankingFunc
from kikiwake._user_code import describe, import_callable


class Contender(NamedTuple):
    name: str
    rank: RankingFunc
    parameters: dict[str, Any]


# 0.8 is the setting of upstream's leaderboard; the functions themselves default to 0.5.
BUILT_IN: dict[str, tuple[RankingFunc, dict[str, Any]]] = {
    "sound": (rank_by_sound, {"profile": "parody"}),
    "kanasim": (rank_by_kanasim, {"vowel_ratio": 0.8}),
    "vowel-consonant": (edit_distance.rank_by_vowel_consonant_editdistance, {"vowel_ratio": 0.8}),
    "phoneme": (edit_distance.rank_by_phoneme_editdistance, {}),
    "mora": (edit_distance.rank_by_mora_editdistance, {}),
}


def find_contender(name: str) -> Contender:
    if name in BUILT_IN:
        function, parameters = BUILT_IN[name]
        rank = functools.partial(function, **parameters)
        # Importing and compiling happen here, so that they do not count as ranking time.
        rank(["ア"], [["ア"]])
        return Contender(name, rank, parameters)
    if ":" not in name:
        raise InputError(
            f"Unknown ranker {quote(name)}. Use {', '.join(BUILT_IN)}, or module:function."
        )
    return Contender(name, functools.partial(_call_users, name, import_callable(name)), {})


def _call_users(name: str, rank: RankingFunc, *arguments: Any) -> Any:
    try:
        return rank(*arguments)
    except Exception as error:
        raise InputError(f"{name}(query_texts, wordlists) raised {describe(error)}") from error
