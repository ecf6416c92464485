"""Call a ranker once with all queries, and score its answers into a Run."""

import dataclasses
import statistics
import time
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from kikiwake import metrics
from kikiwake._base.errors import InputError, require_positive, warn
from kikiwake._base.jsonable import fingerprint
from kikiwake._base.tables.writing import cell_text
from kikiwake._base.user_code import name_of
from kikiwake._measure.examples import Example, Prediction
from kikiwake._measure.metrics.metric import Metric, MetricFunction
from kikiwake._measure.metrics.ranking import ranks_of_answers
from kikiwake._measure.runs.collecting import with_metrics
from kikiwake._measure.runs.rows import Header, Row
from kikiwake._measure.runs.run import Run
from kikiwake._measure.runs.sameness import with_clusters
from kikiwake._measure.runs.scoring import Scorer
from kikiwake._measure.runs.settling import settle
from kikiwake._measure.usage import Usage
from kikiwake._tasks.benchmark.datasets import (
    NO_SUBSET,
    PhoneticSearchQueryWithWordlist,
    PhoneticSearchWordlistDataset,
)
from kikiwake._tasks.benchmark.loaders import load_default_dataset
from kikiwake._tasks.benchmark.ranker_output import check_output
from kikiwake._tasks.benchmark.results import (
    PhoneticSearchMetrics,
    PhoneticSearchParameters,
    PhoneticSearchResult,
    PhoneticSearchResults,
)
from kikiwake._tasks.rankers.arguments import group_by_wordlist
from kikiwake._tasks.rankers.output import RankingFunc

_RANKS_KEPT = 100


class Measured(NamedTuple):
    run: Run
    seconds: float
    metadata: dict[str, Any]


def measure(
    ranker: RankingFunc,
    name: str,
    dataset: PhoneticSearchWordlistDataset,
    topn: int,
    also: Metric | None = None,
) -> Measured:
    """The metrics are `also`, recall, MRR and nDCG, in that order. Pauses do not count as time."""
    require_positive("topn", topn)
    queries = dataset.queries
    if not queries:
        raise InputError("The dataset has no queries.")
    if not hasattr(queries[0], "wordlist"):
        raise InputError("The queries have no word lists. Pass build_wordlist_dataset(dataset).")
    wordlists = [query.wordlist for query in queries]
    # A ranker that sorts in place must not change the order of ties for the next one.
    copies = {id(words): words for words in wordlists}
    copies = {key: list(words) for key, words in copies.items()}

    started = time.perf_counter()
    answer = ranker([query.query for query in queries], [copies[id(w)] for w in wordlists])
    seconds = time.perf_counter() - started

    output = check_output(answer, wordlists, name)
    summary = output.metrics_metadata or {}
    seconds -= summary.get("paused_seconds", 0)
    named = ({also.name: also} if also else {}) | ranking_metrics(topn)
    header, scorer = describe_run(name, dataset, named), Scorer.of(named)
    rows = []
    for index, (query, ranking) in enumerate(zip(queries, output.ranked_wordlists, strict=True)):
        example = Example(
            query=query.query, positive_words=query.positive_words, subset=query.subset
        )
        metadata = output.result_metadata[index] if output.result_metadata else None
        kept = _worth_keeping(ranking, query, topn)
        row = Row(index, example, Prediction(ranked_words=kept, metadata=metadata))
        rows.append(_with_call_details(row, metadata, seconds / len(queries)))
        if row.answered:
            scorer.score(row)
        else:
            row.unscored = dict.fromkeys(header.metrics, summary.get("stopped") or "Not asked.")
    if unscored := sum(bool(row.unscored) and row.answered for row in rows):
        warn(f"{unscored:,} queries have no right answer and are left out of the score.")
    run = Run(*settle(header, with_clusters(rows, header)))
    return Measured(run, seconds, summary | _shortlist_ceiling(rows))


