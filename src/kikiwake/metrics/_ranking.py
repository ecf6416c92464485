"""Metrics of a ranked list against a set of right answers."""

import functools
import math
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from kikiwake._errors import InputError, quote, require_positive
from kikiwake._records.score import Score
from kikiwake.metrics._metric import Metric


def ranks_of_answers(gold: Any, ranking: Any) -> dict[Hashable, int | None]:
    """Where each right answer first stands, counting from 1; None if it is absent."""
    answers = [gold] if isinstance(gold, str | int) else list(gold)
    if not answers:
        raise InputError("The example has no right answer.")
    if isinstance(ranking, str) or not isinstance(ranking, Iterable):
        raise InputError(f"A ranking must be a list, not {quote(ranking)}.")
    ranks: dict[Hashable, int | None] = dict.fromkeys(answers)
    missing = set(ranks)
    for rank, item in enumerate(ranking, start=1):
        if item in missing:
            ranks[item] = rank
            missing.remove(item)
            if not missing:
                break
    return ranks


def _score(measure: Callable[[list[int], int], float], gold: Any, ranking: Any) -> Score:
    ranks = ranks_of_answers(gold, ranking)
    places = (f"{item} is {f'at rank {n}' if n else 'not ranked'}" for item, n in ranks.items())
    found = [rank for rank in ranks.values() if rank]
    return Score(measure(found, len(ranks)), f"Right answers: {'; '.join(places)}.")


def _recall(k: int, found: list[int], answers: int) -> float:
    return sum(rank <= k for rank in found) / answers


def _ndcg(k: int, found: list[int], answers: int) -> float:
    def gain(ranks: Iterable[int]) -> float:
        return math.fsum(1 / math.log2(rank + 1) for rank in ranks if rank <= k)

    return gain(found) / gain(range(1, answers + 1))


def _reciprocal_rank(found: list[int], answers: int) -> float:
    return 1 / min(found) if found else 0.0


def _ranking_metric(name: str, measure: Callable[[list[int], int], float]) -> Metric:
    return Metric(name, functools.partial(_score, measure), gold="gold_doc_ids", pred="doc_ids")


def recall_at(k: int) -> Metric:
    """The share of the right answers that are among the first `k`."""
    require_positive("k", k)
    return _ranking_metric(f"recall@{k}", functools.partial(_recall, k))


def ndcg_at(k: int) -> Metric:
    """Normalised discounted cumulative gain of the first `k`, each right answer worth 1."""
    require_positive("k", k)
    return _ranking_metric(f"ndcg@{k}", functools.partial(_ndcg, k))


mrr = _ranking_metric("mrr", _reciprocal_rank)
