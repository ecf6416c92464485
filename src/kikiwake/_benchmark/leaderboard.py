"""Measure several rankers on one dataset under one protocol."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from kikiwake._benchmark import loaders
from kikiwake._benchmark.contenders import BUILT_IN, Contender, find_contender
from kikiwake._benchmark.evaluate import measure
from kikiwake._benchmark.hard_negatives import add_hard_negatives
from kikiwake._errors import InputError, MissingExtraError
from kikiwake._evaluation.run import Run
from kikiwake._evaluation.statistics import Interval, difference_interval
from kikiwake._fitting.folds import FOLDS, SEEDS
from kikiwake._progress import track
from kikiwake._records.datasets import (
    DEFAULT_LLM_WORDLIST_SIZE,
    PhoneticSearchDataset,
    PhoneticSearchWordlistDataset,
)
from kikiwake.metrics._ranking import ranks_of_answers

# Recall@10 on the candidates protocol, from the leaderboard of the dataset's authors.
_PUBLISHED = {
    "gpt-5.4, medium effort, step-by-step prompt": 0.936,
    "gpt-4.5-preview": 0.583,
    "gpt-5.4": 0.573,
    "gpt-4o": 0.508,
    "gemini-2.0-flash": 0.496,
    "gpt-4o-mini": 0.444,
}


class Miss(NamedTuple):
    query: str
    answer: str
    ranks: list[int | None]  # One for each seed; None where the answer was not returned.
    first: str | None  # What the ranker put first.


@dataclass(frozen=True)
class Standing:
    name: str
    parameters: dict[str, Any]
    in_sample: bool | None  # None when the training data is not installed to compare with.
    run: Run
    seconds: float
    metadata: dict[str, Any]

    def recall_minus(self, other: "Standing") -> tuple[float, Interval]:
        """The mean difference over the same queries, with its paired interval."""
        ours, theirs = (run.by_example(run.metric_names[0]) for run in (self.run, other.run))
        differences = [ours[index] - theirs[index] for index in ours]
        return statistics.fmean(differences), difference_interval(differences)

    def misses(self, topn: int) -> list[Miss]:
        """Each right answer that fell outside the first `topn`."""
        seen: dict[tuple[int, object], Miss] = {}
        for row in self.run.rows:
            ranking = row.prediction.ranked_words
            for answer, rank in ranks_of_answers(row.example.positive_words, ranking).items():
                blank = Miss(row.example.query, str(answer), [], next(iter(ranking), None))
                seen.setdefault((row.index, answer), blank).ranks.append(rank)
        return [
            miss for miss in seen.values() if any(not rank or rank > topn for rank in miss.ranks)
        ]


@dataclass(frozen=True)
class Leaderboard:
    dataset: str
    protocol: str
    topn: int
    queries: int
    candidates: int
    standings: list[Standing]
    published: dict[str, float]


def run_leaderboard(
    rankers: Sequence[str],
    *,
    path: Path | None,
    protocol: str,
    limit: int | None,
    topn: int,
    cross_validate: bool,
) -> Leaderboard:
    names = list(dict.fromkeys(rankers or BUILT_IN))
    if cross_validate and "sound" not in names:
        raise InputError("--cross-validate measures the sound ranker. Add --ranker sound.")
    whole = loaders.load_phonetic_search_dataset(path or loaders.default_dataset_path())
    dataset = loaders.select_queries(whole, limit)
    task = _task(dataset, protocol)
    contenders = [find_contender(name) for name in names]
    standings = [
        _out_of_fold(dataset, task, topn)
        if cross_validate and contender.name == "sound"
        else _standing(contender, dataset, task, topn)
        for contender in (contenders if cross_validate else track(contenders, "Ranking"))
    ]
    comparable = path is None and topn == 10 and len(dataset.queries) == len(whole.queries)
    return Leaderboard(
        dataset=str(path or "soramimi"),
        protocol=protocol,
        topn=topn,
        queries=len(task.queries),
        candidates=len(task.queries[0].wordlist),
        standings=standings,
        published=_PUBLISHED if comparable else {},
    )


def _task(dataset: PhoneticSearchDataset, protocol: str) -> PhoneticSearchWordlistDataset:
    if protocol == "full":
        return loaders.build_wordlist_dataset(dataset)
    size = min(DEFAULT_LLM_WORDLIST_SIZE, len(set(dataset.words)))
    return loaders.build_wordlist_dataset_for_llm(add_hard_negatives(dataset), wordlist_size=size)


def _standing(
    contender: Contender,
    dataset: PhoneticSearchDataset,
    task: PhoneticSearchWordlistDataset,
    topn: int,
) -> Standing:
    name, rank, parameters = contender
    in_sample = _was_fitted_on(dataset) if name == "sound" else False
    return Standing(name, parameters, in_sample, *measure(rank, name, task, topn))


def _out_of_fold(
    dataset: PhoneticSearchDataset, task: PhoneticSearchWordlistDataset, topn: int
) -> Standing:
    from kikiwake._benchmark.cross_validation import cross_validate

    parameters = {"folds": FOLDS, "seeds": list(SEEDS)}
    return Standing("sound", parameters, False, *cross_validate(dataset, task, topn))


def _was_fitted_on(dataset: PhoneticSearchDataset) -> bool | None:
    """Whether any of the pairs is one that the shipped profile was fitted on."""

    def pairs(source: PhoneticSearchDataset) -> set[tuple[str, str]]:
        return {(query.query, word) for query in source.queries for word in query.positive}

    try:
        return not pairs(dataset).isdisjoint(pairs(loaders.load_soramimi()))
    except MissingExtraError:
        return None