def _with_call_details(row: Row, details: Any, mean_seconds: float) -> Row:
    """What the LLM rankers say of each query."""
    details = details if isinstance(details, dict) else {}
    row.seconds = details.get("llm_seconds", mean_seconds)
    row.usage = Usage(**details["llm_usage"]) if "llm_usage" in details else None
    if not row.prediction.ranked_words:
        row.error = str(details["error"]) if details.get("error") else None
        row.answered = not details.get("not_asked")
    return row


def _shortlist_ceiling(rows: list[Row]) -> dict[str, float]:
    """The share of the right answers that the shortlists held at all."""
    shares = [
        len(answers.intersection(row.prediction.metadata["shortlist"])) / len(answers)
        for row in rows
        if row.usage and row.scores and "shortlist" in row.prediction.metadata
        if (answers := set(row.example.positive_words))
    ]
    return {"shortlist_recall": statistics.fmean(shares)} if shares else {}


def ranking_metrics(topn: int) -> dict[str, MetricFunction]:
    return {
        metric.name: metric.using(gold="positive_words", pred="ranked_words")
        for metric in (metrics.recall_at(topn), metrics.mrr, metrics.ndcg_at(topn))
    }


def describe_run(
    name: str, dataset: PhoneticSearchWordlistDataset, named: Mapping[str, MetricFunction]
) -> Header:
    """The word lists are part of the data, so the two protocols are never compared."""
    queries = [[query.query, query.positive_words] for query in dataset.queries]
    wordlists = group_by_wordlist([query.wordlist for query in dataset.queries])
    metadata = {"task": fingerprint([queries, wordlists])}
    return with_metrics(Header(name, len(queries), inputs=["query"], metadata=metadata), named)


def _worth_keeping(
    ranking: list[str], query: PhoneticSearchQueryWithWordlist, topn: int
) -> list[str]:
    """What follows the last right answer changes no metric."""
    ranks = ranks_of_answers(query.positive_words, ranking).values()
    return ranking[: max(_RANKS_KEPT, topn, *filter(None, ranks))]


def merge_seeds(runs: list[Run]) -> Run:
    """Each seed's run as one repeat of every example."""
    rows = [dataclasses.replace(row, repeat=n) for n, run in enumerate(runs) for row in run.rows]
    return Run(dataclasses.replace(runs[0].header, repeats=len(runs)), rows)


def recall_by_subset(run: Run) -> dict[str, float]:
    """The recall in each subset. If only some queries have one, the others are "(none)"."""
    subsets = {row.index: cell_text(row.example.subset).strip() for row in run.rows}
    if not any(subsets.values()) or run.scores[run.metric_names[0]] is None:
        return {}
    sample, groups = run.sample(), defaultdict(list)
    for index in sample.scores:
        groups[subsets[index] or NO_SUBSET].append(index)
    return {name: sample.only(indexes).value for name, indexes in groups.items()}


def evaluate_ranking_function(
    ranking_func: RankingFunc,
    topn: int = 10,
    dataset: PhoneticSearchWordlistDataset | None = None,
) -> PhoneticSearchResults:
    """Measure how well a ranker finds the right words, by default on the soramimi benchmark.

    `ranking_func(query_texts, wordlists)` gets all the queries and a word list for each, and
    returns each list with the best word first. In the result, `metrics.recall` is the mean share of
    a query's right answers among the first `topn`, and `results` has those words for each query.

    A duplicate, or a word that was not in the list, keeps its rank, and is counted in
    `metrics.metadata`. A query with no right answer is left out of the score. Both bring a warning.
    """
    name = name_of(ranking_func)
    run, seconds, metadata = measure(
        ranking_func, name, load_default_dataset() if dataset is None else dataset, topn
    )
    if subsets := recall_by_subset(run):
        metadata["recall_by_subset"] = dict(sorted(subsets.items()))
    return PhoneticSearchResults(
        PhoneticSearchParameters(topn, name, datetime.now().isoformat()),
        PhoneticSearchMetrics(run.score, seconds, metadata),
        [
            PhoneticSearchResult(
                row.example.query,
                row.prediction.ranked_words[:topn],
                row.example.positive_words,
                row.prediction.metadata,
            )
            for row in run.rows
        ],
    )
