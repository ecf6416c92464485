"""What a ranking function takes and returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass
class RankingFunctionOutput:
    """What a ranker may return in place of plain lists, when it has more to report.

    `ranked_wordlists` has each query's words, best first. `result_metadata` has a dict for each
    query, and `metrics_metadata` has one for the whole call, such as an LLM's tokens and cost.
    """

    ranked_wordlists: list[list[str]]
    result_metadata: list[dict[str, Any]] | None = None
    metrics_metadata: dict[str, Any] | None = None


RankingFunc = Callable[[list[str], list[list[str]]], list[list[str]] | RankingFunctionOutput]
