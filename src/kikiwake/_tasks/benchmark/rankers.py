"""The rankers that `kikiwake bench` knows by name."""

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from kikiwake._base.errors import HaltError, InputError, quote
from kikiwake._base.user_code import describe, import_callable
from kikiwake._measure.llm.client import Client
from kikiwake._tasks.rankers import edit_distance
from kikiwake._tasks.rankers.kanasim import rank_by_kanasim
from kikiwake._tasks.rankers.output import RankingFunc
from kikiwake._tasks.rankers.sound import rank_by_sound

if TYPE_CHECKING:
    from kikiwake._tasks.rankers.llm.reranker import Reranker


class Ranker(NamedTuple):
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


LLM_PREFIX = "llm:"
# These change how a reply is got, but not what it is. An api_base may hold a password.
_NOT_PARAMETERS = ("api_base", "timeout", "batch_size", "rerank_interval")


def find_reranker(model: str, options: Mapping[str, Any]) -> "Reranker":
    """As `rank_by_reasoning_llm` where an effort is given, and else as `rank_by_llm`."""
    from kikiwake._tasks.rankers.llm.functions import build_reranker

    return build_reranker(model, "reasoning_effort" in options, **options)


def find_ranker(name: str, options: Mapping[str, Any]) -> Ranker:
    if name.startswith(LLM_PREFIX):
        llm_options = {key: value for key, value in options.items() if key != "profile"}
        reranker = find_reranker(name.removeprefix(LLM_PREFIX), llm_options)
        Client(reranker.settings).check()
        shaping = {k: value for k, value in llm_options.items() if k not in _NOT_PARAMETERS}
        return Ranker(name, reranker, shaping | {"prompt": vars(reranker.asking.prompt)})
    if name in BUILT_IN:
        function, parameters = BUILT_IN[name]
        parameters = {key: options.get(key, value) for key, value in parameters.items()}
        rank = functools.partial(function, **parameters)
        # Importing and compiling happen here, so that they do not count as ranking time.
        rank(["ア"], [["ア"]])
        return Ranker(name, rank, parameters)
    if ":" not in name:
        raise InputError(
            f"Unknown ranker {quote(name)}. "
            f"Use {', '.join(BUILT_IN)}, llm:MODEL or module:function."
        )
    return Ranker(name, functools.partial(_call_users, name, import_callable(name)), {})


def _call_users(name: str, rank: RankingFunc, *arguments: Any) -> Any:
    try:
        return rank(*arguments)
    except HaltError:
        raise
    except Exception as error:
        raise InputError(f"{name}(query_texts, wordlists) raised {describe(error)}") from error
