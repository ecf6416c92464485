"""Call a ranker once with all queries, and score its answers into a Run."""

import time
from datetime import datetime
from typing import Any, NamedTuple

from kikiwake import metrics
from kikiwake._benchmark.loaders import load_default_dataset
from kikiwake._benchmark.ranker_output import check_output
from kikiwake._errors import InputError, require_positive, warn
from kikiwake._evaluation.run import Row, Run
from kikiwake._evaluation.scoring import score_row
from kikiwake._records.datasets import PhoneticSearchWordlistDataset
from kikiwake._records.examples import Example, Prediction
from kikiwake._records.results import (
    PhoneticSearchMetrics,
    PhoneticSearchParameters,
    PhoneticSearchResult,
    PhoneticSearchResults,
    RankingFunc,
)


class Measured(NamedTuple):
    run: Run
    seconds: float
    metadata: dict[str, Any]


def measure(
    ranker: RankingFunc, name: str, dataset: PhoneticSearchWordlistDataset, topn: int
) -> Measured:
    """The run's metrics are recall, MRR and nDCG, in that order."""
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
    scorers = {
        metric.name: metric.using(gold="positive_words", pred="ranked_words")
        for metric in (metrics.recall_at(topn), metrics.mrr, metrics.ndcg_at(topn))
    }
    rows = []
    for index, (query, ranking) in enumerate(zip(queries, output.ranked_wordlists, strict=True)):
        example = Example(
            query=query.query, positive_words=query.positive_words, subset=query.subset
        )
        metadata = output.result_metadata[index] if output.result_metadata else None
        prediction = Prediction(ranked_words=ranking, metadata=metadata)
        rows.append(score_row(Row(index, example, prediction), scorers))
    run = Run(rows, list(scorers))
    if run.failures:
        warn(f"{len(run.failures):,} queries have no right answer and are left out of the score.")
    return Measured(run, seconds, output.metrics_metadata or {})


def recall_by_subset(run: Run) -> dict[str, float]:
    scored = Run([row for row in run.rows if row.scores], run.metric_names)
    return {name: part.score for name, part in scored.by("subset").items() if name is not None}


def evaluate_ranking_function(
    ranking_func: RankingFunc,
    topn: int = 10,
    dataset: PhoneticSearchWordlistDataset | None = None,
) -> PhoneticSearchResults:
    """Recall@`topn` of `ranking_func(query_texts, wordlists)`, by default on the full protocol."""
    name = _name_of(ranking_func)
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


def _name_of(ranker: object) -> str:
    inner = getattr(ranker, "func", None)  # Of a functools.partial.
    name: str = getattr(ranker, "__name__", None) or getattr(inner, "__name__", "")
    return name or type(ranker).__name__
