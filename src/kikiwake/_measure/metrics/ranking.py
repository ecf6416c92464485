"""Metrics of a ranked list against a set of right answers."""

import functools
import math
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from typing import Any

from kikiwake._base.errors import InputError, quote, require_positive
from kikiwake._measure.metrics.citations import as_ids, gold_id_sets
from kikiwake._measure.metrics.metric import Comparison
from kikiwake._measure.score import Score

_Measure = Callable[[list[int], int], float]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class RankingMetric(Comparison):
    """Scores the ranked list in the prediction's `doc_ids` against the example's `gold_doc_ids`.

    `mrr` is 1 divided by the rank of the first right id, or 0 if none is ranked. `recall_at` and
    `ndcg_at` make the other metrics of this kind. `.using(gold=..., pred=...)` reads other fields.
    A duplicate wastes a rank, and a gold that is a list of lists allows any of those sets.
    """

    gold: str = "gold_doc_ids"
    pred: str = "doc_ids"


def ranks_of_answers(answers: Iterable[str], ranking: list[str]) -> dict[str, int | None]:
    """Where each right answer first stands, counting from 1; None if it is absent."""
    ranks: dict[str, int | None] = dict.fromkeys(answers)
    missing = set(ranks)
    for rank, item in enumerate(ranking, start=1):
        if item in missing:
            ranks[item] = rank
            missing.remove(item)
            if not missing:
                break
    return ranks


def _score(measure: _Measure, gold: Any, ranking: Any) -> Score:
    if isinstance(ranking, Set) or (isinstance(ranking, str) and ranking):
        raise InputError(f"A ranking must be a list, not {quote(ranking)}.")
    ids, scores = as_ids(ranking, "ranking"), []
    for answers in gold_id_sets(gold):
        ranks = ranks_of_answers(answers, ids)
        places = (f"{item} is {f'at rank {n}' if n else 'not ranked'}" for item, n in ranks.items())
        found = [rank for rank in ranks.values() if rank]
        scores.append(Score(measure(found, len(ranks)), f"Right answers: {'; '.join(places)}."))
    return max(scores)


def _recall(k: int, found: list[int], answers: int) -> float:
    return sum(rank <= k for rank in found) / answers


def _ndcg(k: int, found: list[int], answers: int) -> float:
    def gain(ranks: Iterable[int]) -> float:
        return math.fsum(1 / math.log2(rank + 1) for rank in ranks if rank <= k)

    return gain(found) / gain(range(1, answers + 1))


def _reciprocal_rank(found: list[int], answers: int) -> float:
    return 1 / min(found) if found else 0.0


def _ranking_metric(name: str, measure: _Measure) -> RankingMetric:
    return RankingMetric(name=name, compare=functools.partial(_score, measure))


def recall_at(k: int) -> RankingMetric:
    """A metric: the share of the example's `gold_doc_ids` that are among the first `k` of the
    prediction's `doc_ids`. `.using(gold=..., pred=...)` reads other fields."""
    require_positive("k", k)
    return _ranking_metric(f"recall@{k}", functools.partial(_recall, k))


def ndcg_at(k: int) -> RankingMetric:
    """A metric: the normalised discounted cumulative gain (nDCG) of the first `k` of the
    prediction's `doc_ids`, where each of the example's `gold_doc_ids` is worth 1."""
    require_positive("k", k)
    return _ranking_metric(f"ndcg@{k}", functools.partial(_ndcg, k))


mrr = _ranking_metric("mrr", _reciprocal_rank)
